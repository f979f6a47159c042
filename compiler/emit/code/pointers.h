// The variables that stand for buffers in one generated function, each declared when first used.
// They are pointers, but that a buffer of one element is a value or a reference.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_POINTERS_H_
#define HLO2CPP_COMPILER_EMIT_CODE_POINTERS_H_

#include <string>
#include <vector>

#include "compiler/emit/code/calling_conventions.h"
#include "compiler/emit/code/definitions.h"
#include "compiler/emit/cpp_text.h"
#include "compiler/emit/identifiers.h"

namespace hlo2cpp {

class Pointers {
 public:
  Pointers(const ir::Function& function, const CallingConvention& convention, CodeWriter& out,
           Identifiers& names, Definitions& definitions)
      : function_(function),
        convention_(convention),
        out_(out),
        names_(names),
        definitions_(definitions),
        blocks_(1) {}

  // These may write a declaration, so call them before starting the statement that uses the text.
  std::string NameOf(const ir::Buffer& buffer);
  std::string Address(const ir::Buffer& buffer, const std::string& offset = "0");
  std::string Element(const ir::Buffer& buffer, const std::string& offset);

  // Names a parameter of the function or of a lambda, and returns its declaration.
  std::string Parameter(const ir::Buffer& buffer);
  // Where a buffer in the arena or in a worker's scratch starts, as a std::byte*.
  std::string Bytes(const ir::Buffer& buffer) const;
  // The parameter that says which of the function's calls this is.
  const char* CallNumber() const { return function_.is_kernel() ? "call" : "layer"; }

  // Within a task, the running worker's scratch has a name of its own.
  static constexpr const char* kTaskScratch = "scratch";
  bool is_in_task() const { return is_in_task_; }
  void set_in_task(bool is_in_task) { is_in_task_ = is_in_task; }
  std::string WorkerScratch() const {
    return is_in_task_ ? kTaskScratch : "context.workers.scratch()";
  }

  // What a block of C++ declares goes with it.
  void EnterBlock();
  void LeaveBlock();

 private:
  std::string ByCall(llvm::ArrayRef<int64_t> values, const std::string& name);
  std::string Locate(llvm::ArrayRef<const ir::Access*> starts, const std::string& name);
  std::string Declaration(const ir::Buffer& buffer, const std::string& name);

  const ir::Function& function_;
  const CallingConvention& convention_;
  CodeWriter& out_;
  Identifiers& names_;
  Definitions& definitions_;
  llvm::DenseMap<const ir::Buffer*, std::string> declared_;
  std::vector<std::vector<const ir::Buffer*>> blocks_;
  bool is_in_task_ = false;
};

inline bool IsScalar(const ir::Buffer& buffer) { return buffer.element_count() == 1; }

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_POINTERS_H_

// The variables that stand for buffers in one generated function, each declared when first used.
#ifndef HLO2CPP_COMPILER_EMIT_POINTERS_H_
#define HLO2CPP_COMPILER_EMIT_POINTERS_H_

#include <string>
#include <vector>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/definitions.h"
#include "compiler/emit/identifiers.h"

namespace hlo2cpp {

class Pointers {
 public:
  Pointers(CodeWriter& out, Identifiers& names, Definitions& definitions)
      : out_(out), names_(names), definitions_(definitions), blocks_(1) {}

  // May write a declaration, so call it before starting the statement that uses the name.
  std::string Of(const ir::Buffer& buffer);
  // Names a parameter of a function or a lambda, and returns its declaration.
  std::string Parameter(const ir::Buffer& buffer, bool is_restricted = false);
  // Where a buffer in the arena or in a worker's scratch starts, as a std::byte*.
  std::string Bytes(const ir::Buffer& buffer) const;

  // Within a task, the running worker's scratch has a name of its own.
  static constexpr const char* kTaskScratch = "scratch";
  bool is_in_task() const { return is_in_task_; }
  void set_in_task(bool is_in_task) { is_in_task_ = is_in_task; }
  std::string WorkerScratch() const {
    return is_in_task_ ? kTaskScratch : "context.workers.scratch()";
  }

  // What a block of C++ declares goes with it.
  void EnterBlock() { blocks_.emplace_back(); }
  void LeaveBlock();

 private:
  std::string Declaration(const ir::Buffer& buffer, const std::string& name);

  CodeWriter& out_;
  Identifiers& names_;
  Definitions& definitions_;
  llvm::DenseMap<const ir::Buffer*, std::string> declared_;
  std::vector<std::vector<const ir::Buffer*>> blocks_;
  bool is_in_task_ = false;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_POINTERS_H_

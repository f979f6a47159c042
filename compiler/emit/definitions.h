// The kernels, shapes and constants that the steps of a program refer to, each defined once.
#ifndef HLO2CPP_COMPILER_EMIT_DEFINITIONS_H_
#define HLO2CPP_COMPILER_EMIT_DEFINITIONS_H_

#include <string>

#include "compiler/emit/identifiers.h"
#include "compiler/emit/model_code.h"
#include "compiler/loops/ir.h"
#include "compiler/schedule/program.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace hlo2cpp {

class Definitions {
 public:
  // Definitions are appended to `code`.
  explicit Definitions(ModelCode& code) : code_(code) {}

  // Each returns the name of the definition. Kernels of one structure share theirs.
  std::string OfKernel(const Kernel& kernel, const Step& step, bool is_inline);
  std::string OfShape(const std::string& type, const std::string& initializer,
                      const Instruction& op);
  std::string OfText(llvm::StringRef text, const Instruction& op);
  std::string OfConstant(const Buffer& buffer);

  // A new name in CamelCase, which no local variable has.
  std::string NewName(llvm::StringRef prefix, llvm::StringRef wanted);

  // The loop IR of every kernel.
  const std::string& loop_ir() const { return loop_ir_; }

 private:
  ModelCode& code_;
  Identifiers names_;
  llvm::StringSet<> taken_;
  llvm::StringMap<std::string> by_text_;
  llvm::DenseMap<const Literal*, std::string> constants_;
  std::string loop_ir_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_DEFINITIONS_H_

// The names at the top level of a model's code, and the constants that have them, each defined
// once.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_DEFINITIONS_H_
#define HLO2CPP_COMPILER_EMIT_CODE_DEFINITIONS_H_

#include <map>
#include <string>

#include "compiler/emit/identifiers.h"
#include "compiler/emit/model_code.h"
#include "compiler/ir/program.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace hlo2cpp {

class Definitions {
 public:
  // Definitions are appended to `code`.
  explicit Definitions(ModelCode& code) : code_(code) {}

  ModelCode& code() const { return code_; }

  // Each returns a name in CamelCase, which no local variable has.
  std::string Of(const ir::Function& function);  // Its printer defines it.
  std::string Of(const Routine::NamedConstant& shape, const Instruction& op);
  std::string OfText(llvm::StringRef text, const Instruction& op);
  std::string OfTable(const std::string& type, llvm::ArrayRef<std::string> elements,
                      llvm::StringRef wanted);
  std::string OfData(const ir::Buffer& constant);

 private:
  std::string NewName(llvm::StringRef prefix, llvm::StringRef wanted);

  ModelCode& code_;
  Identifiers names_;
  llvm::StringSet<> taken_;
  llvm::StringMap<std::string> by_text_;
  llvm::DenseMap<const void*, std::string> by_address_;  // Of a function or a literal.
  std::map<uint64_t, llvm::SmallVector<const Literal*, 1>> by_hash_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_DEFINITIONS_H_

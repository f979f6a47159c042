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
  Pointers(CodeWriter& out, Definitions& definitions);

  // May write a declaration, so call it before starting the statement that uses the name.
  std::string Of(const Buffer& buffer);
  // Declares a local now, since a block that is about to open must not own it.
  void DeclareIfLocal(const Buffer& buffer);
  // A name for some other variable of the function.
  std::string NewName(llvm::StringRef wanted) { return identifiers_.Claim(wanted); }
  // Names a parameter of the function, and returns its declaration.
  std::string Parameter(const Buffer& buffer, bool is_written);

  // As CodeWriter's. What a block declared goes with it.
  void Open(const llvm::Twine& header);
  void Reopen(const llvm::Twine& header);
  void Close(const llvm::Twine& ending = "}");

 private:
  void ForgetBlock();

  CodeWriter& out_;
  Definitions& definitions_;
  Identifiers identifiers_;
  llvm::DenseMap<const Buffer*, std::string> names_;
  std::vector<std::vector<const Buffer*>> blocks_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_POINTERS_H_

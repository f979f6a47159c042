// Small pieces of C++ syntax, and indented lines of it.
#ifndef HLO2CPP_COMPILER_EMIT_CPP_TEXT_H_
#define HLO2CPP_COMPILER_EMIT_CPP_TEXT_H_

#include <string>

#include "compiler/hlo/graph/literal.h"
#include "compiler/routines/storage_types.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

namespace hlo2cpp {

// The type of a scalar of a register type.
std::string ValueTypeName(ElementType type);

// A constant of a register type, exactly.
std::string ScalarText(ElementType type, uint64_t bits);

std::string NumbersText(llvm::ArrayRef<int64_t> numbers, llvm::StringRef separator = ", ");
// The lines of `declaration[] = {elements};`.
std::string ArrayText(const llvm::Twine& declaration, llvm::StringRef elements);
std::string CallText(const llvm::Twine& function, llvm::ArrayRef<std::string> arguments);
// `pointer + offset`, leaving out an offset of 0.
std::string OffsetText(const std::string& pointer, const std::string& offset);

class CodeWriter {
 public:
  // A long line is wrapped after its commas.
  void Line(const llvm::Twine& text);
  void Open(const llvm::Twine& header);
  void Close(const llvm::Twine& ending = "}");
  // Closes one block and opens the next: "} else" gives "} else {".
  void Reopen(const llvm::Twine& header);
  void Append(llvm::StringRef text) { text_ += text; }
  void set_depth(size_t depth) { depth_ = depth; }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  size_t depth_ = 0;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CPP_TEXT_H_

// Reads the primitives of MLIR's bytecode from a part of a file, and never beyond it.
#ifndef HLO2CPP_COMPILER_STABLEHLO_BYTECODE_CURSOR_H_
#define HLO2CPP_COMPILER_STABLEHLO_BYTECODE_CURSOR_H_

#include <cstdint>

#include "compiler/stablehlo/tree/first_error.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::stablehlo {

class Cursor {
 public:
  struct Flagged {
    uint64_t value;
    bool flag;
  };

  // `part` lies within `file`, whose offsets the errors give.
  Cursor(llvm::StringRef file, llvm::StringRef part, FirstError& errors)
      : file_(file), rest_(part), errors_(&errors) {}
  Cursor Over(llvm::StringRef part) const { return {file_, part, *errors_}; }

  bool failed() const { return errors_->failed(); }
  bool AtEnd() const { return rest_.empty() || failed(); }
  llvm::StringRef rest() const { return rest_; }
  Location location() const { return AtByte(rest_.data() - file_.data()); }

  llvm::StringRef ReadBytes(uint64_t count);
  uint8_t ReadByte();
  uint64_t ReadVarint();
  int64_t ReadSignedVarint();
  // A varint whose lowest bit is a flag.
  Flagged ReadFlagged();
  // A varint that gives its length, and then the bytes.
  llvm::StringRef ReadBlob() { return ReadBytes(ReadVarint()); }

  // Each counted thing takes a byte or more of what is left, so a count alone allocates nothing.
  size_t CheckCount(uint64_t count);
  size_t ReadCount() { return CheckCount(ReadVarint()); }
  // Whether there is such an entry among `count`. `what` is singular.
  bool CheckIndex(uint64_t index, size_t count, llvm::StringRef what);

  template <typename... Parts>
  void Fail(const Parts&... parts) {
    errors_->FailAt(location(), "the bytecode is cut short or damaged: ", parts...);
  }
  FirstError& errors() const { return *errors_; }

 private:
  llvm::StringRef file_;
  llvm::StringRef rest_;
  FirstError* errors_;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_BYTECODE_CURSOR_H_

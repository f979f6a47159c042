// Reads the pieces of MLIR's text. There are no tokens, since what `2x3xf32` is depends on where it
// stands. A scanner is always past any space and comments, and after an error it is at its end.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TEXT_SCANNER_H_
#define HLO2CPP_COMPILER_STABLEHLO_TEXT_SCANNER_H_

#include <cstdint>
#include <string>

#include "compiler/stablehlo/tree/first_error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::stablehlo {

// Whether it may be in the name after a `%`, `^`, `#` or `!`.
bool IsInName(char c);

// A copy goes on from the same place.
class Scanner {
 public:
  Scanner(llvm::StringRef text, FirstError& errors);

  bool failed() const { return errors_->failed(); }
  llvm::StringRef rest() const { return rest_.take_front(failed() ? 0 : rest_.size()); }
  bool AtEnd() const { return rest().empty(); }
  Location location() const { return {line_, static_cast<int>(rest_.data() - line_start_) + 1}; }

  // Of punctuation, or any other exact text.
  bool At(llvm::StringRef text) const { return rest().consume_front(text); }
  bool TakeIf(llvm::StringRef text);
  void Expect(llvm::StringRef text);
  llvm::StringRef Take(size_t length);

  // A word is a bare identifier, such as `stablehlo.add`. Empty if there is none.
  llvm::StringRef PeekWord() const;
  bool TakeWordIf(llvm::StringRef word);
  void ExpectWord(llvm::StringRef word);
  // `what` is the thing wanted, as in "expected an op".
  llvm::StringRef ReadWord(llvm::StringRef what);
  // The name after a `%`, `^`, `#` or `!`.
  llvm::StringRef ReadName(llvm::StringRef sigil, llvm::StringRef what);

  bool AtNumber() const;
  llvm::StringRef ReadNumber(llvm::StringRef what);
  int64_t ReadInteger(llvm::StringRef what = "an integer");
  // What stands between its quotes.
  llvm::StringRef ReadEscapedString();
  std::string ReadString();

  // [item {, item}] close
  void ReadItems(llvm::StringRef close, llvm::function_ref<void()> read_item);
  void ReadList(llvm::StringRef open, llvm::StringRef close, llvm::function_ref<void()> read_item);
  // Skips up to and over the bracket that closes one that is already open.
  void SkipToClose();
  // Skips a bracket and all up to its partner, if `open` comes next.
  void SkipGroupIf(llvm::StringRef open);

  template <typename... Parts>
  void FailAt(Location location, const Parts&... parts) {
    errors_->FailAt(location, parts...);
  }
  void FailExpecting(llvm::StringRef what);

 private:
  void Advance(size_t length);
  void SkipSpace();

  llvm::StringRef rest_;
  const char* line_start_;
  int line_ = 1;
  FirstError* errors_;
};

// Counts the depth of a recursive function, and fails past kMaxNesting.
class Nesting {
 public:
  Nesting(Scanner& in, int64_t& depth, llvm::StringRef what);
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int64_t& depth_;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TEXT_SCANNER_H_

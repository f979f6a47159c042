// The parser's view of the text: two tokens of lookahead, and the first error.
//
// After an error the stream is at its end, and reading gives placeholders. So parsing code need not
// check each step, only that a placeholder is not used as an index or a pointer.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_TOKEN_STREAM_H_
#define HLO2CPP_COMPILER_HLO_TEXT_TOKEN_STREAM_H_

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/shape.h"
#include "compiler/hlo/text/lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::syntax {

class TokenStream {
 public:
  explicit TokenStream(llvm::StringRef text);

  const Token& current() const { return current_; }
  const Token& next() const { return next_; }
  Location location() const { return current_.location; }
  bool AtEnd() const { return current_.kind == TokenKind::kEnd; }
  int64_t bytes_left() const { return AtEnd() ? 0 : end_ - current_.text.begin(); }

  Token Take();
  bool TakeIf(char symbol);
  bool TakeIf(llvm::StringRef word);
  void Expect(char symbol);
  // `what` is the thing wanted, as in "expected an operand".
  Token Expect(TokenKind kind, llvm::StringRef what);
  Token ExpectName(llvm::StringRef what);

  int64_t ReadInteger(llvm::StringRef what = "an integer");
  // `digits`, a part of `token`, as an integer.
  int64_t ToInteger(const Token& token, llvm::StringRef digits, llvm::StringRef what);
  std::string ReadString();
  // open [item {, item}] close
  void ReadList(char open, char close, llvm::function_ref<void()> read_item);
  Dims ReadIntegers(char open = '{', char close = '}');

  // Lets sizes use it from here on. False if its name is taken.
  bool Declare(Extent variable);
  // An integer, or an expression in the variables.
  Extent ReadSize(llvm::StringRef what = "an integer");
  Extents ReadSizes();  // In braces.
  // Whether no space comes before the current token.
  bool touches_last() const { return current_.text.begin() == taken_end_; }

  // Skips a token, or a bracket and all up to its partner.
  void SkipGroup();
  // Skips an attribute's value of any form, and returns its text.
  llvm::StringRef SkipValue();

  bool failed() const { return !error_.empty(); }
  void Fail(Diagnostics error);
  template <typename... Parts>
  void FailAt(Location location, const Parts&... parts) {
    Fail({{Diagnostic::Severity::kError, location, message::Compose(parts...)}});
  }
  void FailExpecting(llvm::StringRef what);

  // Records that the text is valid but cannot be compiled. Reading goes on, so that the metadata
  // further along the instruction can be cited, until FailIfRefused.
  void Refuse(Location location, std::string reason);
  bool refused() const { return refusal_.has_value(); }
  void FailIfRefused(Diagnostics notes);

  llvm::Error TakeError();

 private:
  // The tokens of one expression, with spaces between them.
  std::string TakeExpression();

  Lexer lexer_;
  const char* end_;
  const char* taken_end_;  // Of the last token taken.
  Token current_;
  Token next_;
  std::optional<Diagnostic> refusal_;
  Diagnostics error_;
  llvm::StringMap<Extent> variables_;
};

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_TOKEN_STREAM_H_

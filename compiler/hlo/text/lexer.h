// Splits HLO text into tokens. Names, numbers and patterns such as `0_1x2_3` are all words: which
// of them a word is depends on where it stands, and only the parser knows that.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_LEXER_H_
#define HLO2CPP_COMPILER_HLO_TEXT_LEXER_H_

#include <cstdint>
#include <string>

#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::syntax {

enum class TokenKind : uint8_t {
  kEnd,
  kWord,
  kName,    // A word after `%`, which is never a keyword or a number.
  kString,  // With its quotes and escapes.
  kArrow,
  kSymbol,  // Any other single byte.
  kUnterminatedString,
  kUnterminatedComment,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  llvm::StringRef text;  // Of a name, without the `%`.
  Location location;

  bool Is(char symbol) const { return kind == TokenKind::kSymbol && *text.data() == symbol; }
  bool Is(llvm::StringRef word) const { return kind == TokenKind::kWord && text == word; }
  bool CanBeName() const { return kind == TokenKind::kWord || kind == TokenKind::kName; }
  bool IsDigits() const;
  bool Opens() const { return Is('{') || Is('(') || Is('['); }
  bool Closes() const { return Is('}') || Is(')') || Is(']'); }
};

class Lexer {
 public:
  explicit Lexer(llvm::StringRef text)
      : at_(text.begin()), end_(text.end()), line_start_(text.begin()) {}

  Token Next();

 private:
  bool LookingAt(char first, char second) const;
  void Step();
  void SkipSpaceAndComments();
  void SkipWord();
  bool SkipString();

  const char* at_;
  const char* end_;
  const char* line_start_;
  int line_ = 1;
};

// The bytes that a string token stands for.
std::string Unescape(llvm::StringRef quoted);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_LEXER_H_

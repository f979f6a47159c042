#include "compiler/hlo/text/lexer.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace hlo2cpp::syntax {
namespace {

bool IsWordByte(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         c == '.' || c == '-' || c == '+';
}

// Takes up to `max_digits` digits from the front of `text`.
char ConsumeByteCode(llvm::StringRef& text, unsigned radix, int max_digits) {
  unsigned code = 0;
  for (int i = 0; i < max_digits && !text.empty() && llvm::hexDigitValue(text[0]) < radix; ++i) {
    code = code * radix + llvm::hexDigitValue(text[0]);
    text = text.drop_front();
  }
  return static_cast<char>(code);
}

}  // namespace

bool Token::IsDigits() const {
  return kind == TokenKind::kWord && text.find_first_not_of("0123456789") == llvm::StringRef::npos;
}

bool Lexer::LookingAt(char first, char second) const {
  return end_ - at_ >= 2 && at_[0] == first && at_[1] == second;
}

void Lexer::Step() {
  if (*at_++ != '\n') return;
  ++line_;
  line_start_ = at_;
}

void Lexer::SkipSpaceAndComments() {
  while (at_ != end_) {
    if (llvm::isSpace(*at_)) {
      Step();
    } else if (LookingAt('/', '/')) {
      while (at_ != end_ && *at_ != '\n') ++at_;
    } else if (LookingAt('/', '*')) {
      const size_t close = llvm::StringRef(at_, end_ - at_).find("*/", 2);
      if (close == llvm::StringRef::npos) return;
      for (const char* stop = at_ + close + 2; at_ != stop;) Step();
    } else {
      return;
    }
  }
}

void Lexer::SkipWord() {
  while (at_ != end_ && IsWordByte(*at_) && !LookingAt('-', '>')) ++at_;
}

bool Lexer::SkipString() {
  const char quote = *at_++;
  while (at_ != end_ && *at_ != quote) {
    if (*at_ == '\\' && at_ + 1 != end_) ++at_;
    Step();
  }
  if (at_ == end_) return false;
  ++at_;
  return true;
}

Token Lexer::Next() {
  // The end is reported just after the last token, where more was wanted.
  const Location after_previous{line_, static_cast<int>(at_ - line_start_) + 1};
  SkipSpaceAndComments();
  if (at_ == end_) return {TokenKind::kEnd, {at_, 0}, after_previous};

  const Location location{line_, static_cast<int>(at_ - line_start_) + 1};
  const char* start = at_;
  TokenKind kind = TokenKind::kSymbol;
  if (LookingAt('-', '>')) {
    kind = TokenKind::kArrow;
    at_ += 2;
  } else if (IsWordByte(*at_)) {
    kind = TokenKind::kWord;
    SkipWord();
  } else if (*at_ == '%' && at_ + 1 != end_ && IsWordByte(at_[1])) {
    kind = TokenKind::kName;
    start = ++at_;
    SkipWord();
  } else if (*at_ == '"' || *at_ == '\'') {
    kind = SkipString() ? TokenKind::kString : TokenKind::kUnterminatedString;
  } else if (LookingAt('/', '*')) {
    kind = TokenKind::kUnterminatedComment;
    at_ = end_;
  } else {
    at_ += std::min<ptrdiff_t>(llvm::getNumBytesForUTF8(*at_), end_ - at_);
  }
  return {kind, llvm::StringRef(start, at_ - start), location};
}

std::string Unescape(llvm::StringRef quoted) {
  constexpr llvm::StringLiteral kLetters = "abfnrtv";
  constexpr llvm::StringLiteral kMeanings = "\a\b\f\n\r\t\v";
  std::string bytes;
  for (llvm::StringRef rest = quoted.drop_front().drop_back(); !rest.empty();) {
    const bool escaped = rest.consume_front("\\");
    if (escaped && rest[0] >= '0' && rest[0] <= '7') {
      bytes += ConsumeByteCode(rest, 8, 3);
    } else if (escaped && rest.consume_front("x")) {
      bytes += ConsumeByteCode(rest, 16, 2);
    } else {
      const size_t letter = escaped ? kLetters.find(rest[0]) : llvm::StringRef::npos;
      bytes += letter == llvm::StringRef::npos ? rest[0] : kMeanings[letter];
      rest = rest.drop_front();
    }
  }
  return bytes;
}

}  // namespace hlo2cpp::syntax

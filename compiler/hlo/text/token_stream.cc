#include "compiler/hlo/text/token_stream.h"

#include <utility>

#include "compiler/hlo/graph/input_limits.h"

#include "compiler/hlo/text/decoding.h"
#include "compiler/hlo/text/size_expressions.h"

namespace hlo2cpp::syntax {

using message::Compose;
using message::Quoted;

TokenStream::TokenStream(llvm::StringRef text)
    : lexer_(text), end_(text.end()), taken_end_(text.begin()), next_(lexer_.Next()) {
  Take();
}

Token TokenStream::Take() {
  const Token taken = current_;
  if (failed()) return taken;
  taken_end_ = taken.text.end();
  current_ = next_;
  if (!AtEnd()) next_ = lexer_.Next();
  if (current_.kind == TokenKind::kUnterminatedString) {
    FailAt(location(), "this string has no closing quote");
  } else if (current_.kind == TokenKind::kUnterminatedComment) {
    FailAt(location(), "this comment has no closing '*/'");
  }
  return taken;
}

bool TokenStream::TakeIf(char symbol) {
  if (!current_.Is(symbol)) return false;
  Take();
  return true;
}

bool TokenStream::TakeIf(llvm::StringRef word) {
  if (!current_.Is(word)) return false;
  Take();
  return true;
}

void TokenStream::Expect(char symbol) {
  if (!TakeIf(symbol)) FailExpecting(Compose(Quoted{{&symbol, 1}}));
}

Token TokenStream::Expect(TokenKind kind, llvm::StringRef what) {
  if (current_.kind != kind) FailExpecting(what);
  return Take();
}

Token TokenStream::ExpectName(llvm::StringRef what) {
  if (!current_.CanBeName()) FailExpecting(what);
  return Take();
}

int64_t TokenStream::ReadInteger(llvm::StringRef what) {
  const Token token = Expect(TokenKind::kWord, what);
  return ToInteger(token, token.text, what);
}

int64_t TokenStream::ToInteger(const Token& token, llvm::StringRef digits, llvm::StringRef what) {
  const bool negative = digits.consume_front("-");
  uint64_t magnitude = 0;
  if (!digits.getAsInteger(10, magnitude) && magnitude <= kMaxElements) {
    return (negative ? -1 : 1) * static_cast<int64_t>(magnitude);
  }
  if (!digits.empty() && Token{TokenKind::kWord, digits, {}}.IsDigits()) {
    FailAt(token.location, Quoted{token.text}, " is too large; the limit is ", kMaxElements);
  } else {
    FailAt(token.location, "expected ", what, ", found ", Quoted{token.text});
  }
  return 0;
}

std::string TokenStream::ReadString() {
  const Token token = Expect(TokenKind::kString, "a string in quotes");
  return failed() ? "" : Unescape(token.text);
}

void TokenStream::ReadList(char open, char close, llvm::function_ref<void()> read_item) {
  Expect(open);
  if (failed() || TakeIf(close)) return;
  do {
    read_item();
  } while (TakeIf(','));
  if (!TakeIf(close)) FailExpecting(Compose("',' or ", Quoted{{&close, 1}}));
}

Dims TokenStream::ReadIntegers(char open, char close) {
  Dims values;
  ReadList(open, close, [&] { values.push_back(ReadInteger()); });
  return values;
}

bool TokenStream::Declare(Extent variable) {
  return variables_.try_emplace(variable.variable_name(), variable).second;
}

// The lexer counts `+` and `-` as parts of words, so they may be at either end of one.
std::string TokenStream::TakeExpression() {
  const auto is_operator = [](char c) { return llvm::StringRef("+-*^").contains(c); };
  std::string text;
  int64_t depth = 0;
  for (bool goes_on = true; goes_on && !AtEnd();) {
    const Token token = Take();
    depth += token.Is('(') ? 1 : token.Is(')') ? -1 : 0;
    text += token.text.str() + " ";
    goes_on = depth > 0 || is_operator(token.text.back()) || current_.Is('(') ||
              (!AtEnd() && is_operator(current_.text.front()));
  }
  return text;
}

Extent TokenStream::ReadSize(llvm::StringRef what) {
  if (variables_.empty()) return ReadInteger(what);
  if (current_.kind != TokenKind::kWord && !current_.Is('(')) FailExpecting(what);
  const Location start = location();
  const std::string text = TakeExpression();
  llvm::StringRef rest = llvm::StringRef(text).rtrim();
  llvm::Expected<Extent> size = ConsumeSize(rest, [&](llvm::StringRef name) {
    const auto found = variables_.find(name);
    return found != variables_.end() ? std::optional(found->second) : std::nullopt;
  });
  if (!size) {
    FailAt(start, MessageOf(size.takeError()));
    return 0;
  }
  if (!rest.empty()) FailAt(start, "expected the end of a size, found ", Quoted{rest});
  return *size;
}

Extents TokenStream::ReadSizes() {
  Extents sizes;
  ReadList('{', '}', [&] { sizes.push_back(ReadSize()); });
  return sizes;
}

void TokenStream::SkipGroup() {
  std::string closers;
  do {
    if (current_.Opens()) {
      closers += current_.Is('{') ? '}' : current_.Is('(') ? ')' : ']';
      Take();
    } else if (!AtEnd() && !current_.Closes()) {
      Take();
    } else if (closers.empty()) {
      FailExpecting("a value");
    } else {
      Expect(closers.back());
      closers.pop_back();
    }
  } while (!closers.empty() && !failed());
}

llvm::StringRef TokenStream::SkipValue() {
  const char* start = current_.text.begin();
  // A value goes on through touching tokens, as in `[2,2]<=[4]`, and over a space only to a literal
  // after its shape, as in `s32[] 5`.
  const auto goes_on = [&] {
    if (AtEnd() || current_.Is(',') || current_.Closes() || next_.Is('=')) {
      return current_.Is('<');
    }
    return touches_last() || current_.Opens() ||
           (taken_end_[-1] == ']' && (next_.Is(',') || current_.IsDigits()));
  };
  do {
    SkipGroup();
  } while (goes_on());
  return failed() ? "" : llvm::StringRef(start, taken_end_ - start);
}

void TokenStream::Fail(Diagnostics error) {
  if (failed()) return;
  error_ = refusal_ ? Diagnostics{*refusal_} : std::move(error);
  current_ = next_ = Token();
}

void TokenStream::FailExpecting(llvm::StringRef what) {
  if (current_.text.contains(kReplacementCharacter))
    return FailAt(location(), "these bytes are not UTF-8; save the file as UTF-8");
  FailAt(location(), "expected ", what, ", found ",
         AtEnd() ? "the end of the text" : Compose(Quoted{current_.text}));
}

void TokenStream::Refuse(Location location, std::string reason) {
  if (!refusal_ && !failed()) {
    refusal_ = {Diagnostic::Severity::kError, location, std::move(reason)};
  }
}

void TokenStream::FailIfRefused(Diagnostics notes) {
  if (!refusal_) return;
  notes.insert(notes.begin(), *refusal_);
  refusal_.reset();
  Fail(std::move(notes));
}

llvm::Error TokenStream::TakeError() {
  FailIfRefused({});
  if (!failed()) return llvm::Error::success();
  return llvm::make_error<InputError>(std::move(error_));
}

}  // namespace hlo2cpp::syntax

#include "compiler/stablehlo/text/scanner.h"

#include "compiler/hlo/graph/input_limits.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Compose;
using message::Quoted;

bool IsInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.'; }

}  // namespace

bool IsInName(char c) { return IsInWord(c) || c == '-'; }

Scanner::Scanner(llvm::StringRef text, FirstError& errors)
    : rest_(text), line_start_(text.data()), errors_(&errors) {
  SkipSpace();
}

void Scanner::Advance(size_t length) {
  const llvm::StringRef passed = rest_.take_front(length);
  for (size_t at = passed.find('\n'); at != llvm::StringRef::npos; at = passed.find('\n', at + 1)) {
    ++line_;
    line_start_ = passed.data() + at + 1;
  }
  rest_ = rest_.drop_front(passed.size());
}

void Scanner::SkipSpace() {
  Advance(rest_.take_while(llvm::isSpace).size());
  while (At("//")) {
    Advance(rest_.find('\n'));
    Advance(rest_.take_while(llvm::isSpace).size());
  }
}

llvm::StringRef Scanner::Take(size_t length) {
  const llvm::StringRef taken = rest().take_front(length);
  Advance(taken.size());
  SkipSpace();
  return taken;
}

bool Scanner::TakeIf(llvm::StringRef text) { return At(text) && !Take(text.size()).empty(); }

void Scanner::Expect(llvm::StringRef text) {
  if (!TakeIf(text)) FailExpecting(Compose(Quoted{text}));
}

llvm::StringRef Scanner::PeekWord() const {
  const llvm::StringRef word = rest().take_while(IsInWord);
  return !word.empty() && (llvm::isAlpha(word[0]) || word[0] == '_') ? word : "";
}

bool Scanner::TakeWordIf(llvm::StringRef word) { return PeekWord() == word && TakeIf(word); }

void Scanner::ExpectWord(llvm::StringRef word) {
  if (!TakeWordIf(word)) FailExpecting(Compose(Quoted{word}));
}

llvm::StringRef Scanner::ReadWord(llvm::StringRef what) {
  const llvm::StringRef word = PeekWord();
  if (word.empty()) FailExpecting(what);
  return Take(word.size());
}

llvm::StringRef Scanner::ReadName(llvm::StringRef sigil, llvm::StringRef what) {
  const llvm::StringRef name = rest().substr(1).take_while(IsInName);
  if (!At(sigil) || name.empty()) FailExpecting(what);
  return Take(1 + name.size()).substr(1);
}

bool Scanner::AtNumber() const { return !AtEnd() && (llvm::isDigit(rest_[0]) || At("-")); }

llvm::StringRef Scanner::ReadNumber(llvm::StringRef what) {
  if (!AtNumber()) FailExpecting(what);
  const llvm::StringRef text = rest();
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool signs_exponent = (c == '+' || c == '-') && llvm::toLower(text[length - 1]) == 'e';
    if (!llvm::isAlnum(c) && c != '.' && !signs_exponent) break;
  }
  return Take(length);
}

int64_t Scanner::ReadInteger(llvm::StringRef what) {
  const Location start = location();
  const llvm::StringRef digits = ReadNumber(what);
  int64_t value = 0;
  if (digits.getAsInteger(10, value)) FailAt(start, "expected ", what, ", found ", Quoted{digits});
  return value;
}

llvm::StringRef Scanner::ReadEscapedString() {
  if (!At("\"")) FailExpecting("a string");
  const llvm::StringRef text = rest();
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size() || text[end] != '"') FailAt(location(), "this string is unterminated");
  return Take(end + 1).slice(1, end);
}

std::string Scanner::ReadString() {
  const Location start = location();
  llvm::StringRef escaped = ReadEscapedString();
  std::string text;
  while (!escaped.empty()) {
    const llvm::StringRef plain = escaped.take_until([](char c) { return c == '\\'; });
    text += plain;
    escaped = escaped.drop_front(plain.size());
    if (!escaped.consume_front("\\")) break;
    const size_t letter = llvm::StringRef("nt\"\\").find(escaped[0]);
    if (unsigned code = 0; letter != llvm::StringRef::npos) {
      text += "\n\t\"\\"[letter];
      escaped = escaped.drop_front();
    } else if (escaped.size() >= 2 && !escaped.take_front(2).getAsInteger(16, code)) {
      text += static_cast<char>(code);
      escaped = escaped.drop_front(2);
    } else {
      FailAt(start, "this string has an unknown escape");
    }
  }
  return text;
}

void Scanner::ReadItems(llvm::StringRef close, llvm::function_ref<void()> read_item) {
  if (failed() || TakeIf(close)) return;
  do {
    read_item();
  } while (TakeIf(","));
  if (!TakeIf(close)) FailExpecting(Compose("',' or ", Quoted{close}));
}

void Scanner::ReadList(llvm::StringRef open, llvm::StringRef close,
                       llvm::function_ref<void()> read_item) {
  Expect(open);
  ReadItems(close, read_item);
}

void Scanner::SkipToClose() {
  const Location start = location();
  for (int64_t depth = 1; depth > 0;) {
    Take(rest().find_first_of("\"<>[](){}-/"));
    if (AtEnd()) return FailAt(start, "a bracket before this is unclosed at the end of the text");
    if (At("\"")) {
      ReadEscapedString();
    } else if (!TakeIf("->")) {
      const char c = Take(1)[0];
      if (llvm::StringRef("<[({").contains(c)) ++depth;
      if (llvm::StringRef(">])}").contains(c)) --depth;
    }
  }
}

void Scanner::SkipGroupIf(llvm::StringRef open) {
  if (TakeIf(open)) SkipToClose();
}

void Scanner::FailExpecting(llvm::StringRef what) {
  if (AtEnd()) return FailAt(location(), "expected ", what, ", found the end of the text");
  const size_t length = 1 + rest_.drop_front()
                                .take_while([&](char c) {
                                  return llvm::isASCII(rest_[0]) ? IsInWord(c) : !llvm::isASCII(c);
                                })
                                .size();
  FailAt(location(), "expected ", what, ", found ", Quoted{rest_.take_front(length)});
}

Nesting::Nesting(Scanner& in, int64_t& depth, llvm::StringRef what) : depth_(depth) {
  if (++depth > kMaxNesting)
    in.FailAt(in.location(), what, " nest more than ", kMaxNesting, " deep");
}

}  // namespace hlo2cpp::stablehlo

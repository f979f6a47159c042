#include "compiler/hlo/text/recovery.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/element_type.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/text/decoding.h"
#include "compiler/hlo/text/lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace syntax {
namespace {

constexpr size_t kNowhere = llvm::StringRef::npos;
constexpr llvm::StringLiteral kHeader = "HloModule";
// How far a guess about one line may read, which keeps the search linear.
constexpr size_t kLookahead = 1024;

// The length of "I0314 09:26:53.58 412 dump.cc:27] ", "2024-03-14 09:26:53.58: I dump.cc:27] ",
// a CI log's "2024-03-14T09:26:53.58Z ", or a quotation's "> ".
size_t PrefixLength(llvm::StringRef line) {
  const auto has_digits = [&](size_t start) {
    return line.size() > start + 4 && llvm::all_of(line.substr(start, 4), llvm::isDigit);
  };
  const bool has_date = has_digits(0) && line[4] == '-';
  if (!has_date && !(has_digits(1) && llvm::StringRef("IWEF").contains(line[0]))) {
    return line.take_front(1) == ">" ? 1 : 0;
  }
  const llvm::StringRef stamp = line.split(' ').first;
  const llvm::StringRef head = line.take_until([](char c) { return c == '[' || c == ']'; });
  if (line.substr(head.size(), 1) == "]" && head.contains(':')) return head.size() + 1;
  return has_date && stamp.back() == 'Z' ? stamp.size() : 0;
}

void BlankPrefixesAndOddSpaces(std::string& text) {
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (const size_t length = PrefixLength(line)) {
      std::fill_n(text.begin() + (line.data() - text.data()), length, ' ');
    }
  }
  constexpr const char* kNoBreakSpace = "\xc2\xa0";
  for (size_t at = 0; (at = text.find(kNoBreakSpace, at)) != kNowhere;) text.replace(at, 2, "  ");
}

// `[ENTRY] name { [ROOT] name =`, or the start of a signature.
bool StartsComputation(llvm::StringRef text) {
  Lexer lexer(text);
  Token name = lexer.Next();
  const bool is_entry = name.Is("ENTRY");
  if (is_entry) name = lexer.Next();
  const Token open = lexer.Next();
  if (!name.CanBeName() || !(open.Is('{') || open.Is('('))) return false;
  if (is_entry) return true;
  const Token first = lexer.Next();
  const Token second = lexer.Next();
  if (open.Is('{')) return first.CanBeName() && (second.Is('=') || first.Is("ROOT"));
  return first.Is(')') ? second.kind == TokenKind::kArrow : first.CanBeName() && second.Is(':');
}

// `HloModule name`, followed by what follows a header and not by the rest of a sentence.
bool StartsHeader(llvm::StringRef text) {
  Lexer lexer(text);
  if (!lexer.Next().Is(kHeader)) return false;
  const Token name = lexer.Next();
  const Token next = lexer.Next();
  if (!name.CanBeName()) return false;
  if (next.Is(',')) return lexer.Next().CanBeName() && lexer.Next().Is('=');
  return next.Is("FileNames") || StartsComputation(text.substr(name.text.end() - text.begin()));
}

// Offsets into the text.
struct Starts {
  size_t header = kNowhere;
  size_t computation = kNowhere;
  size_t damaged_header = kNowhere;  // A line that starts with the keyword, whatever follows.
};

// Searches from `from` to the first header.
Starts FindStarts(llvm::StringRef text, size_t from) {
  Starts starts;
  for (llvm::StringRef line : llvm::split(text.substr(from), '\n')) {
    line = line.ltrim();
    if (line.empty() || line.take_front(2) == "//") continue;
    const size_t at = line.data() - text.data();
    const size_t keyword = line.find(kHeader);
    if (keyword != kNowhere && StartsHeader(text.substr(at + keyword, line.size() + kLookahead))) {
      starts.header = at + keyword;
      break;
    }
    if (starts.computation != kNowhere) continue;
    if (keyword == 0) starts.damaged_header = at;
    if (StartsComputation(text.substr(at, kLookahead))) starts.computation = at;
  }
  return starts;
}

// Whether a line has `= shape`, as instructions do.
bool HoldsInstruction(llvm::StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'), [](llvm::StringRef line) {
    Lexer lexer(line.split(" = ").second.ltrim('('));
    return ElementTypeNamed(lexer.Next().text) && lexer.Next().Is('[');
  });
}

// MLIR's regions start as computations do, so only a header rules it out at once.
bool IsMlir(llvm::StringRef text) {
  if (StartsHeader(text)) return false;
  constexpr llvm::StringLiteral kMarks[] = {"func.func", "stablehlo.", "mhlo.", ": tensor<"};
  const bool has_mark = llvm::any_of(kMarks, [&](auto mark) { return text.contains(mark); });
  return has_mark && FindStarts(text, 0).header == kNowhere && !HoldsInstruction(text);
}

size_t FindModuleStart(llvm::StringRef text) {
  if (StartsHeader(text) || StartsComputation(text)) return 0;
  const Starts starts = FindStarts(text, 0);
  return starts.header != kNowhere ? starts.header
                                   : std::min(starts.damaged_header, starts.computation);
}

// Where something other than a computation first follows a computation's closing brace.
size_t FindModuleEnd(llvm::StringRef text) {
  Lexer lexer(text);
  int64_t depth = 0;
  bool is_value = false;  // Of the outermost braces: they follow `=`.
  bool has_operands = false;
  bool after_equals = false;
  for (Token token = lexer.Next(); token.kind != TokenKind::kEnd; token = lexer.Next()) {
    if (token.Is('{') && depth++ == 0) {
      is_value = after_equals;
      has_operands = false;
    }
    has_operands |= token.Is('(');
    after_equals = token.Is('=');
    if (!token.Is('}') || --depth != 0 || is_value || !has_operands) continue;
    const size_t end = token.text.end() - text.begin();
    const Token next = Lexer(lexer).Next();
    // A brace follows a signature's tiled layout.
    const bool goes_on = next.Is(',') || next.Is('{') || next.Is("ENTRY") || next.Is("FileNames");
    if (!goes_on && !StartsComputation(text.substr(end))) return end;
  }
  return text.size();
}

std::string DescribeOtherText(llvm::StringRef text) {
  if (text.trim().empty()) return "the file is empty; expected a module of HLO or StableHLO";
  if (text.contains("digraph ")) {
    return "this is a Graphviz drawing, not HLO text; dump with --xla_dump_hlo_as_text";
  }
  if (text.contains("opcode: \"") || text.contains("\"opcode\"")) {
    return "this is an HLO proto printed as text or JSON; dump with --xla_dump_hlo_as_text";
  }
  if (text.contains("{ lambda ")) {
    return "this is a jaxpr, not HLO text; use jax.jit(f).lower(...).as_text(\"hlo\")";
  }
  return "found no HLO module, and no StableHLO: expected 'HloModule name', a computation, or "
         "'func.func'";
}

// Offsets into the text.
struct Extent {
  size_t start;
  size_t end;
};

std::vector<Extent> FindModules(llvm::StringRef text) {
  std::vector<Extent> modules;
  for (size_t start = FindModuleStart(text); start != kNowhere;
       start = FindStarts(text, modules.back().end).header) {
    modules.push_back({start, start + FindModuleEnd(text.substr(start))});
  }
  return modules;
}

// Empty if it has no header.
llvm::StringRef NameOf(llvm::StringRef text, Extent module) {
  Lexer lexer(text.substr(module.start));
  return lexer.Next().Is(kHeader) ? lexer.Next().text.ltrim('%') : "";
}

std::string ListModules(llvm::StringRef text, llvm::ArrayRef<Extent> modules) {
  constexpr size_t kMostListed = 4;
  std::string list;
  for (size_t i = 0; i < std::min(modules.size(), kMostListed); ++i) {
    const auto line = static_cast<int64_t>(text.take_front(modules[i].start).count('\n') + 1);
    list += message::Compose(i > 0 ? ", " : "", message::Quoted{NameOf(text, modules[i])},
                             " at line ", line);
  }
  if (modules.size() <= kMostListed) return list;
  return list + " and " + std::to_string(modules.size() - kMostListed) + " more";
}

// Returns its position.
llvm::Expected<size_t> PickModule(llvm::StringRef text, llvm::ArrayRef<Extent> modules,
                                  llvm::StringRef wanted) {
  std::vector<size_t> matches;
  for (size_t i = 0; i < modules.size(); ++i) {
    if (wanted == std::to_string(i + 1)) return i;
    if (wanted.empty() || wanted == NameOf(text, modules[i])) matches.push_back(i);
  }
  if (matches.size() == 1) return matches[0];
  const std::string named = wanted.empty() ? "" : " '" + wanted.str() + "'";
  return ErrorAt({},
                 (matches.empty() ? "the file holds no module" : "the file holds several modules") +
                     named + "; it has " + ListModules(text, modules),
                 {NoteAt({}, "pick one with --module NAME, or by its place with --module 1")});
}

llvm::Error IsolateModule(std::string& text, llvm::StringRef wanted) {
  const std::vector<Extent> modules = FindModules(text);
  if (modules.empty()) return ErrorAt({}, DescribeOtherText(text));
  llvm::Expected<size_t> picked = PickModule(text, modules, wanted);
  if (!picked) return picked.takeError();
  const auto [start, end] = modules[*picked];
  if (*picked + 1 < modules.size()) text.resize(modules[*picked + 1].start);
  std::replace_if(
      text.data(), text.data() + start, [](char c) { return c != '\n'; }, ' ');

  // What follows may be the rest of a damaged module. Without it, another computation would
  // silently become the entry, so it is left for the parser to report.
  const llvm::StringRef whole = text;
  if (whole.take_front(end).contains("ENTRY") || !HoldsInstruction(whole.substr(end))) {
    text.resize(end);
  }
  return llvm::Error::success();
}

}  // namespace
}  // namespace syntax

llvm::Expected<RecoveredText> RecoverModuleText(llvm::StringRef bytes, llvm::StringRef wanted) {
  llvm::Expected<std::string> original = syntax::DecodeText(bytes);
  if (!original) return original.takeError();
  std::string text = *original;
  syntax::BlankPrefixesAndOddSpaces(text);
  const bool is_mlir = syntax::IsMlir(text);
  if (!is_mlir) {
    if (llvm::Error error = syntax::IsolateModule(text, wanted)) return error;
  }
  return RecoveredText{std::move(text), std::move(*original), is_mlir};
}

}  // namespace hlo2cpp

#include "compiler/commands/reporter.h"

#include <algorithm>

#include "compiler/host/terminal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace hlo2cpp {
namespace {

constexpr size_t kMostDiagnostics = 4;
constexpr size_t kLongestWord = 160;
constexpr size_t kLongestMessage = 600;
constexpr size_t kWindow = 120;  // How much of a line is quoted.

bool ChangesDirection(llvm::UTF32 c) {
  return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

std::string Abridged(llvm::StringRef text, size_t limit) {
  if (text.size() <= limit) return text.str();
  return (text.take_front(limit / 2) + "..." + text.take_back(limit / 2)).str();
}

// Long names give way first, so that the words round them survive.
std::string Shortened(llvm::StringRef message) {
  llvm::SmallVector<llvm::StringRef> words;
  message.split(words, ' ');
  std::string result;
  for (const llvm::StringRef word : words) result += Abridged(word, kLongestWord) + " ";
  result.pop_back();
  return Abridged(result, kLongestMessage);
}

llvm::raw_ostream::Colors ColourOf(Diagnostic::Severity severity) {
  if (severity == Diagnostic::Severity::kError) return llvm::raw_ostream::RED;
  return severity == Diagnostic::Severity::kWarning ? llvm::raw_ostream::MAGENTA
                                                    : llvm::raw_ostream::CYAN;
}

}  // namespace

std::string Printable(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    const llvm::UTF8* next = text.bytes_begin();
    llvm::UTF32 c = 0;
    const bool is_valid = llvm::convertUTF8Sequence(&next, text.bytes_end(), &c,
                                                    llvm::strictConversion) == llvm::conversionOK;
    const size_t size = is_valid ? next - text.bytes_begin() : 1;
    if (is_valid && llvm::sys::unicode::isPrintable(static_cast<int>(c)) && !ChangesDirection(c)) {
      result += text.take_front(size);
    } else {
      result += llvm::isSpace(text.front()) ? ' ' : '?';
    }
    text = text.drop_front(size);
  }
  return result;
}

void Reporter::Report(const Diagnostic& diagnostic) {
  const auto& [severity, location, message] = diagnostic;
  if (location.line > 0) {
    out_ << Printable(file_name_) << ':' << location.line << ':' << std::max(location.column, 1);
  } else if (location.column > 0) {  // An offset in a binary file.
    out_ << Printable(file_name_) << ": byte " << location.column;
  } else {
    out_ << "hlo2cpp";
  }
  Highlighted(out_ << ": ", ColourOf(severity)) << Name(severity);
  out_ << ": " << Printable(Shortened(message)) << '\n';
  if (location.line > 0) QuoteLine(location);
}

void Reporter::Report(const Diagnostics& diagnostics) {
  const size_t shown = std::min(diagnostics.size(), kMostDiagnostics);
  for (size_t i = 0; i < shown; ++i) Report(diagnostics[i]);
  if (shown == diagnostics.size()) return;
  Report(NoteAt({}, llvm::Twine(diagnostics.size() - shown) + " more not shown"));
}

void Reporter::Report(llvm::Error error) { Report(DiagnosticsOf(std::move(error))); }

void Reporter::QuoteLine(Location location) {
  llvm::StringRef rest = source_;
  for (int line = 1; line < location.line && !rest.empty(); ++line) rest = rest.split('\n').second;
  const llvm::StringRef line = rest.split('\n').first.rtrim();
  if (line.empty()) return;

  const size_t column = std::min<size_t>(std::max(location.column, 1) - 1, line.size());
  size_t start = 0;
  if (line.size() > kWindow && column > kWindow / 2) {
    start = std::min(column - kWindow / 2, line.size() - kWindow);
  }
  const size_t end = start + kWindow;
  const std::string before = (start > 0 ? "..." : "") + Printable(line.slice(start, column));
  out_ << before << Printable(line.slice(column, end)) << (end < line.size() ? "...\n" : "\n");
  out_.indent(std::max(llvm::sys::unicode::columnWidthUTF8(before), 0));
  Highlighted(out_, llvm::raw_ostream::GREEN) << '^';
  out_ << '\n';
}

}  // namespace hlo2cpp

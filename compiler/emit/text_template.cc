#include "compiler/emit/text_template.h"

#include <tuple>
#include <utility>

#include "compiler/emit/embedded_files.h"
#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

llvm::StringRef TakeLine(llvm::StringRef& text) {
  llvm::StringRef line;
  std::tie(line, text) = text.split('\n');
  return line;
}

// Removes the rest of a section, with its end. Returns what is before and after its own @else@.
std::pair<llvm::StringRef, llvm::StringRef> TakeSection(llvm::StringRef& text) {
  llvm::SmallVector<llvm::StringRef, 2> parts;
  const char* start = text.data();
  for (int depth = 1; depth > 0 && !text.empty();) {
    const llvm::StringRef line = TakeLine(text);
    depth += StartsWith(line, "@if ") || StartsWith(line, "@each ") ? 1 : line == "@end@" ? -1 : 0;
    if (depth > 1 || (depth == 1 && line != "@else@")) continue;
    parts.emplace_back(start, line.data() - start);
    start = text.data();
  }
  parts.resize(2);
  return {parts[0], parts[1]};
}

class Filler {
 public:
  Filler(const TemplateValues& values, const TemplateLists& lists)
      : scopes_{&values}, lists_(lists) {}

  void Fill(llvm::StringRef text) {
    while (!text.empty()) {
      llvm::StringRef line = TakeLine(text);
      if (line.consume_front("@if ")) {
        const auto [given, otherwise] = TakeSection(text);
        Fill(ValueOf(line.drop_back()).empty() ? otherwise : given);
      } else if (line.consume_front("@each ")) {
        const llvm::StringRef section = TakeSection(text).first;
        for (const TemplateValues& element : lists_.find(line.drop_back())->second) {
          scopes_.push_back(&element);
          Fill(section);
          scopes_.pop_back();
        }
      } else if (line.consume_front("@include ")) {
        Fill(EmbeddedFile(line.drop_back().str()));
      } else {
        AppendLine(line);
      }
    }
  }

  std::string Finish() && { return std::move(out_); }

 private:
  llvm::StringRef ValueOf(llvm::StringRef key) const {
    for (const TemplateValues* scope : llvm::reverse(scopes_)) {
      if (const auto found = scope->find(key); found != scope->end()) return found->second;
    }
    llvm::report_fatal_error("a template names '" + key + "', which was not given");
  }

  void AppendLine(llvm::StringRef line) {
    if (StartsWith(line, "@") && line.find('@', 1) == line.size() - 1) {
      const llvm::StringRef lines = ValueOf(line.trim('@')).trim('\n');
      if (!lines.empty()) out_.append(lines.data(), lines.size()) += '\n';
      return;
    }
    for (bool is_key = false; !line.empty(); is_key = !is_key) {
      const auto [piece, rest] = line.split('@');
      out_ += is_key ? ValueOf(piece) : piece;
      line = rest;
    }
    out_ += '\n';
  }

  llvm::SmallVector<const TemplateValues*, 2> scopes_;
  const TemplateLists& lists_;
  std::string out_;
};

}  // namespace

std::string FillTemplate(llvm::StringRef text, const TemplateValues& values,
                         const TemplateLists& lists) {
  Filler filler(values, lists);
  filler.Fill(text);
  return std::move(filler).Finish();
}

}  // namespace hlo2cpp

#include "compiler/emit/text_template.h"

#include "compiler/hlo/graph/affixes.h"

#include <cassert>
#include <tuple>

namespace hlo2cpp {
namespace {

llvm::StringRef ValueOf(llvm::StringRef key, const TemplateValues& values) {
  const auto found = values.find(key);
  assert(found != values.end() && "the template names a value that was not given");
  return found->second;
}

void AppendLine(llvm::StringRef line, const TemplateValues& values, std::string& out) {
  if (StartsWith(line, "@") && line.find('@', 1) == line.size() - 1) {
    const llvm::StringRef lines = ValueOf(line.trim('@'), values).trim('\n');
    if (!lines.empty()) out.append(lines.data(), lines.size()) += '\n';
    return;
  }
  for (bool is_key = false; !line.empty(); is_key = !is_key) {
    const auto [piece, rest] = line.split('@');
    out += is_key ? ValueOf(piece, values) : piece;
    line = rest;
  }
  out += '\n';
}

}  // namespace

std::string FillTemplate(llvm::StringRef text, const TemplateValues& values) {
  std::string out;
  bool is_chosen = true;
  while (!text.empty()) {
    llvm::StringRef line;
    std::tie(line, text) = text.split('\n');
    if (line.consume_front("@if ")) {
      is_chosen = !ValueOf(line.drop_back(), values).empty();
    } else if (line == "@else@") {
      is_chosen = !is_chosen;
    } else if (line == "@end@") {
      is_chosen = true;
    } else if (is_chosen) {
      AppendLine(line, values, out);
    }
  }
  return out;
}

}  // namespace hlo2cpp

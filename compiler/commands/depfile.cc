#include "compiler/commands/depfile.h"

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/diagnostic.h"

namespace hlo2cpp {
namespace {

constexpr llvm::StringLiteral kBeforeInput = " \\\n  ";

llvm::Error AppendPath(llvm::StringRef path, std::string& rule) {
  if (path.find_first_of("\n\r") != llvm::StringRef::npos) {
    return ErrorAt({}, "a depfile cannot hold the line break in '" + path + "'");
  }
  size_t backslashes = 0;  // They stand for themselves, except before a blank.
  for (const char c : path) {
    if (c == ' ' || c == '\t') rule.append(backslashes + 1, '\\');
    if (c == '#') rule += '\\';
    if (c == '$') rule += '$';
    rule += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<std::string> Depfile(const std::string& output, llvm::ArrayRef<std::string> inputs) {
  std::string rule;
  if (llvm::Error error = AppendPath(output, rule)) return error;
  rule += ':';
  for (const std::string& input : inputs) {
    rule += kBeforeInput;
    if (llvm::Error error = AppendPath(input, rule)) return error;
  }
  return rule + '\n';
}

bool IsDepfile(llvm::StringRef text) {
  return text.consume_back("\n") && EndsWith(text.split(kBeforeInput).first, ":") &&
         text.count('\n') == text.count(kBeforeInput);
}

}  // namespace hlo2cpp

#include "compiler/hlo/graph/origins.h"

#include <tuple>

#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include "runtime/array_names.h"

namespace hlo2cpp {
namespace {

// Whether JAX, and not the user, puts this part in an op's name.
bool IsStructural(llvm::StringRef part) {
  constexpr llvm::StringLiteral kParts[] = {"body", "checkpoint", "closed_call", "cond", "while"};
  return llvm::is_contained(kParts, part) || StartsWith(part, "jit(") || part.contains("()") ||
         (StartsWith(part, "branch_") && EndsWith(part, "_fun"));
}

}  // namespace

std::string WithoutFolders(llvm::StringRef path) {
  path = path.take_back(kMaxOriginLength);
  return path.substr(path.find_last_of("/\\") + 1).str();
}

std::string SourceOf(llvm::StringRef file, int64_t line) {
  return line > 0 && !file.empty() ? file.str() + ":" + std::to_string(line) : file.str();
}

std::string ShortFunctionName(llvm::StringRef qualified) {
  llvm::SmallVector<llvm::StringRef> parts;
  qualified.take_back(kMaxOriginLength).split(parts, '.');
  llvm::erase_if(parts, [](llvm::StringRef part) {
    return StartsWith(part, "<") || StartsWith(part, "__") || part == "forward";
  });
  return parts.empty() ? "" : parts.back().str();
}

std::string ScopeOf(llvm::StringRef op_name) {
  llvm::SmallVector<llvm::StringRef> parts;
  op_name.take_front(kMaxOriginLength).split(parts, '/');
  parts.pop_back();
  llvm::erase_if(parts, IsStructural);
  return llvm::join(parts, "/");
}

std::vector<std::string> KeysOf(llvm::StringRef path) {
  std::vector<std::string> keys;
  while (!path.empty()) {
    llvm::StringRef key;
    if (keys.empty() || path.consume_front(".")) {
      key = path.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      path = path.drop_front(key.size());
    } else if (path.consume_front("[")) {
      std::tie(key, path) = path.split(']');
      if (key.consume_front("<flat index ")) key.consume_back(">");
      key = key.trim("'\"");
    }
    if (key.empty()) return {};
    keys.push_back(key.str());
  }
  return keys;
}

std::string WordsOf(std::string_view name) {
  std::string words;
  llvm::raw_string_ostream out(words);
  for (auto word = runtime::TakeWord(name); !word.empty(); word = runtime::TakeWord(name)) {
    const uint32_t code = runtime::CodePointOf(word);
    if (code == 0) {
      out << word << ' ';
    } else {
      out << 'u' << llvm::format_hex_no_prefix(code, 4) << ' ';
    }
  }
  return words;
}

}  // namespace hlo2cpp

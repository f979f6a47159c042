#include "compiler/hlo/calls/ffi_config.h"

#include <string>
#include <vector>

#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

// The entry's value without its type; empty if there is none.
llvm::StringRef ValueOf(const Instruction& call, llvm::StringRef key) {
  llvm::StringRef entries = llvm::StringRef(call.Get<CustomCall>().config).trim();
  if (!entries.consume_front("{") || !entries.consume_back("}")) return {};
  for (llvm::StringRef entry : llvm::split(entries, ',')) {
    const auto [name, value] = entry.split('=');
    if (name.trim() == key) return value.split(':').first.trim();
  }
  return {};
}

llvm::Error BadEntry(const Instruction& call, llvm::StringRef key, const llvm::Twine& needed) {
  const llvm::StringRef value = ValueOf(call, key);
  const std::string found = value.empty() ? "no " + key.str() : (key + " = " + value).str();
  return ErrorAt(call.origin.location, call.Get<CustomCall>().target + " '" + call.name() +
                                           "' has " + found + " in its backend_config, but needs " +
                                           needed);
}

}  // namespace

llvm::Expected<int64_t> FfiInteger(const Instruction& call, llvm::StringRef key) {
  int64_t value = 0;
  if (ValueOf(call, key).getAsInteger(10, value)) return BadEntry(call, key, "an integer");
  return value;
}

llvm::Expected<bool> FfiBool(const Instruction& call, llvm::StringRef key) {
  const llvm::StringRef value = ValueOf(call, key);
  if (value != "true" && value != "false") return BadEntry(call, key, "true or false");
  return value == "true";
}

llvm::Expected<char> FfiLetter(const Instruction& call, llvm::StringRef key,
                               llvm::StringRef letters) {
  std::vector<std::string> choices;
  for (const char letter : letters) {
    const std::string code = std::to_string(letter);
    if (ValueOf(call, key) == code) return letter;
    choices.push_back(code + " (" + letter + ")");
  }
  return BadEntry(call, key, llvm::join(choices, " or "));
}

}  // namespace hlo2cpp

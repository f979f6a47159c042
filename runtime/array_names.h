// Compares the names of arrays by their words, the runs of letters and digits. JAX calls
// params["dense"]["w"] params__dense____w__, and a file params/dense/w or params.dense.w.
#ifndef HLO2CPP_RUNTIME_ARRAY_NAMES_H_
#define HLO2CPP_RUNTIME_ARRAY_NAMES_H_

#include <cstddef>
#include <string_view>

namespace hlo2cpp::runtime {

// Removes a name's first word and what is before it. Empty if there is none.
inline std::string_view TakeWord(std::string_view& name) {
  const auto is_in_word = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  while (!name.empty() && !is_in_word(name[0])) {
    const bool is_json_escape = name.size() >= 6 && name[0] == '\\' && name[1] == 'u';
    name.remove_prefix(is_json_escape ? 6 : 1);
  }
  size_t size = 0;
  while (size < name.size() && is_in_word(name[size])) ++size;
  const std::string_view word(name.data(), size);
  name.remove_prefix(size);
  return word;
}

inline bool HaveSameWords(std::string_view a, std::string_view b) {
  while (true) {
    const std::string_view word = TakeWord(a);
    if (word != TakeWord(b)) return false;
    if (word.empty()) return true;
  }
}

// What follows the words of `prefix`; all of `name` if it does not start with them.
inline std::string_view WithoutWords(std::string_view prefix, std::string_view name) {
  std::string_view rest = name;
  for (std::string_view word = TakeWord(prefix); !word.empty(); word = TakeWord(prefix)) {
    if (word != TakeWord(rest)) return name;
  }
  return rest;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_ARRAY_NAMES_H_

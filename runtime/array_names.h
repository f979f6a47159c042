// Compares the names of arrays by their words, the runs of letters and digits. JAX calls
// params["dense"]["w"] params__dense____w__, and a file params/dense/w or params.dense.w.
//
// A character outside ASCII is a word by itself. A module's names cannot hold one, and spell it by
// its code point: w_u03c3 stands for a w and then a sigma.
#ifndef HLO2CPP_RUNTIME_ARRAY_NAMES_H_
#define HLO2CPP_RUNTIME_ARRAY_NAMES_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hlo2cpp::runtime {

// The value of hexadecimal digits, or 0 if there is anything else.
inline uint32_t HexValue(std::string_view digits) {
  uint32_t value = 0;
  for (const char c : digits) {
    const size_t digit = std::string_view("0123456789abcdefABCDEF").find(c);
    if (digit == std::string_view::npos) return 0;
    value = 16 * value + static_cast<uint32_t>(digit < 16 ? digit : digit - 6);
  }
  return value;
}

// Removes a JSON escape of one UTF-16 unit, such as \u03c3. Returns 0 if the text starts otherwise.
inline uint32_t TakeEscape(std::string_view& text) {
  if (text.size() < 6 || text[0] != '\\' || text[1] != 'u') return 0;
  const uint32_t unit = HexValue({text.data() + 2, 4});
  if (unit != 0) text.remove_prefix(6);
  return unit;
}

// Removes the first character of a text that has one, in UTF-8 or escaped, as its code point.
inline uint32_t TakeCharacter(std::string_view& text) {
  if (const uint32_t unit = TakeEscape(text)) {
    const bool starts_pair = unit >= 0xd800 && unit < 0xdc00;
    return starts_pair ? 0x10000 + ((unit & 0x3ff) << 10) + (TakeEscape(text) & 0x3ff) : unit;
  }
  uint32_t code = static_cast<uint8_t>(text[0]);
  size_t size = 1;
  if (code >= 0xc0) {
    code &= code >= 0xf0 ? 0x07 : code >= 0xe0 ? 0x0f : 0x1f;
    for (; size < text.size() && (text[size] & 0xc0) == 0x80; ++size) {
      code = code << 6 | static_cast<uint32_t>(text[size] & 0x3f);
    }
  }
  text.remove_prefix(size);
  return code;
}

// Removes a name's first word and what is before it. Empty if there is none.
inline std::string_view TakeWord(std::string_view& name) {
  const auto is_in_word = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  while (!name.empty() && !is_in_word(name[0])) {
    const std::string_view before = name;
    if (TakeCharacter(name) >= 0x80) return {before.data(), before.size() - name.size()};
  }
  size_t size = 0;
  while (size < name.size() && is_in_word(name[size])) ++size;
  const std::string_view word(name.data(), size);
  name.remove_prefix(size);
  return word;
}

// Of the character outside ASCII that a word is or spells; 0 for any other word.
inline uint32_t CodePointOf(std::string_view word) {
  if (word.empty()) return 0;
  const bool is_spelled = word[0] == 'u' && word.size() >= 5 && word.size() <= 7;
  const uint32_t code =
      is_spelled ? HexValue({word.data() + 1, word.size() - 1}) : TakeCharacter(word);
  return code >= 0x80 ? code : 0;
}

inline bool IsSameWord(std::string_view a, std::string_view b) {
  return a == b || (CodePointOf(a) != 0 && CodePointOf(a) == CodePointOf(b));
}

inline bool HaveSameWords(std::string_view a, std::string_view b) {
  while (true) {
    const std::string_view word = TakeWord(a);
    if (!IsSameWord(word, TakeWord(b))) return false;
    if (word.empty()) return true;
  }
}

// Whether `name` has the words of `pattern`. If that ends in a star, it need only start with its
// text.
inline bool MatchesPattern(std::string_view pattern, std::string_view name) {
  if (pattern.empty() || pattern.back() != '*') return HaveSameWords(pattern, name);
  pattern.remove_suffix(1);
  return name.substr(0, pattern.size()) == pattern;
}

// What follows the words of `prefix`; all of `name` if it does not start with them.
inline std::string_view WithoutWords(std::string_view prefix, std::string_view name) {
  std::string_view rest = name;
  for (std::string_view word = TakeWord(prefix); !word.empty(); word = TakeWord(prefix)) {
    if (!IsSameWord(word, TakeWord(rest))) return name;
  }
  return rest;
}

// The first words of `name`, if the rest are those of `ending`. Otherwise nothing.
inline std::string_view WordsBefore(std::string_view ending, std::string_view name) {
  std::string_view rest = name;
  while (!TakeWord(rest).empty() && !HaveSameWords(rest, {})) {
    if (HaveSameWords(rest, ending)) return name.substr(0, name.size() - rest.size());
  }
  return {};
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_ARRAY_NAMES_H_

// Goes through JSON in place, from start to end. It allocates nothing, and trusts no byte.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_JSON_SCANNER_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_JSON_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hlo2cpp::runtime {

// The first fault empties the text, which ends every loop.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : text_(text) {}

  bool has_failed() const { return has_failed_; }

  bool Require(bool holds) {
    if (!holds) text_ = {};
    has_failed_ |= !holds;
    return holds;
  }

  // The next character that is not white space, or NUL.
  char Peek() {
    const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
    while (!text_.empty() && is_space(text_[0])) text_.remove_prefix(1);
    return text_.empty() ? '\0' : text_[0];
  }

  // Calls `read_value` with each key of an object.
  template <typename ReadValue>
  void Object(const ReadValue& read_value) {
    for (bool more = Open('{', '}'); more; more = Continue('}')) {
      const std::string_view key = String();
      if (Require(Take(':'))) read_value(key);
    }
  }

  // With its escapes.
  std::string_view String() {
    if (!Require(Take('"'))) return {};
    size_t size = 0;
    while (size < text_.size() && text_[size] != '"') size += text_[size] == '\\' ? 2 : 1;
    if (!Require(size < text_.size())) return {};
    const std::string_view string = text_.substr(0, size);
    text_.remove_prefix(size + 1);
    return string;
  }

  // An array of whole numbers. Returns how many there were.
  size_t Numbers(int64_t* numbers, size_t capacity) {
    size_t count = 0;
    for (bool more = Open('[', ']'); more && Require(count < capacity); more = Continue(']')) {
      numbers[count++] = Number();
    }
    return count;
  }

  // Goes to the comma or the bracket that ends a value, and returns the value's text.
  std::string_view SkipValue() {
    const std::string_view start = text_;
    size_t depth = 0;
    for (char c = Peek(); Require(c != '\0'); c = Peek()) {
      const bool closes = c == '}' || c == ']';
      if (depth == 0 && (closes || c == ',')) break;
      if (c == '{' || c == '[') ++depth;
      if (closes) --depth;
      c == '"' ? static_cast<void>(String()) : text_.remove_prefix(1);
    }
    return start.substr(0, start.size() - text_.size());
  }

 private:
  bool Take(char c) {
    if (Peek() != c) return false;
    text_.remove_prefix(1);
    return true;
  }

  // Both return whether an element of the array or object follows.
  bool Open(char opening, char closing) { return Require(Take(opening)) && !Take(closing); }
  bool Continue(char closing) { return !Take(closing) && Require(Take(',')); }

  int64_t Number() {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    Require(is_digit(Peek()));
    int64_t number = 0;
    while (!text_.empty() && is_digit(text_[0]) && Require(number < INT64_MAX / 10)) {
      number = 10 * number + (text_[0] - '0');
      text_.remove_prefix(1);
    }
    return number;
  }

  std::string_view text_;  // What is yet to be read.
  bool has_failed_ = false;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CHECKPOINT_JSON_SCANNER_H_

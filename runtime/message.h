// Text for people, built in the caller's buffer.
#ifndef HLO2CPP_RUNTIME_MESSAGE_H_
#define HLO2CPP_RUNTIME_MESSAGE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/system/compiler.h"

namespace hlo2cpp::runtime {

// Always leaves a C string of printable ASCII, and drops what does not fit. Inlined, its loops
// would outweigh a small model.
class Message {
 public:
  // A null buffer takes nothing.
  Message(char* buffer, size_t capacity)
      : buffer_(buffer), capacity_(buffer != nullptr ? capacity : 0) {
    Clear();
  }

  Message& Clear() {
    size_ = 0;
    if (capacity_ > 0) buffer_[0] = '\0';
    return *this;
  }

  bool empty() const { return size_ == 0; }

  HLO2CPP_NOINLINE Message& operator<<(std::string_view text) {
    for (const char c : text) Append(c >= ' ' && c <= '~' ? c : '?');
    return *this;
  }

  HLO2CPP_NOINLINE Message& operator<<(uint64_t number) {
    char digits[20];
    size_t first = sizeof(digits);
    do {
      digits[--first] = static_cast<char>('0' + number % 10);
      number /= 10;
    } while (number != 0);
    return *this << std::string_view(digits + first, sizeof(digits) - first);
  }

  HLO2CPP_NOINLINE Message& Signed(int64_t number) {
    const auto bits = static_cast<uint64_t>(number);
    return number < 0 ? *this << "-" << 0 - bits : *this << bits;
  }

  // "2 weights".
  HLO2CPP_NOINLINE Message& Count(size_t count, std::string_view noun) {
    return *this << count << " " << noun << (count == 1 ? "" : "s");
  }

  // "f32[3,4]", of anything with a type, a rank and dims.
  template <typename Array>
  Message& Shape(const Array& array) {
    *this << array.type << "[";
    for (size_t i = 0; i < array.rank; ++i) (*this << (i > 0 ? "," : "")).Signed(array.dims[i]);
    return *this << "]";
  }

 private:
  void Append(char c) {
    if (size_ + 1 >= capacity_) return;
    buffer_[size_++] = c;
    buffer_[size_] = '\0';
  }

  char* buffer_;
  size_t capacity_;
  size_t size_ = 0;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_MESSAGE_H_

// Converts a checkpoint's elements to a model's type, where that changes no value. It works on
// bits, so that no mode of the processor can flush a denormal.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_EXACT_CONVERSION_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_EXACT_CONVERSION_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace hlo2cpp::runtime {

class ExactConversion {
 public:
  // There is one between any two types of integer, and from a float to one that has all its values.
  // The names are HLO's.
  static std::optional<ExactConversion> Between(std::string_view from_name,
                                                std::string_view to_name) {
    const Format *from = FormatNamed(from_name), *to = FormatNamed(to_name);
    if (from == nullptr || to == nullptr || from == to || from->is_float() != to->is_float() ||
        from->exponent_bits > to->exponent_bits ||
        (from->is_float() && from->fraction_bits() > to->fraction_bits())) {
      return std::nullopt;
    }
    return ExactConversion(*from, *to);
  }

  size_t from_bytes() const { return from_.bytes(); }
  size_t to_bytes() const { return to_.bytes(); }

  // Both sides are little-endian. False if an integer is out of range.
  bool Convert(const char* from, size_t count, char* to) const {
    const Format source = from_, target = to_;  // Copies, which a store cannot change.
    for (size_t i = 0; i < count; ++i) {
      uint64_t bits = 0;
      for (size_t byte = 0; byte < source.bytes(); ++byte)
        bits |= uint64_t{static_cast<uint8_t>(*from++)} << 8 * byte;
      if (source.is_float()) {
        bits = Widen(bits, source, target);
      } else {
        const uint64_t value = source.Extend(bits);
        bits = LowBits(value, target.bits);
        if (target.Extend(bits) != value ||
            (value >> 63 != 0 && source.is_signed() != target.is_signed()))
          return false;
      }
      for (size_t byte = 0; byte < target.bytes(); ++byte)
        *to++ = static_cast<char>(bits >> 8 * byte);
    }
    return true;
  }

 private:
  static uint64_t LowBits(uint64_t value, int count) {
    return value & ~uint64_t{0} >> (64 - count);
  }

  struct Format {
    std::string_view name;
    int bits;
    int exponent_bits;

    bool is_float() const { return exponent_bits > 0; }
    bool is_signed() const { return name[0] != 'u'; }
    size_t bytes() const { return static_cast<size_t>(bits + 7) / 8; }
    int fraction_bits() const { return bits - 1 - exponent_bits; }
    uint64_t top_exponent() const { return (uint64_t{1} << exponent_bits) - 1; }
    uint64_t bias() const { return top_exponent() / 2; }
    // An integer, to 64 bits.
    uint64_t Extend(uint64_t value) const {
      const uint64_t sign = is_signed() ? uint64_t{1} << (bits - 1) : 0;
      return (LowBits(value, bits) ^ sign) - sign;
    }
  };

  static const Format* FormatNamed(std::string_view name) {
    static constexpr Format kFormats[] = {
        {"s2", 2, 0},    {"s4", 4, 0},    {"s8", 8, 0},   {"s16", 16, 0},  {"s32", 32, 0},
        {"s64", 64, 0},  {"u2", 2, 0},    {"u4", 4, 0},   {"u8", 8, 0},    {"u16", 16, 0},
        {"u32", 32, 0},  {"u64", 64, 0},  {"f16", 16, 5}, {"bf16", 16, 8}, {"f32", 32, 8},
        {"f64", 64, 11}, {"f8e5m2", 8, 5}};
    for (const Format& format : kFormats) {
      if (format.name == name) return &format;
    }
    return nullptr;
  }

  static uint64_t Widen(uint64_t bits, const Format& from, const Format& to) {
    const int point = from.fraction_bits();
    uint64_t fraction = LowBits(bits, point);
    uint64_t exponent = LowBits(bits >> point, from.exponent_bits);
    if (exponent == from.top_exponent()) {
      exponent = to.top_exponent();
    } else if (exponent != 0) {
      exponent += to.bias() - from.bias();
    } else if (fraction != 0 && to.exponent_bits > from.exponent_bits) {
      // A denormal, which the wider range of exponents makes normal.
      for (exponent = 1 + to.bias() - from.bias(); fraction >> point == 0; fraction <<= 1)
        --exponent;
    }
    return bits >> (from.bits - 1) << (to.bits - 1) | exponent << to.fraction_bits() |
           LowBits(fraction, point) << (to.fraction_bits() - point);
  }

  ExactConversion(const Format& from, const Format& to) : from_(from), to_(to) {}

  Format from_, to_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CHECKPOINT_EXACT_CONVERSION_H_

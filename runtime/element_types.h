// The element types that C++ lacks, as they lie in buffers.
#ifndef HLO2CPP_RUNTIME_ELEMENT_TYPES_H_
#define HLO2CPP_RUNTIME_ELEMENT_TYPES_H_

#include <cstdint>

namespace hlo2cpp::runtime {

// Floats, as their bits.
enum class BF16 : uint16_t {};
enum class F16 : uint16_t {};
enum class F8E4M3FN : uint8_t {};
enum class F8E5M2 : uint8_t {};
enum class F8E8M0FNU : uint8_t {};

// Integers, in the low bits of a byte.
enum class S2 : uint8_t {};
enum class S4 : uint8_t {};
enum class U2 : uint8_t {};
enum class U4 : uint8_t {};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_ELEMENT_TYPES_H_

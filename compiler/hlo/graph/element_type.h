// The element types of HLO arrays.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_ELEMENT_TYPE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_ELEMENT_TYPE_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

// clang-format off
enum class ElementType : uint8_t {
  kPred,
  kS2, kS4, kS8, kS16, kS32, kS64,
  kU2, kU4, kU8, kU16, kU32, kU64,
  kF8E4M3FN, kF8E5M2, kF8E8M0FNU, kF16, kBF16, kF32, kF64,
  kC64, kC128,
  kToken,
};
// clang-format on

// A set of families of element types.
using TypeKinds = unsigned;
inline constexpr TypeKinds kPredKind = 1, kSignedKind = 2, kUnsignedKind = 4, kFloatKind = 8,
                           kComplexKind = 16;
inline constexpr TypeKinds kIntegerKinds = kSignedKind | kUnsignedKind;
inline constexpr TypeKinds kAllKinds = kPredKind | kIntegerKinds | kFloatKind | kComplexKind;

struct ElementTypeInfo {
  llvm::StringLiteral name;
  TypeKinds kind;
  int bits;
  int exponent_bits = 0;  // Of real floats.
  int mantissa_bits = 0;  // Of real floats, without the implied one.
};

const ElementTypeInfo& Info(ElementType type);
std::optional<ElementType> ElementTypeNamed(llvm::StringRef name);

inline llvm::StringRef Name(ElementType type) { return Info(type).name; }
inline int BitWidth(ElementType type) { return Info(type).bits; }
// In a buffer, pred and the types under 8 bits take a byte each.
inline int ByteWidth(ElementType type) { return (BitWidth(type) + 7) / 8; }
inline bool IsSigned(ElementType type) { return Info(type).kind == kSignedKind; }
inline bool IsUnsigned(ElementType type) { return Info(type).kind == kUnsignedKind; }
inline bool IsInteger(ElementType type) { return IsSigned(type) || IsUnsigned(type); }
inline bool IsFloat(ElementType type) { return Info(type).kind == kFloatKind; }
inline bool IsNarrowFloat(ElementType type) { return IsFloat(type) && BitWidth(type) < 32; }
inline bool IsComplex(ElementType type) { return Info(type).kind == kComplexKind; }

// The type of a complex number's parts; any other type is its own.
ElementType RealType(ElementType type);
// The complex type whose parts are `part`, f32 or f64.
ElementType ComplexType(ElementType part);
ElementType SignedType(int bits);
ElementType UnsignedType(int bits);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_ELEMENT_TYPE_H_

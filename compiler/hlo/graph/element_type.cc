#include "compiler/hlo/graph/element_type.h"

#include <iterator>

#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

// In the order of the enumeration.
constexpr ElementTypeInfo kTypes[] = {
    {"pred", kPredKind, 1},
    {"s2", kSignedKind, 2},
    {"s4", kSignedKind, 4},
    {"s8", kSignedKind, 8},
    {"s16", kSignedKind, 16},
    {"s32", kSignedKind, 32},
    {"s64", kSignedKind, 64},
    {"u2", kUnsignedKind, 2},
    {"u4", kUnsignedKind, 4},
    {"u8", kUnsignedKind, 8},
    {"u16", kUnsignedKind, 16},
    {"u32", kUnsignedKind, 32},
    {"u64", kUnsignedKind, 64},
    {"f8e4m3fn", kFloatKind, 8, 4, 3},
    {"f8e5m2", kFloatKind, 8, 5, 2},
    {"f8e8m0fnu", kFloatKind, 8, 8, 0},
    {"f16", kFloatKind, 16, 5, 10},
    {"bf16", kFloatKind, 16, 8, 7},
    {"f32", kFloatKind, 32, 8, 23},
    {"f64", kFloatKind, 64, 11, 52},
    {"c64", kComplexKind, 64},
    {"c128", kComplexKind, 128},
    {"token", 0, 0},
};
static_assert(std::size(kTypes) == static_cast<size_t>(ElementType::kToken) + 1);

ElementType TypeOf(TypeKinds kind, int bits) {
  for (size_t i = 0; i < std::size(kTypes); ++i) {
    if (kTypes[i].kind == kind && kTypes[i].bits == bits) return static_cast<ElementType>(i);
  }
  llvm_unreachable("no element type of this kind and width");
}

}  // namespace

const ElementTypeInfo& Info(ElementType type) { return kTypes[static_cast<size_t>(type)]; }

std::optional<ElementType> ElementTypeNamed(llvm::StringRef name) {
  for (size_t i = 0; i < std::size(kTypes); ++i) {
    if (kTypes[i].name == name) return static_cast<ElementType>(i);
  }
  return std::nullopt;
}

ElementType RealType(ElementType type) {
  return IsComplex(type) ? TypeOf(kFloatKind, BitWidth(type) / 2) : type;
}

ElementType ComplexType(ElementType part) { return TypeOf(kComplexKind, 2 * BitWidth(part)); }
ElementType SignedType(int bits) { return TypeOf(kSignedKind, bits); }
ElementType UnsignedType(int bits) { return TypeOf(kUnsignedKind, bits); }

}  // namespace hlo2cpp

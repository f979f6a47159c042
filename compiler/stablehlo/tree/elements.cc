#include "compiler/stablehlo/tree/elements.h"

#include "compiler/stablehlo/tree/types.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

bool IsIntegral(const Type& type) {
  return IsStaticArray(type) && (IsInteger(type.element) || type.element == ElementType::kPred);
}

Literal FromBytes(const Shape& shape, llvm::StringRef data) {
  Literal literal(shape);
  llvm::copy(data.bytes(), literal.mutable_bytes().begin());
  if (BitWidth(shape.type()) < 8) {  // Writers differ in the unused bits.
    for (int64_t i = 0; i < literal.size(); ++i) literal.SetBits(i, literal.GetBits(i));
  }
  return literal;
}

// Writers give a boolean a bit or a byte, and only the length tells which. One byte of all ones or
// all zeros is a splat either way.
bool IsBitPacked(const Shape& shape, llvm::StringRef data) {
  const int64_t count = shape.element_count().value();
  return shape.type() == ElementType::kPred && count > 1 &&
         static_cast<int64_t>(data.size()) == (count + 7) / 8 && data != "\xff" &&
         data != llvm::StringRef("\0", 1);
}

}  // namespace

std::optional<Literal> ReadElements(const Attribute& attribute) {
  if (!attribute.Is(Attribute::Kind::kElements) || !IsStaticArray(*attribute.type)) return {};
  const Shape shape(attribute.type->element, attribute.type->dims);
  const llvm::StringRef data = attribute.text;
  const auto size = static_cast<int64_t>(data.size());
  if (IsBitPacked(shape, data)) {
    Literal literal(shape);
    for (int64_t i = 0; i < literal.size(); ++i) {
      literal.SetBits(i, data.bytes_begin()[i / 8] >> (i % 8));
    }
    return literal;
  }
  if (size == shape.byte_count().value()) return FromBytes(shape, data);
  if (size == ByteWidth(shape.type())) return FromBytes(Shape(shape.type()), data);
  return {};
}

std::optional<int64_t> ReadInteger(const Attribute& attribute) {
  if (!attribute.Is(Attribute::Kind::kNumber) || !IsIntegral(*attribute.type)) return {};
  return Literal::ScalarFromBits(attribute.type->element, attribute.bits).GetInteger(0);
}

std::optional<Dims> ReadIntegers(const Attribute& attribute, int64_t most) {
  Dims values;
  if (attribute.Is(Attribute::Kind::kList)) {
    if (static_cast<int64_t>(attribute.entries.size()) > most) return {};
    for (const NamedAttribute& entry : attribute.entries) {
      // The deepest lists are pairs of paddings.
      const bool is_row = entry.value->Is(Attribute::Kind::kList);
      for (const NamedAttribute& item :
           is_row ? llvm::ArrayRef<NamedAttribute>(entry.value->entries) : entry) {
        const std::optional<int64_t> value = ReadInteger(*item.value);
        if (!value || static_cast<int64_t>(values.size()) == most) return {};
        values.push_back(*value);
      }
    }
    return values;
  }
  if (!attribute.Is(Attribute::Kind::kElements) || !IsIntegral(*attribute.type)) return {};
  const int64_t count = Product(attribute.type->dims);
  const std::optional<Literal> literal = count <= most ? ReadElements(attribute) : std::nullopt;
  if (!literal) return {};
  for (int64_t i = 0; i < count; ++i) values.push_back(literal->GetInteger(i % literal->size()));
  return values;
}

}  // namespace hlo2cpp::stablehlo

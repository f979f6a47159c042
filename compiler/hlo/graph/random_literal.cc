#include "compiler/hlo/graph/random_literal.h"

#include <cstdint>

namespace hlo2cpp {

Literal RandomLiteral(const Shape& shape, std::mt19937_64& random) {
  const auto real = [&] { return static_cast<double>(random() >> 11) * 0x1p-51 - 2; };
  Literal literal(shape);
  for (int64_t i = 0, size = literal.size(); i < size; ++i) {
    if (IsComplex(shape.type())) {
      literal.SetComplex(i, {real(), real()});
    } else if (shape.type() == ElementType::kF8E8M0FNU) {  // It has no negative values.
      literal.SetFloat(i, real() + 2.25);
    } else if (IsFloat(shape.type())) {
      literal.SetFloat(i, real());
    } else {
      literal.SetBits(i, random() % 16 - (IsSigned(shape.type()) ? 4 : 0));
    }
  }
  return literal;
}

}  // namespace hlo2cpp

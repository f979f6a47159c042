// The true layout of a packed array depends on the processor. These are stand-ins that fit its
// room.
#include "compiler/eval/element.h"
#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::eval {
namespace {

// A narrow matrix is its scales, and then its elements in row-major order with no bits between.
class NarrowMatrix {
 public:
  explicit NarrowMatrix(const Packing& packing)
      : format_(*packing.narrow),
        sizes_(packing.matrix_sizes.values()),
        depth_dim_(packing.contracting_dim) {}

  int64_t size() const { return Product(sizes_); }

  void SetScales(const Literal& scales, Literal& packed) const {
    llvm::copy(scales.bytes(), packed.mutable_bytes().begin());
  }

  void Set(int64_t i, Element element, Literal& packed) const {
    for (int bit = 0; bit < bits(); bit += 8) {
      const int64_t at = FirstBit(i) + bit;
      const uint64_t part = element.bits >> bit & llvm::maskTrailingOnes<uint64_t>(bits());
      packed.mutable_bytes()[at / 8] |= static_cast<uint8_t>(part << at % 8);
    }
  }

  // Scaled, in `type`.
  Element Get(int64_t i, const Literal& packed, ElementType type) const {
    const Element value = Convert(format_.element, type, Read(packed, FirstBit(i), bits()));
    if (format_.group == 0) return value;
    const int64_t row = i / sizes_[2], column = i % sizes_[2];
    const int64_t index = depth_dim_ == 1 ? row / format_.group * sizes_[2] + column
                                          : column / format_.group * sizes_[1] + row;
    const Element scale = Read(packed, index * BitWidth(format_.scale), BitWidth(format_.scale));
    return FromComplex(type,
                       ToComplex(type, value).real() * ToComplex(format_.scale, scale).real());
  }

 private:
  int bits() const { return BitWidth(format_.element); }

  int64_t FirstBit(int64_t i) const {
    return (format_.group == 0 ? 0 : size() / format_.group * BitWidth(format_.scale)) + i * bits();
  }

  static Element Read(const Literal& packed, int64_t first_bit, int count) {
    uint64_t bits = 0;
    for (int bit = 0; bit < count; bit += 8)
      bits |= uint64_t{packed.bytes()[(first_bit + bit) / 8]} << bit;
    return {bits >> first_bit % 8 & llvm::maskTrailingOnes<uint64_t>(count)};
  }

  NarrowFormat format_;
  Dims sizes_;
  int64_t depth_dim_;
};

}  // namespace

Literal Pack(const Instruction& instruction, llvm::ArrayRef<const Literal*> operands) {
  const auto& packing = instruction.Get<Packing>();
  const Literal& operand = *operands[0];
  Literal packed(instruction.shape);
  if (packing.narrow) {
    const NarrowMatrix matrix(packing);
    if (operands.size() > 1) matrix.SetScales(*operands[1], packed);
    for (int64_t i = 0; i < matrix.size(); ++i)
      matrix.Set(i, Convert(operand.type(), packing.narrow->element, Load(operand, i)), packed);
    return packed;
  }
  ForEachIndex(operand.dims(), [&](Index index, int64_t i) {
    Store(Convert(operand.type(), packed.type(), Load(operand, i)), packed,
          OffsetOf(index, packing.strides.values()));
  });
  return packed;
}

Literal Unpack(const Instruction& instruction, const Literal& packed) {
  const auto& packing = instruction.Get<Packing>();
  Literal result(instruction.shape);
  if (packing.narrow) {
    const NarrowMatrix matrix(packing);
    for (int64_t i = 0; i < result.size(); ++i)
      Store(matrix.Get(i % matrix.size(), packed, result.type()), result, i);
    return result;
  }
  ForEachIndex(result.dims(), [&](Index index, int64_t i) {
    result.CopyElement(i, packed, OffsetOf(index, packing.strides.values()));
  });
  return result;
}

}  // namespace hlo2cpp::eval

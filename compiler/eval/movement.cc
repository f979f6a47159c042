// The ops that move elements to places known from the instruction alone.
#include <algorithm>

#include "compiler/eval/element.h"
#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"

namespace hlo2cpp::eval {
namespace {

// Element `index` of the result is the operand's at start + OffsetOf(index, strides).
Literal StridedCopy(const Literal& operand, Index sizes, Index strides, int64_t start = 0) {
  Literal result(operand.shape().WithDims(Dims(sizes.begin(), sizes.end())));
  ForEachIndex(sizes, [&](Index index, int64_t i) {
    result.CopyElement(i, operand, start + OffsetOf(index, strides));
  });
  return result;
}

Dims MajorToMinor(const Shape& shape) {
  const Dims& order = shape.layout().minor_to_major;
  return order.empty() ? AllDims(shape.rank()) : Dims(order.rbegin(), order.rend());
}

// How many bits an element contributes when its array is read as another type.
int64_t StreamBits(ElementType type) { return type == ElementType::kPred ? 8 : BitWidth(type); }

}  // namespace

Literal Bitcast(const Instruction& instruction, const Literal& operand) {
  const Shape& shape = instruction.shape;
  const Dims order = MajorToMinor(shape);
  Dims inverse(order.size());
  for (int64_t i = 0; i < shape.rank(); ++i) inverse[order[i]] = i;
  const Literal in_memory = Transpose(operand, MajorToMinor(instruction.operand(0)->shape));
  return Transpose(Reinterpret(in_memory, shape.WithDims(Pick(shape.dims().values(), order))),
                   inverse);
}

Literal Broadcast(const Instruction& instruction, const Literal& operand) {
  const Dims operand_strides = RowMajorStrides(operand.dims());
  Dims strides(instruction.shape.rank(), 0);
  for (int64_t dim = 0; dim < operand.shape().rank(); ++dim) {
    if (operand.shape().dim(dim).value() > 1)
      strides[instruction.dimensions()[dim]] = operand_strides[dim];
  }
  return StridedCopy(operand, instruction.shape.dims().values(), strides);
}

Literal Concatenate(const Instruction& instruction, Operands operands) {
  const int64_t dim = instruction.dimensions()[0];
  const Dims strides = RowMajorStrides(instruction.shape.dims().values());
  Literal result(instruction.shape);
  int64_t start = 0;
  for (const Literal* operand : operands) {
    ForEachIndex(operand->dims(), [&](Index index, int64_t i) {
      result.CopyElement(start + OffsetOf(index, strides), *operand, i);
    });
    start += operand->shape().dim(dim).value() * strides[dim];
  }
  return result;
}

Literal Iota(const Instruction& instruction) {
  const int64_t dim = instruction.dimensions()[0];
  Literal result(instruction.shape);
  ForEachIndex(instruction.shape.dims().values(), [&](Index index, int64_t i) {
    const Element position = FromInteger(ElementType::kS64, index[dim]);
    Store(Convert(ElementType::kS64, result.type(), position), result, i);
  });
  return result;
}

Literal Pad(const Instruction& instruction, const Literal& operand, const Literal& filler) {
  const auto& padding = instruction.Get<Padding>();
  const Dims sizes = instruction.shape.dims().values();
  const Dims strides = RowMajorStrides(sizes);
  Literal result = StridedCopy(filler, sizes, Dims(sizes.size(), 0));
  ForEachIndex(operand.dims(), [&](Index index, int64_t i) {
    int64_t offset = 0;
    for (size_t dim = 0; dim < sizes.size(); ++dim) {
      const int64_t place =
          padding.low[dim].value() + index[dim] + index[dim] * padding.interior[dim];
      if (place < 0 || place >= sizes[dim]) return;
      offset += place * strides[dim];
    }
    result.CopyElement(offset, operand, i);
  });
  return result;
}

Literal Reinterpret(const Literal& operand, const Shape& shape) {
  Literal result(shape);
  const int64_t from = StreamBits(operand.type());
  const int64_t to = StreamBits(shape.type());
  if (from == to || std::min(from, to) >= 8) {
    std::copy(operand.bytes().begin(), operand.bytes().end(), result.mutable_bytes().begin());
    return result;
  }
  // A type under 8 bits uses only part of each byte, so the bits are repacked one by one.
  const int64_t used_before = std::min<int64_t>(from, 8);
  const int64_t used_after = std::min<int64_t>(to, 8);
  for (int64_t bit = 0, count = operand.size() * from; bit < count; ++bit) {
    const int value = operand.bytes()[bit / used_before] >> bit % used_before & 1;
    result.mutable_bytes()[bit / used_after] |= value << bit % used_after;
  }
  return result;
}

Literal Reverse(const Instruction& instruction, const Literal& operand) {
  const Dims sizes = instruction.shape.dims().values();
  Dims strides = RowMajorStrides(sizes);
  int64_t start = 0;
  for (int64_t dim : instruction.dimensions()) {
    start += (sizes[dim] - 1) * strides[dim];
    strides[dim] = -strides[dim];
  }
  return StridedCopy(operand, sizes, strides, start);
}

Literal Slice(const Instruction& instruction, const Literal& operand) {
  const auto& bounds = instruction.Get<SliceBounds>();
  const Dims sizes = instruction.shape.dims().values();
  Dims strides = RowMajorStrides(operand.dims());
  const int64_t start = OffsetOf(bounds.starts.values(), strides);
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    // A step that is never taken may be large enough to overflow.
    if (sizes[dim] > 1) strides[dim] *= bounds.strides[dim];
  }
  return StridedCopy(operand, sizes, strides, start);
}

Literal Transpose(const Literal& operand, Index permutation) {
  const Dims sizes = operand.dims();
  return StridedCopy(operand, Pick(sizes, permutation), Pick(RowMajorStrides(sizes), permutation));
}

}  // namespace hlo2cpp::eval

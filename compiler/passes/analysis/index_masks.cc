#include "compiler/passes/analysis/index_masks.h"

#include <unordered_map>
#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/index/element_map.h"
#include "compiler/passes/analysis/graph.h"

namespace hlo2cpp {

// The simplifier leaves an iota, or a constant, behind broadcasts, slices and added numbers.
std::optional<IndexMask::Line> IndexMask::AsLine(const Instruction& array, int depth) {
  constexpr int kMaxDepth = 8;
  if (depth == kMaxDepth || !IsSigned(array.type()) || !IsStatic(array)) return std::nullopt;
  const Dims sizes = array.shape.dims().values();
  std::optional<Line> line;
  if (array.Is(Opcode::kIota) || (array.literal() != nullptr && array.shape.rank() == 1)) {
    line = {array.Is(Opcode::kIota) ? array.dimensions()[0] : 0, {}};
    if (sizes[line->dim] > kMaxListedElements) return std::nullopt;
    for (int64_t i = 0; i < sizes[line->dim]; ++i)
      line->values.push_back(array.Is(Opcode::kIota) ? i : array.literal()->GetInteger(i));
  } else if (array.Is(Opcode::kBroadcast) && (line = AsLine(*array.operand(0), depth + 1))) {
    line->dim = array.dimensions()[line->dim];
  } else if (array.Is(Opcode::kSlice) && (line = AsLine(*array.operand(0), depth + 1))) {
    const auto& bounds = array.Get<SliceBounds>();
    for (int64_t i = 0; i < sizes[line->dim]; ++i)
      line->values[i] =
          line->values[bounds.starts[line->dim].value() + i * bounds.strides[line->dim]];
    line->values.resize(sizes[line->dim]);
  } else if (array.Is(Opcode::kAdd) && SplatValue(*array.operand(1)) != nullptr &&
             (line = AsLine(*array.operand(0), depth + 1))) {
    for (int64_t& value : line->values)
      value = static_cast<int64_t>(value + SplatValue(*array.operand(1))->GetBits(0));
  }
  if (!line) return std::nullopt;
  for (int64_t& value : line->values) value = StartValue(array.type(), value);  // Integers wrap.
  return line;
}

std::optional<IndexMask> IndexMask::Of(const Instruction& mask) {
  if (!mask.Is(Opcode::kCompare)) return std::nullopt;
  std::optional<Line> lhs = AsLine(*mask.operand(0)), rhs = AsLine(*mask.operand(1));
  if (!lhs || !rhs) return std::nullopt;
  IndexMask known;
  known.sizes_ = mask.shape.dims().values();
  known.direction_ = mask.Get<Comparison>().direction;
  known.lhs_ = std::move(*lhs);
  known.rhs_ = std::move(*rhs);
  return known;
}

bool IndexMask::At(int64_t offset) const {
  const Dims position = PositionAt(offset, sizes_);
  return Satisfies(direction_, lhs_.values[position[lhs_.dim]], rhs_.values[position[rhs_.dim]]);
}

Pattern IndexMask::WhereEqual() const {
  if (direction_ != Direction::kEq || lhs_.dim == rhs_.dim) return Pattern::Dense();
  std::unordered_multimap<int64_t, int64_t> places;
  for (const auto& value : llvm::enumerate(rhs_.values))
    places.emplace(value.value(), value.index());

  const int64_t size = Product(sizes_);
  const Dims strides = RowMajorStrides(sizes_);
  Dims others = sizes_;
  others[lhs_.dim] = others[rhs_.dim] = 1;
  Offsets offsets;
  for (int64_t i = 0; i < sizes_[lhs_.dim]; ++i) {
    for (const auto& match : llvm::make_range(places.equal_range(lhs_.values[i]))) {
      if (static_cast<int64_t>(offsets.size()) + Product(others) > Pattern::MaxListed(size))
        return Pattern::Dense();
      const int64_t start = i * strides[lhs_.dim] + match.second * strides[rhs_.dim];
      ForEachPosition(others, [&](const Dims& position) {
        offsets.push_back(start + OffsetAt(position, sizes_));
      });
    }
  }
  return Pattern::Of(std::move(offsets), size);
}

Pattern WhereEqual(const Instruction& mask) {
  const std::optional<IndexMask> known = IndexMask::Of(mask);
  return known ? known->WhereEqual() : Pattern::Dense();
}

}  // namespace hlo2cpp

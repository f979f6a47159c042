#include "compiler/passes/analysis/pattern_images.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/index/element_map.h"
#include "compiler/index/reach.h"

namespace hlo2cpp {
namespace {

using Reaches = llvm::SmallVector<Reach, 4>;

bool Spend(int64_t elements, int64_t& budget) {
  if (elements > budget) return false;
  budget -= elements;
  return true;
}

// With known starts, a window is at one place.
void ApplyStarts(const Instruction& op, size_t operand, llvm::ArrayRef<int64_t> starts,
                 Reaches& reaches) {
  const bool slices = op.Is(Opcode::kDynamicSlice) && operand == 0;
  if (!slices && !(op.Is(Opcode::kDynamicUpdateSlice) && operand == 1)) return;
  const Dims limits = StartLimits(op).values();
  for (size_t dim = 0; dim < limits.size(); ++dim) {
    const int64_t start = std::clamp<int64_t>(starts[dim], 0, limits[dim]);
    reaches[dim].low = reaches[dim].high = slices ? -start : start;
  }
}

// Each element affects a box of the result.
Pattern ImageByReach(const Dims& from, const Dims& to, const Reaches& reaches,
                     const Pattern& pattern, int64_t& budget) {
  // Elements that differ only along other dimensions than these have the same box.
  Dims used(from.size(), 1);
  for (const Reach& reach : reaches) {
    if (reach.dim >= 0) used[reach.dim] = from[reach.dim];
  }
  Pattern distinct = pattern;
  if (!pattern.is_dense() && used != from) {
    Offsets offsets;
    for (const int64_t offset : pattern.offsets()) {
      Dims position = PositionAt(offset, from);
      for (auto [index, size] : llvm::zip(position, used)) index %= size;
      offsets.push_back(OffsetAt(position, used));
    }
    distinct = Pattern::Of(std::move(offsets), Product(used));
  }
  const int64_t size = Product(to);
  if (distinct.is_dense()) {
    const Dims first(from.size(), 0);
    Dims last = used;
    for (int64_t& index : last) --index;
    // Gaps between the boxes, or round them, are all that a dense operand can leave.
    bool covers = true;
    for (const auto [reach, length] : llvm::zip(reaches, to)) {
      const Range a = reach.Of(first, length), b = reach.Of(last, length);
      covers &=
          reach.scale <= 1 && std::min(a.min, b.min) == 0 && std::max(a.max, b.max) == length - 1;
    }
    if (covers || Product(used) > Pattern::MaxListed(size) || !Spend(Product(used), budget))
      return Pattern::Dense();
  }
  Offsets image;
  Dims corner(to.size()), box(to.size());
  for (const int64_t offset : distinct.List(Product(used))) {
    const Dims position = PositionAt(offset, used);
    for (size_t dim = 0; dim < to.size(); ++dim) {
      const Range range = reaches[dim].Of(position, to[dim]);
      corner[dim] = range.min;
      box[dim] = std::max<int64_t>(range.max + 1 - range.min, 0);
    }
    if (static_cast<int64_t>(image.size()) + Product(box) > kMaxListedElements ||
        !Spend(Product(box), budget))
      return Pattern::Dense();
    const int64_t start = OffsetAt(corner, to);
    ForEachPosition(box,
                    [&](const Dims& within) { image.push_back(start + OffsetAt(within, to)); });
  }
  return Pattern::Of(std::move(image), size);
}

// The dimensions that the gather carries need no looking up, so one slice across them will do.
Pattern ImageOfGather(const Instruction& gather, const ElementMap& map, const Pattern& pattern,
                      int64_t& budget) {
  const Dims from = gather.operand(0)->shape.dims().values(), to = gather.shape.dims().values();
  const Reaches reaches = ReachOf(gather, 0);
  llvm::SmallVector<std::pair<int64_t, int64_t>> carried;
  Dims slice = to;
  for (const int64_t dim : gather.Get<IndexingDims>().window_dims) {
    if (const auto source = CarriedDim(gather, 0, reaches[dim], dim)) {
      carried.emplace_back(*source, dim);
      slice[dim] = 1;
    }
  }
  if (Product(slice) > kMaxListedElements || !Spend(Product(slice), budget))
    return Pattern::Dense();
  std::unordered_multimap<int64_t, int64_t> readers;
  ForEachPosition(slice, [&](const Dims& position) {
    readers.emplace(*map.Find(position), OffsetAt(position, to));
  });
  Offsets image;
  for (const int64_t offset : pattern.offsets()) {
    Dims position = PositionAt(offset, from), shift(to.size());
    for (const auto& [source, dim] : carried) shift[dim] = std::exchange(position[source], 0);
    for (const auto& reader : llvm::make_range(readers.equal_range(OffsetAt(position, from)))) {
      if (!Spend(1, budget)) return Pattern::Dense();
      image.push_back(reader.second + OffsetAt(shift, to));
    }
  }
  return Pattern::Of(std::move(image), Product(to));
}

Pattern ImageOfUpdates(const Instruction& scatter, const ElementMap& map, const Pattern& pattern,
                       int64_t& budget) {
  const Dims sizes = scatter.operands.back()->shape.dims().values();
  if (pattern.is_dense() && (Product(sizes) > kMaxListedElements || !Spend(Product(sizes), budget)))
    return pattern;
  Offsets image;
  for (const int64_t offset : pattern.List(Product(sizes))) {
    if (const std::optional<int64_t> target = map.Find(PositionAt(offset, sizes)))
      image.push_back(*target);
  }
  return Pattern::Of(std::move(image), Product(SizesOf(scatter)).value());
}

}  // namespace

Pattern ImageOf(const Instruction& op, size_t operand, const Pattern& pattern,
                const std::optional<std::vector<int64_t>>& starts, int64_t& budget) {
  if (pattern.is_empty() || op.Is(Opcode::kReshape)) return pattern;
  if (!Spend(pattern.listed(), budget)) return Pattern::Dense();
  if (starts && op.Is(Opcode::kGather) && !pattern.is_dense())
    return ImageOfGather(op, ElementMap(op, 0, *starts), pattern, budget);
  if (starts && op.Is(Opcode::kScatter) && operand > IndicesOperand(op))
    return ImageOfUpdates(op, ElementMap(op, 0, *starts), pattern, budget);
  Reaches reaches = ReachOf(op, operand);
  if (starts) ApplyStarts(op, operand, *starts, reaches);
  return ImageByReach(op.operand(operand)->shape.dims().values(), SizesOf(op).values(), reaches,
                      pattern, budget);
}

Pattern ProductOf(const Instruction& dot, const Pattern& lhs, const Pattern& rhs, int64_t& budget) {
  if (lhs.is_dense()) return ImageOf(dot, 1, rhs, std::nullopt, budget);
  if (rhs.is_dense()) return ImageOf(dot, 0, lhs, std::nullopt, budget);
  if (!Spend(lhs.listed() + rhs.listed(), budget)) return Pattern::Dense();
  const auto& dims = dot.Get<DotDims>();
  const Dims result_sizes = dot.shape.dims().values();
  // Gives an element's place among the batches and the terms, and its share of the result's offset.
  const auto visit = [&](size_t operand, const Pattern& pattern, auto use) {
    const Dims sizes = dot.operand(operand)->shape.dims().values();
    Dims shared = operand == 0 ? dims.lhs_batch : dims.rhs_batch;
    llvm::append_range(shared, operand == 0 ? dims.lhs_contracting : dims.rhs_contracting);
    const Reaches reaches = ReachOf(dot, operand);
    for (const int64_t offset : pattern.offsets()) {
      const Dims position = PositionAt(offset, sizes);
      Dims in_result(reaches.size());
      for (size_t dim = operand == 0 ? 0 : dims.rhs_batch.size(); dim < reaches.size(); ++dim)
        in_result[dim] = reaches[dim].dim >= 0 ? position[reaches[dim].dim] : 0;
      use(OffsetAt(Pick(position, shared), Pick(sizes, shared)), OffsetAt(in_result, result_sizes));
    }
  };
  std::unordered_map<int64_t, Offsets> columns;
  visit(1, rhs, [&](int64_t term, int64_t column) { columns[term].push_back(column); });
  Offsets image;
  bool fits = true;
  visit(0, lhs, [&](int64_t term, int64_t row) {
    const Offsets& met = columns[term];
    fits = fits && static_cast<int64_t>(image.size()) <= kMaxListedElements &&
           Spend(static_cast<int64_t>(met.size()), budget);
    if (!fits) return;
    for (const int64_t column : met) image.push_back(row + column);
  });
  return fits ? Pattern::Of(std::move(image), Product(result_sizes)) : Pattern::Dense();
}

}  // namespace hlo2cpp

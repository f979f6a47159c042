#include "compiler/index/position.h"

#include <algorithm>

namespace hlo2cpp {

Index Flatten(llvm::ArrayRef<Index> position, llvm::ArrayRef<int64_t> sizes) {
  Index offset;
  for (const auto [index, size] : llvm::zip(position, sizes)) offset = offset * size + index;
  return offset;
}

Position Unflatten(const Index& offset, llvm::ArrayRef<int64_t> sizes) {
  Position position;
  const Dims strides = RowMajorStrides(sizes);
  for (const auto [stride, size] : llvm::zip(strides, sizes)) {
    position.push_back(Mod(FloorDiv(offset, stride), size));
  }
  return position;
}

Position VariablePosition(llvm::ArrayRef<int64_t> sizes, VariableId first) {
  Position position;
  for (int64_t size : sizes) position.push_back(Index::Variable(first++, {0, size - 1}));
  return position;
}

std::optional<Tiling> Tiling::Of(llvm::ArrayRef<int64_t> sizes, int64_t count) {
  Tiling tiling;
  for (int64_t size : sizes) {
    const int64_t along = std::min(size, count);
    if (size % along != 0 || count % along != 0) return std::nullopt;
    tiling.counts_.push_back(along);
    tiling.tile_sizes_.push_back(size / along);
    count /= along;
  }
  return count == 1 ? std::optional(tiling) : std::nullopt;
}

Dims Tiling::Counts(llvm::ArrayRef<int64_t> sizes, int64_t limit) {
  Dims counts = {1};
  int64_t outer = 1;
  for (int64_t size : sizes) {
    for (int64_t along = 2; along <= std::min(size, limit / outer); ++along) {
      if (size % along == 0) counts.push_back(outer * along);
    }
    outer *= size;
  }
  return counts;
}

Position Tiling::Locate(const Index& tile, llvm::ArrayRef<Index> within) const {
  Position position = Unflatten(tile, counts_);
  for (size_t dim = 0; dim < position.size(); ++dim) {
    position[dim] = position[dim] * tile_sizes_[dim] + within[dim];
  }
  return position;
}

}  // namespace hlo2cpp

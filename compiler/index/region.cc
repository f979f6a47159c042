#include "compiler/index/region.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

Index SlabVariable(const TileGrid& grid) {
  return Index::Variable(RegionRead::kSlab, {0, grid.slabs - 1});
}

// A read beyond the array's edge is clamped, and so is a region, so the clamp can be left out.
Index Unclamped(const Index& row, int64_t rows) {
  if (row.terms().size() != 1) return row;
  const Atom& atom = *row.terms()[0].atom;
  return atom.kind == Atom::Kind::kClamp && Clamp(atom.operand, {0, rows - 1}) == row ? atom.operand
                                                                                      : row;
}

std::optional<Region> WithRowsOf(const TileGrid& grid, llvm::ArrayRef<RegionRead> reads,
                                 llvm::ArrayRef<Index> offsets, int64_t slab_elements,
                                 int64_t row_elements) {
  Region needed{slab_elements / row_elements, row_elements, 0, {INT64_MAX, INT64_MIN}};
  for (const auto [read, offset] : llvm::zip(reads, offsets)) {
    const Index row =
        Unclamped(FloorDiv(offset - SlabVariable(grid) * slab_elements, row_elements), needed.rows);
    const int64_t stride = row.Stride(RegionRead::kRow).value_or(0);
    const int64_t scale = stride * read.loops.scale;
    if (stride <= 0 || row.Uses(RegionRead::kSlab) || (needed.scale != 0 && needed.scale != scale))
      return std::nullopt;
    const Range rest = row.Substitute(RegionRead::kRow, 0).range();
    needed.scale = scale;
    needed.offsets = {std::min(needed.offsets.min, stride * read.loops.offsets.min + rest.min),
                      std::max(needed.offsets.max, stride * read.loops.offsets.max + rest.max)};
  }
  const Range own{0, needed.scale - 1};
  if (own.Contains(needed.offsets) && needed.rows == needed.scale * grid.rows) needed.offsets = own;
  // Every tile must meet the array, or clamping would take it outside its own region.
  const bool is_met =
      needed.offsets.max >= 0 && needed.scale * (grid.rows - 1) + needed.offsets.min < needed.rows;
  return is_met && needed.halo() < needed.rows / 2 ? std::optional(needed) : std::nullopt;
}

}  // namespace

Tile TileGrid::TileAt(const Index& number) const {
  const Index first_row = Mod(number, tiles_per_slab()) * tile_rows;
  return {FloorDiv(number, tiles_per_slab()), first_row, Clamp(rows - first_row, {1, tile_rows})};
}

std::optional<Region> Region::Partition(const TileGrid& grid, int64_t elements,
                                        int64_t row_elements) {
  if (elements / row_elements % (grid.slabs * grid.rows) != 0) return std::nullopt;
  const int64_t rows = elements / row_elements / grid.slabs;
  return Region{rows, row_elements, rows / grid.rows, {0, rows / grid.rows - 1}};
}

Index Region::RowCount(const TileGrid& grid, const Tile& tile) const {
  if (IsPartition(grid)) return tile.row_count * scale;
  const Index end = Clamp(Origin(tile) + tile.row_count * scale + halo(), {1, rows});
  return Clamp(end - FirstRow(tile), {1, std::min(SpannedRows(grid), rows)});
}

Position Region::Locate(const Tile& tile, const Index& offset) const {
  const Index in_slab = offset - OffsetOfRow(tile.slab, 0);
  return {FloorDiv(in_slab, row_elements) - Origin(tile), Mod(in_slab, row_elements)};
}

llvm::ArrayRef<int64_t> RowSizes(llvm::ArrayRef<int64_t> sizes, int64_t row_elements) {
  while (Product(sizes) > row_elements) sizes = sizes.drop_front();
  return sizes;
}

Index RegionRead::OffsetByRow(const TileGrid& grid) const {
  const llvm::ArrayRef<int64_t> inner = RowSizes(sizes, loops.row_elements);
  const Index row = Index::Variable(kRow, {0, loops.rows - 1});
  const Position position = Unflatten(
      loops.OffsetOfRow(SlabVariable(grid), row) + Flatten(VariablePosition(inner), inner), sizes);
  return offset.Substitute([&](VariableId id) {
    return id < kFirstInnerVariable ? std::optional(position[id]) : std::nullopt;
  });
}

std::optional<Region> RegionNeeded(const TileGrid& grid, llvm::ArrayRef<RegionRead> reads,
                                   llvm::ArrayRef<int64_t> sizes) {
  if (Product(sizes) % grid.slabs != 0) return std::nullopt;
  const int64_t slab_elements = Product(sizes) / grid.slabs;
  llvm::SmallVector<Index> offsets;
  for (const RegionRead& read : reads) offsets.push_back(read.OffsetByRow(grid));
  for (size_t dim = 1; dim <= sizes.size(); ++dim) {
    const int64_t row_elements = Product(sizes.drop_front(dim));
    if (slab_elements % row_elements != 0) continue;
    if (auto region = WithRowsOf(grid, reads, offsets, slab_elements, row_elements)) return region;
  }
  return std::nullopt;
}

}  // namespace hlo2cpp

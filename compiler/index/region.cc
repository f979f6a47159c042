#include "compiler/index/region.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

Index SlabVariable(const TileGrid& grid) {
  return Index::Variable(RegionRead::kSlab, {0, grid.slabs - 1});
}

// A read beyond the array's edge is clamped, and so is a region, so the clamp can be left out.
Index Unclamped(const Index& row, Extent rows) {
  if (row.terms().size() != 1) return row;
  const Atom& atom = *row.terms()[0].atom;
  return atom.kind == Atom::Kind::kClamp && Clamp(atom.operand, {0, rows - 1}) == row ? atom.operand
                                                                                      : row;
}

std::optional<Region> WithRowsOf(const TileGrid& grid, llvm::ArrayRef<RegionRead> reads,
                                 llvm::ArrayRef<Index> offsets, Extent slab_elements,
                                 Extent row_elements) {
  const std::optional<Extent> rows = ExactQuotient(slab_elements, row_elements);
  if (!rows) return std::nullopt;
  Region needed{*rows, row_elements, 0, {}};
  for (const auto [read, offset] : llvm::zip(reads, offsets)) {
    const Index row =
        Unclamped(FloorDiv(offset - SlabVariable(grid) * slab_elements, row_elements), needed.rows);
    const Extent stride = row.Stride(RegionRead::kRow).value_or(0);
    const Extent scale = stride * read.loops.scale;
    const bool is_first = needed.scale == 0;
    if (stride.min() <= 0 || row.Uses(RegionRead::kSlab) || (!is_first && needed.scale != scale))
      return std::nullopt;
    const Bounds rest = row.Substitute(RegionRead::kRow, 0).bounds();
    const Bounds span{stride * read.loops.offsets.min + rest.min,
                      stride * read.loops.offsets.max + rest.max};
    needed.scale = scale;
    needed.offsets =
        is_first ? span
                 : Bounds{Min(needed.offsets.min, span.min), Max(needed.offsets.max, span.max)};
  }
  const Bounds own{0, needed.scale - 1};
  if (own.Contains(needed.offsets) && needed.rows == needed.scale * grid.rows) needed.offsets = own;
  // Every tile must meet the array, or clamping would take it outside its own region.
  const bool is_met = needed.offsets.max.min() >= 0 &&
                      IsLess(needed.scale * (grid.rows - 1) + needed.offsets.min, needed.rows);
  return is_met && needed.halo().max() < needed.rows.max() / 2 ? std::optional(needed)
                                                               : std::nullopt;
}

}  // namespace

Tile TileGrid::TileAt(const Index& number) const {
  const Index first_row = Mod(number, tiles_per_slab()) * tile_rows;
  return {FloorDiv(number, tiles_per_slab()), first_row,
          Clamp(Index(rows) - first_row, {1, tile_rows})};
}

std::optional<Region> Region::Partition(const TileGrid& grid, Extent elements,
                                        Extent row_elements) {
  const std::optional<Extent> scale =
      ExactQuotient(elements, row_elements * grid.slabs * grid.rows);
  if (!scale || elements.min() <= 0) return std::nullopt;
  return Region{*scale * grid.rows, row_elements, *scale, {0, *scale - 1}};
}

Index Region::RowCount(const TileGrid& grid, const Tile& tile) const {
  if (IsPartition(grid)) return tile.row_count * scale;
  const Index end = Clamp(Origin(tile) + tile.row_count * scale + halo(), {1, rows});
  return Clamp(end - FirstRow(tile), {1, Min(SpannedRows(grid), rows)});
}

Position Region::Locate(const Tile& tile, const Index& offset) const {
  const Index in_slab = offset - OffsetOfRow(tile.slab, 0);
  return {FloorDiv(in_slab, row_elements) - Origin(tile), Mod(in_slab, row_elements)};
}

llvm::ArrayRef<Extent> RowSizes(llvm::ArrayRef<Extent> sizes, Extent row_elements) {
  while (Product(sizes) != row_elements) sizes = sizes.drop_front();
  return sizes;
}

Index RegionRead::OffsetByRow(const TileGrid& grid) const {
  const llvm::ArrayRef<Extent> inner = RowSizes(sizes, loops.row_elements);
  const Index row = Index::Variable(kRow, {0, loops.rows - 1});
  const Position position = Unflatten(
      loops.OffsetOfRow(SlabVariable(grid), row) + Flatten(VariablePosition(inner), inner), sizes);
  return AtPosition(offset, position);
}

std::optional<Region> RegionNeeded(const TileGrid& grid, llvm::ArrayRef<RegionRead> reads,
                                   llvm::ArrayRef<Extent> sizes) {
  const std::optional<Extent> slab_elements = ExactQuotient(Product(sizes), grid.slabs);
  if (!slab_elements || slab_elements->min() <= 0) return std::nullopt;
  llvm::SmallVector<Index> offsets;
  for (const RegionRead& read : reads) offsets.push_back(read.OffsetByRow(grid));
  for (size_t dim = 1; dim <= sizes.size(); ++dim) {
    const Extent row_elements = Product(sizes.drop_front(dim));

    if (auto region = WithRowsOf(grid, reads, offsets, *slab_elements, row_elements)) return region;
  }
  return std::nullopt;
}

}  // namespace hlo2cpp

// Tiles, and the part of an array that each of them needs. Every array of a tiled loop is seen as
// [slabs][rows][elements of a row]. A tile is some consecutive rows of one slab.
#ifndef HLO2CPP_COMPILER_INDEX_REGION_H_
#define HLO2CPP_COMPILER_INDEX_REGION_H_

#include <optional>

#include "compiler/index/position.h"

namespace hlo2cpp {

struct Tile {
  Index slab;
  Index first_row;
  Index row_count;
};

// The last tile of each slab may have fewer rows.
struct TileGrid {
  Extent slabs;
  Extent rows;
  int64_t tile_rows;

  Extent tiles_per_slab() const { return CeilDiv(rows, tile_rows); }
  Extent tile_count() const { return slabs * tiles_per_slab(); }
  Tile TileAt(const Index& number) const;
};

// For row r of the grid, an array's rows from scale * r + offsets.min to scale * r + offsets.max,
// as far as it has them. Offsets that span more than `scale` are a halo, which tiles share.
struct Region {
  Extent rows;  // Of one slab.
  Extent row_elements;
  Extent scale;
  Bounds offsets;

  // The region in which each element lies in just one tile, if there is one with such rows.
  static std::optional<Region> Partition(const TileGrid& grid, Extent elements,
                                         Extent row_elements);
  bool IsPartition(const TileGrid& grid) const {
    return rows == scale * grid.rows && offsets == Bounds{0, scale - 1};
  }
  Extent halo() const { return offsets.max - offsets.min + 1 - scale; }
  // From Origin on, so that some may lie outside the array.
  Extent SpannedRows(const TileGrid& grid) const { return scale * grid.tile_rows + halo(); }

  Index Origin(const Tile& tile) const { return tile.first_row * scale + offsets.min; }
  // The rows that the array does have.
  Index FirstRow(const Tile& tile) const { return Clamp(Origin(tile), {0, rows - 1}); }
  Index RowCount(const TileGrid& grid, const Tile& tile) const;

  // In the whole array.
  Index OffsetOfRow(const Index& slab, const Index& row) const {
    return (slab * rows + row) * row_elements;
  }
  // The row and column, in memory that holds just one tile's region, of an element of the array.
  Position Locate(const Tile& tile, const Index& offset) const;
};

// The last of `sizes`, whose product is `row_elements`.
llvm::ArrayRef<Extent> RowSizes(llvm::ArrayRef<Extent> sizes, Extent row_elements);

// Loops over the region `loops` of `sizes` that read an array at `offset`, an expression in
// VariablePosition(sizes) and in inner variables.
struct RegionRead {
  Region loops;
  llvm::ArrayRef<Extent> sizes;
  Index offset;

  // In terms of the variables kSlab and kRow, and of a position within the row.
  static constexpr VariableId kSlab = -2, kRow = -3;
  Index OffsetByRow(const TileGrid& grid) const;
};

// The least region of an array that holds all that `reads` need, with the longest rows that will
// do. Nothing if what they need does not move along steadily with the tile.
std::optional<Region> RegionNeeded(const TileGrid& grid, llvm::ArrayRef<RegionRead> reads,
                                   llvm::ArrayRef<Extent> sizes);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_INDEX_REGION_H_

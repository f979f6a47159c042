#include "compiler/passes/analysis/pieces.h"

#include <algorithm>
#include <optional>

#include "compiler/index/index_maps.h"

namespace hlo2cpp {
namespace {

constexpr int kMaxDepth = 4;  // A roll and then an update take three.

bool DifferOnlyAlong(const Shape& a, const Shape& b, int64_t dim) {
  const Dims others = OtherDims(a.rank(), dim);
  return Pick(a.dims(), others) == Pick(b.dims(), others);
}

// What `op` lays end to end. Empty if it does anything else.
Pieces PartsOf(const Instruction& op, int64_t dim) {
  Pieces parts;
  if (op.Is(Opcode::kConcatenate) && op.dimensions()[0] == dim) {
    for (Instruction* part : op.operands) parts.push_back({part, 0, part->shape.dim(dim)});
  } else if (const auto* bounds = op.GetIf<SliceBounds>()) {
    if (bounds->strides[dim] == 1 && DifferOnlyAlong(op.shape, op.operand(0)->shape, dim))
      parts.push_back({op.operand(0), bounds->starts[dim], bounds->limits[dim]});
  } else if (op.Is(Opcode::kDynamicUpdateSlice)) {
    const std::optional<Extents> starts = ConstantStarts(op);
    Instruction* update = op.operand(1);
    if (!starts || !DifferOnlyAlong(op.shape, update->shape, dim)) return parts;
    parts = {{op.operand(0), 0, (*starts)[dim]},
             {update, 0, update->shape.dim(dim)},
             {op.operand(0), (*starts)[dim] + update->shape.dim(dim), op.shape.dim(dim)}};
  }
  return parts;
}

// What each of `parts` has of `wanted`. Empty unless every length is known not to be negative.
Pieces Within(const Pieces& parts, Piece wanted) {
  Pieces shares;
  Extent start = 0;
  for (const Piece& part : parts) {
    const Extent shift = part.begin - start;
    const Piece share{part.source, Max(part.begin, wanted.begin + shift),
                      Min(part.end, wanted.end + shift)};
    start += part.end - part.begin;
    if (IsAtMost(share.end, share.begin)) continue;
    if (!IsAtMost(share.begin, share.end)) return {};
    shares.push_back(share);
  }
  return shares;
}

void Append(Piece wanted, int64_t dim, int depth, Pieces& pieces) {
  if (IsAtMost(wanted.end, wanted.begin)) return;
  const Pieces parts = depth < kMaxDepth ? Within(PartsOf(*wanted.source, dim), wanted) : Pieces();
  for (const Piece& part : parts) Append(part, dim, depth + 1, pieces);
  if (!parts.empty()) return;
  if (!pieces.empty() && pieces.back().source == wanted.source && pieces.back().end == wanted.begin)
    pieces.back().end = wanted.end;
  else
    pieces.push_back(wanted);
}

}  // namespace

Pieces PiecesOf(Instruction* array, int64_t dim) {
  Pieces pieces;
  Append({array, 0, array->shape.dim(dim)}, dim, 0, pieces);
  return pieces;
}

}  // namespace hlo2cpp

// The ops that StableHLO keeps for old modules, each a special case of another.
#include <algorithm>
#include <string>

#include "compiler/stablehlo/convert/array_ops.h"
#include "compiler/stablehlo/convert/declared_shapes.h"
#include "compiler/stablehlo/convert/op.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

// It adds leading dimensions.
Instructions ConvertBroadcast(Op& op) {
  if (!op.MapsArrays(1)) return {};
  Extents sizes = op.Sizes("broadcast_sizes");
  Dims dims = AllDims(op.OperandShape(0).rank());
  for (int64_t& dim : dims) dim += static_cast<int64_t>(sizes.size());
  sizes.append(op.OperandShape(0).dims());
  const Shape declared = FilledIn(op.ResultShape(), op.OperandShape(0).WithDims(sizes));
  if (op.Require(sizes == declared.dims(), "is declared as ", declared, ", but gives the sizes ",
                 sizes))
    op.SetResultSizes(0, sizes);
  return BroadcastToResult(op, dims);
}

// Of vectors and matrices.
Instructions ConvertDot(Op& op) {
  if (!op.MapsArrays(2)) return {};
  return op.Emit(DotDims{{}, {op.OperandShape(0).rank() - 1}, {}, {0}});
}

// Whether they are a letter for each dimension, none of them twice.
bool AreLabelsOf(llvm::StringRef labels, const Shape& shape) {
  return labels.size() == shape.dims().size() &&
         llvm::all_of(labels, [&](char c) { return llvm::isAlpha(c) && labels.count(c) == 1; });
}

// Only one that is a product and then a transpose, such as "bij,bjk->bki".
Instructions ConvertEinsum(Op& op) {
  const llvm::StringRef config = op.String("einsum_config");
  const auto [operands, result] = config.split("->");
  const auto [lhs, rhs] = operands.split(',');
  const Shape shape = op.ResultShape();
  const auto require = [&](bool holds) {
    return op.Require(holds, "has ", message::Quoted{config}, ", which is not one product of its ",
                      "operands; use dot_general");
  };
  if (!op.MapsArrays(2) ||
      !require(AreLabelsOf(lhs, op.OperandShape(0)) && AreLabelsOf(rhs, op.OperandShape(1)) &&
               AreLabelsOf(result, shape))) {
    return {};
  }
  DotDims dims;
  std::string batch, free;  // A dot's result has these, in this order.
  for (size_t i = 0; i < lhs.size(); ++i) {
    const size_t j = rhs.find(lhs[i]);
    const bool stays = result.contains(lhs[i]);
    if (j == llvm::StringRef::npos) {
      free += lhs[i];
      continue;
    }
    if (stays) batch += lhs[i];
    (stays ? dims.lhs_batch : dims.lhs_contracting).push_back(static_cast<int64_t>(i));
    (stays ? dims.rhs_batch : dims.rhs_contracting).push_back(static_cast<int64_t>(j));
  }
  for (const char label : rhs) {
    if (!lhs.contains(label)) free += label;
  }
  const std::string labels = batch + free;
  if (!require(std::is_permutation(labels.begin(), labels.end(), result.begin(), result.end())))
    return {};
  Extents sizes;
  Dims permutation;
  for (const char label : labels) {
    const size_t side = lhs.contains(label) ? 0 : 1;
    const Extent declared = shape.dims()[result.find(label)];
    sizes.push_back(declared != kDynamicSize
                        ? declared
                        : op.OperandShape(side).dims()[(side == 0 ? lhs : rhs).find(label)]);
  }
  for (const char label : result) permutation.push_back(static_cast<int64_t>(labels.find(label)));
  Builder& b = op.builder();
  return {
      b.Transpose(b.Add(Opcode::kDot, shape.WithDims(sizes), op.operands(), dims), permutation)};
}

// The indices' own dimensions take the place of the one that they select along.
Instructions ConvertIndexSelect(Op& op) {
  if (!op.MapsArrays(2)) return {};
  const int64_t rank = op.OperandShape(0).rank(), index_rank = op.OperandShape(1).rank();
  const int64_t given = op.Integer("dim"), dim = given < 0 ? given + rank : given;
  const int64_t batch = op.Integer("batch_dims");
  if (!op.Require(batch >= 0 && batch <= index_rank && dim >= batch && dim < rank,
                  "cannot select along dimension ", given, " after ", batch, " of a batch")) {
    return {};
  }
  IndexingDims dims{
      {}, {dim}, {dim}, AllDims(batch), AllDims(batch), index_rank, op.OperandShape(0).dims()};
  for (int64_t i = 0; i < rank; ++i) {
    if (i < batch || i == dim) {
      dims.slice_sizes[i] = 1;
    } else {
      dims.window_dims.push_back(i < dim ? i : i - 1 + index_rank - batch);
    }
  }
  return op.Emit(dims);
}

constexpr Row kDeprecatedOps[] = {
    {"stablehlo.broadcast", Opcode::kBroadcast, ConvertBroadcast},
    {"stablehlo.create_token", Opcode::kAfterAll},
    {"stablehlo.dot", Opcode::kDot, ConvertDot},
    {"stablehlo.einsum", Opcode::kDot, ConvertEinsum},
    {"stablehlo.torch_index_select", Opcode::kGather, ConvertIndexSelect},
};

}  // namespace

llvm::ArrayRef<Row> DeprecatedOpRows() { return kDeprecatedOps; }

}  // namespace hlo2cpp::stablehlo

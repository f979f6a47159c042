#include "compiler/passes/optimize/fold_into_dots.h"

#include <algorithm>
#include <utility>

#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/dimensions.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// The dimension numbers of one operand.
struct Side {
  Dims& batch;
  Dims& contracting;

  Side(DotDims& dims, size_t operand)
      : batch(operand == 0 ? dims.lhs_batch : dims.rhs_batch),
        contracting(operand == 0 ? dims.lhs_contracting : dims.rhs_contracting) {}

  Dims Free(const Instruction& array) const {
    return OtherDims(array.shape.rank(), batch, contracting);
  }
};

Instruction* WithOperand(Builder& builder, const Instruction& dot, size_t operand,
                         Instruction* value, DotDims dims) {
  auto operands = dot.operands;
  operands[operand] = value;
  return builder.Add(Opcode::kDot, dot.shape, operands, std::move(dims));
}

Instruction* AbsorbTranspose(Builder& builder, const Instruction& dot, size_t operand) {
  const Instruction& transpose = *dot.operand(operand);
  DotDims dims = dot.Get<DotDims>();
  const Side side(dims, operand);
  if (!transpose.Is(Opcode::kTranspose) ||
      !llvm::is_sorted(Pick(transpose.dimensions(), side.Free(transpose)))) {
    return nullptr;
  }
  side.batch = Pick(transpose.dimensions(), side.batch);
  side.contracting = Pick(transpose.dimensions(), side.contracting);
  return WithOperand(builder, dot, operand, transpose.operand(0), dims);
}

Instruction* ScaleResult(Builder& builder, const Instruction& dot, size_t operand) {
  const Instruction& scaled = *dot.operand(operand);
  if (!scaled.Is(Opcode::kMultiply) || !IsFloat(dot.type()) ||
      scaled.shape.element_count().max() <= dot.shape.element_count().max()) {
    return nullptr;
  }
  Instruction* weights = scaled.operand(0);
  Instruction* scales = scaled.operand(1);
  if (weights->Is(Opcode::kBroadcast)) std::swap(weights, scales);
  if (!scales->Is(Opcode::kBroadcast) || !weights->Is(Opcode::kConvert) ||
      !IsInteger(weights->operand(0)->type()) || BitWidth(weights->operand(0)->type()) > 8) {
    return nullptr;
  }
  // Sums that are not yet scaled need the range of an f32.
  if (Info(dot.type()).exponent_bits < Info(ElementType::kF32).exponent_bits) return nullptr;
  // A sum of no terms is 0 even if its scale is infinite, as a maximum of no weights is.
  if (Product(ReductionSizes(dot)).min() < 1) return nullptr;
  DotDims dims = dot.Get<DotDims>();
  const Side side(dims, operand);
  const Dims free = side.Free(scaled);
  const auto first_free =
      static_cast<int64_t>(operand == 0 ? side.batch.size() : dot.shape.rank() - free.size());
  Dims result_dims;
  for (int64_t dim : scales->dimensions()) {
    if (llvm::is_contained(side.contracting, dim)) return nullptr;
    result_dims.push_back(llvm::is_contained(free, dim) ? first_free + PositionOf(free, dim)
                                                        : PositionOf(side.batch, dim));
  }
  Instruction* scale = builder.Convert(scales->operand(0), dot.type());
  return builder.Elementwise(Opcode::kMultiply,
                             {WithOperand(builder, dot, operand, weights, dims),
                              builder.Broadcast(scale, dot.shape.dims(), result_dims)});
}

Instruction* SwapOperands(Builder& builder, const Instruction& transpose) {
  const Instruction& dot = *transpose.operand(0);
  DotDims dims = dot.Get<DotDims>();
  const auto batch_rank = static_cast<int64_t>(dims.lhs_batch.size());
  Dims swapped = AllDims(dot.shape.rank());
  std::rotate(swapped.begin() + batch_rank,
              swapped.begin() + batch_rank + Side(dims, 0).Free(*dot.operand(0)).size(),
              swapped.end());
  if (transpose.dimensions() != swapped) return nullptr;
  std::swap(dims.lhs_batch, dims.rhs_batch);
  std::swap(dims.lhs_contracting, dims.rhs_contracting);
  return builder.Add(Opcode::kDot, transpose.shape, {dot.operand(1), dot.operand(0)}, dims);
}

}  // namespace

bool FoldIntoDots(Module& module) {
  const UseCounts uses = CountUses(module);
  return Rewrite(module, [&](Builder& builder, Instruction& op) -> Instruction* {
    if (op.Is(Opcode::kTranspose) && op.operand(0)->Is(Opcode::kDot) &&
        uses.lookup(op.operand(0)) == 1) {
      return SwapOperands(builder, op);
    }
    for (size_t operand = 0; op.Is(Opcode::kDot) && operand < 2; ++operand) {
      if (Instruction* folded = AbsorbTranspose(builder, op, operand)) return folded;
      if (Instruction* folded = ScaleResult(builder, op, operand)) return folded;
    }
    return nullptr;
  });
}

}  // namespace hlo2cpp

#include "compiler/passes/optimize/fold_into_dots.h"

#include <algorithm>
#include <utility>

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
      !IsInteger(weights->operand(0)->type()) || BitWidth(weights->operand(0)->type()) > 8 ||
      dot.type() == ElementType::kF16) {  // f16 sums would overflow.
    return nullptr;
  }
  DotDims dims = dot.Get<DotDims>();
  const Side side(dims, operand);
  const Dims free = side.Free(scaled);
  const auto first_free =
      static_cast<int64_t>(operand == 0 ? side.batch.size() : dot.shape.rank() - free.size());
  Dims result_dims;
  for (int64_t dim : scales->dimensions()) {
    if (llvm::is_contained(side.contracting, dim)) return nullptr;
    result_dims.push_back(llvm::is_contained(free, dim)
                              ? first_free + (llvm::find(free, dim) - free.begin())
                              : llvm::find(side.batch, dim) - side.batch.begin());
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
  bool changed = false;
  for (const auto& computation : module.computations) {
    const auto uses = CountUses(*computation);
    changed |= Rewrite(*computation, [&](Builder& builder, Instruction& op) -> Instruction* {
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
  return changed;
}

}  // namespace hlo2cpp

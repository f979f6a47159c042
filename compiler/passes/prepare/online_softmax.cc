#include "compiler/passes/prepare/online_softmax.h"

#include <cmath>
#include <optional>

#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/softmax_dot.h"

namespace hlo2cpp {
namespace {

// Of the expression between a row's reduction and its use. It keeps the search small.
constexpr int kMaxDepth = 8;

Instruction* BeforeReshapes(Instruction* op) {
  while (op->Is(Opcode::kReshape)) op = op->operand(0);
  return op;
}

// Finds `weights = scale(e, f(sum(e)))`, where `e = exp(scores - g(max(scores)))`.
class SoftmaxMatch {
 public:
  SoftmaxMatch(const UseCounts& uses, Instruction* weights)
      : uses_(uses), sizes_(weights->shape.dims()) {
    // An empty row has a product of 0, which scaling would make NaN.
    if (sizes_[2].min() < 1 || !HasOneUseThroughReshapes(weights)) return;
    scaling_ = BeforeReshapes(weights);
    if (!scaling_->Is(Opcode::kDivide) && !scaling_->Is(Opcode::kMultiply)) return;
    Instruction* powers = scaling_->operand(0);
    scale_ = scaling_->operand(1);
    if (scaling_->Is(Opcode::kMultiply) && !powers->Is(Opcode::kExp)) std::swap(powers, scale_);
    if (!powers->Is(Opcode::kExp) || uses.lookup(powers) != 2) return;
    const Instruction& shifted = *powers->operand(0);
    if (!shifted.Is(Opcode::kSubtract) || uses.lookup(&shifted) != 1) return;
    shift_ = shifted.operand(1);
    if (IsFunctionOfRows(*scale_, Opcode::kAdd, *powers) &&
        IsFunctionOfRows(*shift_, Opcode::kMaximum, *shifted.operand(0)))
      scores_ = shifted.operand(0);
  }

  explicit operator bool() const { return scores_ != nullptr; }

  // What dot(weights, values) gives.
  Instruction* Multiply(Builder& builder, Instruction* values, int64_t depth_dim) const {
    const Shape rows(scores_->type(), {sizes_[0], sizes_[1]});
    const Shape shape = rows.WithDims({sizes_[0], sizes_[1], values->shape.dim(3 - depth_dim)});
    Instruction* online = builder.Add(Opcode::kSoftmaxDot, Shape::Tuple({shape, rows, rows}),
                                      {builder.Reshape(scores_, sizes_), values},
                                      DotDims{{0}, {2}, {0}, {depth_dim}});
    Instruction* maxima = builder.TupleElement(online, 1);
    // The module shifts by g(maximum), and a softmax-dot by the maximum itself.
    Instruction* correction = builder.Elementwise(
        Opcode::kExp,
        builder.Elementwise(Opcode::kSubtract, {maxima, Apply(builder, *shift_, maxima)}));
    Instruction* sums =
        builder.Elementwise(Opcode::kMultiply, {builder.TupleElement(online, 2), correction});
    Instruction* factors =
        builder.Elementwise(scaling_->opcode, {correction, Apply(builder, *scale_, sums)});
    return builder.Elementwise(
        Opcode::kMultiply,
        {builder.TupleElement(online, 0), builder.Broadcast(factors, shape.dims(), {0, 1})});
  }

 private:
  bool HasOneUseThroughReshapes(const Instruction* op) const {
    while (uses_.lookup(op) == 1 && op->Is(Opcode::kReshape)) op = op->operand(0);
    return uses_.lookup(op) == 1;
  }

  // Whether each element of `value` depends only on constants and on the reduction of its own row.
  bool IsFunctionOfRows(const Instruction& value, Opcode monoid, const Instruction& reduced) const {
    const Position at = VariablePosition(sizes_);
    const Index first_of_row = Flatten({at[0], at[1], 0}, sizes_);
    const auto holds = [&](const auto& self, const Instruction& op, const Position& position,
                           int depth) -> bool {
      if (SplatValue(op) != nullptr) return true;
      if (op.Is(Opcode::kReduce)) {
        const Extents terms = ReductionSizes(op);
        if (op.operands.size() != 2 || op.operand(0) != &reduced ||
            MonoidOf(*op.callees[0], 0) != monoid || Product(terms) != sizes_[2] ||
            SplatFloat(*op.operand(1)) != IdentityOf(monoid, op.type()).GetFloat(0))
          return false;
        const Position term = VariablePosition(terms, kFirstInnerVariable);
        return Flatten(OperandAccess(op, 0, position, term).position, SizesOf(reduced)) ==
               first_of_row + Flatten(term, terms);
      }
      if (depth == kMaxDepth ||
          !(IsElementwise(op.opcode) || op.Is(Opcode::kReshape) || op.Is(Opcode::kBroadcast)))
        return false;
      for (size_t i = 0; i < op.operands.size(); ++i) {
        if (!self(self, *op.operand(i), OperandAccess(op, i, position).position, depth + 1))
          return false;
      }
      return true;
    };
    return holds(holds, value, Unflatten(Flatten(at, sizes_), SizesOf(value)), 0);
  }

  // Such a function, of other reductions.
  static Instruction* Apply(Builder& builder, const Instruction& op, Instruction* reductions) {
    const Shape shape = reductions->shape.WithType(op.type());
    if (const Literal* splat = SplatValue(op)) return builder.SplatBits(shape, splat->GetBits(0));
    if (op.Is(Opcode::kReduce)) return reductions;
    llvm::SmallVector<Instruction*> operands;
    for (const Instruction* operand : op.operands)
      operands.push_back(Apply(builder, *operand, reductions));
    return IsElementwise(op.opcode) ? builder.Add(op.opcode, shape, operands, op.attributes)
                                    : operands[0];
  }

  const UseCounts& uses_;
  const Extents sizes_;  // Of the weights, as a batch of matrices.
  Instruction* scaling_ = nullptr;
  Instruction* scale_ = nullptr;
  Instruction* shift_ = nullptr;
  Instruction* scores_ = nullptr;
};

}  // namespace

bool MakeSoftmaxOnline(Module& module, const Machine& machine) {
  const UseCounts uses = CountUses(module);
  return Rewrite(module, [&](Builder& builder, Instruction& dot) -> Instruction* {
    for (size_t side = 0; side < 2; ++side) {
      if (!SuitsSoftmaxDot(dot, side, machine)) continue;
      const SoftmaxMatch match(uses, dot.operand(side));
      if (!match) continue;
      const auto& dims = dot.Get<DotDims>();
      Instruction* product =
          match.Multiply(builder, dot.operand(1 - side),
                         (side == 0 ? dims.rhs_contracting : dims.lhs_contracting)[0]);
      return side == 0 ? product : builder.Transpose(product, {0, 2, 1});
    }
    return nullptr;
  });
}

}  // namespace hlo2cpp

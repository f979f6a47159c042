#include "compiler/passes/normalize/expand_ops.h"

#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/expression.h"
#include "compiler/passes/rewriting/lift.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

Instruction* BroadcastIfScalar(Builder& b, Instruction* x, const Shape& shape) {
  return x->shape.rank() == 0 ? b.Broadcast(x, shape.dims()) : x;
}

Instruction* ExpandClamp(Builder& b, const Instruction& clamp) {
  Instruction* low = BroadcastIfScalar(b, clamp.operand(0), clamp.shape);
  Instruction* high = BroadcastIfScalar(b, clamp.operand(2), clamp.shape);
  return b.Elementwise(Opcode::kMinimum,
                       {b.Elementwise(Opcode::kMaximum, {clamp.operand(1), low}), high});
}

Instruction* ExpandScalarPredicate(Builder& b, const Instruction& select) {
  if (select.operand(0)->shape.rank() == select.shape.rank()) return nullptr;
  return b.Select(b.Broadcast(select.operand(0), select.shape.dims()), select.operand(1),
                  select.operand(2));
}

Instruction* ExpandTotalOrder(Builder& b, const Instruction& compare) {
  const auto& comparison = compare.Get<Comparison>();
  if (!comparison.total_order) return nullptr;
  const auto key = [&](Instruction* x) {
    return IsFloat(x->type()) ? TotalOrderKey({b, x}).get() : x;
  };
  Instruction* lhs = key(compare.operand(0));
  return b.Compare(comparison.direction, lhs, key(compare.operand(1)));
}

Instruction* ComputeInWiderType(Builder& b, const Instruction& routine) {
  const ElementType type = ArithmeticType(routine.type());
  if (type == routine.type()) return nullptr;
  llvm::SmallVector<Instruction*, 2> operands;
  for (Instruction* operand : routine.operands) operands.push_back(b.Convert(operand, type));
  return b.Convert(
      b.Add(routine.opcode, routine.shape.WithType(type), operands, routine.attributes),
      routine.type());
}

// What a device gets from a collective in which it is alone.
Instruction* OwnOperands(Builder& b, const Instruction& collective, const Shape& shape) {
  return shape == collective.operand(0)->shape ? collective.operand(0)
                                               : b.Tuple(collective.operands);
}

Instruction* Expand(Module& module, Builder& b, const Instruction& op) {
  switch (op.opcode) {
    case Opcode::kAllReduceDone:
    case Opcode::kCopy:
    case Opcode::kDomain:
      return op.operand(0);
    case Opcode::kCopyStart:  // The copy, the original, and a context that means nothing.
      return b.Tuple({op.operand(0), op.operand(0), b.Splat(op.shape.elements()[2], 0)});
    case Opcode::kCopyDone:
      return b.TupleElement(op.operand(0), 0);

    case Opcode::kAllGather:
    case Opcode::kAllReduce:
    case Opcode::kAllReduceStart:
    case Opcode::kAllToAll:
    case Opcode::kCollectiveBroadcast:
    case Opcode::kReduceScatter:
      return OwnOperands(b, op, op.shape);
    case Opcode::kAllGatherStart: {
      Instruction* operands = OwnOperands(b, op, op.shape.elements()[1]);
      return b.Tuple({operands, operands});
    }
    case Opcode::kAllGatherDone:
      return b.TupleElement(op.operand(0), 1);
    case Opcode::kCollectivePermute:
      return op.Get<Collective>().receives ? op.operand(0) : b.Splat(op.shape, 0);
    case Opcode::kPartitionId:
    case Opcode::kReplicaId:
      return b.Splat(op.shape, 0);

    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:
      return ExpandBatchNorm(module, b, op);
    case Opcode::kCholesky:
    case Opcode::kTriangularSolve:
      return ComputeInWiderType(b, op);
    case Opcode::kClamp:
      return ExpandClamp(b, op);
    case Opcode::kCompare:
      return ExpandTotalOrder(b, op);
    case Opcode::kCustomCall:
      return IsExpandedCustomCall(op) ? ExpandCustomCall(module, b, op) : nullptr;
    case Opcode::kDigamma:
    case Opcode::kLgamma:
      return op.type() != ElementType::kF64 ? ExpandGamma(b, op.opcode, op.operand(0)) : nullptr;
    case Opcode::kMultiplyAdd:
      return IsNarrowFloat(op.type()) && module.arithmetic == Arithmetic::kExact
                 ? ExpandNarrowMultiplyAdd(b, op)
                 : nullptr;
    case Opcode::kMultiplyHigh:
      return ExpandMultiplyHigh(b, op);
    case Opcode::kGetDimensionSize:
      return b.SplatSize(op.shape, op.operand(0)->shape.dim(op.dimensions()[0]));
    case Opcode::kSize: {
      const Extent value = op.Get<SizeValue>().extent;
      return value.is_static() ? b.SplatSize(op.shape, value) : nullptr;
    }
    case Opcode::kMap:
      return Lift(b, *op.callees[0], op.operands);
    case Opcode::kRng:
      return ExpandRng(b, op);
    case Opcode::kRngBitGenerator:
      return ExpandRngBitGenerator(b, op);
    case Opcode::kSelect:
      return ExpandScalarPredicate(b, op);
    case Opcode::kSelectAndScatter:
      return ExpandSelectAndScatter(module, b, op);
    default:
      return nullptr;
  }
}

}  // namespace

bool ExpandOps(Module& module) {
  return Rewrite(module, [&](Builder& b, Instruction& op) {
    return BuildFormula(b, [&] { return Expand(module, b, op); });
  });
}

}  // namespace hlo2cpp

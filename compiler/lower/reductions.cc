#include "compiler/lower/reductions.h"

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/lower/scalar_bodies.h"
#include "compiler/passes/analysis/reducers.h"

namespace hlo2cpp {
namespace {

using Indices = llvm::ArrayRef<Index>;
using Type = ElementType;

void ForEachInnerPosition(ElementBuilder& elements, const Instruction& op, ir::For::Order order,
                          llvm::function_ref<void(Indices)> build) {
  const Extents sizes = ReductionSizes(op);
  if (elements.unrolls_everything() || IsStaticAtMost(Product(sizes), kMaxUnrolledTrips)) {
    ForEachConstantPosition(sizes, build);
  } else {
    elements.ForEach(sizes, order, build);
  }
}

bool IsFalse(const Op* condition) {
  return condition->Is<ir::Constant>() && condition->AsConstant()->bits == 0;
}

Scalars ReadAll(OpBuilder& builder, llvm::ArrayRef<Op*> variables) {
  Scalars values;
  for (Op* variable : variables) values.push_back(builder.Read(variable));
  return values;
}

Op* AddProduct(OpBuilder& builder, Op* sum, Op* lhs, Op* rhs) {
  if (IsFloat(sum->type)) return builder.Add({ir::MultiplyAdd(), sum->type, {lhs, rhs, sum}});
  return builder.Compute(Opcode::kAdd, {sum, builder.Compute(Opcode::kMultiply, {lhs, rhs})});
}

// If `op` sums products that nothing stores, the multiply, which can be fused with its adds.
const Instruction* SummedProducts(const ElementBuilder& elements, const Instruction& op) {
  if (!op.Is(Opcode::kReduce) || !op.shape.is_array() ||
      MonoidOf(*op.callees[0], 0) != Opcode::kAdd)
    return nullptr;
  const Instruction* terms = op.operand(0);
  if (terms->Is(Opcode::kReshape) && !elements.IsStored(*terms)) terms = terms->operand(0);
  const bool fuses = terms->Is(Opcode::kMultiply) && IsFloat(terms->type()) &&
                     !IsNarrowFloat(terms->type()) && !elements.IsStored(*terms);
  return fuses ? terms : nullptr;
}

Type AccumulatorType(const Instruction& op) {
  if (op.type() == Type::kPred) return Type::kS32;
  const bool from_f64 = op.operand(0)->type() == Type::kF64 || op.operand(1)->type() == Type::kF64;
  return IsFloat(op.type()) && from_f64 ? Type::kF64 : ir::RegisterType(op.type());
}

}  // namespace

Reducer::Reducer(ElementBuilder& elements, const Instruction& op) : elements_(elements), op_(op) {
  for (int result = 0; result < ResultCount(op); ++result) {
    std::optional<Opcode> monoid = MonoidOf(*op.callees[0], result);
    if (!monoid) {
      monoids_.clear();
      return;
    }
    const bool is_or = *monoid == Opcode::kAdd && op.operand(result)->type() == Type::kPred;
    monoids_.push_back(is_or ? Opcode::kOr : *monoid);
  }
}

Op* Reducer::Widen(Op* value) {
  if (!has_monoids() || value->type != Type::kPred) return value;
  return LowerConvert(elements_.builder(), value, Type::kS32);
}

Scalars Reducer::Start() {
  Scalars accumulators;
  const size_t count = ResultCount(op_);
  for (size_t i = 0; i < count; ++i) {
    accumulators.push_back(elements_.builder().Variable(
        Widen(elements_.Operand(op_, count + i)),
        has_monoids() ? std::optional(monoids_[i]) : std::nullopt, Stem(op_.name())));
  }
  return accumulators;
}

Scalars Reducer::Add(llvm::ArrayRef<Op*> accumulators, llvm::ArrayRef<Op*> elements, Side side) {
  OpBuilder& builder = elements_.builder();
  Scalars values = ReadAll(builder, accumulators);
  if (has_monoids()) {
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = LowerArithmetic(builder, monoids_[i], {values[i], Widen(elements[i])},
                                  elements_.arithmetic());
    }
  } else {
    values.insert(side == Side::kAfter ? values.end() : values.begin(), elements.begin(),
                  elements.end());
    values = elements_.Apply(*op_.callees[0], values);
  }
  for (size_t i = 0; i < values.size(); ++i) builder.Assign(accumulators[i], values[i]);
  return values;
}

Scalars Reducer::Finish(llvm::ArrayRef<Op*> values) {
  Scalars results(values.begin(), values.end());
  for (size_t i = 0; i < monoids_.size(); ++i) {
    results[i] = LowerConvert(elements_.builder(), results[i], op_.operand(i)->type());
  }
  return results;
}

Scalars LowerReduce(ElementBuilder& elements, const Instruction& op, Indices position) {
  OpBuilder& builder = elements.builder();
  Reducer reducer(elements, op);
  const Scalars accumulators = reducer.Start();
  const size_t count = accumulators.size();
  const Instruction* products = SummedProducts(elements, op);
  const ir::For::Order order =
      reducer.has_monoids() ? ir::For::Order::kReduction : ir::For::Order::kSequential;
  ForEachInnerPosition(elements, op, order, [&](Indices inner) {
    const Access access = OperandAccess(op, 0, position, inner);
    if (products != nullptr) {
      const Position term =
          Unflatten(Flatten(access.position, SizesOf(*op.operand(0))), SizesOf(*products));
      Op* lhs = elements.Operand(*products, 0, term);
      Op* rhs = elements.Operand(*products, 1, term);
      return builder.Assign(accumulators[0],
                            AddProduct(builder, builder.Read(accumulators[0]), lhs, rhs));
    }
    Op* inside = elements.Holds(access.conditions);
    Scalars next;
    for (size_t i = 0; i < count; ++i) {
      Op* padding = elements.Operand(op, count + i);
      next.push_back(
          IsFalse(inside)
              ? padding
              : builder.Select(inside, elements.ElementAt(*op.operand(i), access)[0], padding));
    }
    reducer.Add(accumulators, next);
  });
  return reducer.Finish(ReadAll(builder, accumulators));
}

Op* LowerSumOfProducts(ElementBuilder& elements, const Instruction& op, Indices position) {
  OpBuilder& builder = elements.builder();
  const Type type = AccumulatorType(op);
  Op* sum = builder.Variable(builder.Number(type, 0), Opcode::kAdd, Stem(op.name()));
  ForEachInnerPosition(elements, op, ir::For::Order::kReduction, [&](Indices inner) {
    Op* inside = elements.Holds(OperandAccess(op, 0, position, inner).conditions);
    if (IsFalse(inside)) return;
    Op* lhs = LowerConvert(builder, elements.Operand(op, 0, position, inner), type);
    Op* rhs = LowerConvert(builder, elements.Operand(op, 1, position, inner), type);
    Op* before = builder.Read(sum);
    builder.Assign(sum, builder.Select(inside, AddProduct(builder, before, lhs, rhs), before));
  });
  return LowerConvert(builder, builder.Read(sum), op.type());
}

}  // namespace hlo2cpp

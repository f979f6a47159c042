#include "compiler/ir/builder.h"

#include <utility>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::ir {
namespace {

bool HaveOneValue(const Op& a, const Op& b) {
  if (!(std::tie(a.type, a.operands, a.lanes) == std::tie(b.type, b.operands, b.lanes)))
    return false;
  // A Bind's variable is its own, and so no part of what it computes.
  return a.Is<Bind>() && b.Is<Bind>() ? a.Get<Bind>().range == b.Get<Bind>().range
                                      : a.kind == b.kind;
}

size_t Hash(const Op& op) {
  const auto* constant = op.GetIf<Constant>();
  return llvm::hash_combine(op.kind.index(), op.opcode().value_or(Opcode::kCopy), op.buffer(),
                            op.index(), constant != nullptr ? constant->bits : 0,
                            llvm::hash_combine_range(op.operands.begin(), op.operands.end()));
}

// Puts a constant second, leaves a store's rounding to the store, and a multiply-add's negations
// into the op itself.
void Canonicalize(Op& op) {
  if (const auto* compute = op.GetIf<Compute>()) {
    if (IsCommutative(compute->opcode) && op.operands[0]->AsConstant() != nullptr)
      std::swap(op.operands[0], op.operands[1]);
  }
  // A store drops the high bits of an integer itself.
  if (op.Is<Store>() && IsInteger(op.buffer()->type) && BitWidth(op.buffer()->type) >= 8) {
    for (Op*& value : op.operands) {
      const auto* round = value->GetIf<Round>();
      if (round != nullptr && round->narrow == op.buffer()->type) value = value->operands[0];
    }
  }
  auto* fma = op.GetIf<MultiplyAdd>();
  if (fma == nullptr || fma->must_fuse) return;
  for (size_t i = 0; i < 3; ++i) {
    if (!op.operands[i]->Computes(Opcode::kNegate)) continue;
    op.operands[i] = op.operands[i]->operands[0];
    bool& negates = i < 2 ? fma->negates_product : fma->negates_addend;
    negates = !negates;
  }
}

// The answer of a scalar comparison that no integer can change, of which C++ compilers would warn.
std::optional<bool> Decide(const Op& comparison) {
  const Op* lhs = comparison.operands[0];
  const Op* rhs = comparison.operands[1];
  if (comparison.lanes || IsFloat(lhs->type)) return std::nullopt;
  const Direction direction = comparison.Get<Compare>().direction;
  const auto asks = [&](Direction a, Direction b) { return direction == a || direction == b; };
  const auto is_least = [](const Op* x) {
    return IsUnsigned(x->type) && x->Is<Constant>() && x->AsConstant()->bits == 0;
  };
  const bool is_decided = lhs == rhs || (is_least(rhs) && asks(Direction::kGe, Direction::kLt)) ||
                          (is_least(lhs) && asks(Direction::kLe, Direction::kGt));
  if (!is_decided) return std::nullopt;
  return direction == Direction::kEq || asks(Direction::kLe, Direction::kGe);
}

// If a select is `x != 0 ? 1 : 0` of an unsigned x, as a pred that is read from memory is: that x.
Op* TestedFlag(const Op& select) {
  const auto is = [](const Op* value, uint64_t bits) {
    return value->Is<Constant>() && value->AsConstant()->bits == bits;
  };
  const Op& test = *select.operands[0];
  const bool matches = test.Is<Compare>() && test.Get<Compare>().direction == Direction::kNe &&
                       IsUnsigned(select.type) && test.operands[0]->type == select.type &&
                       is(test.operands[1], 0) && is(select.operands[1], 1) &&
                       is(select.operands[2], 0);
  return matches ? test.operands[0] : nullptr;
}

bool IsRoundedTo(const Op& value, ElementType narrow) {
  if (const auto* round = value.GetIf<Round>()) return round->narrow == narrow;
  return value.Is<Load>() && value.buffer()->type == narrow;
}

}  // namespace

uint64_t IdentityBits(Opcode monoid, ElementType type) {
  return IdentityOf(monoid, type).GetBits(0);
}

Op* OpBuilder::Add(Op op) {
  Canonicalize(op);
  if (Op* folded = Fold(op)) return folded;
  if (op.Is<ir::Assign>()) assigned_[op.operands[0]] = op.operands[1];
  if (!op.IsValue() || (op.buffer() != nullptr && op.buffer()->is_written)) {
    Op* added = Append(*scopes_.back().block, std::move(op));
    if (added->Is<ir::Variable>()) assigned_[added] = added->operands[0];
    return added;
  }
  const size_t hash = Hash(op);
  for (const Scope& scope : scopes_) {
    for (const auto& [unused, other] : llvm::make_range(scope.values.equal_range(hash))) {
      if (HaveOneValue(*other, op)) return other;
    }
  }
  return scopes_.back().values.emplace(hash, Append(*scopes_.back().block, std::move(op)))->second;
}

void OpBuilder::AddBlock(Op* op, llvm::function_ref<void()> build) {
  scopes_.push_back({&op->blocks.emplace_back(), {}});
  assigned_.clear();
  build();
  assigned_.clear();
  scopes_.pop_back();
}

Op* OpBuilder::Fold(const Op& op) {
  if (const std::optional<Opcode> opcode = op.opcode()) return FoldCompute(op, *opcode);
  if (const auto* value = op.GetIf<ir::IndexValue>()) {
    const std::optional<int64_t> number = value->index.AsNumber();
    return !op.lanes && number ? Constant(op.type, *number) : nullptr;
  }
  if (const auto* test = op.GetIf<ir::InRange>()) {
    if (test->range.Contains(test->index.bounds())) return Constant(ElementType::kPred, 1);
    return test->range.Excludes(test->index.bounds()) ? Constant(ElementType::kPred, 0) : nullptr;
  }
  if (const auto* round = op.GetIf<Round>())
    return IsRoundedTo(*op.operands[0], round->narrow) ? op.operands[0] : nullptr;
  return op.Is<ir::Read>() ? assigned_.lookup(op.operands[0]) : nullptr;
}

Op* OpBuilder::FoldCompute(const Op& op, Opcode opcode) {
  const auto& operands = op.operands;
  switch (opcode) {
    case Opcode::kConvert:
    case Opcode::kBitcastConvert:
      return operands[0]->type == op.type ? operands[0] : nullptr;
    case Opcode::kCompare: {
      const std::optional<bool> answer = Decide(op);
      return answer ? Constant(op.type, *answer ? 1 : 0) : nullptr;
    }
    case Opcode::kXor:
      return operands[0] == operands[1] && !op.lanes ? Constant(op.type, 0) : nullptr;
    case Opcode::kSelect:
      if (const ir::Constant* condition = operands[0]->AsConstant())
        return operands[condition->bits != 0 ? 1 : 2];
      if (Op* flag = TestedFlag(op)) return Compute(Opcode::kMinimum, {flag, operands[1]});
      return operands[1] == operands[2] ? operands[1] : nullptr;
    case Opcode::kAnd:
    case Opcode::kOr:
    case Opcode::kAdd:
    case Opcode::kMultiply:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
      for (size_t side = 0; side < 2; ++side) {
        const ir::Constant* constant = operands[side]->AsConstant();
        if (constant == nullptr) continue;
        if (constant->bits == IdentityBits(opcode, op.type)) return operands[1 - side];
        if (op.type == ElementType::kPred) return operands[side];
      }
      return nullptr;
    default:
      return nullptr;
  }
}

Op* OpBuilder::Constant(ElementType type, uint64_t bits) {
  return Add({ir::Constant{bits & llvm::maskTrailingOnes<uint64_t>(BitWidth(type))}, type});
}

Op* OpBuilder::Number(ElementType type, double value) {
  return Constant(type, Literal::Scalar(type, value).GetBits(0));
}

Op* OpBuilder::Compute(Opcode opcode, llvm::ArrayRef<Op*> operands) {
  return Compute(opcode, operands.back()->type, operands);
}

Op* OpBuilder::Compute(Opcode opcode, ElementType type, llvm::ArrayRef<Op*> operands) {
  return Add({ir::Compute{opcode}, type, {operands.begin(), operands.end()}, operands[0]->lanes});
}

Op* OpBuilder::Compare(Direction direction, Op* lhs, Op* rhs) {
  return Add({ir::Compare{direction}, ElementType::kPred, {lhs, rhs}, lhs->lanes});
}

Op* OpBuilder::Select(Op* condition, Op* on_true, Op* on_false) {
  return Compute(Opcode::kSelect, {condition, on_true, on_false});
}

Op* OpBuilder::Splat(Op* scalar, Lanes lanes) {
  return Add({ir::Splat(), scalar->type, {scalar}, lanes});
}

Op* OpBuilder::InRange(const Index& index, Bounds range) {
  return Add({ir::InRange{index, range}, ElementType::kPred});
}

Op* OpBuilder::IndexValue(ElementType type, const Index& index) {
  return Add({ir::IndexValue{index}, type});
}

Index OpBuilder::Bind(Op* value, Bounds range, llvm::StringRef name) {
  if (range.min == range.max) return range.min;
  if (const auto* constant = value->GetIf<ir::Constant>())
    return static_cast<int64_t>(constant->bits);
  const Op* bind = Add({ir::Bind{NewVariable(), range}, value->type, {value}, {}, name.str()});
  return Index::Variable(bind->Get<ir::Bind>().variable.id, range);
}

Op* OpBuilder::Load(Access access) {
  const ElementType type = RegisterType(access.buffer->type);
  return Add({ir::Load{std::move(access)}, type});
}

Op* OpBuilder::Store(Access access, Op* value) {
  return Add({ir::Store{std::move(access)}, ElementType::kToken, {value}});
}

Op* OpBuilder::Variable(Op* initial, std::optional<Opcode> monoid, llvm::StringRef name) {
  return Add({ir::Variable{monoid}, initial->type, {initial}, initial->lanes, name.str()});
}

Op* OpBuilder::Read(Op* variable) {
  return Add({ir::Read(), variable->type, {variable}, variable->lanes});
}

void OpBuilder::Assign(Op* variable, Op* value) {
  Add({ir::Assign(), ElementType::kToken, {variable, value}});
}

void OpBuilder::For(ir::For loop, llvm::function_ref<void(const Index&)> build) {
  if (loop.max_trips() <= 0) return;
  if (loop.length() == 1) return build(loop.begin);
  loop.variable = NewVariable(loop.variable.name);
  AddBlock(Add({loop}), [&] { build(loop.index()); });
}

void OpBuilder::If(Op* condition, llvm::function_ref<void()> build) {
  if (!condition->Is<ir::Constant>()) {
    AddBlock(Add({ir::If(), ElementType::kToken, {condition}}), build);
  } else if (condition->AsConstant()->bits != 0) {
    build();
  }
}

Op* OpBuilder::ParallelFor(Extent task_count, ThreadThreshold threshold,
                           llvm::function_ref<void(const Index& first, const Index& end)> build) {
  const ir::ParallelFor loop{task_count, NewVariable("first_task"), NewVariable("end_task"),
                             threshold};
  Op* op = Add({loop});
  AddBlock(op, [&] {
    build(Index::Variable(loop.first.id, {0, task_count - 1}),
          Index::Variable(loop.end.id, {1, task_count}));
  });
  return op;
}

}  // namespace hlo2cpp::ir

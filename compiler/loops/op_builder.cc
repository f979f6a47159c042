#include "compiler/loops/op_builder.h"

#include <utility>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

// A kBind's index is its own variable, so that is no part of what it computes.
auto Key(const Op& op) {
  static const Index kNone;
  return std::tie(op.kind, op.type, op.operands, op.lanes, op.opcode, op.direction, op.narrow,
                  op.bits, op.array, op.stride, op.range, op.Is(Kind::kBind) ? kNone : op.index);
}

size_t Hash(const Op& op) {
  return llvm::hash_combine(op.kind, op.opcode, op.bits, op.array, std::get<const Index&>(Key(op)),
                            llvm::hash_combine_range(op.operands.begin(), op.operands.end()));
}

// Puts a constant second, and a multiply-add's negations into the op itself.
void Canonicalize(Op& op) {
  if (IsCommutative(op.opcode) && op.operands[0]->AsConstant() != nullptr)
    std::swap(op.operands[0], op.operands[1]);
  if (op.opcode != Opcode::kMultiplyAdd || op.bits == kRoundsOnce) return;
  for (size_t i = 0; i < 3; ++i) {
    if (!op.operands[i]->Computes(Opcode::kNegate)) continue;
    op.operands[i] = op.operands[i]->operands[0];
    op.bits ^= i < 2 ? kNegatesProduct : kNegatesAddend;
  }
}

// The answer of a scalar comparison that no integer can change, of which C++ compilers would warn.
std::optional<bool> Decide(const Op& comparison) {
  const Op* lhs = comparison.operands[0];
  const Op* rhs = comparison.operands[1];
  if (comparison.lanes || IsFloat(lhs->type)) return std::nullopt;
  const auto asks = [&](Direction a, Direction b) {
    return comparison.direction == a || comparison.direction == b;
  };
  const auto is_least = [](const Op* x) {
    return IsUnsigned(x->type) && x->Is(Kind::kConstant) && x->bits == 0;
  };
  const bool is_decided = lhs == rhs || (is_least(rhs) && asks(Direction::kGe, Direction::kLt)) ||
                          (is_least(lhs) && asks(Direction::kLe, Direction::kGt));
  if (!is_decided) return std::nullopt;
  return comparison.direction == Direction::kEq || asks(Direction::kLe, Direction::kGe);
}

}  // namespace

uint64_t IdentityBits(Opcode monoid, ElementType type) {
  return IdentityOf(monoid, type).GetBits(0);
}

Op* OpBuilder::Append(Op op) {
  Block& block = *scopes_.back().block;
  block.push_back(std::make_unique<Op>(std::move(op)));
  return block.back().get();
}

Op* OpBuilder::Add(Op op) {
  if (op.Is(Kind::kCompute)) Canonicalize(op);
  if (Op* folded = Fold(op)) return folded;
  if (op.Is(Kind::kAssign)) assigned_[op.operands[0]] = op.operands[1];
  if (!op.IsValue() || (op.array >= 0 && kernel_.arrays[op.array].is_written)) {
    Op* added = Append(std::move(op));
    if (added->Is(Kind::kVariable)) assigned_[added] = added->operands[0];
    return added;
  }
  const size_t hash = Hash(op);
  for (const Scope& scope : scopes_) {
    for (const auto& [unused, other] : llvm::make_range(scope.values.equal_range(hash))) {
      if (Key(*other) == Key(op)) return other;
    }
  }
  return scopes_.back().values.emplace(hash, Append(std::move(op)))->second;
}

void OpBuilder::AddNested(Op op, llvm::function_ref<void()> build) {
  scopes_.push_back({&Append(std::move(op))->body, {}});
  assigned_.clear();
  build();
  assigned_.clear();
  scopes_.pop_back();
}

Op* OpBuilder::Fold(const Op& op) {
  switch (op.kind) {
    case Kind::kIndex:
      if (op.lanes || !op.index.is_constant()) return nullptr;
      return Constant(op.type, op.index.constant());
    case Kind::kInRange:
      if (op.range.Contains(op.index.range())) return Constant(ElementType::kPred, 1);
      return op.range.Overlaps(op.index.range()) ? nullptr : Constant(ElementType::kPred, 0);
    case Kind::kRead:
      return assigned_.lookup(op.operands[0]);
    case Kind::kRound: {
      Op* value = op.operands[0];
      const bool is_rounded =
          (value->Is(Kind::kRound) && value->narrow == op.narrow) ||
          (value->Is(Kind::kLoad) && kernel_.arrays[value->array].type == op.narrow);
      return is_rounded ? value : nullptr;
    }
    case Kind::kCompute:
      return FoldCompute(op);
    default:
      return nullptr;
  }
}

Op* OpBuilder::FoldCompute(const Op& op) {
  const auto& operands = op.operands;
  switch (op.opcode) {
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
      if (const Op* condition = operands[0]->AsConstant())
        return operands[condition->bits != 0 ? 1 : 2];
      return operands[1] == operands[2] ? operands[1] : nullptr;
    case Opcode::kAnd:
    case Opcode::kOr:
    case Opcode::kAdd:
    case Opcode::kMultiply:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
      for (size_t side = 0; side < 2; ++side) {
        const Op* constant = operands[side]->AsConstant();
        if (constant == nullptr) continue;
        if (constant->bits == IdentityBits(op.opcode, op.type)) return operands[1 - side];
        if (op.type == ElementType::kPred) return operands[side];
      }
      return nullptr;
    default:
      return nullptr;
  }
}

Op* OpBuilder::Constant(ElementType type, uint64_t bits) {
  Op op{Kind::kConstant, type};
  op.bits = bits & llvm::maskTrailingOnes<uint64_t>(BitWidth(type));
  return Add(std::move(op));
}

Op* OpBuilder::Number(ElementType type, double value) {
  return Constant(type, Literal::Scalar(type, value).GetBits(0));
}

Op* OpBuilder::Compute(Opcode opcode, llvm::ArrayRef<Op*> operands) {
  return Compute(opcode, operands.back()->type, operands);
}

Op* OpBuilder::Compute(Opcode opcode, ElementType type, llvm::ArrayRef<Op*> operands) {
  return Add(
      {Kind::kCompute, type, {operands.begin(), operands.end()}, operands[0]->lanes, opcode});
}

Op* OpBuilder::Compare(Direction direction, Op* lhs, Op* rhs) {
  return Add(
      {Kind::kCompute, ElementType::kPred, {lhs, rhs}, lhs->lanes, Opcode::kCompare, direction});
}

Op* OpBuilder::Select(Op* condition, Op* on_true, Op* on_false) {
  return Compute(Opcode::kSelect, {condition, on_true, on_false});
}

Op* OpBuilder::Splat(Op* scalar, Lanes lanes) {
  return Add({Kind::kSplat, scalar->type, {scalar}, lanes});
}

Op* OpBuilder::InRange(const Index& index, Range range) {
  Op op{Kind::kInRange, ElementType::kPred};
  op.index = index;
  op.range = range;
  return Add(std::move(op));
}

Op* OpBuilder::IndexValue(ElementType type, const Index& index) {
  Op op{Kind::kIndex, type};
  op.index = index;
  return Add(std::move(op));
}

Index OpBuilder::Bind(Op* value, Range range, llvm::StringRef name) {
  if (range.min == range.max) return range.min;
  if (value->Is(Kind::kConstant)) return static_cast<int64_t>(value->bits);
  Op op{Kind::kBind, value->type, {value}};
  op.index = Index::Variable(kernel_.next_variable++, range);
  op.range = range;
  op.name = name;
  return Add(std::move(op))->index;
}

Op* OpBuilder::Load(int array, const Index& index) {
  Op op{Kind::kLoad, RegisterType(kernel_.arrays[array].type)};
  op.array = array;
  op.index = index;
  return Add(std::move(op));
}

void OpBuilder::Store(int array, const Index& index, Op* value) {
  Op op{Kind::kStore, ElementType::kToken, {value}};
  op.array = array;
  op.index = index;
  Add(std::move(op));
}

Op* OpBuilder::Variable(Op* initial, Opcode monoid, llvm::StringRef name) {
  Op op{Kind::kVariable, initial->type, {initial}, initial->lanes, monoid};
  op.name = name;
  return Add(std::move(op));
}

Op* OpBuilder::Read(Op* variable) {
  return Add({Kind::kRead, variable->type, {variable}, variable->lanes});
}

void OpBuilder::Assign(Op* variable, Op* value) {
  Add({Kind::kAssign, ElementType::kToken, {variable, value}});
}

void OpBuilder::For(Loop loop, llvm::function_ref<void(const Index&)> build) {
  if (loop.max_trips() <= 0) return;
  if (loop.trips() == 1) return build(loop.begin);
  loop.variable = kernel_.next_variable++;
  Op op{Kind::kFor};
  op.loop = loop;
  AddNested(std::move(op), [&] { build(loop.index()); });
}

void OpBuilder::If(Op* condition, llvm::function_ref<void()> build) {
  if (!condition->Is(Kind::kConstant)) {
    AddNested({Kind::kIf, ElementType::kToken, {condition}}, build);
  } else if (condition->bits != 0) {
    build();
  }
}

}  // namespace hlo2cpp

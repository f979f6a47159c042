// Reducers are recognised by what they do, since XLA's optimiser respells them. One that only
// compares and chooses among its two values and among its two indices cannot tell numbers apart
// except by their order, so trying each order proves what it computes.
#include "compiler/passes/normalize/split_argmax.h"

#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "compiler/cost/cost_model.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/positions.h"
#include "compiler/passes/rewriting/expression.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// A pred is a truth even where it is the reduced value, since both of its cases are tried.
enum class Role : uint8_t { kValue, kIndex, kTruth };

struct Sample {
  Role role;
  double number;

  bool operator==(const Sample& other) const {
    return role == other.role &&
           (number == other.number || (std::isnan(number) && std::isnan(other.number)));
  }
};

Sample Truth(bool holds) { return {Role::kTruth, holds ? 1.0 : 0.0}; }

// Nothing if the op does more than compare and choose.
std::optional<Sample> TryOp(const Instruction& op, llvm::ArrayRef<Sample> operands) {
  if (op.literal() != nullptr && op.type() == ElementType::kPred) {
    return Truth(op.literal()->GetBits(0) != 0);
  }
  if (operands.empty()) return std::nullopt;
  const Sample x = operands[operands.size() == 3 ? 1 : 0];
  const Sample y = operands.back();
  if (x.role != y.role) return std::nullopt;
  switch (op.opcode) {
    case Opcode::kCompare:
      return Truth(Satisfies(op.Get<Comparison>().direction, x.number, y.number));
    case Opcode::kSelect:
      return operands[0].number != 0 ? x : y;
    case Opcode::kMaximum:
      return x.number > y.number || std::isnan(x.number) ? x : y;
    case Opcode::kMinimum:
      return x.number < y.number || std::isnan(x.number) ? x : y;
    default:
      break;
  }
  if (x.role != Role::kTruth) return std::nullopt;
  switch (op.opcode) {
    case Opcode::kAnd:
      return Truth(x.number != 0 && y.number != 0);
    case Opcode::kOr:
      return Truth(x.number != 0 || y.number != 0);
    case Opcode::kXor:
      return Truth(x.number != y.number);
    case Opcode::kNot:
      return Truth(x.number == 0);
    default:
      return std::nullopt;
  }
}

// Whether the reducer keeps the better of (arguments[0], arguments[1]) and the other pair.
bool KeepsBetterPair(const Computation& reducer, const std::array<Sample, 4>& arguments,
                     Direction better) {
  llvm::DenseMap<const Instruction*, Sample> samples;
  for (const auto& op : reducer.instructions) {
    if (op.get() == reducer.root) continue;
    llvm::SmallVector<Sample, 3> operands;
    for (const Instruction* operand : op->operands) operands.push_back(samples[operand]);
    const std::optional<Sample> sample = op->Is(Opcode::kParameter)
                                             ? arguments[op->Get<ParameterNumber>().number]
                                             : TryOp(*op, operands);
    if (!sample) return false;
    samples[op.get()] = *sample;
  }
  const auto [x, i, y, j] = arguments;
  const bool keeps_first = Satisfies(better, x.number, y.number) || std::isnan(x.number) ||
                           (x.number == y.number && i.number < j.number);
  return samples[reducer.root->operand(0)] == (keeps_first ? x : y) &&
         samples[reducer.root->operand(1)] == (keeps_first ? i : j);
}

bool FindsBest(const Computation& reducer, ElementType type, Direction better) {
  if (!reducer.root->Is(Opcode::kTuple)) return false;
  const Role role = type == ElementType::kPred ? Role::kTruth : Role::kValue;
  llvm::SmallVector<double, 3> values = {0, 1};
  if (IsFloat(type)) values.push_back(kNaN);
  for (const double x : values) {
    for (const double y : values) {
      for (const double j : {-1, 0, 1}) {
        const std::array<Sample, 4> arguments = {
            {{role, x}, {Role::kIndex, 0}, {role, y}, {Role::kIndex, j}}};
        if (!KeepsBetterPair(reducer, arguments, better)) return false;
      }
    }
  }
  return true;
}

// Whether no value of its type is worse than this one.
bool IsWorst(const Literal& value, Direction better) {
  const bool wants_largest = better == Direction::kGt;
  if (IsFloat(value.type())) {
    return std::isinf(value.GetFloat(0)) && (value.GetFloat(0) < 0) == wants_largest;
  }
  const int width = BitWidth(value.type());
  const uint64_t lowest = IsSigned(value.type()) ? uint64_t{1} << (width - 1) : 0;
  return value.GetBits(0) == (wants_largest ? lowest : lowest ^ llvm::maxUIntN(width));
}

// kGt for an argmax and kLt for an argmin.
std::optional<Direction> MatchArgMax(const Instruction& reduce) {
  if (!reduce.Is(Opcode::kReduce) || reduce.operands.size() != 4 ||
      reduce.dimensions().size() != 1) {
    return std::nullopt;
  }
  const Shape& shape = reduce.operand(0)->shape;
  const int64_t dim = reduce.dimensions()[0];
  const Literal* first_value = reduce.operand(2)->literal();
  const Literal* first_index = reduce.operand(3)->literal();
  if (!HoldsPositions(*reduce.operand(1), dim) ||
      shape.dim(dim).max() > std::numeric_limits<int32_t>::max() || first_value == nullptr ||
      first_index == nullptr || first_index->GetBits(0) != 0) {
    return std::nullopt;
  }
  for (const Direction better : {Direction::kGt, Direction::kLt}) {
    if (IsWorst(*first_value, better) && FindsBest(*reduce.callees[0], shape.type(), better)) {
      return better;
    }
  }
  return std::nullopt;
}

Opcode BetterOfTwo(Direction better, ElementType type) {
  if (type == ElementType::kPred) return better == Direction::kGt ? Opcode::kOr : Opcode::kAnd;
  return better == Direction::kGt ? Opcode::kMaximum : Opcode::kMinimum;
}

// A few candidates are compared in turn, which takes a third of the ops of two reductions.
Instruction* CompareInTurn(Builder& b, const Instruction& reduce, Direction better) {
  const int64_t dim = reduce.dimensions()[0];
  const Shape& indices = reduce.shape.elements()[1];
  const auto candidate = [&](int64_t i) {
    return Expr(b, b.Reshape(b.SliceDim(reduce.operand(0), dim, i, i + 1), indices.dims()));
  };
  Expr best = candidate(0);
  Expr position(b, b.Splat(indices, 0));
  for (int64_t i = 1; i < reduce.operand(0)->shape.dim(dim).value(); ++i) {
    const Expr next = candidate(i);
    Expr stays = better == Direction::kGt ? best >= next : next >= best;
    if (IsFloat(best.type())) stays = stays | IsNaN(best);
    best = Select(stays, best, next);
    position = Select(stays, position, static_cast<double>(i));
  }
  return b.Tuple({best.get(), position.get()});
}

Instruction* Split(Module& module, Builder& b, const Instruction& reduce, Direction better) {
  const Expr values(b, reduce.operand(0));
  const Shape& shape = values.shape();
  const int64_t dim = reduce.dimensions()[0];
  const auto reduce_by = [&](Opcode opcode, Expr x, Instruction* init) {
    return b.Reduce(x.get(), init, dim,
                    &AddBinaryCallee(module, b.computation(), opcode, x.type()));
  };
  Instruction* best = reduce_by(BetterOfTwo(better, shape.type()), values, reduce.operand(2));

  Expr is_best = values == Expr(b, b.Broadcast(best, shape.dims(), OtherDims(shape.rank(), dim)));
  if (IsFloat(shape.type())) is_best = is_best | IsNaN(values);
  constexpr double kBeyond = std::numeric_limits<int32_t>::max();
  const Expr positions(b, b.Iota(shape.WithType(ElementType::kS32), dim));
  Instruction* beyond = b.Splat(Shape(ElementType::kS32), kBeyond);
  Instruction* first = reduce_by(Opcode::kMinimum, Select(is_best, positions, kBeyond), beyond);
  // Of no candidates, the result is the first index that the module gave, which is 0.
  if (shape.dim(dim).min() < 1)
    first = b.Elementwise(Opcode::kMinimum, {first, b.SplatSize(first->shape, shape.dim(dim))});
  return b.Tuple({best, b.Convert(first, reduce.operand(1)->type())});
}

}  // namespace

bool SplitArgMax(Module& module) {
  return Rewrite(module, [&](Builder& b, Instruction& op) -> Instruction* {
    const std::optional<Direction> better = MatchArgMax(op);
    if (!better) return nullptr;
    const Extent length = op.operand(0)->shape.dim(op.dimensions()[0]);
    const bool is_short = length.is_static() && length.value() <= kMaxUnrolledTrips;
    return is_short ? CompareInTurn(b, op, *better) : Split(module, b, op, *better);
  });
}

}  // namespace hlo2cpp

#include "compiler/passes/prepare/quantized_matrix.h"

#include <cmath>

#include "compiler/hlo/graph/movement.h"
#include "compiler/passes/analysis/repeats.h"
#include "runtime/gemm/blocking.h"

namespace hlo2cpp {
namespace {

using Type = ElementType;

// Of the expression that takes a zero point away. It keeps the search small.
constexpr int kMaxDepth = 12;

// The magnitude up to which a type has every whole number.
int64_t ExactLimit(Type type) {
  return type == Type::kF32    ? 1 << 24
         : type == Type::kF16  ? 1 << 11
         : type == Type::kBF16 ? 1 << 8
                               : 0;
}

bool WidensFloats(const Instruction& op) {
  return op.Is(Opcode::kConvert) && op.type() == Type::kF32 &&
         ExactLimit(op.operand(0)->type()) > 0;
}

std::optional<IntegerRange> WholeNumbers(const Instruction& op, const IntegerRanges& ranges,
                                         int depth) {
  if (IsInteger(op.type())) return ranges.Of(op);
  if (depth == kMaxDepth) return std::nullopt;
  const auto of = [&](size_t i) { return WholeNumbers(*op.operand(i), ranges, depth + 1); };
  const int64_t limit = ExactLimit(op.type());
  std::optional<IntegerRange> range;
  if (const std::optional<double> splat = SplatFloat(op)) {
    if (std::abs(*splat) <= static_cast<double>(limit) && *splat == std::trunc(*splat))
      range = {static_cast<int64_t>(*splat), static_cast<int64_t>(*splat)};
  } else if (IsRearrangement(op) || op.Is(Opcode::kConvert)) {
    range = of(0);
  } else if (op.Is(Opcode::kAdd) || op.Is(Opcode::kSubtract)) {
    if (const auto a = of(0), b = a ? of(1) : a; b)
      range = RangeOfBinary(op.opcode, Type::kS64, *a, *b);
  }
  return range && -limit <= range->min && range->max <= limit ? range : std::nullopt;
}

// The narrowest that holds them, as far as their conversions show.
Type TypeOfScales(const Instruction* op) {
  Type type = op->type();
  for (; IsRearrangement(*op) || WidensFloats(*op); op = op->operand(0))
    type = op->operand(0)->type();
  return type;
}

}  // namespace

std::optional<IntegerRange> WholeNumbersIn(const Instruction& array, const IntegerRanges& ranges) {
  return WholeNumbers(array, ranges, 0);
}

std::optional<QuantizedMatrix> QuantizedMatrix::Of(Instruction& matrices, int64_t depth_dim,
                                                   const IntegerRanges& ranges) {
  if (matrices.shape.dim(0).min() < 1 || RepeatCount(matrices, 0) != matrices.shape.dim(0))
    return std::nullopt;
  QuantizedMatrix weights;
  weights.depth_dim_ = depth_dim;
  Instruction* op = SkipMoves(&matrices, weights.scale_moves_);
  if (op->Is(Opcode::kMultiply) && ExactLimit(op->type()) > 0) {
    for (const size_t side : {0, 1}) {
      const int64_t group = RepeatCount(matrices, depth_dim, op, 1 - side).AsNumber().value_or(1);
      if (group % runtime::tiling::kDepthUnit != 0 ||
          !weights.TakeIntegers(op->operand(side), ranges))
        continue;
      weights.scales_ = op->operand(1 - side);
      weights.format_.group = group;
      weights.format_.scale = TypeOfScales(weights.scales_);
      return weights;
    }
  }
  if (weights.TakeIntegers(op, ranges) && weights.format_.element == Type::kS4) return weights;
  return std::nullopt;
}

Instruction* QuantizedMatrix::SkipMoves(Instruction* op, Moves& moves) {
  for (; IsRearrangement(*op) || WidensFloats(*op); op = op->operand(0)) {
    if (IsRearrangement(*op)) moves.push_back(op);
  }
  return op;
}

bool QuantizedMatrix::TakeIntegers(Instruction* op, const IntegerRanges& ranges) {
  const std::optional<IntegerRange> range = WholeNumbersIn(*op, ranges);
  constexpr Type kTypes[] = {Type::kS4, Type::kS8, Type::kU8, Type::kS16};
  const Type* type = llvm::find_if(kTypes, [&](Type each) { return range && range->Fits(each); });
  if (type == std::end(kTypes)) return false;
  format_.element = *type;
  // Back to the array that the user gave, if possible, which then needs no copy.
  integer_moves_ = scale_moves_;
  for (integers_ = SkipMoves(op, integer_moves_); integers_->Is(Opcode::kConvert);) {
    const std::optional<IntegerRange> before = WholeNumbersIn(*integers_->operand(0), ranges);
    if (!before || !before->Fits(*type) ||
        (IsInteger(integers_->type()) && !before->Fits(integers_->type())))
      break;
    integers_ = SkipMoves(integers_->operand(0), integer_moves_);
  }
  return true;
}

Instruction* QuantizedMatrix::Move(Builder& builder, Instruction* array, const Moves& moves) {
  for (const Instruction* move : llvm::reverse(moves))
    array =
        builder.Add(move->opcode, move->shape.WithType(array->type()), {array}, move->attributes);
  return builder.SliceDim(array, 0, 0, 1);
}

llvm::SmallVector<Instruction*, 2> QuantizedMatrix::Build(Builder& builder,
                                                          const NarrowFormat& format) const {
  const Type type = format.element != Type::kS4      ? format.element
                    : integers_->type() == Type::kS4 ? Type::kS4
                                                     : Type::kS8;
  Instruction* integers = Move(builder, builder.Convert(integers_, type), integer_moves_);
  if (scales_ == nullptr) return {integers};
  Instruction* scales = Move(builder, scales_, scale_moves_);
  SliceBounds firsts{{0, 0, 0}, scales->shape.dims(), {1, 1, 1}};
  firsts.strides[depth_dim_] = format.group;
  scales = builder.Transpose(builder.Slice(scales, firsts), {0, depth_dim_, 3 - depth_dim_});
  return {integers, builder.Convert(scales, format.scale)};
}

}  // namespace hlo2cpp

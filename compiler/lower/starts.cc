#include "compiler/lower/starts.h"

#include <optional>

namespace hlo2cpp {
namespace {

using Indices = llvm::ArrayRef<Index>;

// Enough for `(i * a + j) * b + k` and a conversion. Shared operands would make the search explode.
constexpr int kMaxIndexDepth = 6;

// An integer that depends only on loop variables, and does not wrap, as an index.
std::optional<Index> AsIndex(const Op& op, int depth = 0) {
  if (!IsInteger(op.type) || depth > kMaxIndexDepth) return std::nullopt;
  std::optional<Index> index;
  if (op.Is<ir::IndexValue>()) index = op.index();
  if (op.Is<ir::Constant>())
    index = Literal::ScalarFromBits(op.type, op.AsConstant()->bits).GetInteger(0);
  if (op.Computes(Opcode::kConvert)) index = AsIndex(*op.operands[0], depth + 1);
  if (op.Computes(Opcode::kAdd) || op.Computes(Opcode::kSubtract) ||
      op.Computes(Opcode::kMultiply)) {
    const std::optional<Index> lhs = AsIndex(*op.operands[0], depth + 1);
    const std::optional<Index> rhs = AsIndex(*op.operands[1], depth + 1);
    if (!lhs || !rhs) return std::nullopt;
    if (op.Computes(Opcode::kAdd)) index = *lhs + *rhs;
    if (op.Computes(Opcode::kSubtract)) index = *lhs - *rhs;
    if (op.Computes(Opcode::kMultiply) && rhs->is_constant()) index = *lhs * rhs->constant();
  }
  const Range safe{IsSigned(op.type) ? INT32_MIN : 0, INT32_MAX};
  return index && safe.Contains(index->range()) ? index : std::nullopt;
}

// Along one dimension. It is valid from 0 to `limit`.
struct Start {
  size_t dim;
  Extent limit;
  Op* value;
  std::optional<Index> index = std::nullopt;  // Clamped, if that is known without the data.
  bool may_be_negative = false;
  bool may_pass_limit = false;
};

Start LoadStart(ElementBuilder& elements, const Instruction& source, Indices position, size_t dim,
                Extent limit) {
  Op* value = elements.Element(source, position)[0];
  Start start{dim, BitWidth(value->type) == 64 ? limit : Min(limit, INT32_MAX), value};
  if (const std::optional<Index> index = AsIndex(*value);
      index && Bounds{0, start.limit}.Contains(index->bounds())) {
    start.index = index;
  } else if (const ir::Constant* constant = value->AsConstant()) {
    start.index = ClampStart(StartValue(value->type, constant->bits), start.limit);
    start.may_be_negative = start.may_pass_limit = true;
  } else {
    const std::optional<Bounds> known = elements.BoundsOf(source);
    start.may_be_negative = known ? known->min.min() < 0 : IsSigned(value->type);
    start.may_pass_limit =
        !known || !StaysBelow(*known, {start.limit, start.limit}, /*may_meet=*/true);
  }
  return start;
}

llvm::SmallVector<Start> LoadStarts(ElementBuilder& elements, const Instruction& op,
                                    Indices position) {
  const Extents limits = StartLimits(op);
  const llvm::ArrayRef<Instruction*> sources = StartOperands(op);
  llvm::SmallVector<Start> starts;
  if (const auto* dims = op.GetIf<IndexingDims>()) {
    for (const int64_t dim : dims->index_map) {
      const Position at = StartPosition(op, position, static_cast<int64_t>(starts.size()));
      starts.push_back(LoadStart(elements, *sources[0], at, dim, limits[dim]));
    }
  } else {
    for (size_t dim = 0; dim < limits.size(); ++dim)
      starts.push_back(LoadStart(elements, *sources[dim], {}, dim, limits[dim]));
  }
  return starts;
}

// Each value must be valid by now.
Position BindStarts(OpBuilder& builder, const Instruction& op, llvm::ArrayRef<Start> starts) {
  Position position(op.operand(0)->shape.rank());
  for (const Start& start : starts) {
    position[start.dim] =
        start.index ? *start.index : builder.Bind(start.value, {0, start.limit}, "start");
  }
  return position;
}

}  // namespace

Position ClampedStarts(ElementBuilder& elements, const Instruction& op, Indices position) {
  // Placement relies on these too, and schedules no update that they put out of a step's reach.
  if (op.Is(Opcode::kDynamicUpdateSlice)) {
    if (const std::optional<Extents> starts = ConstantStarts(op))
      return {starts->begin(), starts->end()};
  }
  OpBuilder& builder = elements.builder();
  llvm::SmallVector<Start> starts = LoadStarts(elements, op, position);
  for (Start& start : starts) {
    if (start.index) continue;
    const auto bound = [&](Opcode side, Extent end) {
      start.value =
          builder.Compute(side, {start.value, builder.IndexValue(start.value->type, end)});
    };
    if (start.may_be_negative) bound(Opcode::kMaximum, 0);
    if (start.may_pass_limit) bound(Opcode::kMinimum, start.limit);
  }
  return BindStarts(builder, op, starts);
}

void IfStartsFit(ElementBuilder& elements, const Instruction& op, Indices position,
                 llvm::function_ref<void(Position)> build) {
  OpBuilder& builder = elements.builder();
  const llvm::SmallVector<Start> starts = LoadStarts(elements, op, position);
  Op* all_fit = builder.Constant(ElementType::kPred, 1);
  for (const Start& start : starts) {
    if (!start.may_be_negative && !start.may_pass_limit) continue;
    const ElementType bits = UnsignedType(BitWidth(start.value->type));  // Negatives are then huge.
    Op* value = builder.Compute(Opcode::kBitcastConvert, bits, {start.value});
    Op* fits = builder.Compare(Direction::kLe, value, builder.IndexValue(bits, start.limit));
    all_fit = builder.Compute(Opcode::kAnd, {all_fit, fits});
  }
  elements.If(all_fit, [&] { build(BindStarts(builder, op, starts)); });
}

}  // namespace hlo2cpp

#include "compiler/routines/views.h"

#include "compiler/hlo/graph/movement.h"
#include "compiler/index/index_maps.h"

namespace hlo2cpp {
namespace {

using Type = ElementType;

bool CanSeeThrough(const Instruction& op, Type accumulator) {
  if (op.Is(Opcode::kConvert)) {
    const Type from = op.operand(0)->type();
    const bool holds_any_byte =
        IsInteger(from) && BitWidth(from) == 8 && IsFloat(op.type()) && BitWidth(op.type()) == 16;
    return (op.type() == accumulator || holds_any_byte) && from != accumulator &&
           RuntimeWidens(from, accumulator);
  }
  const bool is_splat = op.Is(Opcode::kBroadcast) && op.operand(0)->shape.element_count() == 1;
  return IsRearrangement(op) && !is_splat;
}

// Only of an array that is whole in memory anyway, since no tile could know what part to compute.
bool IsMovingWindow(const Instruction& op) {
  if (!op.Is(Opcode::kDynamicSlice)) return false;
  const Instruction& source = *ValueOf(op.operand(0)).op;
  const auto is_register = [](const Instruction* start) {
    return start->type() == Type::kS32 || start->type() == Type::kS64;
  };
  return (source.Is(Opcode::kParameter) || source.Is(Opcode::kConstant) ||
          source.Is(Opcode::kDynamicUpdateSlice)) &&
         llvm::all_of(llvm::drop_begin(op.operands), is_register);
}

llvm::SmallVector<StridedView::Shift, 0> ShiftsOf(const Instruction& window) {
  llvm::SmallVector<StridedView::Shift, 0> shifts;
  for (const auto [start, limit, stride] :
       llvm::zip(llvm::drop_begin(window.operands), StartLimits(window),
                 RowMajorStrides(window.operand(0)->shape.dims()))) {
    if (limit != 0) shifts.push_back({ValueOf(start), limit, stride});
  }
  return shifts;
}

}  // namespace

StridedView DenseViewOf(const Instruction& array) {
  return {ValueOf(&array), 0, array.shape.dims(), RowMajorStrides(array.shape.dims())};
}

StridedView ViewOf(const Instruction& array, Type accumulator, int64_t batch_rank) {
  if (array.Is(Opcode::kUnpack)) {
    return {ValueOf(array.operand(0)), 0, array.shape.dims(), array.Get<Packing>().strides};
  }
  StridedView view = DenseViewOf(array);
  Position position = VariablePosition(array.shape.dims());
  llvm::SmallVector<StridedView::Shift, 0> shifts;
  for (const Instruction* op = &array; IsMovingWindow(*op) || CanSeeThrough(*op, accumulator);) {
    if (IsMovingWindow(*op)) shifts = ShiftsOf(*op);
    position = OperandAccess(*op, 0, position, Position(StartLimits(*op).size())).position;
    op = op->operand(0);
    const Index offset = Flatten(position, op->shape.dims());
    if (!offset.is_affine()) continue;
    Extents strides;
    for (VariableId dim = 0; dim < array.shape.rank(); ++dim)
      strides.push_back(*offset.Stride(dim));
    if (llvm::is_contained(llvm::drop_begin(strides, batch_rank), 1))
      view = {ValueOf(op), offset.constant(), view.sizes, strides, shifts};
  }
  return view;
}

std::optional<Type> RuntimeAccumulator(const Instruction& op) {
  const Type type = op.type();
  const auto has_operand = [&](auto is) {
    return is(op.operand(0)->type()) || is(op.operand(1)->type());
  };
  if (IsFloat(type)) {
    return type == Type::kF64 || has_operand([](Type t) { return t == Type::kF64; }) ? Type::kF64
                                                                                     : Type::kF32;
  }
  if (IsInteger(type) && BitWidth(type) <= 32 && !has_operand(IsFloat)) return Type::kS32;
  return std::nullopt;
}

bool RuntimeWidens(Type type, Type accumulator) {
  const bool is_short_integer = IsInteger(type) && (BitWidth(type) == 8 || BitWidth(type) == 16);
  return type == accumulator || (is_short_integer && accumulator != Type::kF64) ||
         (accumulator == Type::kF32 && (type == Type::kBF16 || type == Type::kF16));
}

}  // namespace hlo2cpp

// The ops of CHLO, which frameworks leave in StableHLO until they serialize it.

#include <algorithm>

#include "compiler/passes/rewriting/expression.h"
#include "compiler/stablehlo/convert/array_ops.h"
#include "compiler/stablehlo/convert/declared_shapes.h"
#include "compiler/stablehlo/convert/op.h"
#include "compiler/stablehlo/convert/special_functions.h"

namespace hlo2cpp::stablehlo {
namespace {

// Whether it has so many operands, all of one shape, whose elements are of `kinds`.
bool TakesAlike(Op& op, size_t count, TypeKinds kinds) {
  if (!op.MapsArrays(count)) return false;
  const Shape& shape = op.OperandShape(0);
  op.operands().back() = op.Conform(op.operands().back(), shape.dims());
  return op.Require((Info(shape.type()).kind & kinds) != 0, "cannot take ", shape) &&
         op.Require(op.OperandShape(count - 1) == shape, "needs operands of one shape, but has ",
                    shape, " and ", op.OperandShape(count - 1));
}

Instructions Give(Op& op, Instruction* result) {
  const Shape declared = FilledIn(op.ResultShape(), result->shape);
  op.Require(result->shape == declared, "is declared as ", declared, ", but gives ", result->shape);
  return {result};
}

template <Expr (*kFormula)(Expr), TypeKinds kKinds = kFloatKind>
Instructions Unary(Op& op) {
  if (!TakesAlike(op, 1, kKinds)) return {};
  Builder& b = op.builder();
  return Give(op, BuildFormula(b, [&] { return kFormula({b, op.operands()[0]}).get(); }));
}

template <Expr (*kFormula)(Expr, Expr)>
Instructions Binary(Op& op) {
  if (!TakesAlike(op, 2, kFloatKind)) return {};
  Builder& b = op.builder();
  const Expr x(b, op.operands()[0]), y(b, op.operands()[1]);
  return Give(op, BuildFormula(b, [&] { return kFormula(x, y).get(); }));
}

Expr Part(Opcode which, Expr z) {
  return {z.builder(), z.builder().Add(which, z.shape().WithType(RealType(z.type())), z.get())};
}

Expr MakeComplex(Expr real, Expr imag) {
  const Shape shape = real.shape().WithType(ComplexType(real.type()));
  return {real.builder(), real.builder().Add(Opcode::kComplex, shape, {real.get(), imag.get()})};
}

Expr Conjugate(Expr z) {
  if (!IsComplex(z.type())) return z;
  const Expr real = Part(Opcode::kReal, z);
  return MakeComplex(real, -Part(Opcode::kImag, z));
}

// As a product of a sum and a difference, the real part does not cancel.
Expr Square(Expr z) {
  if (!IsComplex(z.type())) return z * z;
  const Expr x = Part(Opcode::kReal, z), y = Part(Opcode::kImag, z);
  const Expr size = Abs(x), difference = x - y, product = difference * (x + y);
  const Expr is_finite = size < kInfinity;
  const Expr real = Select(is_finite & (size == Abs(y)), 0, product);
  return MakeComplex(real, x * y * 2);
}

Expr Atan(Expr x) { return Apply(Opcode::kAtan2, x, 1); }
Expr IsInfinite(Expr x) { return Abs(x) == kInfinity; }
Expr IsPositiveInfinity(Expr x) { return x == kInfinity; }
Expr IsNegativeInfinity(Expr x) { return x == -kInfinity; }

Instructions ConvertTopK(Op& op) {
  const Extent k = op.HasTaken("k") ? op.Sizes("k", 1)[0] : op.Integer("k");
  if (!op.MapsArrays(1, 2)) return {};
  Extents sizes = op.ResultShape().elements()[0].dims();
  if (!sizes.empty() && sizes.back() == kDynamicSize) sizes.back() = k;
  if (!op.Require(!sizes.empty() && sizes.back() == k, "gives the sizes ", sizes, ", but its k is ",
                  k))
    return {};
  if (op.converter().has_dynamic_sizes())
    op.SetResultSizes(0, FilledIn(Shape(ElementType::kS32, sizes), op.OperandShape(0)).dims());
  return op.Emit(TopKOrder{op.Integer("largest", 1) != 0});
}

Instructions ConvertConstantLike(Op& op) {
  const Attribute* value = op.Find("value");
  if (!op.MapsArrays(1) || !op.Require(value != nullptr && value->Is(Attribute::Kind::kNumber),
                                       "needs a real number as its value")) {
    return {};
  }
  Builder& b = op.builder();
  return Give(op, b.SplatBits(op.OperandShape(0).WithType(value->type->element), value->bits));
}

// `chlo.broadcast_add` is `add` on operands that are broadcast as NumPy does, unless an attribute
// says otherwise.
Instructions ConvertBroadcasting(Op& op) {
  if (!op.MapsArrays(op.operands().size())) return {};
  Extents sizes = op.ResultShape().dims();
  const Dims given = op.Integers("broadcast_dimensions");
  const auto dims_of = [&](const Shape& operand) {
    const int64_t missing = static_cast<int64_t>(sizes.size()) - operand.rank();
    Dims dims = AllDims(operand.rank());
    for (int64_t& dim : dims) dim += missing;
    return missing > 0 && !given.empty() ? given : dims;
  };
  for (const Instruction* operand : op.operands()) {
    const Dims dims = dims_of(operand->shape);
    for (const auto [dim, size] : llvm::zip(dims, operand->shape.dims())) {
      if (static_cast<size_t>(dim) < sizes.size() && sizes[dim] == kDynamicSize && size != 1)
        sizes[dim] = size;
    }
  }
  std::replace(sizes.begin(), sizes.end(), Extent(kDynamicSize), Extent(1));
  for (Instruction*& operand : op.operands())
    operand = BroadcastInDim(op, operand, sizes, dims_of(operand->shape));
  const std::string name = op.operation().name.split('_').second.str();
  const Row* row = FindRow("stablehlo." + name);
  return op.ConvertAs(row != nullptr ? *row : *FindRow("chlo." + name));
}

constexpr TypeKinds kNumberKinds = kAllKinds & ~kPredKind;

constexpr Row kChloOps[] = {
    {"chlo.acos", Opcode::kAcos},
    {"chlo.acosh", Opcode::kAcosh},
    {"chlo.asin", Opcode::kAsin},
    {"chlo.asinh", Opcode::kAsinh},
    {"chlo.atan", Opcode::kAtan2, Unary<Atan, kFloatKind | kComplexKind>},
    {"chlo.atanh", Opcode::kAtanh},
    {"chlo.bessel_i1e", Opcode::kCall, Unary<ScaledBesselI1>},
    {"chlo.broadcast_add", Opcode::kAdd, ConvertBroadcasting},
    {"chlo.broadcast_and", Opcode::kAnd, ConvertBroadcasting},
    {"chlo.broadcast_atan2", Opcode::kAtan2, ConvertBroadcasting},
    {"chlo.broadcast_compare", Opcode::kCompare, ConvertBroadcasting},
    {"chlo.broadcast_complex", Opcode::kComplex, ConvertBroadcasting},
    {"chlo.broadcast_divide", Opcode::kDivide, ConvertBroadcasting},
    {"chlo.broadcast_maximum", Opcode::kMaximum, ConvertBroadcasting},
    {"chlo.broadcast_minimum", Opcode::kMinimum, ConvertBroadcasting},
    {"chlo.broadcast_multiply", Opcode::kMultiply, ConvertBroadcasting},
    {"chlo.broadcast_next_after", Opcode::kCall, ConvertBroadcasting},
    {"chlo.broadcast_or", Opcode::kOr, ConvertBroadcasting},
    {"chlo.broadcast_polygamma", Opcode::kCall, ConvertBroadcasting},
    {"chlo.broadcast_power", Opcode::kPower, ConvertBroadcasting},
    {"chlo.broadcast_remainder", Opcode::kRemainder, ConvertBroadcasting},
    {"chlo.broadcast_select", Opcode::kSelect, ConvertBroadcasting},
    {"chlo.broadcast_shift_left", Opcode::kShiftLeft, ConvertBroadcasting},
    {"chlo.broadcast_shift_right_arithmetic", Opcode::kShiftRightArithmetic, ConvertBroadcasting},
    {"chlo.broadcast_shift_right_logical", Opcode::kShiftRightLogical, ConvertBroadcasting},
    {"chlo.broadcast_subtract", Opcode::kSubtract, ConvertBroadcasting},
    {"chlo.broadcast_xor", Opcode::kXor, ConvertBroadcasting},
    {"chlo.broadcast_zeta", Opcode::kCall, ConvertBroadcasting},
    {"chlo.conj", Opcode::kComplex, Unary<Conjugate, kNumberKinds>},
    {"chlo.constant_like", Opcode::kConstant, ConvertConstantLike},
    {"chlo.cosh", Opcode::kCosh},
    {"chlo.digamma", Opcode::kDigamma},
    {"chlo.erf", Opcode::kErf},
    {"chlo.erf_inv", Opcode::kErf, Unary<InverseErf>},
    {"chlo.erfc", Opcode::kErf, Unary<Erfc>},
    {"chlo.is_inf", Opcode::kCompare, Unary<IsInfinite>},
    {"chlo.is_neg_inf", Opcode::kCompare, Unary<IsNegativeInfinity>},
    {"chlo.is_pos_inf", Opcode::kCompare, Unary<IsPositiveInfinity>},
    {"chlo.lgamma", Opcode::kLgamma},
    {"chlo.mulhi", Opcode::kMultiplyHigh},
    {"chlo.next_after", Opcode::kCall, Binary<NextAfter>},
    {"chlo.polygamma", Opcode::kCall, Binary<Polygamma>},
    {"chlo.sinh", Opcode::kSinh},
    {"chlo.square", Opcode::kMultiply, Unary<Square, kNumberKinds>},
    {"chlo.tan", Opcode::kTan},
    {"chlo.top_k", Opcode::kTopK, ConvertTopK},
    {"chlo.zeta", Opcode::kCall, Binary<HurwitzZeta>},
};

}  // namespace

llvm::ArrayRef<Row> ChloRows() { return kChloOps; }

}  // namespace hlo2cpp::stablehlo

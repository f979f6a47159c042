// Steps that work on single elements. Each has one right answer.

#include "tests/random/generator.h"

namespace hlo2cpp::random {

Array Generator::Elementwise(const Array& x) {
  const Array y = Like(x.shape);
  if (Below(5) == 0) return Add(x.shape, "multiply", {Summable(x), Summable(y)});
  if (Below(5) > 0) {
    return Add(x.shape, Any<std::string>({"add", "subtract", "maximum", "add"}), {x, y});
  }
  const Array less = Add(x.shape.WithType(Type::kPred), "compare", {x, y}, "direction=LT");
  return Add(x.shape, "select", {less, Like(x.shape), x});
}

Array Generator::Unary(const Array& x) {
  if (Below(5) == 0) {
    const Array low = Constant(x.shape.type(), 1);
    return Add(x.shape, "clamp", {low, x, Like(x.shape)});
  }
  if (!IsFloat(x.shape.type())) {
    return Add(x.shape,
               IsSigned(x.shape.type())
                   ? Any<std::string>({"abs", "sign", "negate", "not"})
                   : Any<std::string>({"popcnt", "count-leading-zeros", "not"}),
               {x});
  }
  if (Below(8) == 0) {
    return Add(x.shape, "fma", {Summable(x), Summable(Like(x.shape)), Summable(Like(x.shape))});
  }
  if (Below(8) == 0) {
    const Array is_finite = Add(x.shape.WithType(Type::kPred), "is-finite", {x});
    return Add(x.shape, "select", {is_finite, x, Like(x.shape)});
  }
  if (Below(6) == 0)
    return Add(x.shape, "reduce-precision", {x}, "exponent_bits=4, mantissa_bits=1");
  return Add(x.shape,
             Any<std::string>({"abs", "sign", "negate", "sqrt", "floor", "ceil",
                               "round-nearest-afz", "round-nearest-even"}),
             {x});
}

Array Generator::OnIntegers(const Array& x) {
  const Array a = IsFloat(x.shape.type()) ? Convert(x, Type::kS32) : x;
  const int bits = BitWidth(a.shape.type());
  if (Below(6) == 0) {
    return Add(a.shape.WithType(IsSigned(a.shape.type()) ? UnsignedType(bits) : SignedType(bits)),
               "bitcast-convert", {a});
  }
  const Array b = Below(2) == 0 ? Like(a.shape)
                                : Broadcast(Constant(a.shape.type(), Below(34)), a.shape.dims());
  return Add(
      a.shape,
      Any<std::string>({"and", "or", "xor", "multiply", "divide", "remainder", "minimum", "power",
                        "mulhi", "shift-left", "shift-right-logical", "shift-right-arithmetic"}),
      {a, b});
}

// Exact, yet too dear to compute twice.
Array Generator::Remainder(const Array& x) {
  return Add(x.shape, "remainder", {x, Broadcast(Constant(x.shape.type(), 13), x.shape.dims())});
}

Array Generator::Retype(const Array& x) { return Convert(x, AnyType()); }

Array Generator::AddIota(const Array& x) {
  const Array iota = Iota(x.shape.dims(), Below(x.shape.rank()));
  return Add(x.shape, "add", {x, Convert(iota, x.shape.type())});
}

// The floor of the quotient shows whether it is correctly rounded, and keeps later sums exact.
Array Generator::DivideByConstant(const Array& x) {
  const Array dividend = IsFloat(x.shape.type()) ? x : Convert(x, Type::kF32);
  const Array divisor = Constant(dividend.shape.type(), Any<std::string>({"3", "-7", "0.1", "49"}));
  const Array quotient =
      Add(dividend.shape, "divide", {dividend, Broadcast(divisor, x.shape.dims())});
  return Add(dividend.shape, "floor", {quotient});
}

Array Generator::ThroughScales(const Array& x) {
  const Array scales = Convert(LowBits(x), Type::kF8E8M0FNU);
  const Array moved =
      Move(Add(scales.shape, Any<std::string>({"multiply", "add"}), {scales, scales}));
  return Convert(moved, Type::kS32);
}

// Replaces some elements by a value at the edge of their type.
Array Generator::Extremes(const Array& x) {
  const Array wide =
      IsFloat(x.shape.type())
          ? Constant(Type::kF32, Any<std::string>({"nan", "inf", "-inf", "-0.0", "3e9", "0.5"}))
          : Convert(Constant(Type::kF64, Any<std::string>({"inf", "-inf"})), x.shape.type());
  const Array extremes = Broadcast(Convert(wide, x.shape.type()), x.shape.dims());
  const Array is_kept = Convert(LowBits(Like(x.shape)), Type::kPred);
  return Add(x.shape, "select", {is_kept, x, extremes});
}

Array Generator::ThroughPreds(const Array& x) {
  const Array y = Like(x.shape);
  const Array compared = Add(x.shape.WithType(Type::kPred), "compare", {x, y},
                             "direction=" + Any<std::string>({"EQ", "NE", "LE", "GT", "GE"}));
  const Array moved = Move(compared);
  const Array other = Like(moved.shape);
  return Convert(Add(moved.shape, Any<std::string>({"and", "or", "xor"}), {moved, other}),
                 x.shape.type());
}

Array Generator::ThroughComplex(const Array& x) {
  const Type part = Any<Type>({Type::kF32, Type::kF64});
  const Array real = Convert(LowBits(x), part);
  const Array imag = Convert(LowBits(Like(x.shape)), part);
  const Array z = Add(x.shape.WithType(ComplexType(part)), "complex", {real, imag});
  const Array moved = Move(Add(z.shape, Any<std::string>({"multiply", "add"}), {z, z}));
  return Add(moved.shape.WithType(part), Any<std::string>({"real", "imag"}), {moved});
}

Array Generator::Map(const Array& x) {
  const std::string scalar = Shape(x.shape.type()).ToString();
  const std::string function = AddCallee("a = " + scalar + " parameter(0) b = " + scalar +
                                         " parameter(1) c = minimum(a, b) ROOT r = subtract(a, c)");
  return Add(x.shape, "map", {x, Like(x.shape)},
             "dimensions=" + List(AllDims(x.shape.rank())) + ", to_apply=" + function);
}

Array Generator::RandomBits(const Array& x) {
  const Array state = Like(Shape(Type::kU64, {2}));
  const Shape bits = x.shape.WithType(Any<Type>({Type::kU8, Type::kU32, Type::kU64}));
  const Array pair = Add(Shape::Tuple({state.shape, bits}), "rng-bit-generator", {state},
                         "algorithm=" + Any<std::string>({"rng_three_fry", "rng_philox"}));
  return Unpack(pair)[Below(4) > 0 ? 1 : 0];
}

}  // namespace hlo2cpp::random

// Steps that fill vectors only by narrow lanes, by another layout, or with a problem to each lane.
#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

Array Generator::Splat(const Array& like, int64_t value) {
  return Broadcast(Constant(like.shape.type(), value), like.shape.dims());
}

Shape Generator::AnyImage() {
  return Shape(Any<Type>({Type::kU8, Type::kU8, Type::kS8, Type::kU16, Type::kS16}), AnyDims());
}

Array Generator::OnPixels(const Array& x) {
  const Shape image = x.shape.WithType(AnyImage().type());
  return MixImages(Convert(x, image.type()), Like(image));
}

// Widens small integers, computes with them, and brings the result back.
Array Generator::MixImages(const Array& first, const Array& second) {
  const Type type = first.shape.type();
  const auto spread = [&](const Array& small) {  // Over the whole range of the type.
    const Array high = Add(small.shape, "shift-left", {small, Splat(small, BitWidth(type) - 4)});
    return Convert(Add(small.shape, "xor", {high, small}), Type::kS32);
  };
  const Array a = spread(first);
  const Array b = spread(second);
  Array y =
      Add(a.shape, Any<std::string>({"add", "add", "subtract", "minimum", "multiply"}), {a, b});
  const int64_t least = IsSigned(type) ? -(int64_t{1} << (BitWidth(type) - 1)) : 0;
  switch (Below(5)) {
    case 0:
      y = Add(y.shape, "add", {y, Splat(y, 1)});
      y = Add(y.shape, "shift-right-arithmetic", {y, Splat(y, 1)});
      break;
    case 1:
      y = Add(y.shape, "abs", {y});
      break;
    case 2: {
      const Array less =
          Add(y.shape.WithType(Type::kPred), "compare", {y, Splat(y, 40)}, "direction=LT");
      y = Add(y.shape, "select", {less, a, b});
      break;
    }
    default: {
      const Array low = Splat(y, least);
      y = Add(y.shape, "clamp", {low, y, Splat(y, least + (int64_t{1} << BitWidth(type)) - 1)});
    }
  }
  return Convert(y, type);
}

// Arithmetic in 64 bits, which may or may not need them.
Array Generator::OnIndices(const Array& x) {
  const Array rows = Convert(LowBits(x), Type::kS64);
  const Array starts =
      Add(rows.shape, "multiply", {rows, Splat(rows, Any<int64_t>({-7, 67, 1 << 27, 1 << 28}))});
  const Array columns =
      Add(rows.shape, "iota", {}, "iota_dimension=" + to_string(Below(x.shape.rank())));
  const Array offsets = Add(rows.shape, "add", {starts, columns});
  const std::string last = Any<std::string>({"divide", "remainder", "shift-right-arithmetic"});
  return Add(rows.shape, last, {offsets, Splat(rows, 1 + Below(40))});
}

Array Generator::Median(const Array& x) {
  const int64_t length = 2 + Below(24);
  const Extent rows = UpTo(Any<int64_t>({17, 67}));
  const Array values =
      Like(Shape(IsInteger(x.shape.type()) ? x.shape.type() : Type::kS16, {length, rows}));
  const std::string scalar = Shape(values.shape.type()).ToString();
  const std::string comparator = AddCallee(
      "a = " + scalar + " parameter(0) b = " + scalar +
      " parameter(1) ROOT r = compare(a, b), direction=" + Any<std::string>({"LT", "GT"}));
  const Array sorted =
      Add(values.shape, "sort", {values}, "dimensions={0}, to_apply=" + comparator);
  if (Below(2) == 0) return sorted;
  return Add(values.shape.WithDims({1, rows}), "slice", {sorted},
             "slice={[" + to_string(length / 2) + ":" + to_string(length / 2 + 1) +
                 "], [0:" + rows.ToString() + "]}");
}

// A loop over a batch of small states, each of which is mixed by its own matrix.
Array Generator::Simulate(const Array& x) {
  const Extent batch = UpTo(Any<int64_t>({17, 67, 128}));
  const auto size = Any<int64_t>({3, 5, 7});
  const Shape shape(Type::kS32, {batch, size});
  const Shape state = Shape::Tuple({Shape(Type::kS32), shape});
  const std::string counter =
      "s = " + state.ToString() + " parameter(0) i = get-tuple-element(s), index=0\n";
  const std::string condition =
      AddCallee(counter + "n = s32[] constant(35) ROOT r = compare(i, n), direction=LT");
  const std::string square = shape.WithDims({batch, size, size}).ToString();
  const std::string body = AddCallee(counter + R"(x = get-tuple-element(s), index=1
      one = s32[] constant(1)
      next = add(i, one)
      rows = )" + square + R"( broadcast(x), dimensions={0,1}
      columns = )" + square + R"( broadcast(x), dimensions={0,2}
      matrix = xor(rows, columns)
      mixed = dot(matrix, x), lhs_batch_dims={0}, lhs_contracting_dims={2}, rhs_batch_dims={0}, rhs_contracting_dims={1}
      turned = reverse(mixed), dimensions={1}
      y = subtract(turned, x)
      ROOT r = tuple(next, y))");
  const Array initial = Add(state, "tuple", {Constant(Type::kS32, 0), Like(shape)});
  return Convert(
      Unpack(Add(state, "while", {initial}, "condition=" + condition + ", body=" + body))[1],
      x.shape.type());
}

}  // namespace hlo2cpp::random

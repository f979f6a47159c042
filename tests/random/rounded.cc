// Steps whose last bits may differ. Nothing reads their results, and their operands keep clear of
// poles, branch cuts and cancellation.
#include <algorithm>

#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

Array Generator::Rounded(const Array& x) {
  using G = Generator;
  const Array positive = Plus(Convert(LowBits(x), Any<Type>({Type::kF32, Type::kF64})), "1");
  return (this->*Any<Step>({&G::Function, &G::Function, &G::Function, &G::ComplexFunction,
                            &G::Transform, &G::Normalize, &G::Solve, &G::Attend, &G::Attend,
                            &G::Smooth, &G::NormalizeProducts, &G::Gate}))(positive);
}

Array Generator::Plus(const Array& x, const std::string& constant) {
  return Add(x.shape, "add", {x, Broadcast(Constant(x.shape.type(), constant), x.shape.dims())});
}

Array Generator::Function(const Array& x) {
  if (Below(4) == 0) {
    const Array y = Convert(LowBits(Like(x.shape)), x.shape.type());
    return Add(x.shape, Any<std::string>({"atan2", "divide", "hypot", "power"}), {x, y});
  }
  if (Below(5) == 0) {
    const Array scale = Broadcast(Constant(x.shape.type(), "0.0625"), x.shape.dims());
    const Array fraction = Add(x.shape, "multiply", {x, scale});
    return Add(x.shape, Any<std::string>({"acos", "asin", "atanh"}), {fraction});
  }
  return Add(x.shape,
             Any<std::string>({"acosh",
                               "asinh",
                               "cbrt",
                               "cosh",
                               "cosine",
                               "digamma",
                               "erf",
                               "lgamma",
                               "exp2",
                               "exponential",
                               "exponential-minus-one",
                               "log",
                               "log-plus-one",
                               "log2",
                               "logistic",
                               "rsqrt",
                               "sine",
                               "sinh",
                               "tan",
                               "tanh"}),
             {x});
}

// One function of another, as in a recurrent cell.
Array Generator::Gate(const Array& x) {
  const Array open = Add(x.shape, "logistic", {x});
  return Add(x.shape, "tanh", {Add(x.shape, "divide", {open, x})});
}

Array Generator::ComplexFunction(const Array& x) {
  const Array z = Add(x.shape.WithType(ComplexType(x.shape.type())), "complex", {x, Plus(x, "1")});
  if (Below(8) == 0) return Add(x.shape, "abs", {z});
  if (Below(8) == 0) return Add(z.shape, "divide", {Convert(x, z.shape.type()), z});
  return Add(z.shape,
             Any<std::string>({"cosine", "exponential", "log", "log-plus-one", "rsqrt", "sign",
                               "sine", "sqrt", "tanh"}),
             {z});
}

// There and back, since a transform is accurate only in norm.
Array Generator::Transform(const Array& x) {
  const int64_t rank = 1 + Below(std::min<int64_t>(x.shape.rank(), 3));
  const Extents lengths = llvm::ArrayRef<Extent>(x.shape.dims()).take_back(rank);
  if (!lengths.is_static()) return x;
  const std::string length = ", fft_length=" + SizeList(lengths);
  const Type complex = ComplexType(x.shape.type());
  if (Below(2) == 0) {
    Extents half = x.shape.dims();
    half.back() = FloorDiv(half.back(), 2) + 1;
    const Array spectrum = Add(Shape(complex, half), "fft", {x}, "fft_type=RFFT" + length);
    return Add(x.shape, "fft", {spectrum}, "fft_type=IRFFT" + length);
  }
  const Array z = Convert(x, complex);
  const Array spectrum = Add(z.shape, "fft", {z}, "fft_type=FFT" + length);
  return Add(z.shape, "fft", {spectrum}, "fft_type=IFFT" + length);
}

Array Generator::Normalize(const Array& x) {
  const int64_t dim = Below(x.shape.rank());
  const Shape features = x.shape.WithDims({x.shape.dim(dim)});
  const std::string attributes = "epsilon=1, feature_index=" + to_string(dim);
  const Array scale = Plus(Convert(LowBits(Like(features)), features.type()), "1");
  const Array offset = Plus(scale, "999");
  const Shape triple = Shape::Tuple({x.shape, features, features});
  switch (Below(3)) {
    case 0:
      return Add(x.shape, "batch-norm-inference", {x, scale, offset, scale, scale}, attributes);
    case 1:
      return Unpack(Add(triple, "batch-norm-training", {x, scale, offset}, attributes))[Below(2)];
    default:
      return Unpack(Add(triple, "batch-norm-grad", {x, scale, offset, scale, x}, attributes))[1];
  }
}

// With a matrix whose diagonal outweighs the rest.
Array Generator::Solve(const Array& x) {
  const Extent size = x.shape.dims().back();
  const Extent batch = x.shape.rank() > 1 && Below(2) == 0 ? x.shape.dim(0) : 1;
  if ((batch * size * size).max() > kMaxElements) return x;
  const Shape square = x.shape.WithDims({batch, size, size});
  const Array noise = Convert(LowBits(Like(square)), square.type());
  const Array symmetric =
      Add(square, "add", {noise, Add(square, "transpose", {noise}, "dimensions={0,2,1}")});
  const Array is_diagonal = Add(square.WithType(Type::kPred), "compare",
                                {Iota(square.dims(), 1), Iota(square.dims(), 2)}, "direction=EQ");
  const Array matrix = Add(square, "select",
                           {is_diagonal, Plus(symmetric, to_string(1000 * size.max())), symmetric});
  const std::string lower = "lower=" + Any<std::string>({"true", "false"});
  const Array factor = Add(square, "cholesky", {matrix}, lower);
  const bool is_left = Below(2) == 0;
  const Extent count = *ExactQuotient(x.shape.element_count(), size * batch);
  const Array sides =
      Reshape(x, is_left ? Extents{batch, size, count} : Extents{batch, count, size});
  return Add(sides.shape, "triangular-solve", {factor, sides},
             lower + (is_left ? ", left_side=true" : "") +
                 ", transpose_a=" + Any<std::string>({"NO_TRANSPOSE", "TRANSPOSE"}));
}

// Attention, perhaps under a mask that may hide whole blocks, and with heads that share their keys.
Array Generator::Attend(const Array& x) {
  const Type type = x.shape.type();
  const int64_t group = 1 + Below(2);
  const Extent batch = group * UpTo(1 + Below(2));
  const Extent rows = UpTo(Below(2) == 0 ? 1 + Below(5) : 12 + Below(8));
  const auto depth = Any<int64_t>({3, 16, 19});
  const Shape shape(type, {batch, rows, UpTo(Any<int64_t>({67, 128, 131, 300}))});
  const auto shared = [&](int64_t width) {
    const Extents dims = {FloorDiv(batch, group), group, shape.dim(2), width};
    const Array own =
        Plus(Convert(LowBits(Like(Shape(type, {dims[0], dims[2], width}))), type), "1");
    return Reshape(Broadcast(own, dims, {0, 2, 3}), {batch, dims[2], width});
  };
  const auto splat = [&](const std::string& text) {
    return Broadcast(Constant(type, text), shape.dims());
  };
  const auto over_rows = [&](const Array& terms, const std::string& reducer, const char* initial) {
    const Array reduced =
        Add(shape.WithDims({batch, rows}), "reduce", {terms, Constant(type, initial)},
            "dimensions={2}" + ToApply(reducer, terms));
    return Broadcast(reduced, shape.dims(), {0, 1});
  };
  const std::string dims =
      "lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={2}, rhs_contracting_dims=";
  Array scores = Add(
      shape, "dot",
      {Plus(Convert(LowBits(Like(Shape(type, {batch, rows, depth}))), type), "1"), shared(depth)},
      dims + "{2}");
  scores = Add(shape, "multiply", {scores, splat("0.0078125")});
  if (Below(3) > 0) {
    const Array is_seen = Add(shape.WithType(Type::kPred), "compare",
                              {Iota(shape.dims(), 1), Iota(shape.dims(), 2)}, "direction=GE");
    scores = Add(shape, "select", {is_seen, scores, splat(Any<std::string>({"-inf", "-1e30"}))});
  }
  const Array shifted = Add(shape, "subtract", {scores, over_rows(scores, "maximum", "-inf")});
  const Array powers = Add(shape, "exponential", {shifted});
  const Array weights = Add(shape, "divide", {powers, over_rows(powers, "add", "0")});
  const Array values = shared(Any<int64_t>({16, 21, 48, 70}));
  return Add(shape.WithDims({batch, rows, values.shape.dim(2)}), "dot", {weights, values},
             dims + "{1}");
}

// Windows over values that are too dear to compute twice, so that tiles need halos.
Array Generator::Smooth(const Array& x) {
  const Type type = x.shape.type();
  const Shape shape(type, {UpTo(Any<int64_t>({61, 128, 211})), UpTo(Any<int64_t>({7, 16, 37}))});
  Array image = Plus(Convert(LowBits(Like(shape)), type), "2");
  for (int pass = 0; pass < 2; ++pass) {
    const int64_t taps = 2 + Below(4), stride = 1 + Below(2), before = Below(taps);
    const int64_t after = std::max(Below(taps), taps - before - image.shape.dim(0).min());
    const Extent rows = image.shape.dim(0) + before + after;
    const Array logs = Add(image.shape, "log-plus-one", {image});
    image = Add(shape.WithDims({FloorDiv(rows - taps, stride) + 1, shape.dim(1)}), "reduce-window",
                {logs, Constant(type, "0")},
                "window={size=" + std::to_string(taps) + "x1 stride=" + std::to_string(stride) +
                    "x1 pad=" + std::to_string(before) + "_" + std::to_string(after) + "x0_0}" +
                    ToApply("add", logs));
  }
  return image;
}

// Each matrix of a batch over its own sum, so that a tile is whole matrices.
Array Generator::NormalizeProducts(const Array& x) {
  const Type type = x.shape.type();
  const Extent batch = UpTo(9 + Below(8)), rows = UpTo(9 + Below(9)), columns = UpTo(15 + Below(4));
  const auto operand = [&](Extent height, Extent width) {
    return Plus(Convert(LowBits(Like(Shape(type, {batch, height, width}))), type), "1");
  };
  const Array products =
      Add(Shape(type, {batch, rows, columns}), "dot", {operand(rows, 67), operand(67, columns)},
          "lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={2}, "
          "rhs_contracting_dims={1}");
  const Array sums = Add(Shape(type, {batch}), "reduce", {products, Constant(type, "0")},
                         "dimensions={1,2}" + ToApply("add", products));
  return Add(products.shape, "divide", {products, Broadcast(sums, products.shape.dims(), {0})});
}

}  // namespace hlo2cpp::random

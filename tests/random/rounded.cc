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
                            &G::Transform, &G::Normalize, &G::Solve}))(positive);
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
  const std::string length =
      ", fft_length=" + List(llvm::ArrayRef<int64_t>(x.shape.dims()).take_back(rank));
  const Type complex = ComplexType(x.shape.type());
  if (Below(2) == 0) {
    Dims half = x.shape.dims();
    half.back() = half.back() / 2 + 1;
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
  const int64_t size = x.shape.dims().back();
  if (size * size > kMaxElements) return x;
  const Shape square = x.shape.WithDims({size, size});
  const Array noise = Convert(LowBits(Like(square)), square.type());
  const Array symmetric =
      Add(square, "add", {noise, Add(square, "transpose", {noise}, "dimensions={1,0}")});
  const Array is_diagonal = Add(square.WithType(Type::kPred), "compare",
                                {Iota(square.dims(), 0), Iota(square.dims(), 1)}, "direction=EQ");
  const Array matrix =
      Add(square, "select", {is_diagonal, Plus(symmetric, to_string(1000 * size)), symmetric});
  const std::string lower = "lower=" + Any<std::string>({"true", "false"});
  const Array factor = Add(square, "cholesky", {matrix}, lower);
  const bool is_left = Below(2) == 0;
  const int64_t count = x.shape.element_count() / size;
  const Array sides = Reshape(x, is_left ? Dims{size, count} : Dims{count, size});
  return Add(sides.shape, "triangular-solve", {factor, sides},
             lower + (is_left ? ", left_side=true" : "") +
                 ", transpose_a=" + Any<std::string>({"NO_TRANSPOSE", "TRANSPOSE"}));
}

}  // namespace hlo2cpp::random

// Modules shaped like what `jacfwd` writes: a sparse seed goes through linear steps, whose
// coefficients are the same for every direction. Their values are small integers, so every way to
// compute them is exact.
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "tests/random/generator.h"
#include "tests/support/optimized.h"

namespace hlo2cpp::random {

using std::to_string;

namespace {

// A tangent is [directions, knots, parts].
constexpr int64_t kKnotDim = 1, kPartDim = 2;

std::string Range(int64_t begin, int64_t end, int64_t stride = 1) {
  return "[" + to_string(begin) + ":" + to_string(end) + ":" + to_string(stride) + "]";
}

// The attribute of a slice that cuts only one dimension.
std::string Bounds(const Dims& dims, size_t dim, const std::string& range) {
  std::vector<std::string> ranges;
  for (const int64_t size : dims) ranges.push_back(ranges.size() == dim ? range : Range(0, size));
  return "slice={" + llvm::join(ranges, ", ") + "}";
}

Shape Resized(const Shape& shape, int64_t dim, int64_t size) {
  Extents dims = shape.dims();
  dims[dim] = size;
  return shape.WithDims(dims);
}

}  // namespace

std::string Generator::DerivativeModule() {
  // Each step can grow a value some 30 times, and f32 has room for few.
  type_ = Below(4) == 0 ? Type::kF32 : Type::kF64;
  const int64_t knots = Any<int64_t>({2, 5, 7, 13, 19, 31, 53}),
                parts = Any<int64_t>({1, 1, 2, 3, 5});
  const Array index{"index", Shape(Type::kS32), true}, x{"x", Shape(type_, {knots, parts}), true};
  scope_ = {"", {x}, index};
  Line(index.name, index.shape, "parameter(0)");
  Line(x.name, x.shape, "parameter(1)");
  Arrays tangents = {Seed(x)};
  for (int64_t steps = type_ == Type::kF32 ? 3 : 3 + Below(5); steps > 0; --steps)
    tangents.push_back(Tangent(tangents));
  const Array last = tangents.back();
  const Array flat = Reshape(last, {last.shape.dim(0), knots * parts});
  Arrays results = {Add(flat.shape.WithDims({knots * parts, flat.shape.dim(0)}), "transpose",
                        {flat}, "dimensions={1,0}")};
  if (Below(3) == 0) results.push_back(Any(tangents));
  if (Below(3) == 0) results.push_back(Coefficient(x.shape));
  const std::string text = callees_ + "ENTRY " + Finish("main", results);
  return "HloModule derivative\n" + ReducersFor(text) + text;
}

// Mostly zeros, with the odd 1, -1 or 2.
Array Generator::SparseConstant(const Shape& shape, int64_t nonzeros_per_row) {
  std::vector<std::string> rows;
  for (int64_t row = 0; row < shape.dim(0).value(); ++row) {
    Dims values(shape.dim(1).value());
    for (int64_t i = 0; i < nonzeros_per_row; ++i) {
      const int64_t column = (row + Below(3)) % shape.dim(1).value();
      values[column] = Any<int64_t>({1, 1, -1, 2});
    }
    rows.push_back(List(values));
  }
  Array constant{"k" + to_string(next_name_++), shape};
  Line(constant.name, shape, "constant({" + llvm::join(rows, ",") + "})");
  return constant;
}

Array Generator::Seed(const Array& x) {
  const int64_t count = x.shape.element_count().value();
  const Dims square = {count + Below(2), count};
  const Array seed = Below(4) == 0
                         ? SparseConstant(x.shape.WithDims(square), 1 + Below(2))
                         : Convert(Add(Shape(Type::kPred, square), "compare",
                                       {Iota(square, 0), Iota(square, 1)}, "direction=EQ"),
                                   type_);
  return Reshape(seed, {square[0], x.shape.dim(0), x.shape.dim(1)});
}

// From the argument, and the same along the first dimension if there are three.
Array Generator::Coefficient(const Shape& shape) {
  Array x = scope_.arrays[0];
  if (Below(3) == 0) {
    const Array wave = Add(x.shape, Any<std::string>({"sine", "cosine"}), {x});
    x = Add(x.shape, "floor",
            {Add(x.shape, "multiply", {wave, Broadcast(Constant(type_, 4), x.shape.dims())})});
  }
  if (shape.rank() == 2) return x;
  if (Below(5) == 0) return Broadcast(Constant(type_, Any<int64_t>({-3, -1, 2})), shape.dims());
  if (Below(2) == 0) return Broadcast(x, shape.dims(), {kKnotDim, kPartDim});
  const int64_t part = Below(x.shape.dim(1).value());
  const Array column = Add(Resized(x.shape, 1, 1), "slice", {x},
                           Bounds(x.shape.dims().values(), 1, Range(part, part + 1)));
  return Broadcast(Reshape(column, {x.shape.dim(0)}), shape.dims(), {kKnotDim});
}

Array Generator::Tangent(const Arrays& tangents) {
  const Array& last = tangents.back();
  const Array other = Any(tangents);
  const auto scaled = [&](const Array& x) {
    return Add(x.shape, "multiply", {x, Coefficient(x.shape)});
  };
  const std::string sum = Any<std::string>({"add", "subtract"});
  switch (Below(10)) {
    case 0:
    case 1:
      return Add(last.shape, sum, {scaled(last), scaled(other)});
    case 2:
      return scaled(scaled(last));
    case 3:
    case 4:
      return Add(last.shape, sum, {scaled(AlongKnots(last)), other});
    case 5:
      return Add(last.shape, sum, {scaled(other), AlongKnots(last)});
    case 6:
      return AcrossParts(last);
    case 7: {
      const Array zeros = Broadcast(Constant(type_, 0), last.shape.dims());
      const Array test = Add(last.shape.WithType(Type::kPred), "compare",
                             {Coefficient(last.shape), zeros}, "direction=GT");
      return Add(last.shape, "select", {test, last, Below(2) == 0 ? zeros : other});
    }
    case 8:
      return scope_.depth == 0 ? TangentInLoop(last, other) : last;
    default:
      return Below(2) == 0 ? NotLinear(last, other) : Add(last.shape, "negate", {last});
  }
}

// These end the reach of the directions.
Array Generator::NotLinear(const Array& x, const Array& other) {
  const Dims dims = x.shape.dims().values();
  switch (Below(5)) {
    case 0:
      return Add(x.shape, "abs", {x});
    case 1:
      return Add(x.shape, "maximum", {x, other});
    case 2:
      return Add(x.shape, "reverse", {x}, "dimensions={0}");
    case 3:
      return Add(x.shape, "multiply", {x, Convert(LowBits(Iota(dims, 0)), type_)});
    default: {
      const Array is_lower = Add(x.shape.WithType(Type::kPred), "compare",
                                 {Iota(dims, 0), Iota(dims, kKnotDim)}, "direction=GE");
      return Add(x.shape, "select", {is_lower, x, Broadcast(Constant(type_, 0), dims)});
    }
  }
}

// Moves each knot's elements to others.
Array Generator::AlongKnots(const Array& x) {
  const Dims dims = x.shape.dims().values();
  const int64_t knots = dims[kKnotDim];
  const Array zero = Constant(type_, 0), first = Constant(Type::kS32, 0);
  const auto slice = [&](int64_t begin, int64_t end, int64_t stride = 1) {
    return Add(Resized(x.shape, kKnotDim, (end - begin + stride - 1) / stride), "slice", {x},
               Bounds(dims, kKnotDim, Range(begin, end, stride)));
  };
  const auto neighbours = [&] {  // Some are out of range.
    Dims values;
    for (int64_t i = 0; i < knots; ++i) values.push_back(i + Below(4) - 1);
    Array indices{"k" + to_string(next_name_++), Shape(Type::kS32, {knots})};
    Line(indices.name, indices.shape, "constant(" + List(values) + ")");
    return indices;
  };
  switch (Below(11)) {
    case 0:
      return Add(x.shape, "concatenate", {slice(1, knots), slice(0, 1)}, "dimensions={1}");
    case 1:
      return Add(x.shape, "reverse", {x}, "dimensions={1}");
    case 2:
      return Add(x.shape, "pad", {slice(0, knots, 2), zero},
                 "padding=0_0x0_" + to_string(1 - knots % 2) + "_1x0_0");
    case 3:
      return Add(x.shape, "gather", {x, neighbours()},
                 "offset_dims={0,2}, collapsed_slice_dims={1}, start_index_map={1}, "
                 "index_vector_dim=1, slice_sizes=" +
                     List({dims[0], 1, dims[2]}));
    case 4:
      return Add(x.shape, "scatter", {Broadcast(zero, dims), neighbours(), x},
                 "update_window_dims={0,2}, inserted_window_dims={1}, "
                 "scatter_dims_to_operand_dims={1}, index_vector_dim=1" +
                     ToApply("add", x));
    case 5:
      return Add(x.shape, "reduce-window", {x, zero},
                 "window={size=1x3x1 pad=0_0x1_1x0_0}" + ToApply("add", x));
    case 6: {
      const Array taps = SparseConstant(x.shape.WithDims({2 * dims[2], dims[2]}), 1);
      return Add(x.shape, "convolution", {x, Reshape(taps, {2, dims[2], dims[2]})},
                 "window={size=2 pad=1_0}, dim_labels=b0f_0io->b0f");
    }
    case 7: {
      const Array one =
          Add(Resized(x.shape, kKnotDim, 1), "dynamic-slice", {x, first, scope_.index, first},
              "dynamic_slice_sizes=" + List({dims[0], 1, dims[2]}));
      return Add(x.shape, "dynamic-update-slice",
                 {x, one, first, Below(2) == 0 ? first : scope_.index, first});
    }
    case 8:
      return Add(x.shape, "pad", {slice(1, knots), zero}, "padding=0_0x0_1x0_0");
    default:
      return Add(x.shape, "pad", {slice(0, knots - 1), zero}, "padding=0_0x1_0x0_0");
  }
}

Array Generator::AcrossParts(const Array& x) {
  const int64_t parts = x.shape.dim(kPartDim).value();
  if (Below(2) == 0) {
    return Add(x.shape, "dot", {x, SparseConstant(x.shape.WithDims({parts, parts}), 2)},
               "lhs_contracting_dims={2}, rhs_contracting_dims={0}");
  }
  const Array sum = Add(x.shape.WithDims({x.shape.dim(0), x.shape.dim(kKnotDim)}), "reduce",
                        {x, Constant(type_, 0)}, "dimensions={2}" + ToApply("add", x));
  return Broadcast(sum, x.shape.dims(), {0, kKnotDim});
}

// The state is a counter, its limit, the argument and two tangents, of which one may start as
// zeros.
Array Generator::TangentInLoop(const Array& x, const Array& other) {
  const Array zeros = Broadcast(Constant(type_, 0), x.shape.dims());
  const Array one = Constant(Type::kS32, 1), two = Constant(Type::kS32, 2);
  const Array bit = Add(one.shape, "and", {scope_.index, one});
  const Array trips = Below(3) > 0 ? two : Add(one.shape, "add", {bit, one});
  const Arrays initial = {Constant(Type::kS32, 0), trips, scope_.arrays[0],
                          Below(2) == 0 ? zeros : other, x};
  const Array state = Add(TupleOf(initial), "tuple", initial);
  const auto transition = [&] {
    Scope outer = std::exchange(scope_, {"", {}, {}, 1});
    Line("state", state.shape, "parameter(0)");
    Arrays next = Unpack({"state", state.shape});
    scope_.index = next[0];
    scope_.arrays = {next[2]};
    next[0] = Add(one.shape, "add", {next[0], Constant(Type::kS32, 1)});
    next[3] = Add(x.shape, "add", {AlongKnots(next[3]), next[4]});
    if (Below(2) == 0)
      next[4] =
          type_ == Type::kF64 && Below(2) == 0 ? AcrossParts(next[4]) : NotLinear(next[4], next[3]);
    std::string name = "step" + to_string(next_name_++);
    callees_ += Finish(name, next);
    scope_ = std::move(outer);
    return name;
  };
  const std::string step = transition();
  if (Below(3) > 0) return Unpack(While(state, step))[3];
  return Unpack(Add(state.shape, "conditional", {Convert(bit, Type::kPred), state, state},
                    "true_computation=" + step + ", false_computation=" + transition()))[3];
}

}  // namespace hlo2cpp::random

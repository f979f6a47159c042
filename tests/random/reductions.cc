// Steps that combine or order many elements.

#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

// The attribute for a reducer that is associative, but does not commute.
std::string Generator::FirstNonZero(Type type) {
  const std::string scalar = Shape(type).ToString();
  return ", to_apply=" + AddCallee("a = " + scalar + " parameter(0) b = " + scalar +
                                   " parameter(1) p = pred[] convert(a) ROOT r = select(p, a, b)");
}

Array Generator::Reduce(const Array& x) {
  Dims reduced = Shuffled(AllDims(x.shape.rank()));
  reduced.resize(Below(3) > 0 ? 1 : 1 + Below(x.shape.rank()));
  const Dims kept = OtherDims(x.shape.rank(), reduced);
  std::string reducer = Below(2) == 0 ? "add" : Any<std::string>({"maximum", "minimum"});
  if (!IsFloat(x.shape.type()) && Below(3) == 0) reducer = Any<std::string>({"or", "xor"});
  const std::string to_apply =
      reduced.size() == 1 && Below(8) == 0 ? FirstNonZero(x.shape.type()) : ToApply(reducer, x);
  const Array result = Add(x.shape.WithDims(Pick(x.shape.dims(), kept)), "reduce",
                           {reducer == "add" ? Summable(x) : x, Constant(x.shape.type(), 0)},
                           "dimensions=" + List(reduced) + to_apply);
  if (!kept.empty() && Below(2) == 0) return result;
  return Add(x.shape, "subtract", {x, Broadcast(result, x.shape.dims(), kept)});
}

// Of enough terms to go in blocks. A cumulative one is short, since it is slow to interpret.
Array Generator::LongSum(const Array& x) {
  const bool is_cumulative = Below(4) == 0;
  const Extent length = UpTo(257 + Below(is_cumulative ? 20 : 2000));
  const Shape shape(IsFloat(x.shape.type()) ? x.shape.type() : Type::kF32, {length, 1 + Below(9)});
  const Arrays operands = {Summable(Like(shape)), Constant(shape.type(), 0)};
  const std::string to_apply = ToApply("add", operands[0]);
  if (!is_cumulative) {
    return Add(shape.WithDims({shape.dim(1)}), "reduce", operands, "dimensions={0}" + to_apply);
  }
  return Add(shape, "reduce-window", operands,
             "window={size=" + Term(length) + "x1 pad=" + Term(length - 1) + "_0x0_0}" + to_apply);
}

// As JAX spells it.
Array Generator::ArgMax(const Array& x) {
  if (x.shape.rank() < 2) return x;
  const int64_t dim = Below(x.shape.rank());
  const Array values = Convert(x, Type::kF32);
  const Array iota = Iota(x.shape.dims(), dim);
  const Array least = Constant(Type::kF32, "-inf");
  const Array zero = Constant(Type::kS32, 0);
  const std::string reducer = AddCallee(R"(a = f32[] parameter(0) i = s32[] parameter(1)
    b = f32[] parameter(2) j = s32[] parameter(3)
    greater = pred[] compare(a, b), direction=GT
    is_nan = pred[] compare(a, a), direction=NE
    wins = pred[] or(greater, is_nan)
    equal = pred[] compare(a, b), direction=EQ
    earlier = pred[] compare(i, j), direction=LT
    ties = pred[] and(equal, earlier)
    keeps = pred[] or(wins, ties)
    value = f32[] select(wins, a, b)
    index = s32[] select(keeps, i, j)
    ROOT r = (f32[], s32[]) tuple(value, index))");
  const Extents kept = Pick(x.shape.dims(), OtherDims(x.shape.rank(), {dim}));
  const Shape pair = Shape::Tuple({Shape(Type::kF32, kept), Shape(Type::kS32, kept)});
  return Unpack(Add(pair, "reduce", {values, iota, least, zero},
                    "dimensions=" + List({dim}) + ", to_apply=" + reducer))[1];
}

Array Generator::Sort(const Array& x) {
  const Array keys =
      Convert(LowBits(Like(x.shape)), Any<Type>({Type::kS32, Type::kF32, Type::kBF16}));
  if (Below(3) == 0) {
    Extents dims = x.shape.dims();
    dims.back() = PartOf(dims.back());
    const Shape pair = Shape::Tuple({keys.shape.WithDims(dims), Shape(Type::kS32, dims)});
    return Unpack(Add(pair, "topk", {keys}, "k=" + dims.back().ToString() + ", largest=true"))[1];
  }
  const std::string key = Shape(keys.shape.type()).ToString();
  const std::string payload = Shape(x.shape.type()).ToString();
  const std::string comparator = AddCallee(
      "a = " + key + " parameter(0) b = " + key + " parameter(1) c = " + payload +
      " parameter(2) d = " + payload +
      " parameter(3) ROOT r = compare(a, b), direction=" + Any<std::string>({"LT", "GT"}));
  return Unpack(Add(Shape::Tuple({keys.shape, x.shape}), "sort", {keys, x},
                    "dimensions=" + List({Below(x.shape.rank())}) +
                        ", is_stable=true, to_apply=" + comparator))[1];
}

Array Generator::Dot(const Array& x) {
  Dims contracting = Shuffled(AllDims(x.shape.rank()));
  Dims batch;
  while (contracting.size() > 1 && Below(3) == 0) batch.push_back(contracting.pop_back_val());
  if (Below(4) > 0) contracting.resize(1);

  // The other operand has the batch, the contracted sizes and the columns, in the order `places`.
  Extents sizes = Pick(x.shape.dims(), batch);
  Extents dims = sizes;
  sizes.append(Pick(x.shape.dims(), contracting));
  dims.append(Pick(x.shape.dims(), OtherDims(x.shape.rank(), batch, contracting)));
  const Extent columns = Any(sizes_);
  sizes.push_back(columns);
  dims.push_back(columns);
  const Dims places = Shuffled(AllDims(static_cast<int64_t>(sizes.size())));
  Extents other(sizes.size());
  for (const auto [place, size] : llvm::zip(places, sizes)) other[place] = size;
  if (Product(other).max() > kMaxElements ||
      (x.shape.element_count() * columns).max() > 20 * kMaxElements) {
    return x;
  }

  Type type = x.shape.type();
  if (BitWidth(type) < 32 && Below(2) == 0) type = IsFloat(type) ? Type::kF32 : Type::kS32;
  const llvm::ArrayRef<int64_t> shared = llvm::ArrayRef<int64_t>(places).drop_back();
  return Add(Shape(type, dims), "dot", {Summable(x), Summable(Like(x.shape.WithDims(other)))},
             "lhs_batch_dims=" + List(batch) + ", lhs_contracting_dims=" + List(contracting) +
                 ", rhs_batch_dims=" + List(shared.take_front(batch.size())) +
                 ", rhs_contracting_dims=" + List(shared.drop_front(batch.size())));
}

// A product that is large enough for the runtime. Its weights are on either side, and are either
// constant, and so packed, or computed and too many to store.
Array Generator::Layer(const Array& x) {
  const bool are_computed = Below(3) == 0;
  const bool has_vector = !are_computed && Below(3) == 0;
  Extent depth = are_computed || has_vector ? 263 : Any<int64_t>({33, 64, 67});
  Extent width = are_computed ? 503 : Any<int64_t>({has_vector ? 37 : 23, 61, 64, 70});
  if (has_variables_ && Below(3) == 0) {
    depth = UpTo(depth.value());
    width = UpTo(width.value());
  }
  if (has_vector && Below(2) == 0) std::swap(depth, width);
  const Type type = IsFloat(x.shape.type()) ? Type::kF32 : Type::kS32;
  const Array input = Summable(Like(Shape(type, {UpTo(has_vector ? 1 : 12 + Below(20)), depth})));
  const int64_t depth_dim = Below(2);
  const Extents dims = depth_dim == 0 ? Extents{depth, width} : Extents{width, depth};
  const Array rows = Iota(dims, 0);
  const Array columns =
      are_computed ? Broadcast(Like(Shape(Type::kS32, {dims[1]})), dims, {1}) : Iota(dims, 1);
  const Array weights = Convert(LowBits(Add(rows.shape, "xor", {rows, columns})), type);
  const std::string of_weights = "_contracting_dims=" + List({depth_dim});
  if (Below(2) == 0) {
    return Add(Shape(type, {input.shape.dim(0), width}), "dot", {input, weights},
               "lhs_contracting_dims={1}, rhs" + of_weights);
  }
  return Add(Shape(type, {width, input.shape.dim(0)}), "dot", {weights, input},
             "rhs_contracting_dims={1}, lhs" + of_weights);
}

}  // namespace hlo2cpp::random

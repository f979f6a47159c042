// Steps that combine or order many elements.

#include "llvm/ADT/StringExtras.h"
#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

// Returns its name.
std::string Generator::AddCallee(const std::string& instructions) {
  std::string name = "callee" + to_string(next_name_++);
  callees_ += name + " {\n" + instructions + "\n}\n";
  return name;
}

Array Generator::Reduce(const Array& x) {
  Dims reduced = Shuffled(AllDims(x.shape.rank()));
  reduced.resize(Below(3) > 0 ? 1 : 1 + Below(x.shape.rank()));
  const Dims kept = OtherDims(x.shape.rank(), reduced);
  const bool sums = Below(3) > 0;
  const Array result = Add(x.shape.WithDims(Pick(x.shape.dims(), kept)), "reduce",
                           {sums ? Summable(x) : x, Constant(x.shape.type(), 0)},
                           "dimensions=" + List(reduced) + ToApply(sums ? "add" : "maximum", x));
  if (!kept.empty() && Below(2) == 0) return result;
  return Add(x.shape, "subtract", {x, Broadcast(result, x.shape.dims(), kept)});
}

// As JAX spells it.
Array Generator::ArgMax(const Array& x) {
  if (x.shape.rank() < 2) return x;
  const int64_t dim = Below(x.shape.rank());
  const Array values = Convert(x, Type::kF32);
  const Array iota =
      Add(x.shape.WithType(Type::kS32), "iota", {}, "iota_dimension=" + to_string(dim));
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
  const Dims kept = Pick(x.shape.dims(), OtherDims(x.shape.rank(), {dim}));
  const Shape pair = Shape::Tuple({Shape(Type::kF32, kept), Shape(Type::kS32, kept)});
  return Unpack(Add(pair, "reduce", {values, iota, least, zero},
                    "dimensions=" + List({dim}) + ", to_apply=" + reducer))[1];
}

Array Generator::ReduceWindow(const Array& x) {
  const int64_t dim = Below(x.shape.rank());
  Dims dims = x.shape.dims();
  const bool is_scan = dims[dim] < 40 && Below(2) == 0;
  const int64_t size = is_scan ? dims[dim] : Any<int64_t>({2, 3, 11});
  const int64_t low = is_scan ? Below(2) * (size - 1) : Below(size);
  const int64_t stride = is_scan ? 1 : 1 + Below(2);
  dims[dim] = (dims[dim] - 1) / stride + 1;
  const auto field = [&](const std::string& here, const std::string& elsewhere) {
    std::vector<std::string> parts(dims.size(), elsewhere);
    parts[dim] = here;
    return llvm::join(parts, "x");
  };
  return Add(x.shape.WithDims(dims), "reduce-window", {Summable(x), Constant(x.shape.type(), 0)},
             "window={size=" + field(to_string(size), "1") +
                 " stride=" + field(to_string(stride), "1") +
                 " pad=" + field(to_string(low) + "_" + to_string(size - 1 - low), "0_0") + "}" +
                 ToApply("add", x));
}

Array Generator::SelectAndScatter(const Array& x) {
  const int64_t length = x.shape.element_count();
  const int64_t size = 2 + Below(2);
  if (length < size) return x;
  const Array values = Reshape(Convert(LowBits(x), Type::kF32), {length});
  const Array sources = Summable(Like(values.shape.WithDims({(length - size) / 2 + 1})));
  const Array zero = Constant(Type::kF32, 0);
  const std::string select = AddCallee(
      "a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = compare(a, b), direction=GE");
  return Reshape(
      Add(values.shape, "select-and-scatter", {values, sources, zero},
          "window={size=" + to_string(size) + " stride=2}, select=" + select + ", scatter=add_f32"),
      x.shape.dims());
}

Array Generator::Sort(const Array& x) {
  const Array keys =
      Convert(LowBits(Like(x.shape)), Any<Type>({Type::kS32, Type::kF32, Type::kBF16}));
  if (Below(3) == 0) {
    Dims dims = x.shape.dims();
    dims.back() = 1 + Below(dims.back());
    const Shape pair = Shape::Tuple({keys.shape.WithDims(dims), Shape(Type::kS32, dims)});
    return Unpack(Add(pair, "topk", {keys}, "k=" + to_string(dims.back()) + ", largest=true"))[1];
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
  const Dims order = Shuffled(AllDims(x.shape.rank()));
  const Dims batch = order.size() > 1 && Below(3) == 0 ? Dims{order[1]} : Dims{};
  const int64_t columns = Any(sizes_);
  Dims other = Pick(x.shape.dims(), batch);
  Dims dims = other;
  const int64_t depth_at = static_cast<int64_t>(batch.size()) + Below(2);
  other.push_back(columns);
  other.insert(other.begin() + depth_at, x.shape.dim(order[0]));
  dims.append(Pick(x.shape.dims(), OtherDims(x.shape.rank(), batch, {order[0]})));
  dims.push_back(columns);
  if (Product(other) > kMaxElements || x.shape.element_count() * columns > 10 * kMaxElements) {
    return x;
  }
  return Add(x.shape.WithDims(dims), "dot", {Summable(x), Summable(Like(x.shape.WithDims(other)))},
             "lhs_batch_dims=" + List(batch) + ", lhs_contracting_dims=" + List({order[0]}) +
                 ", rhs_batch_dims=" + List(Dims(batch.size(), 0)) +
                 ", rhs_contracting_dims=" + List({depth_at}));
}

Array Generator::Convolve(const Array& x) {
  if (x.shape.rank() != 3 || x.shape.element_count() > kMaxElements / 4) return x;
  const Dims from = Shuffled(AllDims(3));  // Where the batch, features and positions are.
  const Dims to = Shuffled(AllDims(3));
  const int64_t features = x.shape.dim(from[1]);
  const int64_t groups = Below(3) == 0 ? features : 1;
  const int64_t outputs = groups * Any<int64_t>({1, groups == 1 ? 7 : 2});
  const int64_t taps = Any<int64_t>({1, 3, 4});
  const int64_t low = Below(taps);
  const int64_t stride = 1 + Below(2);
  const int64_t dilation = Any<int64_t>({1, 1, 2});
  Dims dims(3);
  dims[to[0]] = x.shape.dim(from[0]);
  dims[to[1]] = outputs;
  dims[to[2]] = (x.shape.dim(from[2]) - 1) * dilation / stride + 1;
  const auto labels = [](const Dims& places) {
    std::string text = "   ";
    for (int i = 0; i < 3; ++i) text[places[i]] = "bf0"[i];
    return text;
  };
  return Add(x.shape.WithDims(dims), "convolution",
             {Summable(x), Summable(Like(x.shape.WithDims({taps, features / groups, outputs})))},
             "window={size=" + to_string(taps) + " stride=" + to_string(stride) +
                 " pad=" + to_string(low) + "_" + to_string(taps - 1 - low) +
                 " lhs_dilate=" + to_string(dilation) + "}, dim_labels=" + labels(from) + "_0io->" +
                 labels(to) + ", feature_group_count=" + to_string(groups));
}

}  // namespace hlo2cpp::random

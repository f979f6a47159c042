#include "tests/end_to_end/random_modules.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "compiler/hlo/shape.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {
namespace {

using Type = ElementType;
using std::to_string;

constexpr int64_t kMaxElements = 24'000;

struct Array {
  std::string name;
  Shape shape;
  bool is_small = false;  // Whether its values have at most 4 bits.
};
using Arrays = std::vector<Array>;

std::string List(llvm::ArrayRef<int64_t> values) {
  std::vector<std::string> words;
  for (int64_t value : values) words.push_back(to_string(value));
  return "{" + llvm::join(words, ",") + "}";
}

std::string Names(const Arrays& arrays) {
  std::vector<std::string> names;
  for (const Array& array : arrays) names.push_back(array.name);
  return llvm::join(names, ", ");
}

Shape TupleOf(const Arrays& arrays) {
  std::vector<Shape> shapes;
  for (const Array& array : arrays) shapes.push_back(array.shape);
  return Shape::Tuple(shapes);
}

// No expression below draws two random numbers unless C++ fixes their order.
class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {
    sizes_ = {Any<int64_t>({1, 2, 3, 4}), Any<int64_t>({3, 5, 7, 8, 12}),
              Any<int64_t>({2, 6, 16, 17, 19, 32}), Any<int64_t>({4, 9, 33, 64, 67, 130})};
    if (Below(5) == 0)
      sizes_ = {Any<int64_t>({2, 8}), 24, Any<int64_t>({47, 128}), 150};  // For tiles.
    type_ = AnyType();
  }

  std::string Module() {
    Arrays parameters = {{"index", Shape(Type::kS32), true}};
    for (int i = 0; i < 3; ++i) {
      const Shape shape =
          i > 0 && Below(2) == 0 ? parameters.back().shape : Shape(type_, AnyDims());
      parameters.push_back({"p" + to_string(i), shape, true});
    }
    scope_ = {"", {parameters.begin() + 1, parameters.end()}, parameters[0]};
    for (size_t i = 0; i < parameters.size(); ++i) {
      Line(parameters[i].name, parameters[i].shape, "parameter(" + to_string(i) + ")");
    }
    Grow(4 + Below(9));
    Arrays results = {scope_.arrays.back(), AnyArray()};
    std::string header = "HloModule random";
    if (Below(2) == 0) {
      results.push_back(Like(parameters[1].shape));
      header += ", input_output_alias={ {2}: (1, {}, may-alias) }";
    }
    const std::string text = callees_ + "ENTRY " + Finish("main", results);
    return header + "\n" + ReducersFor(text) + text;
  }

 private:
  struct Scope {
    std::string text;
    Arrays arrays;
    Array index;  // An s32[] that is known only at run time.
    int depth = 0;
  };

  int64_t Below(int64_t limit) { return static_cast<int64_t>(random_() % limit); }
  template <typename T>
  T Any(const std::vector<T>& choices) {
    return choices[Below(static_cast<int64_t>(choices.size()))];
  }
  Type AnyType() {
    return Any<Type>({Type::kF32, Type::kF32, Type::kF32, Type::kF32, Type::kS32, Type::kS32,
                      Type::kF64, Type::kS64, Type::kBF16, Type::kS8, Type::kU16});
  }
  Dims AnyDims() {
    Dims dims;
    for (int64_t rank = 1 + Below(3); rank > 0; --rank) dims.push_back(Any(sizes_));
    return Product(dims) <= kMaxElements ? dims : AnyDims();
  }
  // Usually a recent one, which makes chains.
  Array AnyArray() {
    if (Below(3) == 0) return Any(scope_.arrays);
    return scope_.arrays[scope_.arrays.size() - 1 - (Below(3) == 0 ? 1 : 0)];
  }
  Dims Shuffled(Dims dims) {
    for (int64_t i = static_cast<int64_t>(dims.size()); i > 1; --i) {
      std::swap(dims[i - 1], dims[Below(i)]);
    }
    return dims;
  }

  void Line(const std::string& name, const Shape& shape, const std::string& operation) {
    scope_.text += "  " + name + " = " + shape.ToString() + " " + operation + "\n";
  }
  Array Add(const Shape& shape, const std::string& opcode, const Arrays& operands,
            const std::string& attributes = "") {
    constexpr llvm::StringLiteral kPicksElements =
        " broadcast concatenate dynamic-slice dynamic-update-slice gather maximum pad reshape "
        "reverse slice transpose ";
    const bool is_small = kPicksElements.contains(" " + opcode + " ") &&
                          llvm::all_of(operands, [](const Array& x) { return x.is_small; });
    const Array result{"v" + to_string(next_name_++), shape, is_small};
    Line(result.name, shape,
         opcode + "(" + Names(operands) + ")" + (attributes.empty() ? "" : ", ") + attributes);
    return result;
  }
  Array Constant(Type type, int64_t value) {
    const Array result{"c" + to_string(next_name_++), Shape(type), true};
    Line(result.name, result.shape, "constant(" + to_string(value) + ")");
    return result;
  }
  Array Broadcast(const Array& x, const Dims& dims, const Dims& kept = {}) {
    return Add(x.shape.WithDims(dims), "broadcast", {x}, "dimensions=" + List(kept));
  }
  Array Reshape(const Array& x, const Dims& dims) {
    return x.shape.dims() == dims ? x : Add(x.shape.WithDims(dims), "reshape", {x});
  }
  Array Convert(const Array& x, Type type) {
    return x.shape.type() == type ? x : Add(x.shape.WithType(type), "convert", {x});
  }
  Array LowBits(const Array& x) {
    const Array integers = Convert(x, Type::kS32);
    return Add(integers.shape, "and",
               {integers, Broadcast(Constant(Type::kS32, 15), x.shape.dims())});
  }
  Array Summable(const Array& x) {
    if (x.is_small || !IsFloat(x.shape.type())) return x;
    return {Convert(LowBits(x), x.shape.type()).name, x.shape, true};
  }

  // Some array, cut or repeated to a shape.
  Array Like(const Shape& shape) {
    Array x = AnyArray();
    for (int tries = 0; tries < 4 && x.shape.dims() != shape.dims(); ++tries) x = AnyArray();
    x = Convert(x, shape.type());
    if (x.shape.element_count() == shape.element_count()) return Reshape(x, shape.dims());
    if (shape.rank() > 1 && Below(2) == 0) {
      const int64_t dim = Below(shape.rank());
      return Broadcast(Like(shape.WithDims({shape.dim(dim)})), shape.dims(), {dim});
    }
    const int64_t count = shape.element_count();
    const int64_t copies = (count - 1) / x.shape.element_count() + 1;
    x = Reshape(x, {x.shape.element_count()});
    if (copies > 1) x = Broadcast(x, {copies, x.shape.dim(0)}, {1});
    x = Reshape(x, {x.shape.element_count()});
    const int64_t start = Below(x.shape.dim(0) - count + 1);
    x = Add(shape.WithDims({count}), "slice", {x},
            "slice={[" + to_string(start) + ":" + to_string(start + count) + "]}");
    return Reshape(x, shape.dims());
  }

  Array Elementwise(const Array& x) {
    const Array y = Like(x.shape);
    if (Below(5) == 0) return Add(x.shape, "multiply", {Summable(x), Summable(y)});
    if (Below(5) > 0) {
      return Add(x.shape, Any<std::string>({"add", "subtract", "maximum", "add"}), {x, y});
    }
    const Array less = Add(x.shape.WithType(Type::kPred), "compare", {x, y}, "direction=LT");
    return Add(x.shape, "select", {less, Like(x.shape), x});
  }
  // Exact, yet too dear to compute twice.
  Array Remainder(const Array& x) {
    return Add(x.shape, "remainder", {x, Broadcast(Constant(x.shape.type(), 13), x.shape.dims())});
  }
  Array Retype(const Array& x) { return Convert(x, AnyType()); }
  Array AddIota(const Array& x) {
    const Array iota = Add(x.shape.WithType(Type::kS32), "iota", {},
                           "iota_dimension=" + to_string(Below(x.shape.rank())));
    return Add(x.shape, "add", {x, Convert(iota, x.shape.type())});
  }
  Array Transpose(const Array& x) {
    const Dims order = Shuffled(AllDims(x.shape.rank()));
    return Add(x.shape.WithDims(Pick(x.shape.dims(), order)), "transpose", {x},
               "dimensions=" + List(order));
  }
  Array Regroup(const Array& x) {
    Dims dims = Shuffled(x.shape.dims());
    const int64_t factor = 2 + Below(3);
    if (dims.size() < 4 && dims.back() % factor == 0) {
      dims.back() /= factor;
      dims.push_back(factor);
    } else if (dims.size() > 1) {
      const int64_t last = dims.pop_back_val();
      dims.back() *= last;
    }
    return Reshape(x, dims);
  }
  Array Reverse(const Array& x) {
    return Add(x.shape, "reverse", {x}, "dimensions=" + List({Below(x.shape.rank())}));
  }
  Array Slice(const Array& x) {
    Dims dims = x.shape.dims();
    std::vector<std::string> bounds;
    for (int64_t& size : dims) {
      const bool is_cut = Below(2) == 0;
      const int64_t start = is_cut ? Below((size + 1) / 2) : 0;
      const int64_t stride = is_cut ? Any<int64_t>({1, 1, 2, 3, 5}) : 1;
      const int64_t end = is_cut ? size - Below((size - start + 1) / 2) : size;
      bounds.push_back("[" + to_string(start) + ":" + to_string(end) + ":" + to_string(stride) +
                       "]");
      size = (end - start - 1) / stride + 1;
    }
    return Add(x.shape.WithDims(dims), "slice", {x}, "slice={" + llvm::join(bounds, ",") + "}");
  }
  Array Pad(const Array& x) {
    Dims dims = x.shape.dims();
    std::vector<std::string> padding;
    for (int64_t& size : dims) {
      const bool is_padded = Below(2) == 0;
      const int64_t low = is_padded ? Below(4) - (size > 2 ? 1 : 0) : 0;
      const int64_t high = is_padded ? Below(4) - (size > 2 ? 1 : 0) : 0;
      const int64_t interior = is_padded ? Any<int64_t>({0, 0, 1, 2}) : 0;
      padding.push_back(to_string(low) + "_" + to_string(high) + "_" + to_string(interior));
      size += low + high + (size - 1) * interior;
    }
    return Add(x.shape.WithDims(dims), "pad", {x, Constant(x.shape.type(), 3)},
               "padding=" + llvm::join(padding, "x"));
  }
  Array Concatenate(const Array& x) {
    const int64_t dim = Below(x.shape.rank());
    Arrays parts = {x};
    Dims whole = x.shape.dims();
    for (int64_t count = 1 + Below(2); count > 0; --count) {
      Dims dims = x.shape.dims();
      if (Below(2) == 0) dims[dim] = 1 + Below(3);
      whole[dim] += dims[dim];
      parts.push_back(Like(x.shape.WithDims(dims)));
    }
    if (Below(2) == 0) std::swap(parts[0], parts[1]);
    return Add(x.shape.WithDims(whole), "concatenate", parts, "dimensions=" + List({dim}));
  }
  // The sizes of a window in `x`, whose starts it adds to `operands`.
  Dims Window(const Array& x, Arrays& operands) {
    Dims dims = x.shape.dims();
    for (int64_t& size : dims) {
      if (Below(2) == 0) size = Below(2) == 0 ? 1 : 1 + Below(size);
      operands.push_back(Below(3) > 0 ? scope_.index : Constant(Type::kS32, Below(4)));
    }
    return dims;
  }
  Array DynamicSlice(const Array& x) {
    Arrays operands = {x};
    const Dims dims = Window(x, operands);
    return Add(x.shape.WithDims(dims), "dynamic-slice", operands,
               "dynamic_slice_sizes=" + List(dims));
  }
  Array Update(const Array& x) {
    Arrays operands = {x, x};
    const Array update = Like(x.shape.WithDims(Window(x, operands)));
    operands[1] = update;
    return Add(x.shape, "dynamic-update-slice", operands);
  }
  Array GatherOrScatter(const Array& x) {
    const int64_t dim = Below(x.shape.rank());
    Dims dims = x.shape.dims();
    dims[dim] = Any(sizes_);
    if (Product(dims) > kMaxElements) return x;
    const Array indices = LowBits(Like(Shape(Type::kS32, {dims[dim]})));
    const std::string window = List(OtherDims(x.shape.rank(), {dim}));
    const std::string indexed = List({dim});
    if (Below(2) == 0) {
      const Array updates = Like(x.shape.WithDims(dims));
      return Add(x.shape, "scatter", {x, indices, updates},
                 "update_window_dims=" + window + ", inserted_window_dims=" + indexed +
                     ", scatter_dims_to_operand_dims=" + indexed + ", index_vector_dim=1" +
                     ToApply("maximum", x));
    }
    Dims slice = dims;
    slice[dim] = 1;
    return Add(x.shape.WithDims(dims), "gather", {x, indices},
               "offset_dims=" + window + ", collapsed_slice_dims=" + indexed +
                   ", start_index_map=" + indexed +
                   ", index_vector_dim=1, slice_sizes=" + List(slice));
  }

  static std::string ToApply(const std::string& opcode, const Array& x) {
    return ", to_apply=" + opcode + "_" + Name(x.shape.type()).str();
  }
  Array Reduce(const Array& x) {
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
  Array ReduceWindow(const Array& x) {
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
  Array Dot(const Array& x) {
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
    return Add(x.shape.WithDims(dims), "dot",
               {Summable(x), Summable(Like(x.shape.WithDims(other)))},
               "lhs_batch_dims=" + List(batch) + ", lhs_contracting_dims=" + List({order[0]}) +
                   ", rhs_batch_dims=" + List(Dims(batch.size(), 0)) +
                   ", rhs_contracting_dims=" + List({depth_at}));
  }

  Array Convolve(const Array& x) {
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
                   " lhs_dilate=" + to_string(dilation) + "}, dim_labels=" + labels(from) +
                   "_0io->" + labels(to) + ", feature_group_count=" + to_string(groups));
  }

  std::string Finish(const std::string& name, const Arrays& results) {
    return name + " {\n" + scope_.text + "  ROOT r = tuple(" + Names(results) + ")\n}\n";
  }
  Arrays Unpack(const Array& tuple) {
    Arrays elements;
    for (const Shape& shape : tuple.shape.elements()) {
      elements.push_back(
          Add(shape, "get-tuple-element", {tuple}, "index=" + to_string(elements.size())));
    }
    return elements;
  }
  // A computation from a state to the next. The state is a counter, its limit and some arrays.
  std::string Transition(const Shape& state) {
    Scope outer = std::exchange(scope_, {"", {}, {}, scope_.depth + 1});
    Line("state", state, "parameter(0)");
    Arrays next = Unpack({"state", state});
    scope_.index = next[0];
    scope_.arrays = {next.begin() + 2, next.end()};
    Grow(1 + Below(4));
    next[0] = Add(next[0].shape, "add", {next[0], Constant(Type::kS32, 1)});
    for (Array& array : llvm::drop_begin(next, 2)) {
      if (Below(4) > 0) array = Below(3) == 0 ? Update(array) : Like(array.shape);
    }
    const std::string name = "step" + to_string(next_name_++);
    callees_ += Finish(name, next);
    scope_ = std::move(outer);
    return name;
  }
  Array LoopOrBranch(const Array& x) {
    if (scope_.depth == 2) return x;
    const Array trips =
        Add(scope_.index.shape, "or",
            {Add(scope_.index.shape, "and", {scope_.index, Constant(Type::kS32, 1)}),
             Constant(Type::kS32, 2)});
    const Arrays initial = {Constant(Type::kS32, 0), trips, x, Like(x.shape), AnyArray()};
    const Array state = Add(TupleOf(initial), "tuple", initial);
    const std::string step = Transition(state.shape);
    Array result;
    if (Below(3) == 0) {
      const Array selector = Add(trips.shape, "and", {trips, Constant(Type::kS32, 1)});
      result = Add(state.shape, "conditional", {selector, state, state},
                   "branch_computations={" + step + ", " + Transition(state.shape) + "}");
    } else {
      callees_ += "before_" + step + " {\n  state = " + state.shape.ToString() + R"( parameter(0)
  i = get-tuple-element(state), index=0
  n = get-tuple-element(state), index=1
  ROOT r = compare(i, n), direction=LT
}
)";
      result = Add(state.shape, "while", {state}, "condition=before_" + step + ", body=" + step);
    }
    const Arrays last = Unpack(result);
    scope_.arrays.insert(scope_.arrays.end(), last.begin() + 3, last.end());
    return last[2];
  }

  void Grow(int64_t steps) {
    using G = Generator;
    for (; steps > 0; --steps) {
      const auto step =
          Any<Array (G::*)(const Array&)>({&G::Elementwise,     &G::Elementwise,  &G::Elementwise,
                                           &G::Elementwise,     &G::Retype,       &G::AddIota,
                                           &G::Remainder,       &G::Remainder,    &G::Convolve,
                                           &G::Transpose,       &G::Transpose,    &G::Regroup,
                                           &G::Reverse,         &G::Slice,        &G::Pad,
                                           &G::Concatenate,     &G::DynamicSlice, &G::Update,
                                           &G::GatherOrScatter, &G::Reduce,       &G::Reduce,
                                           &G::ReduceWindow,    &G::Dot,          &G::Dot,
                                           &G::LoopOrBranch});
      const Array result = (this->*step)(AnyArray());
      if (result.shape.element_count() <= kMaxElements) scope_.arrays.push_back(result);
    }
  }

  std::mt19937_64 random_;
  std::vector<int64_t> sizes_;  // Few, so that arrays often have a dimension in common.
  Type type_;
  Scope scope_;
  std::string callees_;
  int next_name_ = 0;
};

}  // namespace

std::string RandomModule(uint64_t seed) { return Generator(seed).Module(); }

}  // namespace hlo2cpp

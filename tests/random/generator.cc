#include <algorithm>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "tests/random/generator.h"
#include "tests/support/optimized.h"

namespace hlo2cpp::random {

using std::to_string;

namespace {

constexpr int64_t kMaxComplexity = 12;  // Of an array's size, which steps build on.

std::string Names(const Arrays& arrays) {
  std::vector<std::string> names;
  for (const Array& array : arrays) names.push_back(array.name);
  return llvm::join(names, ", ");
}

}  // namespace

std::string List(llvm::ArrayRef<int64_t> values) {
  std::vector<std::string> words;
  for (int64_t value : values) words.push_back(to_string(value));
  return "{" + llvm::join(words, ",") + "}";
}

std::string SizeList(const Extents& sizes) {
  return "{" +
         llvm::join(llvm::map_range(sizes, [](Extent size) { return size.ToString(); }), ",") + "}";
}

std::string Term(Extent size) {
  return size.is_static() ? size.ToString() : "(" + size.ToString() + ")";
}

std::string ToApply(const std::string& opcode, const Array& x) {
  return ", to_apply=" + opcode + "_" + Name(x.shape.type()).str();
}

Generator::Generator(uint64_t seed, bool arguments_are_finite, bool has_variables)
    : random_(seed), arguments_are_finite_(arguments_are_finite), has_variables_(has_variables) {
  Dims bounds = {Any<int64_t>({1, 2, 3, 4}), Any<int64_t>({3, 5, 7, 8, 12}),
                 Any<int64_t>({2, 6, 16, 17, 19, 32}), Any<int64_t>({4, 9, 33, 64, 67, 130})};
  if (Below(5) == 0)
    bounds = {Any<int64_t>({2, 8}), 24, Any<int64_t>({47, 128}), 150};  // For tiles.
  for (const int64_t bound : bounds) sizes_.push_back(UpTo(bound));
  type_ = AnyType();
}

// That number, or in a module with variables often a size that reaches it.
Extent Generator::UpTo(int64_t bound) {
  if (!has_variables_ || bound == 1 || Below(3) == 0) return bound;
  const int64_t factor = Below(4) == 0 && bound > 8 ? 2 + Below(3) : 1;
  const int64_t most = bound / factor, least = Below(4) == 0 ? 1 + Below(most - 1) : 1;
  variables_.push_back(Extent::Variable("n" + to_string(variables_.size()), least, most));
  return variables_.back() * factor + bound % factor;
}

// From 1 to `size`.
Extent Generator::PartOf(Extent size) {
  if (size.is_static()) return 1 + Below(size.value());
  return Any<Extent>({1 + Below(size.min()), size, CeilDiv(size, 2), Min(size, 5)});
}

std::string Generator::Module(bool is_rounded) {
  Arrays parameters = {{"index", Shape(Type::kS32), true}};
  for (int i = 0; i < 3; ++i) {
    const Shape shape = i > 0 && Below(2) == 0 ? parameters.back().shape : Shape(type_, AnyDims());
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
  if (Below(3) == 0) {  // On their own, since one wide value would widen all the lanes.
    const Array first{"first", AnyImage()}, second{"second", first.shape};
    Line(first.name, first.shape, "parameter(4)");
    Line(second.name, second.shape, "parameter(5)");
    const Array mixed = MixImages(first, second);
    results.push_back(Below(2) == 0 ? mixed : MixImages(second, mixed));
  }
  for (int i = 0; is_rounded && i < 2; ++i) results.push_back(Rounded(AnyArray()));
  if (has_variables_ && Below(4) == 0) results.push_back(WithoutFirst(AnyArray(), 0));
  std::vector<std::string> ranges;
  for (const Extent variable : variables_)
    ranges.push_back(to_string(variable.min()) + " <= " + variable.ToString() +
                     " <= " + to_string(variable.max()));
  if (!ranges.empty()) header += ", hlo2cpp_sizes={" + llvm::join(ranges, ", ") + "}";
  const std::string text = callees_ + "ENTRY " + Finish("main", results);
  return header + "\n" + ReducersFor(text) + text;
}

Type Generator::AnyType() {
  if (Below(5) == 0) {
    return Any<Type>({Type::kS2, Type::kS4, Type::kS16, Type::kU2, Type::kU4, Type::kU8, Type::kU32,
                      Type::kU64, Type::kF16, Type::kF8E4M3FN, Type::kF8E5M2});
  }
  return Any<Type>({Type::kF32, Type::kF32, Type::kF32, Type::kF32, Type::kS32, Type::kS32,
                    Type::kF64, Type::kS64, Type::kBF16, Type::kS8, Type::kU16});
}

Extents Generator::AnyDims() {
  Extents dims;
  for (int64_t rank = 1 + Below(3); rank > 0; --rank) dims.push_back(Any(sizes_));
  return Product(dims).max() <= kMaxElements ? dims : AnyDims();
}

// Usually a recent one, which makes chains.
Array Generator::AnyArray() {
  if (Below(3) == 0) return Any(scope_.arrays);
  return scope_.arrays[scope_.arrays.size() - 1 - (Below(3) == 0 ? 1 : 0)];
}

Dims Generator::Shuffled(Dims dims) {
  for (int64_t i = static_cast<int64_t>(dims.size()); i > 1; --i) {
    std::swap(dims[i - 1], dims[Below(i)]);
  }
  return dims;
}

Extents Generator::Shuffled(const Extents& sizes) {
  return Pick(sizes, Shuffled(AllDims(static_cast<int64_t>(sizes.size()))));
}

void Generator::Line(const std::string& name, const Shape& shape, const std::string& operation) {
  scope_.text += "  " + name + " = " + shape.ToString() + " " + operation + "\n";
}

Array Generator::Add(const Shape& shape, const std::string& opcode, const Arrays& operands,
                     const std::string& attributes) {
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

Array Generator::Constant(Type type, const std::string& text) {
  Array result{"k" + to_string(next_name_++), Shape(type)};
  Line(result.name, result.shape, "constant(" + text + ")");
  return result;
}

Array Generator::Constant(Type type, int64_t value) {
  const bool is_plain = BitWidth(type) >= 8 && !IsComplex(type);
  return {Convert(Constant(is_plain ? type : Type::kS32, to_string(value)), type).name, Shape(type),
          true};
}

Array Generator::Size(Extent value) {
  if (value.is_static()) return Constant(Type::kS32, value.value());
  return Add(Shape(Type::kS32), "size", {}, "value={" + value.ToString() + "}");
}

Array Generator::Broadcast(const Array& x, const Extents& dims, const Dims& kept) {
  return Add(x.shape.WithDims(dims), "broadcast", {x}, "dimensions=" + List(kept));
}

Array Generator::Iota(const Extents& dims, int64_t dim) {
  return Add(Shape(Type::kS32, dims), "iota", {}, "iota_dimension=" + to_string(dim));
}

Array Generator::Reshape(const Array& x, const Extents& dims) {
  return x.shape.dims() == dims ? x : Add(x.shape.WithDims(dims), "reshape", {x});
}

Array Generator::Convert(const Array& x, Type type) {
  return x.shape.type() == type ? x : Add(x.shape.WithType(type), "convert", {x});
}

Array Generator::LowBits(const Array& x) {
  const Array integers = Convert(x, Type::kS32);
  return Add(integers.shape, "and",
             {integers, Broadcast(Constant(Type::kS32, 15), x.shape.dims())});
}

Array Generator::Summable(const Array& x) {
  if (x.is_small || !IsFloat(x.shape.type())) return x;
  return {Convert(LowBits(x), x.shape.type()).name, x.shape, true};
}

// Some array, cut or repeated to a shape.
Array Generator::Like(const Shape& shape) {
  Array x = AnyArray();
  for (int tries = 0; tries < 4 && x.shape.dims() != shape.dims(); ++tries) x = AnyArray();
  x = Convert(x, shape.type());
  if (x.shape.element_count() == shape.element_count()) return Reshape(x, shape.dims());
  if (shape.rank() > 1 && Below(2) == 0) {
    const int64_t dim = Below(shape.rank());
    return Broadcast(Like(shape.WithDims({shape.dim(dim)})), shape.dims(), {dim});
  }
  const Extent count = shape.element_count();
  const int64_t copies = CeilDiv(count.max(), x.shape.element_count().max());
  x = Reshape(x, {x.shape.element_count()});
  if (copies > 1) x = Broadcast(x, {copies, x.shape.dim(0)}, {1});
  x = Reshape(x, {x.shape.element_count()});
  const Extent spare = x.shape.dim(0) - count;
  if (spare.min() < 0) {  // It is cut at some sizes, and filled up at others.
    x = Add(shape.WithDims({count}), "pad", {x, Constant(shape.type(), 2)},
            "padding=0_" + Term(-spare));
    return Reshape(x, shape.dims());
  }
  const int64_t start = Below(spare.min() + 1);
  x = Add(shape.WithDims({count}), "slice", {x},
          "slice={[" + to_string(start) + ":" + (start + count).ToString() + "]}");
  return Reshape(x, shape.dims());
}

Arrays Generator::Unpack(const Array& tuple) {
  Arrays elements;
  for (const Shape& shape : tuple.shape.elements()) {
    elements.push_back(
        Add(shape, "get-tuple-element", {tuple}, "index=" + to_string(elements.size())));
  }
  return elements;
}

// Returns its name.
std::string Generator::AddCallee(const std::string& instructions) {
  std::string name = "callee" + to_string(next_name_++);
  callees_ += name + " {\n" + instructions + "\n}\n";
  return name;
}

std::string Generator::Finish(const std::string& name, const Arrays& results) {
  return name + " {\n" + scope_.text + "  ROOT r = tuple(" + Names(results) + ")\n}\n";
}

void Generator::Grow(int64_t steps) {
  using G = Generator;
  const std::vector<Step> common = {
      &G::Elementwise, &G::Elementwise, &G::Elementwise,  &G::Elementwise,
      &G::Retype,      &G::Remainder,   &G::Remainder,    &G::Move,
      &G::Move,        &G::Move,        &G::Move,         &G::Move,
      &G::Move,        &G::Move,        &G::Move,         &G::GatherOrScatter,
      &G::Reduce,      &G::Reduce,      &G::ReduceWindow, &G::Dot,
      &G::Dot,         &G::Convolve,    &G::LoopOrBranch};
  const std::vector<Step> rare = {&G::Unary,
                                  &G::Unary,
                                  &G::OnIntegers,
                                  &G::OnIntegers,
                                  &G::AddIota,
                                  &G::Extremes,
                                  &G::Extremes,
                                  &G::ThroughPreds,
                                  &G::ThroughComplex,
                                  &G::ThroughEmpty,
                                  &G::ArgMax,
                                  &G::SelectAndScatter,
                                  &G::Sort,
                                  &G::Map,
                                  &G::RandomBits,
                                  &G::ThroughBytes,
                                  &G::DivideByConstant,
                                  &G::LongSum,
                                  &G::Layer,
                                  &G::QuantizedLayer,
                                  &G::ConvolutionalNetwork,
                                  &G::LoopOnElements,
                                  &G::Repeat,
                                  &G::Repeat,
                                  &G::OnPixels,
                                  &G::OnIndices,
                                  &G::OneHotProduct,
                                  &G::BandedProduct,
                                  &G::ProductOfGatheredRows,
                                  &G::Median,
                                  &G::Simulate};
  const std::vector<Step> rarest = {&G::Annotate, &G::Distribute, &G::Distribute, &G::Relayout,
                                    &G::ThroughScales};
  for (; steps > 0; --steps) {
    const Step step = has_variables_ && Below(10) == 0 ? &G::ThroughSometimesEmpty
                                                       : Any(Below(4) > 0    ? common
                                                             : Below(10) > 0 ? rare
                                                                             : rarest);
    const Array result = (this->*step)(AnyArray());
    const Extent count = result.shape.element_count();
    if (count.min() > 0 && count.max() <= kMaxElements && count.complexity() <= kMaxComplexity)
      scope_.arrays.push_back(result);
  }
}

}  // namespace hlo2cpp::random

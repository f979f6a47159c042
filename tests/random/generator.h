// Writes one random module, a step at a time. The steps are defined in the files beside this one.
#ifndef HLO2CPP_TESTS_RANDOM_GENERATOR_H_
#define HLO2CPP_TESTS_RANDOM_GENERATOR_H_

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "compiler/hlo/graph/attributes.h"
#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp::random {

using Type = ElementType;

inline constexpr int64_t kMaxElements = 24'000;

struct Array {
  std::string name;
  Shape shape;
  bool is_small = false;  // Whether its finite values are integers of at most 4 bits.
};
using Arrays = std::vector<Array>;

std::string List(llvm::ArrayRef<int64_t> values);
std::string SizeList(const Extents& sizes);
std::string Term(Extent size);  // As it is written in a padding or a window.
inline Extent Dilated(Extent size, int64_t step) {
  return step == 1 ? size : Max((size - 1) * step + 1, 0);
}
Shape TupleOf(const Arrays& arrays);
std::string ToApply(const std::string& opcode, const Array& x);

// No expression draws two random numbers unless C++ fixes their order.
class Generator {
 public:
  // With `has_variables`, some sizes are chosen at run time. Any values in their ranges will do.
  Generator(uint64_t seed, bool arguments_are_finite, bool has_variables = false);

  // With `is_rounded`, two more results come from ops whose last bits may differ.
  std::string Module(bool is_rounded);
  std::string DerivativeModule();

 private:
  struct Scope {
    std::string text;
    Arrays arrays;  // None is empty at any sizes, or of preds or complex numbers.
    Array index;    // An s32[] that is known only at run time.
    int depth = 0;
  };
  using Step = Array (Generator::*)(const Array&);

  // generator.cc
  int64_t Below(int64_t limit) { return static_cast<int64_t>(random_() % limit); }
  template <typename T>
  T Any(const std::vector<T>& choices) {
    return choices[Below(static_cast<int64_t>(choices.size()))];
  }
  Type AnyType();
  Extent UpTo(int64_t bound);
  Extent PartOf(Extent size);
  Extents AnyDims();
  Array AnyArray();
  Dims Shuffled(Dims dims);
  Extents Shuffled(const Extents& sizes);
  void Line(const std::string& name, const Shape& shape, const std::string& operation);
  Array Add(const Shape& shape, const std::string& opcode, const Arrays& operands,
            const std::string& attributes = "");
  Array Constant(Type type, const std::string& text);
  Array Constant(Type type, int64_t value);
  Array Size(Extent value);
  Array Broadcast(const Array& x, const Extents& dims, const Dims& kept = {});
  Array Iota(const Extents& dims, int64_t dim);
  Array Reshape(const Array& x, const Extents& dims);
  Array Convert(const Array& x, Type type);
  Array LowBits(const Array& x);
  Array Summable(const Array& x);
  Array Like(const Shape& shape);
  Arrays Unpack(const Array& tuple);
  std::string AddCallee(const std::string& instructions);
  std::string Finish(const std::string& name, const Arrays& results);
  void Grow(int64_t steps);

  // elementwise.cc
  Array Elementwise(const Array& x);
  Array Unary(const Array& x);
  Array OnIntegers(const Array& x);
  Array Remainder(const Array& x);
  Array Retype(const Array& x);
  Array AddIota(const Array& x);
  Array DivideByConstant(const Array& x);
  Array ThroughScales(const Array& x);
  Array Extremes(const Array& x);
  Array ThroughPreds(const Array& x);
  Array ThroughComplex(const Array& x);
  Array Map(const Array& x);
  Array RandomBits(const Array& x);

  // lanes.cc
  Array Splat(const Array& like, int64_t value);
  Shape AnyImage();
  Array OnPixels(const Array& x);
  Array MixImages(const Array& first, const Array& second);
  Array OnIndices(const Array& x);
  Array Median(const Array& x);
  Array Simulate(const Array& x);

  // lookups.cc
  Array OneHotProduct(const Array& x);
  Array EitherProduct(const Array& rows, const Array& table);
  Array BandedProduct(const Array& x);
  Array ProductOfGatheredRows(const Array& x);

  // networks.cc
  Array Weights(const Shape& shape, int64_t lowest);
  Array Nibbles(const Extents& dims);
  Array QuantizedLayer(const Array& x);
  Array ConvolutionLayer(const Array& x, Type stored);
  Array BetweenLayers(const Array& x);
  Array ConvolutionalNetwork(const Array& x);

  // rounded.cc
  Array Rounded(const Array& x);
  Array Plus(const Array& x, const std::string& constant);
  Array Function(const Array& x);
  Array Gate(const Array& x);
  Array ComplexFunction(const Array& x);
  Array Transform(const Array& x);
  Array Normalize(const Array& x);
  Array Solve(const Array& x);
  Array Attend(const Array& x);
  Array Smooth(const Array& x);
  Array NormalizeProducts(const Array& x);

  // movement.cc
  Array Move(const Array& x);
  Array Transpose(const Array& x);
  Array Regroup(const Array& x);
  Array Reverse(const Array& x);
  Array Slice(const Array& x);
  Array Pad(const Array& x);
  Array Concatenate(const Array& x);
  Array ThroughEmpty(const Array& x);
  Array ThroughSometimesEmpty(const Array& x);
  Array WithoutFirst(const Array& x, int64_t dim);
  Array ThroughBytes(const Array& x);
  Array Relayout(const Array& x);

  // indexing.cc
  Extents Window(const Array& x, Arrays& operands);
  Array Start();
  Array DynamicSlice(const Array& x);
  Array Update(const Array& x);
  Array GatherOrScatter(const Array& x);

  // reductions.cc
  std::string FirstNonZero(Type type);
  Array Reduce(const Array& x);
  Array LongSum(const Array& x);
  Array ArgMax(const Array& x);
  Array Sort(const Array& x);
  Array Dot(const Array& x);
  Array Layer(const Array& x);

  // windows.cc
  WindowDim AnyWindow(Extent size, int64_t taps, bool may_dilate);
  Array ReduceWindow(const Array& x);
  Array SelectAndScatter(const Array& x);
  Array Convolve(const Array& x);

  // wrappers.cc
  Array Annotate(const Array& x);
  Array Distribute(const Array& x);
  Array AddKnownNumber(const Array& x);

  // derivatives.cc
  Array SparseConstant(const Shape& shape, int64_t nonzeros_per_row);
  Array Seed(const Array& x);
  Array Coefficient(const Shape& shape);
  Array Tangent(const Arrays& tangents);
  Array NotLinear(const Array& x, const Array& other);
  Array AlongKnots(const Array& x);
  Array AcrossParts(const Array& x);
  Array TangentInLoop(const Array& x, const Array& other);

  // control.cc
  Array While(const Array& state, const std::string& step);
  std::string Transition(const Shape& state);
  Array LoopOrBranch(const Array& x);
  Array Repeat(const Array& x);
  Array LoopOnElements(const Array& x);

  std::mt19937_64 random_;
  bool arguments_are_finite_;
  bool has_variables_;
  Extents variables_;
  std::vector<Extent> sizes_;  // Few, so that arrays often have a dimension in common.
  Type type_;
  Scope scope_;
  std::string callees_;
  int next_name_ = 0;
};

}  // namespace hlo2cpp::random

#endif  // HLO2CPP_TESTS_RANDOM_GENERATOR_H_

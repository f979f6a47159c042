// The ops that compute: elementwise ones, reductions, products, orderings and numerical routines.
#include <algorithm>

#include "compiler/hlo/verify/shape_rules.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::rules {
namespace {

using message::Counted;

constexpr TypeKinds kInexactKinds = kFloatKind | kComplexKind;

bool HasComplexForm(Checker& c, ElementType type) {
  return c.Require(type == ElementType::kF32 || type == ElementType::kF64,
                   "needs f32 or f64 elements, but has ", Name(type));
}

// How many places `window` takes along each of `sizes`.
std::optional<Extents> WindowPositions(Checker& c, const Window& window, const Extents& sizes) {
  if (!c.Require(window.dims.size() == sizes.size(), "has a window of ",
                 Counted{window.dims.size(), "dimension"}, ", but slides it over ", sizes.size())) {
    return {};
  }
  Extents positions;
  for (const auto [dim, size] : llvm::zip(window.dims, sizes)) {
    const int64_t least = std::min({dim.stride, dim.base_dilation, dim.window_dilation});
    if (!c.RequireAtMost(1, least > 0 ? dim.size : least,
                         "needs a positive size, stride and dilations in dimension ",
                         positions.size(), " of its window")) {
      return {};
    }
    const Extent room = dim.pad_low + DilatedSize(size, dim.base_dilation) + dim.pad_high -
                        DilatedSize(dim.size, dim.window_dilation);
    positions.push_back(Max(FloorDiv(room, dim.stride) + 1, 0));
  }
  return positions;
}

// The operands are inputs and then their initial values, and the callee combines them.
std::optional<Operands> ReducedInputs(Checker& c) {
  const size_t count = c.operands().size() / 2;
  const Operands inputs = c.operands().take_front(count);
  if (!c.Require(count > 0 && c.operands().size() % 2 == 0, "has ",
                 Counted{c.operands().size(), "operand"},
                 ", but needs arrays, then an initial value for each") ||
      !c.HaveSameDims(count)) {
    return {};
  }
  for (size_t i = 0; i < count; ++i) {
    if (!c.OperandIs(count + i, c.operand(i).WithDims({}))) return {};
  }
  if (!c.CalleeCombines(0, inputs)) return {};
  return inputs;
}

// A product may change the element type, but not drop an imaginary part.
Inferred ProductOf(Checker& c, const Extents& sizes) {
  const bool is_complex = IsComplex(c.operand(0).type()) || IsComplex(c.operand(1).type());
  if (!c.DeclaresArray() || !c.Require(!is_complex || IsComplex(c.declared().type()),
                                       "has a complex operand, but is ", c.declared())) {
    return {};
  }
  return c.declared().WithDims(sizes);
}

bool PairUp(Checker& c, const char* verb, const Dims& lhs, const Dims& rhs) {
  if (!c.Require(lhs.size() == rhs.size(), verb, " ", Counted{lhs.size(), "dimension"},
                 " on the left, but ", rhs.size(), " on the right")) {
    return false;
  }
  return llvm::all_of(llvm::zip(lhs, rhs), [&](const auto& pair) {
    const auto [left, right] = pair;
    const Extent left_size = c.operand(0).dim(left);
    const Extent right_size = c.operand(1).dim(right);
    return c.RequireSizes(1, {right}, {left_size}, verb, " dimensions of different sizes, ",
                          left_size, " and ", right_size, " (", left, " on the left, ", right,
                          " on the right)");
  });
}

bool IsSquareMatrices(Checker& c) {
  const Shape& a = c.operand(0);
  return c.OperandHasKind(0, kInexactKinds) &&
         c.Require(a.rank() >= 2, "needs square matrices, but has ", a) &&
         c.RequireSizes(0, {a.rank() - 1}, {a.dim(a.rank() - 2)}, "needs square matrices, but has ",
                        a);
}

bool OperandsMatch(Checker& c, const Shape& model) {
  const Opcode opcode = c.instruction().opcode;
  for (size_t i = 0; i < c.operands().size(); ++i) {
    const bool is_predicate = opcode == Opcode::kSelect && i == 0;
    const bool may_be_scalar = is_predicate || (opcode == Opcode::kClamp && i != 1);
    Shape wanted = model.WithType(is_predicate ? ElementType::kPred : model.type());
    if (may_be_scalar && c.operand(i).rank() == 0) wanted = wanted.WithDims({});
    if (!c.OperandIs(i, wanted)) return false;
  }
  return true;
}

}  // namespace

Inferred InferElementwise(Checker& c) {
  const Instruction& instruction = c.instruction();
  const size_t model = instruction.Is(Opcode::kSelect) || instruction.Is(Opcode::kClamp) ? 1 : 0;
  const Shape& shape = c.operand(model);
  if (!c.OperandHasKind(model, Info(instruction.opcode).operand_kinds) ||
      !OperandsMatch(c, shape)) {
    return {};
  }
  switch (instruction.opcode) {
    case Opcode::kAbs:
    case Opcode::kImag:
    case Opcode::kReal:
      return shape.WithType(RealType(shape.type()));
    case Opcode::kCompare:
      if (instruction.Get<Comparison>().total_order &&
          !c.OperandHasKind(0, kAllKinds & ~kComplexKind))
        return {};
      return shape.WithType(ElementType::kPred);
    case Opcode::kIsFinite:
      return shape.WithType(ElementType::kPred);
    case Opcode::kComplex:
      if (!HasComplexForm(c, shape.type())) return {};
      return shape.WithType(ComplexType(shape.type()));
    case Opcode::kConvert:
      if (!c.DeclaresArray()) return {};
      return shape.WithType(c.declared().type());
    case Opcode::kReducePrecision: {
      const auto [exponent_bits, mantissa_bits] = instruction.Get<Precision>();
      if (!c.Require(exponent_bits >= 1 && mantissa_bits >= 0,
                     "needs at least 1 exponent bit and 0 mantissa bits, but has ", exponent_bits,
                     " and ", mantissa_bits)) {
        return {};
      }
      return shape;
    }
    default:
      return shape;
  }
}

Inferred InferMap(Checker& c) {
  std::vector<Shape> scalars;
  for (const Instruction* operand : c.operands()) scalars.emplace_back(operand->type());
  const Shape& result = c.instruction().callees[0]->root->shape;
  if (!c.HasOperandsAtLeast(1) || !c.HaveSameDims(c.operands().size()) ||
      !c.CalleeTakes(0, scalars) ||
      !c.Require(result.is_array() && result.rank() == 0,
                 "needs a scalar from its computation, which returns ", result)) {
    return {};
  }
  return c.operand(0).WithType(result.type());
}

Inferred InferReduce(Checker& c) {
  const Dims& dims = c.instruction().dimensions();
  const std::optional<Operands> inputs = ReducedInputs(c);
  if (!inputs || !c.AreDims("dimensions", dims, c.operand(0).rank())) return {};
  return ResultsLike(*inputs, Pick(c.operand(0).dims(), OtherDims(c.operand(0).rank(), dims)));
}

Inferred InferReduceWindow(Checker& c) {
  const std::optional<Operands> inputs = ReducedInputs(c);
  if (!inputs) return {};
  const auto positions = WindowPositions(c, c.instruction().Get<Window>(), c.operand(0).dims());
  if (!positions) return {};
  return ResultsLike(*inputs, *positions);
}

Inferred InferSelectAndScatter(Checker& c) {
  const Shape& operand = c.operand(0);
  const Shape scalar(operand.type());
  const auto positions = WindowPositions(c, c.instruction().Get<Window>(), operand.dims());
  if (!positions || !c.OperandIs(1, operand.WithDims(*positions)) || !c.OperandIs(2, scalar) ||
      !c.CalleeIs(0, {scalar, scalar}, Shape(ElementType::kPred)) ||
      !c.CalleeIs(1, {scalar, scalar}, scalar)) {
    return {};
  }
  return operand;
}

Inferred InferDot(Checker& c) {
  const auto& dims = c.instruction().Get<DotDims>();
  const Shape& lhs = c.operand(0);
  const Shape& rhs = c.operand(1);
  const Dims lhs_paired = Joined(dims.lhs_batch, dims.lhs_contracting);
  const Dims rhs_paired = Joined(dims.rhs_batch, dims.rhs_contracting);
  if (!c.AreDims("left batch and contracting dimensions", lhs_paired, lhs.rank()) ||
      !c.AreDims("right batch and contracting dimensions", rhs_paired, rhs.rank()) ||
      !PairUp(c, "batches", dims.lhs_batch, dims.rhs_batch) ||
      !PairUp(c, "contracts", dims.lhs_contracting, dims.rhs_contracting)) {
    return {};
  }
  const Dims lhs_kept = Joined(dims.lhs_batch, OtherDims(lhs.rank(), lhs_paired));
  const Dims rhs_kept = OtherDims(rhs.rank(), rhs_paired);
  return ProductOf(c, JoinedSizes(Pick(lhs.dims(), lhs_kept), Pick(rhs.dims(), rhs_kept)));
}

Inferred InferConvolution(Checker& c) {
  const auto& dims = c.instruction().Get<ConvolutionDims>();
  const int64_t rank = c.operand(0).rank();
  for (const Dims* labels : {&dims.input, &dims.kernel, &dims.output}) {
    if (!c.Covers("labels", labels->size(), c.operand(0)) ||
        !c.Covers("labels", labels->size(), c.operand(1)) || !c.AreDims("labels", *labels, rank)) {
      return {};
    }
  }
  if (!c.Require(rank >= 2, "needs a batch and a feature dimension")) return {};
  const Extents input = Pick(c.operand(0).dims(), dims.input);
  const Extents kernel = Pick(c.operand(1).dims(), dims.kernel);
  const auto splits = [&](int64_t groups, Extent size, const char* what) {
    return c.Require(groups > 0 && IsMultiple(size, groups), "cannot split ", size, what, " into ",
                     groups, " groups");
  };
  const auto positions = WindowPositions(c, dims.window, Extents(llvm::drop_begin(input, 2)));
  if (!positions || !splits(dims.feature_groups, input[1], " input features") ||
      !splits(dims.feature_groups, kernel[0], " output features") ||
      !splits(dims.batch_groups, input[0], " batch elements") ||
      !splits(dims.batch_groups, kernel[0], " output features") ||
      !c.Require(dims.feature_groups == 1 || dims.batch_groups == 1,
                 "has both feature groups and batch groups") ||
      !c.RequireSizes(0, {dims.input[1]}, {kernel[1] * dims.feature_groups}, "has ",
                      FloorDiv(input[1], dims.feature_groups),
                      " input features a group, but its kernel takes ", kernel[1])) {
    return {};
  }
  for (const auto [dim, size] : llvm::zip(dims.window.dims, llvm::drop_begin(kernel, 2))) {
    if (!c.Require(dim.size == size, "has a window of size ", dim.size, " where its kernel has ",
                   size)) {
      return {};
    }
  }
  const Extents labelled =
      JoinedSizes({FloorDiv(input[0], dims.batch_groups), kernel[0]}, *positions);
  Extents sizes(rank);
  for (const auto [dim, size] : llvm::zip(dims.output, labelled)) sizes[dim] = size;
  return ProductOf(c, sizes);
}

Inferred InferSort(Checker& c) {
  std::vector<Shape> pairs;
  for (const Instruction* operand : c.operands())
    pairs.insert(pairs.end(), 2, Shape(operand->type()));
  if (!c.HasOperandsAtLeast(1) || !c.HaveSameDims(c.operands().size()) ||
      !c.NamesOneDimOf(c.operand(0)) || !c.CalleeIs(0, pairs, Shape(ElementType::kPred))) {
    return {};
  }
  return ResultsLike(c.operands(), c.operand(0).dims());
}

Inferred InferTopK(Checker& c) {
  const std::vector<Shape>& results = c.declared().elements();
  Extents sizes = c.operand(0).dims();
  if (!c.OperandHasKind(0, kAllKinds & ~kComplexKind) ||
      !c.Require(!sizes.empty(), "needs an operand with a dimension") ||
      !c.Require(!results.empty() && results[0].rank() > 0, "is declared as ", c.declared(),
                 ", but gives a tuple of values and indices")) {
    return {};
  }
  const Extent k = results[0].dims().back();
  if (!c.Require(k.max() >= 0, "asks for ", k, " elements") ||
      !c.RequireAtMost(k, sizes.back(), "asks for ", k, " of ", sizes.back(), " elements")) {
    return {};
  }
  sizes.back() = k;
  return Shape::Tuple({c.operand(0).WithDims(sizes), Shape(ElementType::kS32, sizes)});
}

Inferred InferBatchNorm(Checker& c) {
  const Shape& operand = c.operand(0);
  const int64_t feature_dim = c.instruction().Get<BatchNorm>().feature_dim;
  if (!c.OperandHasKind(0, kFloatKind) ||
      !c.AreDims("feature_index", {feature_dim}, operand.rank())) {
    return {};
  }
  const Shape features = operand.WithDims({operand.dim(feature_dim)});
  for (size_t i = 1; i < c.operands().size(); ++i) {
    const bool is_gradient = c.instruction().Is(Opcode::kBatchNormGrad) && i == 4;
    if (!c.OperandIs(i, is_gradient ? operand : features)) return {};
  }
  if (c.instruction().Is(Opcode::kBatchNormInference)) return operand;
  return Shape::Tuple({operand, features, features});
}

Inferred InferCholesky(Checker& c) {
  if (!IsSquareMatrices(c)) return {};
  return c.operand(0);
}

Inferred InferTriangularSolve(Checker& c) {
  const Shape& a = c.operand(0);
  const Shape& b = c.operand(1);
  if (!IsSquareMatrices(c) || !c.Covers("right-hand side", b.dims().size(), a)) return {};
  const int64_t free_dim = a.rank() - (c.instruction().Get<Triangle>().left_side ? 1 : 2);
  Extents sizes = a.dims();
  sizes[free_dim] = b.dim(free_dim);
  if (!c.OperandIs(1, a.WithDims(sizes))) return {};
  return b;
}

Inferred InferFft(Checker& c) {
  const auto& [type, lengths] = c.instruction().Get<FftKind>();
  const Shape& operand = c.operand(0);
  const size_t rank = operand.dims().size();
  if (!c.Require(
          !lengths.empty() && lengths.size() <= 3 && lengths.size() <= rank && lengths.back() >= 0,
          "needs the lengths of the last 1 to 3 dimensions of ", operand, ", but has ", lengths) ||
      !(type == FftType::kRfft ? HasComplexForm(c, operand.type())
                               : c.OperandHasKind(0, kComplexKind))) {
    return {};
  }
  const ElementType part = RealType(operand.type());
  Extents sizes =
      JoinedSizes(Extents(operand.dims().begin(), operand.dims().end() - lengths.size()), lengths);
  const bool is_real = type == FftType::kRfft || type == FftType::kIrfft;
  const Shape signal(is_real ? part : operand.type(), sizes);
  if (is_real && lengths.back() > 0) sizes.back() = lengths.back() / 2 + 1;
  const Shape spectrum(ComplexType(part), sizes);
  if (!c.OperandIs(0, type == FftType::kIrfft ? spectrum : signal)) return {};
  return type == FftType::kIrfft ? signal : spectrum;
}

Inferred InferRng(Checker& c) {
  const bool is_normal = c.instruction().Get<Rng>().distribution == Distribution::kNormal;
  const Shape scalar(c.declared().type());
  if (!c.DeclaresArray() || !c.OperandIs(0, scalar) || !c.OperandIs(1, scalar) ||
      !c.OperandHasKind(0, is_normal ? kFloatKind : kAllKinds & ~kComplexKind)) {
    return {};
  }
  return c.declared();
}

Inferred InferRngBitGenerator(Checker& c) {
  const Shape& state = c.operand(0);
  const std::vector<Shape>& results = c.declared().elements();
  if (!c.Require(state == Shape(ElementType::kU64, {2}) || state == Shape(ElementType::kU64, {3}),
                 "needs a state of u64[2] or u64[3], but has ", state) ||
      !c.Require(
          results.size() == 2 && (IsInteger(results[1].type()) || IsFloat(results[1].type())),
          "is declared as ", c.declared(),
          ", but gives a tuple of the new state and an array of numbers")) {
    return {};
  }
  return Shape::Tuple({state, results[1]});
}

}  // namespace hlo2cpp::rules

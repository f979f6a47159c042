// The ops that have no region and call nothing.
#include "compiler/stablehlo/convert/array_ops.h"

#include <algorithm>
#include <utility>

#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/verify/shape_inference.h"
#include "compiler/stablehlo/convert/declared_shapes.h"
#include "compiler/stablehlo/tree/elements.h"

namespace hlo2cpp::stablehlo {
namespace {

bool IsIntegerConstant(const Instruction* op) {
  return op->literal() != nullptr && op->shape.rank() == 0 &&
         (IsInteger(op->type()) || op->type() == ElementType::kPred);
}

// Arithmetic on known integers is done at once, so that what JAX works out from its global
// constants, such as the branch for this platform, is known too.
Instructions ConvertElementwise(Op& op, Attributes attributes) {
  Instructions results = op.Emit(std::move(attributes));

  if (results.size() != 1 || !llvm::all_of(op.operands(), IsIntegerConstant)) return results;
  const Instruction& result = *results[0];
  llvm::Expected<Shape> inferred = InferShape(result);
  // The verifier reports any fault later.
  const bool is_valid = !llvm::errorToBool(inferred.takeError()) && *inferred == result.shape;
  if (!is_valid || IsFloat(result.type()) || IsComplex(result.type())) return results;
  llvm::SmallVector<const Literal*> values;
  for (const Instruction* operand : op.operands()) values.push_back(operand->literal());
  return {op.builder().Constant(std::move(llvm::cantFail(EvaluateInstruction(result, values))[0]))};
}

Instructions ConvertArithmetic(Op& op) { return ConvertElementwise(op, {}); }

// HLO's would make a boolean of both parts of a complex number, and StableHLO's ignores one.
Instructions ConvertElementType(Op& op) {
  if (!op.MapsArrays(1)) return {};
  const Shape& shape = op.OperandShape(0);
  if (IsComplex(shape.type()) && op.ResultShape().type() == ElementType::kPred) {
    op.operands() = {
        op.builder().Add(Opcode::kReal, shape.WithType(RealType(shape.type())), op.operands())};
  }
  return ConvertArithmetic(op);
}

Instructions ConvertCompare(Op& op) {
  constexpr llvm::StringLiteral kTypes[] = {"TOTALORDER", "NOTYPE", "FLOAT", "SIGNED", "UNSIGNED"};
  const auto direction = op.Enumerator<Direction>("comparison_direction");
  const bool is_total =
      op.Find("compare_type") != nullptr && op.Choice("compare_type", kTypes) == 0;
  return ConvertElementwise(op, Comparison{direction, is_total});
}

Instructions ConvertConstant(Op& op) {
  const Attribute* value = op.Find("value");
  if (!op.MapsArrays(0) ||
      !op.Require(value != nullptr && value->type != nullptr && !value->Is(Attribute::Kind::kType),
                  "needs a dense tensor as its value")) {
    return {};
  }
  const Shape shape = op.ResultShape();
  const Shape given = op.converter().ShapeOf(*value->type, op.operation().location);
  if (!op.Require(given == shape && !HasDynamicSize(shape), "is declared as ", shape,
                  ", but its value is ", given))
    return {};
  Builder& b = op.builder();
  if (value->Is(Attribute::Kind::kNumber)) return {b.SplatBits(shape, value->bits)};
  if (value->Is(Attribute::Kind::kElided)) {
    auto& elided = op.converter().module().elided_constants;
    Instruction* constant =
        b.Add(Opcode::kConstant, shape, {}, ElidedConstant{static_cast<int64_t>(elided.size())});
    elided.push_back({b.computation().name, constant->origin, shape});
    return {constant};
  }
  std::shared_ptr<const Literal> literal = op.converter().LiteralOf(*value);
  if (!op.Require(literal != nullptr, "has ", message::Counted{value->text.size(), "byte"},
                  " of data, which is neither one element of ", shape, " nor all")) {
    return {};
  }
  Instruction* constant = b.Add(Opcode::kConstant, literal->shape(), {}, ConstantValue{literal});
  return {constant->shape == shape ? constant : b.Broadcast(constant, shape.dims())};
}

Instructions ConvertBroadcastInDim(Op& op) {
  if (!op.MapsArrays(1)) return {};
  return BroadcastToResult(op, op.Integers("broadcast_dimensions"));
}

Instructions ConvertReshape(Op& op) {
  if (!op.MapsArrays(1)) return {};
  const Extent given = op.OperandShape(0).element_count();
  const Extent wanted = op.ResultShape().element_count();
  if (given != wanted && MayBeEqual({given}, {wanted}))
    op.operands() = {op.Conform(op.builder().Reshape(op.operands()[0], {given}), {wanted})};
  return op.Emit();
}

Instructions ConvertIota(Op& op) { return op.Emit(Dimensions{{op.Integer("iota_dimension")}}); }
Instructions ConvertAlongDimension(Op& op) {
  return op.Emit(Dimensions{{op.Integer("dimension")}});
}
Instructions ConvertReverse(Op& op) { return op.Emit(Dimensions{op.Integers("dimensions")}); }
Instructions ConvertTranspose(Op& op) { return op.Emit(Dimensions{op.Integers("permutation")}); }
Instructions ConvertTupleElement(Op& op) { return op.Emit(TupleIndex{op.Integer("index")}); }
Instructions ConvertCholesky(Op& op) { return op.Emit(Triangle{op.Flag("lower")}); }

Instructions ConvertSlice(Op& op) {
  const Extents starts = op.Sizes("start_indices");
  return op.Emit(SliceBounds{starts, op.Sizes("limit_indices", starts.size()),
                             op.Integers("strides", starts.size())});
}

Instructions ConvertDynamicSlice(Op& op) {
  const Extents sizes = op.Sizes("slice_sizes");
  const Shape shape = op.ResultShape();
  op.Require(sizes == shape.dims(), "is declared as ", shape, ", but asks for the sizes ", sizes);
  return op.Emit();
}

Instructions ConvertPad(Op& op) {
  const Extents low = op.Sizes("edge_padding_low");
  return op.Emit(Padding{low, op.Sizes("edge_padding_high", low.size()),
                         op.Integers("interior_padding", low.size())});
}

Instructions ConvertGather(Op& op) {
  return op.Emit(IndexingDims{op.Integers("offset_dims"), op.Integers("collapsed_slice_dims"),
                              op.Integers("start_index_map"), op.Integers("operand_batching_dims"),
                              op.Integers("start_indices_batching_dims"),
                              op.Integer("index_vector_dim", 0), op.Sizes("slice_sizes")});
}

Instructions ConvertDotGeneral(Op& op) {
  return op.Emit(
      DotDims{op.Integers("lhs_batching_dimensions"), op.Integers("lhs_contracting_dimensions"),
              op.Integers("rhs_batching_dimensions"), op.Integers("rhs_contracting_dimensions")});
}

Instructions ConvertConvolution(Op& op) {
  const auto read = [&](llvm::StringRef first, llvm::StringRef second, llvm::StringRef spatial) {
    Dims dims = {op.Integer(first), op.Integer(second)};
    dims.append(op.Integers(spatial));
    return dims;
  };
  ConvolutionDims dims;
  dims.input = read("input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions");
  dims.kernel = read("kernel_output_feature_dimension", "kernel_input_feature_dimension",
                     "kernel_spatial_dimensions");
  dims.output =
      read("output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions");
  dims.feature_groups = op.Integer("feature_group_count");
  dims.batch_groups = op.Integer("batch_group_count");
  if (!op.MapsArrays(2)) return {};
  const Shape& kernel = op.OperandShape(1);
  constexpr int64_t kMaxLabelledRank = 12;  // HLO's text gives each spatial dimension one digit.
  op.Require(kernel.rank() <= kMaxLabelledRank, "has rank ", kernel.rank(), "; the limit is ",
             kMaxLabelledRank);
  const auto is_dim = [&](int64_t dim) { return dim >= 0 && dim < kernel.rank(); };
  if (!op.Require(llvm::all_of(dims.kernel, is_dim), "labels the dimensions ", dims.kernel, " of ",
                  kernel)) {
    return {};
  }
  dims.window =
      ReadWindow(op, Pick(kernel.dims(), llvm::ArrayRef<int64_t>(dims.kernel).drop_front(2)),
                 {"lhs_dilation", "rhs_dilation", "window_reversal"});
  return op.Emit(std::move(dims));
}

Instructions ConvertReducePrecision(Op& op) {
  return op.Emit(Precision{op.Integer("exponent_bits"), op.Integer("mantissa_bits")});
}

Instructions ConvertFft(Op& op) {
  return op.Emit(FftKind{op.Enumerator<FftType>("fft_type"), op.Integers("fft_length")});
}

Instructions ConvertTriangularSolve(Op& op) {
  return op.Emit(Triangle{op.Flag("lower"), op.Flag("left_side"), op.Flag("unit_diagonal"),
                          op.Enumerator<Transposition>("transpose_a")});
}

Instructions ConvertBatchNorm(Op& op) {
  return op.Emit(BatchNorm{op.Float("epsilon"), op.Integer("feature_index")});
}

Instructions ConvertRng(Op& op) {
  constexpr llvm::StringLiteral kNames[] = {"UNIFORM", "NORMAL"};
  op.TakeOperandAsSizesOf(0);
  return op.Emit(Rng{static_cast<Distribution>(op.Choice("rng_distribution", kNames))});
}

Instructions ConvertRngBits(Op& op) {
  constexpr llvm::StringLiteral kNames[] = {"DEFAULT", "THREE_FRY", "PHILOX"};
  return op.Emit(RngBits{static_cast<RngAlgorithm>(op.Choice("rng_algorithm", kNames))});
}

Instructions ConvertBarrier(Op& op) {
  if (op.operands().size() != 1) op.operands() = {op.builder().Tuple(op.operands())};
  return op.Emit();
}

Instructions ConvertPermute(Op& op) {
  constexpr int64_t kMostDevices = 1 << 20;
  const Attribute* attribute = op.Find("source_target_pairs");
  const std::optional<Dims> pairs =
      attribute != nullptr ? ReadIntegers(*attribute, 2 * kMostDevices) : std::nullopt;
  const auto is_device = [](int64_t device) { return device >= 0 && device < kMostDevices; };
  if (!op.Require(pairs && pairs->size() % 2 == 0 && llvm::all_of(*pairs, is_device),
                  "needs pairs of devices as its source_target_pairs") ||
      !op.converter().Spend(pairs->size_in_bytes(), op.operation().location)) {
    return {};
  }
  Collective collective;
  for (size_t i = 0; i < pairs->size(); i += 2)
    collective.groups.push_back({(*pairs)[i], (*pairs)[i + 1]});
  CountDevices(op.converter().module(), Opcode::kCollectivePermute, collective);
  return op.Emit(collective);
}

// For a change of dialect or of sharding. On one device, neither changes a value.
Instructions PassOperands(Op& op) { return op.operands(); }
Instructions Drop(Op& /*op*/) { return {}; }

constexpr Row kArrayOps[] = {
    {"arith.constant", Opcode::kConstant, ConvertConstant},
    {"builtin.unrealized_conversion_cast", Opcode::kCopy, PassOperands},
    {"chlo.constant", Opcode::kConstant, ConvertConstant},
    {"sdy.constant", Opcode::kConstant, ConvertConstant},
    {"sdy.propagation_barrier", Opcode::kCopy, PassOperands},
    {"sdy.reshard", Opcode::kCopy, PassOperands},
    {"sdy.sharding_constraint", Opcode::kCopy, PassOperands},
    {"sdy.sharding_group", Opcode::kCopy, Drop},
    {"stablehlo.abs", Opcode::kAbs, ConvertArithmetic},
    {"stablehlo.add", Opcode::kAdd, ConvertArithmetic},
    {"stablehlo.after_all", Opcode::kAfterAll},
    {"stablehlo.and", Opcode::kAnd, ConvertArithmetic},
    {"stablehlo.atan2", Opcode::kAtan2},
    {"stablehlo.batch_norm_grad", Opcode::kBatchNormGrad, ConvertBatchNorm},
    {"stablehlo.batch_norm_inference", Opcode::kBatchNormInference, ConvertBatchNorm},
    {"stablehlo.batch_norm_training", Opcode::kBatchNormTraining, ConvertBatchNorm},
    {"stablehlo.bitcast_convert", Opcode::kBitcastConvert},
    {"stablehlo.broadcast_in_dim", Opcode::kBroadcast, ConvertBroadcastInDim},
    {"stablehlo.cbrt", Opcode::kCbrt},
    {"stablehlo.ceil", Opcode::kCeil},
    {"stablehlo.cholesky", Opcode::kCholesky, ConvertCholesky},
    {"stablehlo.clamp", Opcode::kClamp, ConvertArithmetic},
    {"stablehlo.collective_permute", Opcode::kCollectivePermute, ConvertPermute},
    {"stablehlo.compare", Opcode::kCompare, ConvertCompare},
    {"stablehlo.complex", Opcode::kComplex},
    {"stablehlo.concatenate", Opcode::kConcatenate, ConvertAlongDimension},
    {"stablehlo.constant", Opcode::kConstant, ConvertConstant},
    {"stablehlo.convert", Opcode::kConvert, ConvertElementType},
    {"stablehlo.convolution", Opcode::kConvolution, ConvertConvolution},
    {"stablehlo.cosine", Opcode::kCos},
    {"stablehlo.count_leading_zeros", Opcode::kCountLeadingZeros},
    {"stablehlo.divide", Opcode::kDivide, ConvertArithmetic},
    {"stablehlo.dot_general", Opcode::kDot, ConvertDotGeneral},
    {"stablehlo.dynamic_slice", Opcode::kDynamicSlice, ConvertDynamicSlice},
    {"stablehlo.dynamic_update_slice", Opcode::kDynamicUpdateSlice},
    {"stablehlo.exp2", Opcode::kExp2},
    {"stablehlo.exponential", Opcode::kExp},
    {"stablehlo.exponential_minus_one", Opcode::kExpm1},
    {"stablehlo.fft", Opcode::kFft, ConvertFft},
    {"stablehlo.floor", Opcode::kFloor},
    {"stablehlo.fma", Opcode::kMultiplyAdd},
    {"stablehlo.gather", Opcode::kGather, ConvertGather},
    {"stablehlo.get_dimension_size", Opcode::kGetDimensionSize, ConvertAlongDimension},
    {"stablehlo.get_tuple_element", Opcode::kGetTupleElement, ConvertTupleElement},
    {"stablehlo.imag", Opcode::kImag},
    {"stablehlo.iota", Opcode::kIota, ConvertIota},
    {"stablehlo.is_finite", Opcode::kIsFinite},
    {"stablehlo.log", Opcode::kLog},
    {"stablehlo.log2", Opcode::kLog2},
    {"stablehlo.log_plus_one", Opcode::kLog1p},
    {"stablehlo.logistic", Opcode::kLogistic},
    {"stablehlo.maximum", Opcode::kMaximum, ConvertArithmetic},
    {"stablehlo.minimum", Opcode::kMinimum, ConvertArithmetic},
    {"stablehlo.multiply", Opcode::kMultiply, ConvertArithmetic},
    {"stablehlo.negate", Opcode::kNegate, ConvertArithmetic},
    {"stablehlo.not", Opcode::kNot, ConvertArithmetic},
    {"stablehlo.optimization_barrier", Opcode::kOptBarrier, ConvertBarrier},
    {"stablehlo.or", Opcode::kOr, ConvertArithmetic},
    {"stablehlo.pad", Opcode::kPad, ConvertPad},
    {"stablehlo.partition_id", Opcode::kPartitionId},
    {"stablehlo.popcnt", Opcode::kPopcnt},
    {"stablehlo.power", Opcode::kPower},
    {"stablehlo.real", Opcode::kReal},
    {"stablehlo.reduce_precision", Opcode::kReducePrecision, ConvertReducePrecision},
    {"stablehlo.remainder", Opcode::kRemainder, ConvertArithmetic},
    {"stablehlo.replica_id", Opcode::kReplicaId},
    {"stablehlo.reshape", Opcode::kReshape, ConvertReshape},
    {"stablehlo.reverse", Opcode::kReverse, ConvertReverse},
    {"stablehlo.rng", Opcode::kRng, ConvertRng},
    {"stablehlo.rng_bit_generator", Opcode::kRngBitGenerator, ConvertRngBits},
    {"stablehlo.round_nearest_afz", Opcode::kRoundNearestAfz},
    {"stablehlo.round_nearest_even", Opcode::kRoundNearestEven},
    {"stablehlo.rsqrt", Opcode::kRsqrt},
    {"stablehlo.select", Opcode::kSelect, ConvertArithmetic},
    {"stablehlo.shift_left", Opcode::kShiftLeft},
    {"stablehlo.shift_right_arithmetic", Opcode::kShiftRightArithmetic},
    {"stablehlo.shift_right_logical", Opcode::kShiftRightLogical},
    {"stablehlo.sign", Opcode::kSign, ConvertArithmetic},
    {"stablehlo.sine", Opcode::kSin},
    {"stablehlo.slice", Opcode::kSlice, ConvertSlice},
    {"stablehlo.sqrt", Opcode::kSqrt},
    {"stablehlo.subtract", Opcode::kSubtract, ConvertArithmetic},
    {"stablehlo.tan", Opcode::kTan},
    {"stablehlo.tanh", Opcode::kTanh},
    {"stablehlo.transpose", Opcode::kTranspose, ConvertTranspose},
    {"stablehlo.triangular_solve", Opcode::kTriangularSolve, ConvertTriangularSolve},
    {"stablehlo.tuple", Opcode::kTuple},
    {"stablehlo.xor", Opcode::kXor, ConvertArithmetic},
};

}  // namespace

llvm::ArrayRef<Row> ArrayOpRows() { return kArrayOps; }

Instruction* BroadcastInDim(Op& op, Instruction* operand, const Extents& sizes, const Dims& dims) {
  const Shape& shape = operand->shape;
  Extents matched = shape.dims(), kept_sizes;
  Dims kept_dims;
  bool fits = dims.size() == shape.dims().size();
  for (auto [size, dim] : llvm::zip(matched, dims)) {
    fits = fits && dim >= 0 && dim < static_cast<int64_t>(sizes.size()) &&
           llvm::count(dims, dim) == 1 && (size == 1 || MayBeEqual({size}, {sizes[dim]}));
    if (!fits || (size == 1 && sizes[dim] != 1)) continue;
    size = sizes[dim];
    kept_sizes.push_back(size);
    kept_dims.push_back(dim);
  }
  if (!op.Require(fits, "cannot broadcast ", shape, " to the sizes ", sizes,
                  " along the dimensions ", dims)) {
    return nullptr;
  }
  operand = op.Conform(operand, matched);
  Builder& b = op.builder();
  return b.Broadcast(b.Reshape(operand, kept_sizes), sizes, kept_dims);
}

Instructions BroadcastToResult(Op& op, const Dims& dims) {
  const Shape shape = op.ResultShape();
  op.Require(op.OperandShape(0).type() == shape.type(), "cannot make ", shape, " of ",
             op.OperandShape(0));
  return {BroadcastInDim(op, op.operands()[0], shape.dims(), dims)};
}

Window ReadWindow(Op& op, const Extents& sizes, const WindowAttributes& names) {
  const size_t rank = sizes.size();
  const Dims strides = op.Integers("window_strides", rank, 1);
  const Extents padding = op.Sizes("padding", 2 * rank, 0);
  const Dims base_dilations = op.Integers(names.base_dilations, rank, 1);
  const Dims window_dilations = op.Integers(names.window_dilations, rank, 1);
  const Dims reversal = op.Integers(names.reversal, rank, 0);
  Window window;
  for (size_t i = 0; i < rank; ++i) {
    window.dims.push_back({sizes[i], strides[i], padding[2 * i], padding[2 * i + 1],
                           base_dilations[i], window_dilations[i], reversal[i] != 0});
  }
  return window;
}

}  // namespace hlo2cpp::stablehlo

#include "compiler/hlo/graph/attribute_fields.h"

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::syntax {
namespace {

using Names = llvm::ArrayRef<llvm::StringLiteral>;
constexpr Field::Presence kOptional = Field::kOptional;

struct FieldLister {
  Opcode opcode;

  // What stands between the parentheses, or nowhere.
  template <typename Unnamed>
  Fields operator()(Unnamed& /*attributes*/) const {
    return {};
  }

  Fields operator()(TupleIndex& a) const { return {{"index", &a.index}}; }
  Fields operator()(SizeValue& a) const { return {{"value", BracedSize{&a.extent}}}; }
  Fields operator()(SliceBounds& a) const { return {{"slice", &a}}; }
  Fields operator()(Padding& a) const { return {{"padding", &a, kOptional}}; }
  Fields operator()(Window& a) const { return {{"window", &a, kOptional}}; }
  Fields operator()(TopKOrder& a) const { return {{"largest", &a.largest, kOptional}}; }
  Fields operator()(RngBits& a) const { return {{"algorithm", &a.algorithm}}; }
  Fields operator()(Rng& a) const { return {{"distribution", &a.distribution}}; }

  Fields operator()(Dimensions& a) const {
    if (opcode == Opcode::kIota) return {{"iota_dimension", SingleDim{&a.dims}}};
    return {{"dimensions", &a.dims, opcode == Opcode::kBroadcast ? kOptional : Field::kRequired}};
  }
  Fields operator()(Comparison& a) const {
    return {{"direction", &a.direction}, {"type", ComparisonType{&a.total_order}, kOptional}};
  }
  Fields operator()(Precision& a) const {
    return {{"exponent_bits", &a.exponent_bits}, {"mantissa_bits", &a.mantissa_bits}};
  }
  Fields operator()(ConvolutionDims& a) const {
    return {{"window", &a.window, kOptional},
            {"dim_labels", DimLabels{&a}},
            {"feature_group_count", &a.feature_groups, kOptional},
            {"batch_group_count", &a.batch_groups, kOptional}};
  }
  Fields operator()(DotDims& a) const {
    return {{"lhs_batch_dims", &a.lhs_batch, kOptional},
            {"lhs_contracting_dims", &a.lhs_contracting, kOptional},
            {"rhs_batch_dims", &a.rhs_batch, kOptional},
            {"rhs_contracting_dims", &a.rhs_contracting, kOptional}};
  }
  Fields operator()(IndexingDims& a) const {
    if (opcode == Opcode::kGather) {
      return {{"offset_dims", &a.window_dims},
              {"collapsed_slice_dims", &a.collapsed_dims},
              {"start_index_map", &a.index_map},
              {"operand_batching_dims", &a.operand_batching_dims, kOptional},
              {"start_indices_batching_dims", &a.indices_batching_dims, kOptional},
              {"index_vector_dim", &a.index_vector_dim},
              {"slice_sizes", &a.slice_sizes}};
    }
    return {{"update_window_dims", &a.window_dims},
            {"inserted_window_dims", &a.collapsed_dims},
            {"scatter_dims_to_operand_dims", &a.index_map},
            {"input_batching_dims", &a.operand_batching_dims, kOptional},
            {"scatter_indices_batching_dims", &a.indices_batching_dims, kOptional},
            {"index_vector_dim", &a.index_vector_dim}};
  }
  Fields operator()(FftKind& a) const {
    return {{"fft_type", &a.type}, {"fft_length", &a.lengths}};
  }
  Fields operator()(FftTable& a) const { return (*this)(a.kind); }
  Fields operator()(TripLimit& a) const { return {{"trips", &a.trips}}; }
  Fields operator()(Packing& a) const { return {{"strides", &a.strides}}; }
  Fields operator()(Triangle& a) const {
    if (opcode == Opcode::kCholesky) return {{"lower", &a.lower, kOptional}};
    return {{"left_side", &a.left_side, kOptional},
            {"lower", &a.lower, kOptional},
            {"unit_diagonal", &a.unit_diagonal, kOptional},
            {"transpose_a", &a.transpose_a, kOptional}};
  }
  Fields operator()(BatchNorm& a) const {
    return {{"epsilon", &a.epsilon}, {"feature_index", &a.feature_dim}};
  }
  Fields operator()(Collective& a) const {
    if (opcode == Opcode::kAllGatherDone || opcode == Opcode::kAllReduceDone) return {};
    Fields fields = {{"channel_id", &a.channel, kOptional}};
    if (opcode == Opcode::kCollectivePermute) {
      fields.push_back({"source_target_pairs", SourceTargetPairs{&a}});
      return fields;
    }
    fields.push_back({"replica_groups", ReplicaGroups{&a}, kOptional});
    fields.push_back({"use_global_device_ids", &a.uses_global_ids, kOptional});
    if (opcode != Opcode::kAllReduce && opcode != Opcode::kAllReduceStart &&
        opcode != Opcode::kCollectiveBroadcast) {
      fields.push_back({"dimensions", &a.dims, kOptional});
    }
    return fields;
  }
  Fields operator()(CustomCall& a) const {
    return {{"custom_call_target", Verbatim{&a.target}},
            {"custom_call_has_side_effect", &a.has_side_effect, kOptional},
            {"backend_config", Verbatim{&a.config}, kOptional}};
  }
};

// clang-format off
constexpr llvm::StringLiteral kIrrelevantAttributes[] = {
    // Of any instruction or computation.
    "backend_config", "control-predecessors", "execution_thread", "frontend_attributes", "origin",
    "original_value", "outer_dimension_partitions", "parameter_replication", "sharding",
    "statistics",
    // Hints, promises, and precision that may always be exceeded.
    "algorithm", "indices_are_sorted", "inferred_dimension", "is_composite", "is_stable", "kind",
    "operand_precision", "precision_config", "result_accuracy", "unique_indices",
    // Of custom calls.
    "api_version", "called_computations", "literal", "opaque", "operand_layout_constraints",
    "output_to_operand_aliasing", "schedule",
    // Of collectives, copies and domains.
    "all_reduce_id", "barrier", "channel_id", "constrain_layout", "cross_program_prefetch_index",
    "async_execution_thread", "async_group_id", "domain", "is_cross_program_prefetch",
    "use_global_device_ids",
};
// clang-format on

}  // namespace

Attributes DefaultAttributes(Opcode opcode) {
  switch (opcode) {
    case Opcode::kConstant:
      return ConstantValue();
    case Opcode::kParameter:
      return ParameterNumber();
    case Opcode::kGetTupleElement:
      return TupleIndex();
    case Opcode::kBroadcast:
    case Opcode::kConcatenate:
    case Opcode::kGetDimensionSize:
    case Opcode::kIota:
    case Opcode::kReduce:
    case Opcode::kReverse:
    case Opcode::kSort:
    case Opcode::kTranspose:
      return Dimensions();
    case Opcode::kSize:
      return SizeValue();
    case Opcode::kCompare:
      return Comparison();
    case Opcode::kReducePrecision:
      return Precision();
    case Opcode::kSlice:
      return SliceBounds();
    case Opcode::kPad:
      return Padding();
    case Opcode::kReduceWindow:
    case Opcode::kSelectAndScatter:
      return Window();
    case Opcode::kConvolution:
      return ConvolutionDims();
    case Opcode::kDot:
    case Opcode::kSoftmaxDot:
      return DotDims();
    case Opcode::kGather:
    case Opcode::kScatter:
      return IndexingDims();
    case Opcode::kTopK:
      return TopKOrder();
    case Opcode::kFft:
    case Opcode::kFftWithTable:
      return FftKind();
    case Opcode::kFftTable:
      return FftTable();
    case Opcode::kMapWhile:
      return TripLimit();
    case Opcode::kScalarGraph:
      return ScalarCode();
    case Opcode::kPack:
    case Opcode::kUnpack:
      return Packing();
    case Opcode::kCholesky:
    case Opcode::kTriangularSolve:
      return Triangle();
    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:
      return BatchNorm();
    case Opcode::kRngBitGenerator:
      return RngBits();
    case Opcode::kRng:
      return Rng();
    case Opcode::kAllGather:
    case Opcode::kAllGatherDone:
    case Opcode::kAllGatherStart:
    case Opcode::kAllReduce:
    case Opcode::kAllReduceDone:
    case Opcode::kAllReduceStart:
    case Opcode::kAllToAll:
    case Opcode::kCollectiveBroadcast:
    case Opcode::kCollectivePermute:
    case Opcode::kReduceScatter:
      return Collective();
    case Opcode::kCustomCall:
      return CustomCall();
    default:
      return std::monostate();
  }
}

Fields FieldsOf(Opcode opcode, Attributes& attributes) {
  return std::visit(FieldLister{opcode}, attributes);
}

Names CalleeAttributes(Opcode opcode) {
  static constexpr llvm::StringLiteral kApply[] = {"to_apply"};
  static constexpr llvm::StringLiteral kFused[] = {"calls"};
  static constexpr llvm::StringLiteral kLoop[] = {"condition", "body"};
  static constexpr llvm::StringLiteral kBranches[] = {"true_computation", "false_computation"};
  static constexpr llvm::StringLiteral kSelectAndScatter[] = {"select", "scatter"};
  switch (opcode) {
    case Opcode::kAllReduce:
    case Opcode::kAllReduceStart:
    case Opcode::kCall:
    case Opcode::kMap:
    case Opcode::kMapWhile:
    case Opcode::kReduce:
    case Opcode::kReduceScatter:
    case Opcode::kReduceWindow:
    case Opcode::kScatter:
    case Opcode::kSort:
      return kApply;
    case Opcode::kFusion:
      return kFused;
    case Opcode::kWhile:
      return kLoop;
    case Opcode::kConditional:
      return kBranches;
    case Opcode::kSelectAndScatter:
      return kSelectAndScatter;
    default:
      return {};
  }
}

Names Spellings(bool /*value*/) {
  static constexpr llvm::StringLiteral kNames[] = {"false", "true"};
  return kNames;
}

Names Spellings(Direction /*value*/) {
  static constexpr llvm::StringLiteral kNames[] = {"EQ", "NE", "LT", "LE", "GT", "GE"};
  return kNames;
}

Names Spellings(FftType /*value*/) {
  static constexpr llvm::StringLiteral kNames[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
  return kNames;
}

Names Spellings(Transposition /*value*/) {
  static constexpr llvm::StringLiteral kNames[] = {"NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"};
  return kNames;
}

Names Spellings(RngAlgorithm /*value*/) {
  static constexpr llvm::StringLiteral kNames[] = {"rng_default", "rng_three_fry", "rng_philox"};
  return kNames;
}

Names Spellings(Distribution /*value*/) {
  static constexpr llvm::StringLiteral kNames[] = {"rng_uniform", "rng_normal"};
  return kNames;
}

bool IsIrrelevantAttribute(llvm::StringRef name) {
  return llvm::is_contained(kIrrelevantAttributes, name);
}

}  // namespace hlo2cpp::syntax

// The attributes that affect an instruction's value, in one struct for each family of opcodes.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_ATTRIBUTES_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_ATTRIBUTES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "compiler/hlo/graph/literal.h"
#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp {

enum class Direction : uint8_t { kEq, kNe, kLt, kLe, kGt, kGe };
enum class FftType : uint8_t { kFft, kIfft, kRfft, kIrfft };
enum class Transposition : uint8_t { kNone, kTranspose, kAdjoint };
enum class RngAlgorithm : uint8_t { kDefault, kThreeFry, kPhilox };
enum class Distribution : uint8_t { kUniform, kNormal };

// constant.
struct ConstantValue {
  std::shared_ptr<const Literal> literal;
  bool operator==(const ConstantValue& other) const { return *literal == *other.literal; }
};

// A constant printed as `{...}`. The caller supplies it, after the parameters.
struct ElidedConstant {
  int64_t number = 0;  // Its place in Module::elided_constants.
  auto Fields() const { return std::tie(number); }
};

// Ours, printed `flat=true`: a while or conditional that passes arrays one by one, as call does.
// Its computations take a parameter for each operand (after a conditional's selector), and it
// returns a tuple of arrays, as its body or branches do.
struct FlatOperands {
  static std::tuple<> Fields() { return {}; }
};

// parameter.
struct ParameterNumber {
  int64_t number = 0;
  auto Fields() const { return std::tie(number); }
};

// get-tuple-element.
struct TupleIndex {
  int64_t index = 0;
  auto Fields() const { return std::tie(index); }
};

// broadcast, concatenate, get-dimension-size, iota, reduce, reverse, sort and transpose. Every
// sort is stable, so `is_stable` is not kept.
struct Dimensions {
  Dims dims;
  auto Fields() const { return std::tie(dims); }
};

// size.
struct SizeValue {
  Extent extent;
  auto Fields() const { return std::tie(extent); }
};

// compare.
struct Comparison {
  Direction direction = Direction::kEq;
  bool total_order = false;
  auto Fields() const { return std::tie(direction, total_order); }
};

// reduce-precision.
struct Precision {
  int64_t exponent_bits = 0;
  int64_t mantissa_bits = 0;
  auto Fields() const { return std::tie(exponent_bits, mantissa_bits); }
};

// slice. (The sizes of a dynamic-slice are its shape.)
struct SliceBounds {
  Extents starts;
  Extents limits;
  Dims strides;
  auto Fields() const { return std::tie(starts, limits, strides); }
};

// pad.
struct Padding {
  Extents low;
  Extents high;
  Dims interior;
  auto Fields() const { return std::tie(low, high, interior); }
};

struct WindowDim {
  Extent size = 1;
  int64_t stride = 1;
  Extent pad_low = 0;
  Extent pad_high = 0;
  int64_t base_dilation = 1;
  int64_t window_dilation = 1;
  bool reversed = false;
  auto Fields() const {
    return std::tie(size, stride, pad_low, pad_high, base_dilation, window_dilation, reversed);
  }
};

// reduce-window and select-and-scatter.
struct Window {
  std::vector<WindowDim> dims;
  auto Fields() const { return std::tie(dims); }
};

// convolution. Each list gives dimension numbers: two named ones, then the spatial ones in the
// window's order.
struct ConvolutionDims {
  Dims input;   // Batch, feature.
  Dims kernel;  // Output feature, input feature.
  Dims output;  // Batch, feature.
  Window window;
  int64_t feature_groups = 1;
  int64_t batch_groups = 1;
  bool stays_in_loops = false;  // As for a dot.
  auto Fields() const {
    return std::tie(input, kernel, output, window, feature_groups, batch_groups, stays_in_loops);
  }
};

// dot.
struct DotDims {
  Dims lhs_batch;
  Dims lhs_contracting;
  Dims rhs_batch;
  Dims rhs_contracting;
  bool stays_in_loops = false;  // However large, it is no routine's. No text can say so.
  auto Fields() const {
    return std::tie(lhs_batch, lhs_contracting, rhs_batch, rhs_contracting, stays_in_loops);
  }
};

// gather and scatter, which mirror each other. The comments give gather's name, then scatter's.
struct IndexingDims {
  Dims window_dims;            // offset_dims, update_window_dims
  Dims collapsed_dims;         // collapsed_slice_dims, inserted_window_dims
  Dims index_map;              // start_index_map, scatter_dims_to_operand_dims
  Dims operand_batching_dims;  // operand_batching_dims, input_batching_dims
  Dims indices_batching_dims;  // start_indices_batching_dims, scatter_indices_batching_dims
  int64_t index_vector_dim = 0;
  Extents slice_sizes;  // Of gather only.
  auto Fields() const {
    return std::tie(window_dims, collapsed_dims, index_map, operand_batching_dims,
                    indices_batching_dims, index_vector_dim, slice_sizes);
  }
};

// topk. (k is in its shape.)
struct TopKOrder {
  bool largest = true;
  auto Fields() const { return std::tie(largest); }
};

// fft.
struct FftKind {
  FftType type = FftType::kFft;
  Dims lengths;
  auto Fields() const { return std::tie(type, lengths); }
};

// fft-table.
struct FftTable {
  FftKind kind;
  Shape signal;  // The operand of a forward transform, or the result of an inverse one.
  auto Fields() const { return std::tie(kind, signal); }
};

// How a packed array keeps elements that are narrower than the sums that they go into.
struct NarrowFormat {
  ElementType element = ElementType::kS8;
  // If not 0, this many neighbours along the depth share a scale. The pack's second operand has
  // those, as [1, groups, width].
  int64_t group = 0;
  ElementType scale = ElementType::kF32;
  auto Fields() const { return std::tie(element, group, scale); }
};

// pack and unpack. Equal packings of one array give equal bytes, whatever they are multiplied by.
struct Packing {
  enum class Role : uint8_t { kLhs, kRhs, kConvolutionKernel, kWinogradKernel };

  Role role = Role::kRhs;
  // The true layout depends on the processor, so interpreters use these strides instead. Those of a
  // product's batch, and of the rows of its left operand, are true ones.
  Extents strides;
  // Of a product.
  int64_t contracting_dim = 0;
  // If set, the packed array is the bytes of one matrix, and the strides are zeros. An unpack may
  // repeat it, or give it another shape.
  std::optional<NarrowFormat> narrow = {};
  Extents matrix_sizes = {};  // Of that matrix, as the pack's first operand.
  // Of a convolution.
  ConvolutionDims convolution = {};
  Extents output_sizes = {};  // Along the window's dimensions.
  auto Fields() const {
    return std::tie(role, strides, contracting_dim, narrow, matrix_sizes, convolution,
                    output_sizes);
  }
};

// map-while.
struct TripLimit {
  static constexpr int64_t kNone = -1;

  Extent trips = kNone;
  auto Fields() const { return std::tie(trips); }
};

struct ScalarGraph;

// scalar-graph.
struct ScalarCode {
  std::shared_ptr<const ScalarGraph> graph;
  auto Fields() const { return std::tie(graph); }
};

// triangular-solve, and cholesky, which reads only `lower`.
struct Triangle {
  bool lower = false;
  bool left_side = false;
  bool unit_diagonal = false;
  Transposition transpose_a = Transposition::kNone;
  auto Fields() const { return std::tie(lower, left_side, unit_diagonal, transpose_a); }
};

// The batch-norm ops.
struct BatchNorm {
  double epsilon = 0;
  int64_t feature_dim = 0;
  auto Fields() const { return std::tie(epsilon, feature_dim); }
};

// rng-bit-generator.
struct RngBits {
  RngAlgorithm algorithm = RngAlgorithm::kDefault;
  auto Fields() const { return std::tie(algorithm); }
};

// rng.
struct Rng {
  Distribution distribution = Distribution::kUniform;
  auto Fields() const { return std::tie(distribution); }
};

using DeviceGroups = std::vector<std::vector<int64_t>>;

// The collectives. device_groups.h says what their numbers mean.
struct Collective {
  int64_t devices = 1;       // How many take part in the largest group.
  bool receives = true;      // False for a collective-permute that sends device 0 nothing.
  DeviceGroups groups = {};  // As written. Those of collective-permute are a source and a target.
  int64_t channel = -1;      // Negative if there is none.
  bool uses_global_ids = false;
  Dims dims = {};  // The one that is gathered, scattered or split, if there is any.
  auto Fields() const {
    return std::tie(devices, receives, groups, channel, uses_global_ids, dims);
  }
};

// Who sends to whom in a transfer between ranks (routines/transfers.h).
struct Route {
  enum class Kind : uint8_t {
    kGather,    // Each member of a group sends one array to all.
    kAllToAll,  // Each sends its row i to member i.
    kPermute,   // Each group is a source and a target.
  };

  Kind kind = Kind::kGather;
  DeviceGroups groups;  // Of ranks.
  auto Fields() const { return std::tie(kind, groups); }
};

// custom-call.
struct CustomCall {
  std::string target;
  std::string config;  // `backend_config`, without its quotes and escapes if it was a string.
  bool has_side_effect = false;
  std::string symbol = {};  // The C function that the user has bound. No text can give it.
  std::shared_ptr<const Route> route = {};  // Of a transfer. Likewise.
  auto Fields() const { return std::tie(target, config, has_side_effect, symbol, route); }
};

template <typename T, typename = decltype(std::declval<T>().Fields())>
bool operator==(const T& a, const T& b) {
  return a.Fields() == b.Fields();
}

using Attributes =
    std::variant<std::monostate, ConstantValue, ElidedConstant, FlatOperands, ParameterNumber,
                 TupleIndex, Dimensions, SizeValue, Comparison, Precision, SliceBounds, Padding,
                 Window, ConvolutionDims, DotDims, IndexingDims, TopKOrder, FftKind, FftTable,
                 Packing, TripLimit, ScalarCode, Triangle, BatchNorm, RngBits, Rng, Collective,
                 CustomCall>;

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_ATTRIBUTES_H_

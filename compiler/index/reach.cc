#include "compiler/index/reach.h"

#include <algorithm>

#include "compiler/hlo/calls/ffi_config.h"
#include "compiler/index/index_maps.h"

namespace hlo2cpp {
namespace {

using Reaches = llvm::SmallVector<Reach, 4>;

constexpr Reach kRepeats{Reach::kRepeats};

Reach Shifted(int64_t dim, Extent shift, int64_t scale = 1) { return {dim, scale, shift, shift}; }

Reach ThroughWindow(int64_t dim, const WindowDim& window) {
  return {dim, window.base_dilation, window.pad_low - (window.size - 1) * window.window_dilation,
          window.pad_low, window.stride};
}

// The result's dimensions `to` are the operand's `from`.
void Carry(llvm::ArrayRef<int64_t> from, llvm::ArrayRef<int64_t> to, Reaches& reaches) {
  for (const auto [dim, result_dim] : llvm::zip(from, to)) reaches[result_dim] = {dim};
}

void ReachOfReshape(const Extents& from, const Extents& to, Reaches& reaches) {
  const Extents from_strides = RowMajorStrides(from), to_strides = RowMajorStrides(to);
  for (size_t result_dim = 0; result_dim < to.size(); ++result_dim) {
    for (size_t dim = 0; dim < from.size(); ++dim) {
      if (from[dim] == to[result_dim] && from_strides[dim] == to_strides[result_dim])
        reaches[result_dim] = {static_cast<int64_t>(dim)};
    }
  }
}

void ReachOfDot(const Instruction& dot, size_t operand, Reaches& reaches) {
  const auto& dims = dot.Get<DotDims>();
  const Dims& batch = operand == 0 ? dims.lhs_batch : dims.rhs_batch;
  const Dims free = OtherDims(dot.operand(operand)->shape.rank(), batch,
                              operand == 0 ? dims.lhs_contracting : dims.rhs_contracting);
  const Dims all = AllDims(dot.shape.rank());
  const llvm::ArrayRef<int64_t> places = all;
  reaches.assign(reaches.size(), kRepeats);
  Carry(batch, places, reaches);
  Carry(free, operand == 0 ? places.drop_front(batch.size()) : places.take_back(free.size()),
        reaches);
}

void ReachOfConvolution(const ConvolutionDims& dims, size_t operand, Reaches& reaches) {
  if (dims.batch_groups != 1) return;
  if (operand == 1) {
    reaches[dims.output[0]] = kRepeats;
    if (dims.feature_groups == 1) reaches[dims.output[1]] = {dims.kernel[0]};
    return;
  }
  reaches[dims.output[0]] = {dims.input[0]};
  if (dims.feature_groups == 1) reaches[dims.output[1]] = kRepeats;
  for (size_t i = 0; i < dims.window.dims.size(); ++i)
    reaches[dims.output[i + 2]] = ThroughWindow(dims.input[i + 2], dims.window.dims[i]);
}

// Of a gather or a scatter. Its windows are the result of the one, and the updates of the other.
void ReachOfIndexing(const Instruction& op, size_t operand, Reaches& reaches) {
  const auto& dims = op.Get<IndexingDims>();
  const bool gathers = op.Is(Opcode::kGather);
  const int64_t rank = op.operand(0)->shape.rank();
  const Extents limits = StartLimits(op);
  const Dims windowed = WindowedDims(op);
  const Dims of_indices =
      OtherDims(op.operand(IndicesOperand(op))->shape.rank(), dims.index_vector_dim);
  const Dims batch_of_windows =
      OtherDims((gathers ? op : *op.operands.back()).shape.rank(), dims.window_dims);
  Dims batching_of_windows;
  for (const int64_t dim : dims.indices_batching_dims)
    batching_of_windows.push_back(
        batch_of_windows[llvm::find(of_indices, dim) - of_indices.begin()]);

  if (gathers) reaches.assign(reaches.size(), kRepeats);
  if (gathers && operand == 1) return Carry(of_indices, batch_of_windows, reaches);
  if (gathers) {
    Carry(dims.operand_batching_dims, batching_of_windows, reaches);
    for (const auto [dim, window_dim] : llvm::zip(windowed, dims.window_dims))
      reaches[window_dim] = {dim, 1, -limits[dim], 0};
  } else if (operand < IndicesOperand(op)) {
    Carry(AllDims(rank), AllDims(rank), reaches);
  } else if (operand == IndicesOperand(op)) {
    Carry(dims.indices_batching_dims, dims.operand_batching_dims, reaches);
    for (const auto [dim, window_dim] : llvm::zip(windowed, dims.window_dims)) {
      if (op.operands.back()->shape.dim(window_dim) == op.operand(0)->shape.dim(dim))
        reaches[dim] = kRepeats;
    }
  } else {
    Carry(batching_of_windows, dims.operand_batching_dims, reaches);
    for (const auto [dim, window_dim] : llvm::zip(windowed, dims.window_dims))
      reaches[dim] = {window_dim, 1, 0, limits[dim]};
  }
}

// Whether the triangle is on the left, if it is such a solve.
std::optional<bool> SideOfSolve(const Instruction& op) {
  if (op.Is(Opcode::kTriangularSolve)) return op.Get<Triangle>().left_side;
  const auto* call = op.GetIf<CustomCall>();
  if (call == nullptr || !call->symbol.empty() ||
      !llvm::StringRef(call->target).contains("trsm_ffi"))
    return std::nullopt;
  const auto side = llvm::expectedToOptional(FfiLetter(op, "side", "LR"));
  return side ? std::optional(*side == 'L') : std::nullopt;
}

// Where the op maps each dimension of an operand on its own.
Reach ReachOfDimension(const Instruction& op, size_t operand, int64_t dim) {
  const Extent size = op.operand(operand)->shape.dim(dim);
  const int64_t rank = op.operand(operand)->shape.rank();
  switch (op.opcode) {
    case Opcode::kReverse:
      return llvm::is_contained(op.dimensions(), dim) ? Shifted(dim, size - 1, -1) : Reach{dim};
    case Opcode::kSlice: {
      const auto& bounds = op.Get<SliceBounds>();
      return {dim, 1, -bounds.starts[dim], -bounds.starts[dim], bounds.strides[dim]};
    }
    case Opcode::kPad:
      return Shifted(dim, op.Get<Padding>().low[dim], op.Get<Padding>().interior[dim] + 1);
    case Opcode::kConcatenate: {
      Extent start;
      for (size_t i = 0; i < operand && dim == op.dimensions()[0]; ++i)
        start += op.operand(i)->shape.dim(dim);
      return Shifted(dim, start);
    }
    case Opcode::kDynamicSlice:
      return {dim, 1, op.shape.dim(dim) - size, 0};
    case Opcode::kDynamicUpdateSlice:
      return {dim, 1, 0, op.shape.dim(dim) - size};
    case Opcode::kReduceWindow:
      return ThroughWindow(dim, op.Get<Window>().dims[dim]);
    case Opcode::kSort:
      return dim == op.dimensions()[0] ? Reach() : Reach{dim};
    case Opcode::kFft:
      return dim < rank - static_cast<int64_t>(op.Get<FftKind>().lengths.size()) ? Reach{dim}
                                                                                 : Reach();
    default:
      break;
  }
  if (const std::optional<bool> is_left = SideOfSolve(op)) {
    if (dim < rank - 2) return {dim};
    if (dim != rank - (*is_left ? 1 : 2)) return {};
    return operand == 0 ? kRepeats : Reach{dim};
  }
  return IsElementwise(op.opcode) ? Reach{dim} : Reach();
}

}  // namespace

Range Reach::Of(llvm::ArrayRef<int64_t> position, int64_t size) const {
  if (dim < 0) return {0, size - 1};
  const int64_t scaled = position[dim] * scale;
  return {std::max<int64_t>(CeilDiv(scaled + low.value(), divisor), 0),
          std::min(FloorDiv(scaled + high.value(), divisor), size - 1)};
}

Reaches ReachOf(const Instruction& op, size_t operand) {
  const Extents& sizes = op.operand(operand)->shape.dims();
  const auto rank = static_cast<int64_t>(sizes.size());
  Reaches reaches(SizesOf(op).size());
  const Dims all = AllDims(static_cast<int64_t>(reaches.size()));
  if (op.GetIf<IndexingDims>() != nullptr) {
    ReachOfIndexing(op, operand, reaches);
  } else if (op.Is(Opcode::kReshape)) {
    ReachOfReshape(sizes, op.shape.dims(), reaches);
  } else if (rank == 0 || op.Is(Opcode::kBroadcast)) {
    reaches.assign(reaches.size(), kRepeats);
    for (int64_t dim = 0; dim < rank; ++dim) {
      if (sizes[dim] != 1) reaches[op.dimensions()[dim]] = {dim};
    }
  } else if (op.Is(Opcode::kTranspose)) {
    Carry(op.dimensions(), all, reaches);
  } else if (op.Is(Opcode::kReduce)) {
    Carry(OtherDims(rank, op.dimensions()), all, reaches);
  } else if (op.Is(Opcode::kDot)) {
    ReachOfDot(op, operand, reaches);
  } else if (op.Is(Opcode::kConvolution)) {
    ReachOfConvolution(op.Get<ConvolutionDims>(), operand, reaches);
  } else if (sizes.size() == reaches.size()) {
    for (const int64_t dim : all) reaches[dim] = ReachOfDimension(op, operand, dim);
  }
  return reaches;
}

std::optional<int64_t> CarriedDim(const Instruction& op, size_t operand, const Reach& reach,
                                  int64_t dim) {
  const bool is_carried = reach.dim >= 0 && reach.scale == 1 && reach.low == 0 && reach.high == 0 &&
                          reach.divisor == 1 &&
                          op.operand(operand)->shape.dim(reach.dim) == SizesOf(op)[dim];
  return is_carried ? std::optional(reach.dim) : std::nullopt;
}

bool IsRightHandSide(const Instruction& op, size_t operand) {
  return operand == 1 && SideOfSolve(op).has_value();
}

}  // namespace hlo2cpp

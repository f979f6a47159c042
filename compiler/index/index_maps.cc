#include "compiler/index/index_maps.h"

#include <algorithm>
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Indices = llvm::ArrayRef<Index>;

void Place(Position& position, llvm::ArrayRef<int64_t> dims, Indices indices) {
  for (const auto [dim, index] : llvm::zip(dims, indices)) position[dim] = index;
}

// The element at `index` of a dimension of `size` whose elements lie `spacing` apart from 0.
Index Within(const Index& index, Extent size, int64_t spacing, Access& access) {
  const Bounds span{0, (size - 1) * spacing};
  if (!span.Contains(index.bounds())) access.conditions.push_back({index, span});
  if (spacing > 1) access.conditions.push_back({Mod(index, spacing), {0, 0}});
  return FloorDiv(Clamp(index, span), spacing);
}

Index WindowElement(const WindowDim& window, const Index& output, const Index& tap, Extent size,
                    Access& access) {
  return Within(output * window.stride + tap * window.window_dilation - window.pad_low, size,
                window.base_dilation, access);
}

Position DotPosition(const Instruction& dot, size_t operand, Indices position, Indices inner) {
  const auto& dims = dot.Get<DotDims>();
  const Dims& batch = operand == 0 ? dims.lhs_batch : dims.rhs_batch;
  const Dims& contracting = operand == 0 ? dims.lhs_contracting : dims.rhs_contracting;
  Position result(dot.operand(operand)->shape.rank());
  const Dims free = OtherDims(static_cast<int64_t>(result.size()), batch, contracting);
  Place(result, batch, position);
  Place(result, contracting, inner);
  Place(result, free,
        operand == 0 ? position.drop_front(batch.size()) : position.take_back(free.size()));
  return result;
}

// `inner` is the taps, then the input feature within its group.
Access ConvolutionAccess(const Instruction& convolution, size_t operand, Indices position,
                         Indices inner) {
  const auto& dims = convolution.Get<ConvolutionDims>();
  const Shape& input = convolution.operand(0)->shape;
  const Index& feature = position[dims.output[1]];
  const Extent features = convolution.shape.dim(dims.output[1]);
  Access access{Position(position.size()), {}};
  if (operand == 0) {
    const Index batch_group = FloorDiv(feature, FloorDiv(features, dims.batch_groups));
    const Index feature_group = FloorDiv(feature, FloorDiv(features, dims.feature_groups));
    Place(access.position, dims.input,
          {batch_group * convolution.shape.dim(dims.output[0]) + position[dims.output[0]],
           feature_group * FloorDiv(input.dim(dims.input[1]), dims.feature_groups) + inner.back()});
  } else {
    Place(access.position, dims.kernel, {feature, inner.back()});
  }
  for (size_t i = 0; i < dims.window.dims.size(); ++i) {
    const WindowDim& window = dims.window.dims[i];
    if (operand == 0) {
      access.position[dims.input[i + 2]] = WindowElement(
          window, position[dims.output[i + 2]], inner[i], input.dim(dims.input[i + 2]), access);
    } else {
      access.position[dims.kernel[i + 2]] =
          window.reversed ? Index(window.size - 1) - inner[i] : inner[i];
    }
  }
  return access;
}

Position IndexedPosition(const Instruction& instruction, Indices position, Indices starts) {
  const auto& dims = instruction.Get<IndexingDims>();
  Position result(starts.begin(), starts.end());
  const Dims windowed = WindowedDims(instruction);
  for (const auto [dim, window_dim] : llvm::zip(windowed, dims.window_dims)) {
    result[dim] = result[dim] + position[window_dim];
  }
  const Position in_indices = StartPosition(instruction, position, 0);
  for (const auto [dim, from] : llvm::zip(dims.operand_batching_dims, dims.indices_batching_dims)) {
    result[dim] = in_indices[from];
  }
  return result;
}

// Where the op maps each dimension of an operand on its own.
Index DimensionIndex(const Instruction& instruction, size_t operand, int64_t dim, Indices position,
                     Indices inner, Access& access) {
  const Extent size = instruction.operand(operand)->shape.dim(dim);
  switch (instruction.opcode) {
    case Opcode::kBroadcast:
      return size == 1 ? 0 : position[instruction.dimensions()[dim]];
    case Opcode::kReverse:
      return llvm::is_contained(instruction.dimensions(), dim) ? Index(size - 1) - position[dim]
                                                               : position[dim];
    case Opcode::kSlice: {
      const auto& bounds = instruction.Get<SliceBounds>();
      return position[dim] * bounds.strides[dim] + bounds.starts[dim];
    }
    case Opcode::kPad: {
      const auto& padding = instruction.Get<Padding>();
      return Within(position[dim] - padding.low[dim], size, padding.interior[dim] + 1, access);
    }
    case Opcode::kConcatenate: {
      if (dim != instruction.dimensions()[0]) return position[dim];
      Extent start;
      for (size_t i = 0; i < operand; ++i) start += instruction.operand(i)->shape.dim(dim);
      return Within(position[dim] - start, size, 1, access);
    }
    case Opcode::kDynamicSlice:
      return position[dim] + inner[dim];
    case Opcode::kDynamicUpdateSlice:
      return operand == 0 ? position[dim] : Within(position[dim] - inner[dim], size, 1, access);
    case Opcode::kReduceWindow:
      return WindowElement(instruction.Get<Window>().dims[dim], position[dim], inner[dim], size,
                           access);
    default:
      return position[dim];
  }
}

}  // namespace

const Extents& SizesOf(const Instruction& instruction, int result) {
  const Shape& shape = instruction.shape;
  return shape.is_tuple() ? shape.elements()[result].dims() : shape.dims();
}

Extents ReductionSizes(const Instruction& instruction) {
  Extents sizes;
  switch (instruction.opcode) {
    case Opcode::kReduce: {
      Dims dims = instruction.dimensions();
      llvm::sort(dims);
      return Pick(instruction.operand(0)->shape.dims(), dims);
    }
    case Opcode::kDot:
      return Pick(instruction.operand(0)->shape.dims(), instruction.Get<DotDims>().lhs_contracting);
    case Opcode::kReduceWindow:
      for (const WindowDim& dim : instruction.Get<Window>().dims) sizes.push_back(dim.size);
      return sizes;
    case Opcode::kConvolution: {
      const auto& dims = instruction.Get<ConvolutionDims>();
      for (const WindowDim& dim : dims.window.dims) sizes.push_back(dim.size);
      sizes.push_back(instruction.operand(1)->shape.dim(dims.kernel[1]));
      return sizes;
    }
    default:
      return sizes;
  }
}

Dims WindowedDims(const Instruction& instruction) {
  const auto& dims = instruction.Get<IndexingDims>();
  return OtherDims(instruction.operand(0)->shape.rank(), dims.collapsed_dims,
                   dims.operand_batching_dims);
}

Extents StartLimits(const Instruction& instruction) {
  Extents window;
  switch (instruction.opcode) {
    case Opcode::kDynamicSlice:
      window = instruction.shape.dims();
      break;
    case Opcode::kDynamicUpdateSlice:
      window = instruction.operand(1)->shape.dims();
      break;
    case Opcode::kGather:
    case Opcode::kScatter: {
      const auto& dims = instruction.Get<IndexingDims>();
      const Instruction& windows =
          instruction.Is(Opcode::kGather) ? instruction : *instruction.operands.back();
      window.assign(instruction.operand(0)->shape.rank(), 1);
      const Dims windowed = WindowedDims(instruction);
      for (const auto [dim, window_dim] : llvm::zip(windowed, dims.window_dims)) {
        window[dim] = windows.shape.dim(window_dim);
      }
      for (int64_t dim : OtherDims(static_cast<int64_t>(window.size()), dims.index_map)) {
        window[dim] = instruction.operand(0)->shape.dim(dim);  // Its start is always 0.
      }
      break;
    }
    default:
      return {};
  }
  Extents limits = instruction.operand(0)->shape.dims();
  for (size_t dim = 0; dim < limits.size(); ++dim) limits[dim] -= window[dim];
  return limits;
}

Extents InnerSizes(const Instruction& instruction) {
  Extents sizes = ReductionSizes(instruction);
  for (const Extent limit : StartLimits(instruction)) sizes.push_back(limit + 1);
  return sizes;
}

llvm::ArrayRef<Instruction*> StartOperands(const Instruction& op) {
  const llvm::ArrayRef<Instruction*> operands = op.operands;
  if (op.GetIf<IndexingDims>() != nullptr) return operands.slice(IndicesOperand(op), 1);
  return operands.take_back(StartLimits(op).size());
}

int64_t StartValue(ElementType type, uint64_t bits) {
  return IsSigned(type) ? llvm::SignExtend64(bits, BitWidth(type))
                        : static_cast<int64_t>(std::min<uint64_t>(bits, INT64_MAX));
}

Extent ClampStart(int64_t start, Extent limit) {
  return Min(std::max<int64_t>(std::min(start, limit.max()), 0), limit);
}

std::optional<Extents> ConstantStarts(const Instruction& instruction) {
  Extents starts;
  for (const auto [operand, limit] :
       llvm::zip(StartOperands(instruction), StartLimits(instruction))) {
    if (limit == 0) {
      starts.push_back(0);
    } else if (const auto* size = operand->GetIf<SizeValue>()) {
      starts.push_back(Max(Min(size->extent, limit), 0));
    } else if (const Literal* literal = operand->literal()) {
      starts.push_back(ClampStart(StartValue(literal->type(), literal->GetBits(0)), limit));
    } else {
      return std::nullopt;
    }
  }
  return starts;
}

Position StartPosition(const Instruction& instruction, Indices position, const Index& component) {
  const auto& dims = instruction.Get<IndexingDims>();
  Position result;
  for (int64_t dim : OtherDims(static_cast<int64_t>(position.size()), dims.window_dims)) {
    result.push_back(position[dim]);
  }
  if (dims.index_vector_dim < instruction.operand(IndicesOperand(instruction))->shape.rank()) {
    result.insert(result.begin() + dims.index_vector_dim, component);
  }
  return result;
}

Access OperandAccess(const Instruction& instruction, size_t operand, Indices position,
                     Indices inner) {
  const Extents& sizes = SizesOf(*instruction.operand(operand));
  const auto rank = static_cast<int64_t>(sizes.size());
  Access access{Position(rank), {}};
  if (rank == 0) return access;
  switch (instruction.opcode) {
    case Opcode::kReshape:
      return {Unflatten(Flatten(position, instruction.shape.dims()), sizes), {}};
    case Opcode::kTranspose:
      Place(access.position, instruction.dimensions(), position);
      return access;
    case Opcode::kReduce: {
      const Dims kept = OtherDims(rank, instruction.dimensions());
      Place(access.position, kept, position);
      Place(access.position, OtherDims(rank, kept), inner);
      return access;
    }
    case Opcode::kDot:
      return {DotPosition(instruction, operand, position, inner), {}};
    case Opcode::kConvolution:
      return ConvolutionAccess(instruction, operand, position, inner);
    case Opcode::kGather:
    case Opcode::kScatter:
      if (operand == IndicesOperand(instruction))
        return {StartPosition(instruction, position, 0), {}};
      if (operand > IndicesOperand(instruction)) return {{position.begin(), position.end()}, {}};
      return {IndexedPosition(instruction, position, inner), {}};
    default:
      for (int64_t dim = 0; dim < rank; ++dim) {
        access.position[dim] = DimensionIndex(instruction, operand, dim, position, inner, access);
      }
      return access;
  }
}

}  // namespace hlo2cpp

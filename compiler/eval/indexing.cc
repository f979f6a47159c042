// The ops that move elements to places given by other operands.
#include <algorithm>
#include <limits>

#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/scalar_function.h"

namespace hlo2cpp::eval {
namespace {

// An unsigned index is never negative, however large.
int64_t ReadIndex(const Literal& indices, int64_t i) {
  const int64_t index = indices.GetInteger(i);
  return index < 0 && !IsSigned(indices.type()) ? std::numeric_limits<int64_t>::max() : index;
}

// The nearest start at which a window of `sizes` lies within `array`.
Dims Clamped(Index start, Index sizes, const Shape& array) {
  Dims clamped;
  for (int64_t dim = 0; dim < array.rank(); ++dim) {
    clamped.push_back(std::clamp<int64_t>(start[dim], 0, array.dim(dim).value() - sizes[dim]));
  }
  return clamped;
}

Offsets DynamicWindow(const Shape& array, Index sizes, Operands starts) {
  Dims start;
  for (const Literal* scalar : starts) start.push_back(ReadIndex(*scalar, 0));
  const Dims strides = RowMajorStrides(array.dims().values());
  return StridedOffsets(sizes, strides, OffsetOf(Clamped(start, sizes, array), strides));
}

// Visits each window of a gather or scatter, with its unclamped start in the operand and its offset
// in `windows`: the result of a gather, or the updates of a scatter.
void ForEachWindow(const IndexingDims& dims, int64_t operand_rank, const Literal& indices,
                   const Shape& windows, llvm::function_ref<void(Index, int64_t)> visit) {
  Dims sizes = indices.dims();
  if (dims.index_vector_dim == indices.shape().rank()) sizes.push_back(1);
  const Dims strides = RowMajorStrides(sizes);
  sizes[dims.index_vector_dim] = 1;
  const Offsets offsets = OffsetsAlong(windows, OtherDims(windows.rank(), dims.window_dims));
  Dims start(operand_rank, 0);
  ForEachIndex(sizes, [&](Index position, int64_t i) {
    int64_t component = OffsetOf(position, strides);
    for (int64_t dim : dims.index_map) {
      start[dim] = ReadIndex(indices, component);
      component += strides[dims.index_vector_dim];
    }
    for (size_t j = 0; j < dims.operand_batching_dims.size(); ++j) {
      start[dims.operand_batching_dims[j]] = position[dims.indices_batching_dims[j]];
    }
    visit(start, offsets[i]);
  });
}

}  // namespace

Literal DynamicSlice(const Instruction& instruction, Operands operands) {
  const Literal& operand = *operands[0];
  Literal result(instruction.shape);
  int64_t i = 0;
  for (int64_t offset :
       DynamicWindow(operand.shape(), instruction.shape.dims().values(), operands.drop_front())) {
    result.CopyElement(i++, operand, offset);
  }
  return result;
}

Literal DynamicUpdateSlice(Operands operands) {
  Literal result = *operands[0];
  const Literal& update = *operands[1];
  int64_t i = 0;
  for (int64_t offset : DynamicWindow(result.shape(), update.dims(), operands.drop_front(2))) {
    result.CopyElement(offset, update, i++);
  }
  return result;
}

Literal Gather(const Instruction& instruction, const Literal& operand, const Literal& indices) {
  const auto& dims = instruction.Get<IndexingDims>();
  const Shape& shape = operand.shape();
  Literal result(instruction.shape);
  const Dims strides = RowMajorStrides(shape.dims().values());
  const Offsets sources = StridedOffsets(dims.slice_sizes.values(), strides);
  const Offsets targets = OffsetsAlong(result.shape(), dims.window_dims);
  ForEachWindow(dims, shape.rank(), indices, result.shape(), [&](Index start, int64_t target) {
    const int64_t source = OffsetOf(Clamped(start, dims.slice_sizes.values(), shape), strides);
    for (size_t i = 0; i < sources.size(); ++i) {
      result.CopyElement(target + targets[i], operand, source + sources[i]);
    }
  });
  return result;
}

Results Scatter(const Instruction& instruction, Operands operands, ScalarFunction combine) {
  const auto& dims = instruction.Get<IndexingDims>();
  const size_t count = operands.size() / 2;
  const Literal& indices = *operands[count];
  const Operands updates = operands.take_back(count);
  const Shape& shape = operands[0]->shape();
  const Shape& windows = updates[0]->shape();
  Results results;
  for (const Literal* operand : operands.take_front(count)) results.push_back(*operand);
  if (windows.element_count().value() == 0) return results;

  Dims sizes(shape.rank(), 1);
  const Dims spanned = OtherDims(shape.rank(), dims.collapsed_dims, dims.operand_batching_dims);
  for (size_t i = 0; i < spanned.size(); ++i)
    sizes[spanned[i]] = windows.dim(dims.window_dims[i]).value();
  const Dims strides = RowMajorStrides(shape.dims().values());
  const Offsets targets = StridedOffsets(sizes, strides);
  const Offsets sources = OffsetsAlong(windows, dims.window_dims);
  ForEachWindow(dims, shape.rank(), indices, windows, [&](Index start, int64_t source) {
    if (!start.equals(Clamped(start, sizes, shape))) return;
    const int64_t target = OffsetOf(start, strides);
    for (size_t i = 0; i < targets.size(); ++i) {
      for (size_t k = 0; k < count; ++k) {
        combine.argument(k) = Load(results[k], target + targets[i]);
        combine.argument(count + k) = Load(*updates[k], source + sources[i]);
      }
      const llvm::ArrayRef<Element> combined = combine.Call();
      for (size_t k = 0; k < count; ++k) Store(combined[k], results[k], target + targets[i]);
    }
  });
  return results;
}

}  // namespace hlo2cpp::eval

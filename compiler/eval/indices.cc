#include "compiler/eval/indices.h"

namespace hlo2cpp::eval {

void ForEachIndex(Index sizes, llvm::function_ref<void(Index, int64_t)> visit) {
  Dims index(sizes.size(), 0);
  for (int64_t offset = 0, count = Product(sizes); offset < count; ++offset) {
    visit(index, offset);
    for (size_t dim = sizes.size(); dim-- > 0 && ++index[dim] == sizes[dim];) index[dim] = 0;
  }
}

int64_t OffsetOf(Index index, Index strides) {
  int64_t offset = 0;
  for (size_t dim = 0; dim < index.size(); ++dim) offset += index[dim] * strides[dim];
  return offset;
}

Offsets StridedOffsets(Index sizes, Index strides, int64_t start) {
  Offsets offsets(Product(sizes));
  ForEachIndex(sizes,
               [&](Index index, int64_t i) { offsets[i] = start + OffsetOf(index, strides); });
  return offsets;
}

Offsets OffsetsAlong(const Shape& shape, Index dims) {
  return StridedOffsets(Pick(shape.dims().values(), dims),
                        Pick(RowMajorStrides(shape.dims().values()), dims));
}

WindowWalker::WindowWalker(const Window& window, const Shape& base, Index base_dims,
                           Index kernel_strides)
    : window_(window),
      sizes_(Pick(base.dims().values(), base_dims)),
      strides_(Pick(RowMajorStrides(base.dims().values()), base_dims)),
      kernel_strides_(kernel_strides.begin(), kernel_strides.end()) {
  kernel_strides_.resize(base_dims.size(), 0);
}

const std::vector<WindowWalker::Tap>& WindowWalker::TapsAt(Index position) {
  taps_.assign(1, {0, 0});
  for (size_t d = 0; d < position.size(); ++d) {
    const WindowDim& dim = window_.dims[d];
    // Places count along the dilated base, before padding.
    const int64_t origin = position[d] * dim.stride - dim.pad_low.value();
    const int64_t last_place = (sizes_[d] - 1) * dim.base_dilation;
    const int64_t first = origin < 0 ? (-origin - 1) / dim.window_dilation + 1 : 0;
    outer_taps_.swap(taps_);
    taps_.clear();
    for (const Tap& outer : outer_taps_) {
      for (int64_t k = first; k < dim.size.value(); ++k) {
        const int64_t place = origin + k * dim.window_dilation;
        if (place > last_place) break;
        if (place % dim.base_dilation != 0) continue;
        taps_.push_back(
            {outer.base + place / dim.base_dilation * strides_[d],
             outer.kernel + (dim.reversed ? dim.size.value() - 1 - k : k) * kernel_strides_[d]});
      }
    }
  }
  return taps_;
}

}  // namespace hlo2cpp::eval

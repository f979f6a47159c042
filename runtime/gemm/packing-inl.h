// Packs operands ahead, for the many products that share them. The packed form belongs to one
// target, and suits any number of rows or columns in the other operand.
#if defined(HLO2CPP_RUNTIME_GEMM_PACKING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_PACKING_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_PACKING_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_PACKING_INL_H_
#endif

#include <cstddef>

#include "runtime/gemm/block_loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// Calls pack(operand, block) for each block of the depth, in each matrix of the batch.
template <typename T, typename From, typename Function>
void ForEachPackedBlock(const PackingShape& shape, const From* from, const Function& pack) {
  const auto operand =
      Operand<T>::Of(from, shape.strides.batch, shape.strides.depth, shape.strides.width);
  const size_t block_depth = PackedDepth(kTuning, shape.depth, sizeof(T));
  for (size_t batch = 0; batch < shape.batch; ++batch) {
    for (size_t first = 0; first < shape.depth; first += block_depth) {
      const Range depth = Range{0, shape.depth}.Block(first, block_depth);
      pack(operand, Block{batch, depth, {0, shape.width}});
    }
  }
}

}  // namespace gemm

// `packed` is aligned to 64 bytes, and has the type of the sums. It gets a row of PackedLhsStride
// for each of the operand's, and a GemmShape must give it those strides.
template <typename From, typename T>
void PackLhs(const Workers& /*workers*/, const PackingShape& shape, const From* a, T* packed,
             std::byte* /*shared_scratch*/) {
  const size_t stride = tiling::PackedLhsStride(shape.depth, sizeof(T));
  gemm::ForEachPackedBlock<T>(
      shape, a, [&](const gemm::Operand<T>& operand, const gemm::Block& block) HWY_ATTR {
        operand.Pack(block.batch, block.depth, block.columns, 1, stride,
                     packed + block.batch * shape.width * stride + block.depth.begin);
      });
}

// Likewise, with `depth` times PackedRhsStride elements for each matrix.
template <typename From, typename T>
void PackRhs(const Workers& /*workers*/, const PackingShape& shape, const From* b, T* packed,
             std::byte* /*shared_scratch*/) {
  const GemmShape product{shape.batch, 0, shape.width, shape.depth, {}, {/*batch=*/1, 0, 0}, {}};
  gemm::ForEachPackedBlock<T>(
      shape, b, [&](const gemm::Operand<T>& operand, const gemm::Block& block) HWY_ATTR {
        gemm::PackPanels(operand, block, /*depth_per_lane=*/1,
                         packed + gemm::PrepackedOffset<T>(product, block, block.depth.size()));
      });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_PACKING_INL_H_

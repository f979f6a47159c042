// What a compiler needs to know about a convolution. The answers hold on every target.
#ifndef HLO2CPP_RUNTIME_CONV_PLAN_H_
#define HLO2CPP_RUNTIME_CONV_PLAN_H_

#include <cstddef>

#include "runtime/conv/geometry.h"
#include "runtime/conv/shape.h"
#include "runtime/gemm/plan.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

// The header that defines Convolve.
inline constexpr const char* kConvHeader = "runtime/conv/conv-inl.h";

// Of one phase's weights, once they are packed.
constexpr size_t PackedPhaseElements(const GemmShape& product, size_t output_bytes) {
  return product.batch * product.k * PackedRhsStride(product.n, output_bytes);
}

// What PackConvKernel writes: the packed weights of each phase in turn.
constexpr size_t PackedKernelElements(const ConvShape& shape, size_t output_bytes) {
  size_t count = 0;
  if (conv_geometry::HasNoOutput(shape)) return count;
  const conv_geometry::Geometry geometry(shape, /*holds_lanes=*/true);
  for (size_t index = 0; index < geometry.Phases(); ++index)
    count += PackedPhaseElements(geometry.ProductOf(geometry.GetPhase(index)), output_bytes);
  return count;
}

// Element sizes are in bytes.
constexpr ScratchBytes ConvScratch(const ConvShape& shape, size_t input_bytes,
                                   size_t output_bytes) {
  ScratchBytes bytes;
  if (conv_geometry::HasNoOutput(shape)) return bytes;
  const conv_geometry::Geometry geometry(shape, input_bytes == output_bytes);
  for (size_t index = 0; index < geometry.Phases(); ++index) {
    const conv_geometry::Phase phase = geometry.GetPhase(index);
    const GemmShape sizes = geometry.ProductOf(phase);
    const ScratchBytes product = GemmScratch(conv_geometry::StrategyFor(shape, sizes), sizes,
                                             output_bytes, shape.kernel_is_packed);
    bytes.shared = tiling::Max(bytes.shared, LayOutScratch(geometry, phase, output_bytes).end);
    bytes.per_worker = tiling::Max(bytes.per_worker, product.per_worker);
  }
  return bytes;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CONV_PLAN_H_

// Gemm<GemmStrategy::kPrepacked>, for weights that outlive many products.
#if defined(HLO2CPP_RUNTIME_GEMM_PREPACKED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_PREPACKED_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_PREPACKED_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_PREPACKED_INL_H_
#endif

#include <cstddef>

#include "runtime/gemm/block_loops-inl.h"
#include "runtime/gemm/gemm-inl.h"
#include "runtime/gemm/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

// Packs `b` for products of this shape and these types, on this target. `packed` holds
// PackedWeightsBytes and is aligned to 64 bytes. Pass it as `b`, cast to const TB*.
template <typename TA, typename TC, typename TB>
void PackGemmWeights(const GemmShape& shape, const TB* b, std::byte* packed) {
  using Rule = gemm::RuleFor<TA, TB, TC>;
  const auto operand = gemm::OperandFor<Rule>(b, shape.b.batch, shape.b.depth, shape.b.column);
  const size_t block_depth =
      tiling::ChooseBlocking(gemm::kTuning, shape, sizeof(TC), Rule::kDepthPerLane).depth;
  for (size_t batch = 0; batch < (shape.b.batch == 0 ? 1 : shape.batch); ++batch) {
    for (size_t depth = 0; depth < shape.k; depth += block_depth) {
      const gemm::Block block{
          batch, tiling::Range{0, shape.k}.Block(depth, block_depth), {0, shape.n}};
      const size_t steps = tiling::DivideUp(block.depth.size(), Rule::kDepthPerLane);
      gemm::PackPanels(
          operand, block, steps,
          reinterpret_cast<TC*>(packed) + gemm::PrepackedOffset<TC>(shape, block, steps));
    }
  }
}

namespace gemm {

template <>
struct Strategy<GemmStrategy::kPrepacked> {
  template <typename TA, typename TB, typename TC>
  static void Run(const Workers& workers, const GemmShape& shape, const TA* a, const TB* packed,
                  TC* c, GemmEpilogue epilogue) {
    using Rule = RuleFor<TA, TB, TC>;
    BlockedProduct<TC> product{shape,
                               OperandFor<Rule>(a, shape.a.batch, shape.a.depth, shape.a.row),
                               {},
                               c,
                               epilogue,
                               kTiles<Rule>,
                               Rule::kDepthPerLane};
    product.prepacked = reinterpret_cast<const TC*>(packed);
    MultiplyBlocked(workers, product);
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_PREPACKED_INL_H_

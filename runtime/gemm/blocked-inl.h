// Gemm<GemmStrategy::kBlocked>.
#if defined(HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_
#endif

#include "runtime/gemm/block_loops-inl.h"
#include "runtime/gemm/gemm-inl.h"
#include "runtime/gemm/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

template <>
struct Strategy<GemmStrategy::kBlocked> {
  template <typename TA, typename TB, typename TC>
  static void Run(const Workers& workers, const GemmShape& shape, const TA* a, const TB* b, TC* c,
                  GemmEpilogue epilogue) {
    using Rule = RuleFor<TA, TB, TC>;
    BlockedProduct<TC> product{shape,
                               OperandFor<Rule>(a, shape.a.batch, shape.a.depth, shape.a.row),
                               OperandFor<Rule>(b, shape.b.batch, shape.b.depth, shape.b.column),
                               c,
                               epilogue,
                               kTiles<Rule>,
                               Rule::kDepthPerLane};
    if constexpr (Rule::kDepthPerLane == 1) product.packing_tiles = kPackingTiles<Rule, TB>;
    MultiplyBlocked(workers, product);
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_

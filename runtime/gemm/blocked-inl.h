// Gemm<GemmStrategy::kBlocked>.
#if defined(HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_
#endif

#include <cstdint>
#include <type_traits>

#include "runtime/gemm/block_loops-inl.h"
#include "runtime/gemm/gemm-inl.h"
#include "runtime/gemm/narrow/matrix-inl.h"
#include "runtime/gemm/narrow/rules-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// The type of an operand's elements, as far as the choice of a rule goes. Stand-ins that cannot be
// read as words count as having the type of the sums.
template <typename TC, typename From>
From ElementOf(const From*);
template <typename TC, typename Element>
Element ElementOf(NarrowWeights<Element>);
template <typename TC>
TC ElementOf(...);

template <typename Rule, uint32_t kFlip, typename From>
Operand<typename Rule::Lane> OperandFor(const Generated<From>& generated, size_t batch,
                                        size_t depth, size_t width) {
  auto operand = OperandFor<Rule, kFlip>(static_cast<const From*>(nullptr), batch, depth, width);
  operand.holds_lanes = false;
  operand.prologue = generated;
  return operand;
}

template <typename Rule, uint32_t kFlip>
Operand<typename Rule::Lane> OperandFor(Packed packed, size_t batch, size_t depth, size_t width) {
  using T = typename Rule::Lane;
  return Operand<T>::Of(static_cast<const T*>(packed.data), batch, depth, width);
}

template <typename Rule, typename B, typename T>
void SetRhs(B b, BlockedProduct<T>& product) {
  const auto& strides = product.shape.b;
  product.b = OperandFor<Rule, 0>(b, strides.batch, strides.depth, strides.column);
  if constexpr (std::is_same_v<B, Packed>) {
    product.prepacked = static_cast<const T*>(b.data);
  } else if constexpr (std::is_pointer_v<B> && Rule::kDepthPerLane == 1) {
    product.packing_tiles = kPackingTiles<Rule, decltype(ElementOf<T>(b))>;
  }
}

template <typename Rule, typename Element, typename Scale, size_t kGroup, typename T>
void SetRhs(NarrowWeights<Element, Scale, kGroup> b, BlockedProduct<T>& product) {
  product.narrow = PanelsFor<Rule>(b, product.shape.k, product.shape.n);
}

template <>
struct Strategy<GemmStrategy::kBlocked> {
  template <typename Dots = NativeDots, typename A, typename B, typename TC>
  static void Run(const Workers& workers, const GemmShape& shape, A a, B b, TC* c,
                  GemmEpilogue epilogue) {
    WithRule<decltype(ElementOf<TC>(a)), decltype(ElementOf<TC>(b)), TC, Dots>(
        [&](auto rule) HWY_ATTR {
          using Rule = decltype(rule);
          BlockedProduct<TC> product{
              shape,    OperandFor<Rule, Rule::kFlip>(a, shape.a.batch, shape.a.depth, shape.a.row),
              {},       c,
              epilogue, MicroKernel<TC>::template Of<Rule>()};
          SetRhs<Rule>(b, product);
          MultiplyBlocked(workers, product);
        });
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_

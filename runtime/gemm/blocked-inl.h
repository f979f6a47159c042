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
#include "runtime/gemm/pairs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// The type of an operand's elements, as far as the choice of a rule goes.
template <typename TC, typename From>
From ElementOf(const From*);
template <typename TC, typename From>
From ElementOf(Generated<From>);
template <typename TC>
TC ElementOf(Packed);
template <typename TC>
int8_t ElementOf(PackedPairs);

template <typename Rule, typename From>
Operand<typename Rule::Lane> OperandFor(const Generated<From>& generated, size_t batch,
                                        size_t depth, size_t width) {
  static_assert(Rule::kDepthPerLane == 1);
  auto operand = OperandFor<Rule>(static_cast<const From*>(nullptr), batch, depth, width);
  operand.holds_lanes = false;
  operand.prologue = generated;
  return operand;
}

template <typename Rule>
Operand<typename Rule::Lane> OperandFor(Packed packed, size_t batch, size_t depth, size_t width) {
  using T = typename Rule::Lane;
  return Operand<T>::Of(static_cast<const T*>(packed.data), batch, depth, width);
}

template <>
struct Strategy<GemmStrategy::kBlocked> {
  template <typename A, typename B, typename TC>
  static void Run(const Workers& workers, const GemmShape& shape, A a, B b, TC* c,
                  GemmEpilogue epilogue) {
    using TB = decltype(ElementOf<TC>(b));
    using Rule = RuleFor<decltype(ElementOf<TC>(a)), TB, TC>;
    BlockedProduct<TC> product{shape,
                               OperandFor<Rule>(a, shape.a.batch, shape.a.depth, shape.a.row),
                               OperandFor<Rule>(b, shape.b.batch, shape.b.depth, shape.b.column),
                               c,
                               epilogue,
                               kTiles<Rule>,
                               Rule::kDepthPerLane};
    product.a_is_packed_in_pairs = std::is_same_v<A, PackedPairs>;
    if constexpr (std::is_base_of_v<Packed, B>) {
      product.prepacked = static_cast<const TC*>(b.data);
    } else if constexpr (std::is_pointer_v<B> && Rule::kDepthPerLane == 1) {
      product.packing_tiles = kPackingTiles<Rule, TB>;
    }
    MultiplyBlocked(workers, product);
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_BLOCKED_INL_H_

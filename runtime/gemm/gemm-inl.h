// The entry point of matrix products. Include the header of each strategy that is used as well.
#if defined(HLO2CPP_RUNTIME_GEMM_GEMM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_GEMM_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_GEMM_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_GEMM_INL_H_
#endif

#include <cstddef>

#include "runtime/gemm/shape.h"
#include "runtime/simd-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// Each strategy's header specialises this with a function Run.
template <GemmStrategy>
struct Strategy;

}  // namespace gemm

// The product of `a` and `b`, summed in TC. Each operand is a pointer, or one of the stand-ins of
// shape.h. For float, its elements are float, BF16, F16 or integers of up to 16 bits; for double,
// double; for int32_t, which wraps, int32_t or narrower integers. GemmScratch gives the scratch
// that is needed, none of which is shared.
template <GemmStrategy kStrategy, typename A, typename B, typename TC>
void Gemm(const Workers& workers, const GemmShape& shape, A a, B b, TC* c,
          std::byte* /*shared_scratch*/, GemmEpilogue epilogue = {}) {
  if (shape.batch == 0 || shape.m == 0 || shape.n == 0) return;
  gemm::Strategy<kStrategy>::Run(workers, shape, a, b, c, epilogue);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_GEMM_INL_H_

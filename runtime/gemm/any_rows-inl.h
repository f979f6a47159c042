// Products whose number of rows is chosen at run time.
#if defined(HLO2CPP_RUNTIME_GEMM_ANY_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_ANY_ROWS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_ANY_ROWS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_ANY_ROWS_INL_H_
#endif

#include <cstddef>

#include "runtime/gemm/blocked-inl.h"
#include "runtime/gemm/matrix_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

// The micro-kernel takes as long for one row as for four, so one row goes as a vector. It needs the
// scratch of either strategy.
template <typename TA, typename TB, typename TC>
void GemmOfAnyRows(const Workers& workers, const GemmShape& shape, const TA* a, const TB* b, TC* c,
                   std::byte* shared_scratch, GemmEpilogue epilogue = {}) {
  if (shape.m == 1) {
    Gemm<GemmStrategy::kMatrixVector>(workers, shape, a, b, c, shared_scratch, epilogue);
  } else {
    Gemm<GemmStrategy::kBlocked>(workers, shape, a, b, c, shared_scratch, epilogue);
  }
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_ANY_ROWS_INL_H_

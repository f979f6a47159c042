// Highway, as every per-target header of the runtime sees it.
#if defined(HLO2CPP_RUNTIME_SIMD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_SIMD_INL_H_
#undef HLO2CPP_RUNTIME_SIMD_INL_H_
#else
#define HLO2CPP_RUNTIME_SIMD_INL_H_
#endif

#include "hwy/highway.h"

namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE

#endif  // HLO2CPP_RUNTIME_SIMD_INL_H_

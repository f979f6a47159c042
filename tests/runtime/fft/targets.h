// The Fourier transform as compiled for each target.
#ifndef HLO2CPP_TESTS_RUNTIME_FFT_TARGETS_H_
#define HLO2CPP_TESTS_RUNTIME_FFT_TARGETS_H_

#include <cstddef>
#include <vector>

#include "runtime/fft/plan.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

struct FftTarget {
  using Function = void (*)(const Workers&, const FftShape&, const void* operand,
                            const uint8_t* table, void* result, std::byte* shared_scratch);
  const char* name;
  Function for_float;
  Function for_double;
};

// The targets that this machine can run.
std::vector<FftTarget> FftTargets();

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_FFT_TARGETS_H_

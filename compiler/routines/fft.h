// Fourier transforms, as calls of runtime/fft.
#ifndef HLO2CPP_COMPILER_ROUTINES_FFT_H_
#define HLO2CPP_COMPILER_ROUTINES_FFT_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/routines/routine.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// `fft` is a verified instruction of that opcode.
llvm::Expected<Routine> DescribeFft(const Instruction& fft);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_FFT_H_

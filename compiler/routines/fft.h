// Fourier transforms, as calls of runtime/fft.
#ifndef HLO2CPP_COMPILER_ROUTINES_FFT_H_
#define HLO2CPP_COMPILER_ROUTINES_FFT_H_

#include "compiler/routines/routine.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// The table that a verified `fft` needs. It is for the greatest batch, and serves any smaller one.
FftTable TableOf(const Instruction& fft);
// Fails if the transform is too long.
llvm::Error CheckFftLength(const Instruction& fft);
int64_t TableBytes(const FftTable& table);

// Of a kFftWithTable or a kFftTable.
Routine DescribeFft(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_FFT_H_

// Makes the smaller operand of a convolution its kernel. The gradient of a transposed convolution's
// weights comes the other way round: a huge window slides over a dilated input, and most of its
// taps meet zeros.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_SWAP_CONVOLUTIONS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_SWAP_CONVOLUTIONS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Returns whether anything changed.
bool SwapConvolutionOperands(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_SWAP_CONVOLUTIONS_H_

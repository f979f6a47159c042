// Gives a dilated convolution only the parts of its input that its taps reach. A streaming network
// has few outputs and a long history, most of which lies between the taps.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_CONVOLUTION_TAPS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_CONVOLUTION_TAPS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Returns whether anything changed.
bool SkipBetweenTaps(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_CONVOLUTION_TAPS_H_

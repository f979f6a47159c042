// Makes a dot of each convolution of single pixels whose features are last. Tiles can then cut it
// between any two pixels.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_POINTWISE_CONVOLUTIONS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_POINTWISE_CONVOLUTIONS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Returns whether anything changed.
bool PointwiseConvolutionsToDots(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_POINTWISE_CONVOLUTIONS_H_

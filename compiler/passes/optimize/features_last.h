// Keeps the features of a convolutional network innermost from layer to layer, which is how the
// micro-kernel writes them and how a depthwise layer or a pooling fills its vectors. A convolution
// then ends in a transpose, which sinks through the ops that follow until the next one absorbs it.
// Takes the simplified form, and leaves transposes for the simplifier to cancel.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_FEATURES_LAST_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_FEATURES_LAST_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool MoveFeaturesLast(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_FEATURES_LAST_H_

// Keeps every product and convolution from the runtime, whose micro-kernels need scratch memory and
// packed copies of weights. Loops read their operands where they lie.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_PRODUCTS_IN_LOOPS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_PRODUCTS_IN_LOOPS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool KeepProductsInLoops(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_PRODUCTS_IN_LOOPS_H_

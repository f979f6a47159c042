// Turns a product with one-hot rows into a lookup in the other operand.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_ONE_HOT_PRODUCTS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_ONE_HOT_PRODUCTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The results are the same, even where the zeros would have met an infinity. Returns whether
// anything changed.
bool LookUpOneHotProducts(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_ONE_HOT_PRODUCTS_H_

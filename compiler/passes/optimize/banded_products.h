// Leaves the zeros out of a product with a constant, banded matrix, which is how JAX resizes
// images.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_BANDED_PRODUCTS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_BANDED_PRODUCTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Each block of the matrix's rows multiplies only the window of the other operand that it needs.
// The results are the same, even where the zeros would have met an infinity. Returns whether
// anything changed.
bool MultiplyBandsOnly(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_BANDED_PRODUCTS_H_

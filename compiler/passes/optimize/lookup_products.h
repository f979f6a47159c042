// Multiplies a whole array once, where a product would take its rows one lookup at a time.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_LOOKUP_PRODUCTS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_LOOKUP_PRODUCTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// A graph network multiplies each node's row again for each of its edges, and a recurrent one takes
// its inputs a row to a trip. The lookup moves after the product, which in a loop can then be
// hoisted. A concatenation with such a part becomes a sum of products. Returns whether anything
// changed.
bool MultiplyBeforeLookups(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_LOOKUP_PRODUCTS_H_

// Gives the ops that reinterpret bytes a meaning that does not depend on layouts.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_BITCASTS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_BITCASTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Turns bitcast into transposes and reshapes, and leaves bitcast-convert only between numbers of
// one width. It reads the operands' layouts, which other passes do not preserve, so it runs first.
// Returns whether anything changed.
bool ExpandBitcasts(Module& module);

// Whether ExpandBitcasts is right for this bitcast, given that it knows nothing of tiles.
bool TilesKeepElementOrder(const Instruction& bitcast);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_BITCASTS_H_

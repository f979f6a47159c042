// Turns the side effects of the user's functions into data flow, so that no later stage has to know
// of them. Each such call takes and returns a token, a pred[] whose value means nothing. One chain
// of tokens runs through the calls in the order of the text, through loops and branches, and out of
// the entry. So none can be dropped, merged, repeated or reordered. HLO's own tokens hold no
// data, and are gone from the core form.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_ORDER_EFFECTS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_ORDER_EFFECTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Takes the parser's form, before any dead code is removed. Returns whether anything changed.
bool OrderEffects(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_ORDER_EFFECTS_H_

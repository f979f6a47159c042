// Brings sort and topk into the few forms that the runtime has.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_CANONICALIZE_SORTS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_CANONICALIZE_SORTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Many short rows get a sorting network instead. Afterwards both work along the last dimension, and
// only their last result is used: the positions, from which gathers make the sorted arrays.
// - A sort's last operand is an s32 iota. If its comparator can be replaced by keys, it is
//   sort(u32 or u64 keys, iota) in ascending order.
// - A topk finds the largest of u32 or u64 keys.
// Which of the two finds the first k of an order on keys depends on k alone, not on how the module
// spelled it. Takes the simplified form, and leaves dead code. Returns whether anything changed.
bool CanonicalizeSorts(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_CANONICALIZE_SORTS_H_

// A product of a softmax, as in attention, becomes a softmax-dot. The runtime does that a block of
// each row at a time, and rescales its sums when a row's maximum grows, so no row is ever whole in
// memory. How the rows are shifted and normalised may be any elementwise function of their maxima
// and sums.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_ONLINE_SOFTMAX_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_ONLINE_SOFTMAX_H_

#include "compiler/cost/machine.h"
#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Takes dots in the runtime's form, and leaves dead code.
bool MakeSoftmaxOnline(Module& module, const Machine& machine);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_ONLINE_SOFTMAX_H_

// Puts unpack(pack(x)) in the place of each operand of a product or convolution that is used many
// times over: in every run, on every trip of a loop, or for every tile. The pack is then an op like
// any other, which later passes share, hoist out of loops, and take out of runs.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_PACK_OPERANDS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_PACK_OPERANDS_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// `tile_counts` has the products that run tile by tile. Returns whether anything changed.
bool PackOperands(Module& module, const llvm::DenseMap<const Instruction*, int64_t>& tile_counts);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_PACK_OPERANDS_H_

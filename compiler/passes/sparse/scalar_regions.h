// Finds the parts of a computation that could each become one scalar graph.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_REGIONS_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_REGIONS_H_

#include <vector>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// Connected ops on small, static arrays, whose every element's operands are known at compile time.
// No path leaves it and comes back.
struct ScalarRegion {
  std::vector<Instruction*> inputs;
  // Operands first. The constants and broadcasts among them may be in other regions too.
  std::vector<const Instruction*> ops;
  std::vector<Instruction*> outputs;  // Those of `ops` that something else reads.
  int64_t elements = 0;               // That expanding it visits.
};

// Short counted loops are in regions only if `unrolls`. `constants` are FindConstantValues's: what
// is computed from weights is left outside, to be computed once.
std::vector<ScalarRegion> FindScalarRegions(const Computation& computation,
                                            const llvm::DenseSet<const Instruction*>& constants,
                                            bool unrolls);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_REGIONS_H_

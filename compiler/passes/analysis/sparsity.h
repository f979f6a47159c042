// Finds the structural zeros of each array: the elements that are zero in every run. It follows
// them through every op, loop and call, in the module's own arithmetic, so 0 * x is zero only
// under Arithmetic::kFast or if x is known to be finite.
//
// Only nonzeros are listed, so a dense array costs nothing and a sparse one its nonzeros. Once a
// fixed budget is spent, whatever is left counts as dense. So does what depends on a size that is
// chosen at run time.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_SPARSITY_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_SPARSITY_H_

#include "compiler/passes/analysis/pattern.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

class Sparsity {
 public:
  // Takes the flat form.
  explicit Sparsity(const Module& module);

  // The elements that can be other than 0 or -0, on any trip and in any call. Dense for an
  // instruction that was made later.
  Pattern Of(const Instruction& array) const { return patterns_.lookup(&array); }

 private:
  llvm::DenseMap<const Instruction*, Pattern> patterns_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_SPARSITY_H_

// Folds the constant scales of each feature that follow a convolution into its constant kernel, and
// adds up its constant offsets. What is left of a batch norm is then one addition. Takes the
// simplified form, and leaves dead code.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_BATCH_NORMS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_BATCH_NORMS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool FoldBatchNorms(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_BATCH_NORMS_H_

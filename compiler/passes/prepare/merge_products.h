// Makes one product of those that share their rows and have quantised weights, as a transformer's
// queries, keys and values do. Decoding then makes fewer calls, each large enough to share among
// threads. Other weights are left alone: vectors read them in place, and many rows would gain
// nothing and lose their epilogues.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_MERGE_PRODUCTS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_MERGE_PRODUCTS_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/ArrayRef.h"

namespace hlo2cpp {

// Takes all the modules of a library, once their operands are packed and their equal values merged,
// since no weight may end up in two packs. Leaves dead code.
void MergeProducts(llvm::ArrayRef<Module*> modules);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_MERGE_PRODUCTS_H_

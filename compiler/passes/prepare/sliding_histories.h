// Keeps a history in a ring, so that a step writes only what is new. Such a state drops a block at
// one end and gains one at the other, as the input of a streaming convolution does.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_SLIDING_HISTORIES_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_SLIDING_HISTORIES_H_

#include <vector>

#include "compiler/hlo/graph/library_function.h"

namespace hlo2cpp {

// Takes the core form. In each function that uses such a state, the ring's storage takes its place,
// and its cursor becomes a further argument and result.
std::vector<Ring> KeepHistoriesInRings(llvm::MutableArrayRef<LibraryFunction> functions);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_SLIDING_HISTORIES_H_

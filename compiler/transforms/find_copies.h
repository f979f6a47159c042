// Hands to the runtime the loops that it does better: long copies, those of types that registers
// widen, and transpositions.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_FIND_COPIES_H_
#define HLO2CPP_COMPILER_TRANSFORMS_FIND_COPIES_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Only marks them, so that they are not vectorised but can still be shared among tasks.
void FindCopies(Function& kernel);

// Makes each marked loop a Copy or a CopyTransposed.
void ReplaceCopyLoops(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_FIND_COPIES_H_

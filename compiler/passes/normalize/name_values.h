// Names reach the generated code. Gives the parameters and results of loops and conditionals the
// names of their values, where their own say only how they travel, as `get-tuple-element.5` does.
// An op that has no scope or function of the user's takes its context from an argument that it
// reads.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_NAME_VALUES_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_NAME_VALUES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool NameValues(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_NAME_VALUES_H_

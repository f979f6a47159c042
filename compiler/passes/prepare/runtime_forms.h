// Rewrites the core form into the ops that the schedule expects: canonical products and
// convolutions, FFTs with their tables, and trees in place of long reductions.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_RUNTIME_FORMS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_RUNTIME_FORMS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The simplifier would undo this, so it must not run afterwards.
bool ChooseRuntimeForms(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_RUNTIME_FORMS_H_

// Brings a module to the flat form, in which arrays travel one by one. Parameters are arrays; the
// entry, loop bodies, branches and functions return a `tuple` of arrays; while and conditional take
// FlatOperands; and any other tuple is used only by get-tuple-element. Tokens go, and so
// does add-dependency. Runs after InlineCalls and ExpandOps.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_FLATTEN_TUPLES_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_FLATTEN_TUPLES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool FlattenTuples(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_FLATTEN_TUPLES_H_

// The core form: what Optimize leaves, and all that the back end handles.
// - No instruction is dead, and no computation unused. There are no tokens.
// - Parameters are arrays. The entry, a loop body, a branch and a function return a `tuple` of
//   arrays; any other tuple is a result that only get-tuple-element reads. while and conditional
//   take FlatOperands, and share their computations with nothing.
// - Reducers, comparators and combiners hold only scalar elementwise ops, constants and sizes.
// - An empty array is a parameter, a constant or part of a tuple, read by a root or a routine.
//   Such a constant is reshaped if its other dimensions are not static. Any array may be empty at
//   only some sizes.
// - The operands of an elementwise op have its dimensions. What ExpandOps expands is gone.
// - Complex values pass only between the interface, routines, real, imag and complex.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_CORE_FORM_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_CORE_FORM_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// A failure is a bug in the passes.
llvm::Error CheckCoreForm(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_CORE_FORM_H_

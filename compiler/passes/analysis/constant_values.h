// Finds the values that are the same in every run, or on every trip of a loop.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_CONSTANT_VALUES_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_CONSTANT_VALUES_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// Those that depend only on constants and weights, and on no size. Leaves out whatever runs code of
// the user's, and loops that a run may not reach, since those might never end. Takes the core form.
llvm::DenseSet<const Instruction*> FindConstantValues(const Module& module);

// The values of loops' bodies that are the same on every trip.
llvm::DenseSet<const Instruction*> FindLoopInvariants(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_CONSTANT_VALUES_H_

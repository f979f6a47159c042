// Labels for a module that reaches Python as HLO, as one that XLA has partitioned does.
#ifndef HLO2CPP_COMPILER_COMMANDS_HLO_LABELS_H_
#define HLO2CPP_COMPILER_COMMANDS_HLO_LABELS_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/stablehlo/labels.h"

namespace hlo2cpp {

// Replaces the entry's names, aliases and state. Its parameters and results must be arrays.
llvm::Error ApplyLabels(const stablehlo::Labels& labels, Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_HLO_LABELS_H_

// Sorts many short rows by a fixed sequence of exchanges between their columns. These are
// elementwise ops, so a lane takes a row, and a median drops the exchanges that it does not need.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_SORTING_NETWORKS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_SORTING_NETWORKS_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"

namespace hlo2cpp {

// What stands for `sort`, whose comparator is a scalar computation. Null if the rows are too long
// or too few.
Instruction* ExpandSortingNetwork(Builder& b, const Instruction& sort);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_SORTING_NETWORKS_H_

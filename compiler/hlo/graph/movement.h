// The ops that only move elements.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_MOVEMENT_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_MOVEMENT_H_

#include <cstddef>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// If `op` only moves elements, how many of its first operands they come from; otherwise 0.
size_t MovedOperandCount(const Instruction& op);

// A reshape, transpose, slice or broadcast.
bool IsRearrangement(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_MOVEMENT_H_

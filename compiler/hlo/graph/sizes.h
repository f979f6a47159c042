// Replaces the size variables of a graph: by numbers for `--size` and for the interpreter, and by
// variables with a range for `--bound`.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_SIZES_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_SIZES_H_

#include "compiler/hlo/graph/attributes.h"
#include "compiler/hlo/graph/extent.h"
#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp {

Shape SubstituteSizes(const Shape& shape, Extent::Substitution substitution);
// In its shape and its attributes, but not in its operands or callees.
void SubstituteSizes(Instruction& instruction, Extent::Substitution substitution);
// Everywhere. Module::sizes keeps those that are still variables, and assertions that now hold at
// all sizes are dropped.
void SubstituteSizes(Module& module, Extent::Substitution substitution);

// Each takes a value for every variable that it meets.
Shape AtSizes(const Shape& shape, const SizeValues& values);
Module AtSizes(const Module& module, const SizeValues& values);

// Whether its shape, its operands' shapes and its attributes have no variable. Its callees may.
bool IsStatic(const Instruction& instruction);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_SIZES_H_

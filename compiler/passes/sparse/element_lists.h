// Instructions that read or write a static array at a constant list of row-major offsets.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_ELEMENT_LISTS_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_ELEMENT_LISTS_H_

#include <optional>
#include <vector>

#include "compiler/passes/analysis/pattern.h"
#include "compiler/passes/rewriting/builder.h"

namespace hlo2cpp {

// A vector of the elements at `offsets`, of which there is at least one.
Instruction* GatherElements(Builder& builder, Instruction* array, const Offsets& offsets);
// An array of `shape` that has `elements` at `offsets`, and zeros elsewhere.
Instruction* ScatterElements(Module& module, Builder& builder, Instruction* elements,
                             const Offsets& offsets, const Shape& shape);

// Whether it is a scatter into one array whose updates replace what is there.
bool IsAssigningScatter(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_ELEMENT_LISTS_H_

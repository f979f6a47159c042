// A product with quantised weights may be written as one for each group of its depth, whose results
// are scaled and then added up. This makes it one product of scaled operands, which is the spelling
// that packing knows. Takes the core form, and leaves dead code.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_GROUP_SCALES_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_GROUP_SCALES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool MoveGroupScalesIntoProducts(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_GROUP_SCALES_H_

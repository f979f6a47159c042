// Says what may be worked out at compile time, because the generated code would get the same bits.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_EXACT_FOLDING_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_EXACT_FOLDING_H_

#include <cstdint>

#include "compiler/hlo/graph/element_type.h"
#include "compiler/hlo/graph/opcode.h"

namespace hlo2cpp {

// Of an elementwise op whose result has this type.
bool FoldsExactly(Opcode opcode, ElementType type);

// No op that reads or gives a denormal is folded, since whether a run flushes it is decided later.
bool IsDenormal(ElementType type, uint64_t bits);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_EXACT_FOLDING_H_

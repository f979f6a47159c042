// Recognises reducers that may be reordered, and windows that are scans.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_REDUCERS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_REDUCERS_H_

#include <optional>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The associative and commutative op by which a reducer combines its result number `result` with
// the matching element and nothing else, if it does.
std::optional<Opcode> MonoidOf(const Computation& reducer, size_t result);
// The value that such an op leaves its other operand unchanged by.
Literal IdentityOf(Opcode monoid, ElementType type);

// A reduce-window whose every window runs from one end of `dim` to the element's own position.
struct Scan {
  int64_t dim;
  bool backwards;
};
std::optional<Scan> AsScan(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_REDUCERS_H_

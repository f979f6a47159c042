// The loop that most passes share: replace instructions one at a time, operands first.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_REWRITE_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_REWRITE_H_

#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

// Returns the replacement for an instruction, or null to keep it. The instruction's operands have
// been replaced already, and what the rule builds goes before it.
using Rule = llvm::function_ref<Instruction*(Builder&, Instruction&)>;

// Applies `rule` once to each instruction that was there at the start, and returns whether it
// replaced any. A replaced instruction is deleted; its operands are left for RemoveDeadCode.
// If its replacement is a `tuple`, its get-tuple-elements give way to the elements.
bool Rewrite(Computation& computation, Rule rule);
// The same for each computation, callees first. Nothing is deleted until the end, so a new
// instruction cannot be taken for an old one that an analysis knows by its address.
bool Rewrite(Module& module, Rule rule);

// Those that it has now, for a loop that adds more.
std::vector<Computation*> ListComputations(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_REWRITE_H_

// Rewrites the collectives of a partitioned module as transfers of bytes (routines/transfers.h) and
// ordinary ops. So any reducer and any type works, the arithmetic fuses with what follows, and the
// order of a sum is ours and not MPI's: every member gets the same bits, on every run.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_COLLECTIVES_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_COLLECTIVES_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Of an op that InvolvesRanks, in a module of several partitions: its groups and its shapes.
llvm::Error CheckCollective(const Module& module, const Instruction& op);

// Takes the parser's form, in which each op that can run has passed that check. Returns whether
// anything changed.
bool ExpandCollectives(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_COLLECTIVES_H_

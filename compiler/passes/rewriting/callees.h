// Edits that cross the boundary between an instruction and its callees.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_CALLEES_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_CALLEES_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

using ValueMap = llvm::DenseMap<const Instruction*, Instruction*>;

// What `values` gives for each operand of `instruction`.
llvm::SmallVector<Instruction*> MappedOperands(const Instruction& instruction,
                                               const ValueMap& values);

// Copies the instructions of `callee` and returns the copy of its root. Copies share their callees
// with the originals.
Instruction* InlineBody(Builder& builder, const Computation& callee, Builder::Operands arguments);

// Puts what `build` makes at the start of `computation`.
void Prepend(Computation& computation, llvm::function_ref<void(Builder&)> build);
void ReplaceUses(Computation& computation, const ValueMap& replacements);

// Gives a flat while or conditional more arguments, which a loop passes through unchanged.
void AddArguments(Instruction& caller, Builder::Operands values);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_CALLEES_H_

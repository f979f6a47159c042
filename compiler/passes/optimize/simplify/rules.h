// The simplifier's rules, a file for each family.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_SIMPLIFY_RULES_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_SIMPLIFY_RULES_H_

#include <optional>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"

namespace hlo2cpp {

// Returns an equal value that is simpler, or null. The instruction's operands are simplified
// already, and what the rule builds is simplified in turn, or thrown away if it returns null.
using SimplifyRule = Instruction* (*)(Builder&, Instruction&);

// The result of the first of `rules` that fits.
Instruction* FirstThatFits(llvm::ArrayRef<SimplifyRule> rules, Builder& builder,
                           Instruction& instruction);

// Each of these takes any instruction.
Instruction* SimplifyArithmetic(Builder& builder, Instruction& instruction);
Instruction* SimplifyControlFlow(Builder& builder, Instruction& instruction);
Instruction* SimplifyConversion(Builder& builder, Instruction& instruction);
Instruction* SimplifyFloorDivision(Builder& builder, Instruction& instruction);
Instruction* SimplifyIndexing(Builder& builder, Instruction& instruction);
Instruction* SimplifyReshaping(Builder& builder, Instruction& instruction);
Instruction* SimplifySizes(Builder& builder, Instruction& instruction);
Instruction* SimplifySlicing(Builder& builder, Instruction& instruction);
// Identities that hold only under Arithmetic::kFast.
Instruction* SimplifyFastMath(Builder& builder, Instruction& instruction);
// Does an elementwise op before the broadcasts or reshapes of its operands.
Instruction* ComputeBeforeReshaping(Builder& builder, Instruction& instruction);
// Subtracts the elements that it visits from `budget`, and folds nothing that does not fit.
Instruction* FoldConstants(Builder& builder, Instruction& instruction, int64_t& budget);

// A value that repeats `source`, whose dimensions are `dims` of the value, ascending.
struct Repetition {
  Instruction* source;
  Dims dims;
};
// Of a broadcast, or of an iota of several dimensions, whose source this builds.
std::optional<Repetition> AsRepetition(Builder& builder, Instruction& value);

// The dimensions whose size is not 1.
Dims NonUnitDims(const Shape& shape);
// Whether `value` is a reshape that only adds and drops dimensions of size 1.
bool IsUnitReshape(const Instruction& value);
// A dynamic slice's `start` once it is clamped to [0, highest], if that is known.
std::optional<Extent> KnownStart(const Instruction& start, Extent highest);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_SIMPLIFY_RULES_H_

// The larger expansions of ExpandOps, a file for each. Each returns the replacement for its op.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_EXPANSIONS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_EXPANSIONS_H_

#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// The type in which a chain of arithmetic on `type` is done, to be rounded once at its end.
inline ElementType ArithmeticType(ElementType type) {
  return IsNarrowFloat(type) ? ElementType::kF32 : type;
}

Instruction* ExpandBatchNorm(Module& module, Builder& b, const Instruction& norm);
Instruction* ExpandCublasProduct(Builder& b, const Instruction& call);
Instruction* ExpandMultiplyHigh(Builder& b, const Instruction& product);
Instruction* ExpandNarrowMultiplyAdd(Builder& b, const Instruction& fma);
Instruction* ExpandRng(Builder& b, const Instruction& rng);
Instruction* ExpandSelectAndScatter(Module& module, Builder& b, const Instruction& op);

// lgamma or digamma of `x`, computed in f64: their formulas cancel, and need the spare digits.
inline Instruction* ExpandGamma(Builder& b, Opcode opcode, Instruction* x) {
  return b.Convert(b.Elementwise(opcode, b.Convert(x, ElementType::kF64)), x->type());
}

// Null if the runtime makes bits of this type itself.
Instruction* ExpandRngBitGenerator(Builder& b, const Instruction& generator);

// Whether ExpandCustomCall knows the target.
bool IsExpandedCustomCall(const Instruction& call);
// Those targets, but for the cuBLAS products.
std::vector<std::string> ExpandedTargets();
// Checks such a call's shapes and configuration, which the verifier cannot.
llvm::Error CheckExpandedCustomCall(const Instruction& call);
Instruction* ExpandCustomCall(Module& module, Builder& b, const Instruction& call);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_EXPANSIONS_H_

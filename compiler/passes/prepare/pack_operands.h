// Puts unpack(pack(x)) in the place of each operand of a product or convolution that is used many
// times over: in every run, on every trip of a loop, or for every tile. The pack is then an op like
// any other, which later passes share, hoist out of loops, and take out of runs.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_PACK_OPERANDS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_PACK_OPERANDS_H_

#include <optional>
#include <utility>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "compiler/routines/routine.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// The products and convolutions that will not be one call each.
struct ProductCalls {
  llvm::DenseMap<const Instruction*, RoutineTile> tiles;
  llvm::DenseSet<const Instruction*> absorbed;  // By a softmax-dot, which packs for itself.
};

// A weight by its number, or a fixed one by its literal. Both are the same in every module.
using WeightKey = std::pair<int64_t, const Literal*>;
using WeightSet = llvm::DenseSet<WeightKey>;

std::optional<WeightKey> AsWeight(const Module& module, const Instruction& op);

// An array of `shape`, as a routine reads it once `operands` are packed.
Instruction* PackAndUnpack(Builder& builder, Builder::Operands operands, const Shape& shape,
                           PackedForm form);

// Adds the weights that a product reads as they are, as one with a vector does.
void FindUnpackedWeights(const Module& module, WeightSet& weights);

// An operand is packed if it outlasts its product: if it is constant, invariant in a loop, or read
// by every tile. Narrow weights stay so. No second copy is kept of a weight that is needed
// `unpacked`.
bool PackOperands(Module& module, const ProductCalls& calls, const WeightSet& unpacked);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_PACK_OPERANDS_H_

// A plain interpreter of HLO: the constant folder, and the reference that compiled code is tested
// against. It shares no code with the runtime.
//
// Basic arithmetic and conversions are exactly rounded in the instruction's own type, and denormals
// are kept. Math functions, products, sums and factorisations work in long double and round once.
// What it cannot evaluate (rng, unknown custom calls) is an error that names the instruction.
#ifndef HLO2CPP_COMPILER_EVAL_EVALUATOR_H_
#define HLO2CPP_COMPILER_EVAL_EVALUATOR_H_

#include <functional>
#include <memory>
#include <vector>

#include "compiler/hlo/graph/literal.h"
#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// The shapes that Evaluate takes: the arrays of the entry's parameters, depth first, and then the
// elided constants.
inline std::vector<Shape> ArgumentShapes(const Module& module) {
  std::vector<Shape> shapes;
  for (const Instruction* parameter : module.entry->parameters) {
    for (const Shape& leaf : parameter->shape.Leaves()) shapes.push_back(leaf);
  }
  for (const ElidedConstantInfo& constant : module.elided_constants) {
    shapes.push_back(constant.shape);
  }
  return shapes;
}

// Sees the arrays of an instruction's operands and result, each time that it has run, and may
// replace the result's with others of their shapes.
using SharedArrays = llvm::ArrayRef<std::shared_ptr<const Literal>>;
using ReplaceableArrays = llvm::MutableArrayRef<std::shared_ptr<const Literal>>;
using Observer =
    std::function<void(const Instruction&, SharedArrays operands, ReplaceableArrays result)>;

// One rank's view of the others that interpret a partitioned module.
struct Peers {
  static constexpr int64_t kNobody = -1;

  int64_t rank;
  std::function<void(llvm::ArrayRef<uint8_t> sent, int64_t target,
                     llvm::MutableArrayRef<uint8_t> received, int64_t source)>
      exchange;
};

// The arrays of a verified module's result, depth first.
llvm::Expected<std::vector<Literal>> Evaluate(const Module& module,
                                              llvm::ArrayRef<Literal> arguments,
                                              const Observer& observer = nullptr,
                                              const Peers* peers = nullptr);

// The arrays of one verified instruction's result, given the arrays of its operands.
llvm::Expected<std::vector<Literal>> EvaluateInstruction(const Instruction& instruction,
                                                         llvm::ArrayRef<const Literal*> operands);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EVAL_EVALUATOR_H_

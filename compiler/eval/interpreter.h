// Runs computations: follows tuples and control flow, and hands every other op to ops.h.
#ifndef HLO2CPP_COMPILER_EVAL_INTERPRETER_H_
#define HLO2CPP_COMPILER_EVAL_INTERPRETER_H_

#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace hlo2cpp::eval {

using Array = std::shared_ptr<const Literal>;
// The arrays of a value, depth first, however its tuples nest. A token has none.
using Value = llvm::SmallVector<Array, 2>;

// Cannot fail: evaluator.cc first refuses whatever this cannot run.
class Interpreter {
 public:
  explicit Interpreter(Value elided_constants, Observer observer = nullptr)
      : elided_constants_(std::move(elided_constants)), observer_(std::move(observer)) {}

  // Lets it run the module's collectives.
  void Join(const Module& module, const Peers& peers) {
    module_ = &module;
    peers_ = &peers;
  }

  // Each takes the arrays of all parameters or operands, in one list.
  Value Call(const Computation& computation, llvm::ArrayRef<Array> arguments);
  Value Run(const Instruction& instruction, llvm::ArrayRef<Array> operands);

 private:
  // A computation's instructions by position, worked out once for all calls.
  struct Plan {
    struct Step {
      llvm::SmallVector<size_t, 2> operands;
      size_t last_use = 0;  // Past the end for the root.
      // A parameter is these arrays of the arguments.
      size_t first_argument = 0;
      size_t argument_count = 0;
    };
    std::vector<Step> steps;
    size_t root = 0;
  };

  const Plan& PlanOf(const Computation& computation);
  Value RunConditional(const Instruction& instruction, llvm::ArrayRef<Array> operands);
  Value RunWhile(const Instruction& instruction, llvm::ArrayRef<Array> operands);

  Value elided_constants_;
  Observer observer_;
  const Module* module_ = nullptr;
  const Peers* peers_ = nullptr;
  std::unordered_map<const Computation*, Plan> plans_;
};

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_INTERPRETER_H_

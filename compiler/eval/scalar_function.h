// A computation from scalars to scalars, such as a reducer or a comparator, to call many times.
#ifndef HLO2CPP_COMPILER_EVAL_SCALAR_FUNCTION_H_
#define HLO2CPP_COMPILER_EVAL_SCALAR_FUNCTION_H_

#include <vector>

#include "compiler/eval/element.h"
#include "compiler/hlo/graph/module.h"

namespace hlo2cpp::eval {

class Interpreter;

// A call allocates nothing if the computation is made of elementwise ops on scalars. Any other
// computation goes through the interpreter.
class ScalarFunction {
 public:
  ScalarFunction(const Computation& computation, Interpreter& interpreter);

  const Computation& computation() const { return computation_; }
  // Keeps its value from call to call.
  Element& argument(size_t number) { return registers_[number]; }
  // The results are valid until the next call.
  llvm::ArrayRef<Element> Call();
  bool CallPredicate() { return Call().front().bits != 0; }

 private:
  struct Step {
    const Instruction* instruction;
    llvm::SmallVector<size_t, 3> operands;
    size_t result;
  };

  void AssignRegisters();
  void RunSteps();
  void RunInterpreter();

  const Computation& computation_;
  Interpreter& interpreter_;
  bool has_steps_;
  std::vector<Element> registers_;  // The arguments come first.
  std::vector<Step> steps_;
  std::vector<size_t> result_registers_;
  std::vector<Element> results_;
};

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_SCALAR_FUNCTION_H_

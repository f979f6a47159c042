// Finds where compiled code first departs from the interpreter.
#ifndef HLO2CPP_COMPILER_COMMANDS_VERIFY_DIVERGENCE_H_
#define HLO2CPP_COMPILER_COMMANDS_VERIFY_DIVERGENCE_H_

#include <optional>
#include <string>

#include "compiler/commands/running/model_inputs.h"
#include "compiler/commands/verify/comparison.h"
#include "compiler/driver/library.h"

namespace hlo2cpp {

struct DivergentKernel {
  size_t first_number;  // The kernels from this one up run together, so the fault may be in any.
  ir::KernelRecord record;  // Without its references to the module.
  int64_t call;             // Counted from 1.
  std::string value;        // The name of the array that it wrote.
  Shape shape;
  Difference difference;
};

struct Divergence {
  // The first after which the graph itself gives other results. If there is one, that is all.
  std::string pass;
  std::string stage;  // Likewise of the IR. Without either, the fault is in the C++ or the runtime.
  std::optional<DivergentKernel> kernel;
};

// Compiles the module anew and alone, with a probe after each kernel. `reference` has the
// interpreter's results for the module as it was read, and `allowances` say how far each may be
// from them.
llvm::Expected<Divergence> FindDivergence(const Compilation& compilation, const ModelInputs& inputs,
                                          llvm::ArrayRef<Literal> reference,
                                          llvm::ArrayRef<Allowance> allowances,
                                          std::optional<double> chosen_tolerance, int threads);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_VERIFY_DIVERGENCE_H_

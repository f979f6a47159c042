// Dense linear algebra: cholesky, triangular-solve, and the LAPACK custom calls that JAX emits.
#ifndef HLO2CPP_COMPILER_ROUTINES_LINALG_H_
#define HLO2CPP_COMPILER_ROUTINES_LINALG_H_

#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/routines/routine.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

bool IsLinalgRoutine(const Instruction& instruction);
// Every custom call that is one.
std::vector<std::string> LinalgTargets();

// Also checks the shapes and the backend_config of a custom call, which the verifier cannot.
// Elements must be f32, f64, c64 or c128.
llvm::Expected<Routine> DescribeLinalg(const Instruction& instruction);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_LINALG_H_

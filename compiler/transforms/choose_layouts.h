// Moves a long dimension innermost in arrays that only kernels see, where the cost model says that
// this pays. An array of points then becomes one of each coordinate, and a batch of small problems
// runs one to a lane, with no shuffles between the kernels.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_CHOOSE_LAYOUTS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_CHOOSE_LAYOUTS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// A layout is tried on copies of its kernels, which `prepare` brings to where they are vectorised.
void ChooseLayouts(Program& program, llvm::function_ref<void(Function&)> prepare);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_CHOOSE_LAYOUTS_H_

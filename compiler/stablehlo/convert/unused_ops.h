// JAX leaves in a module what its function computed and did not use. As in XLA's own conversion,
// that is dropped at once, so that a callback or a custom call among it is no reason to refuse the
// rest.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_UNUSED_OPS_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_UNUSED_OPS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp::stablehlo {

// Keeps the arguments, and whatever has a side effect or calls a computation, which might have one.
void RemoveUnusedOps(Module& module);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_UNUSED_OPS_H_

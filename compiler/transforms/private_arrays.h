// Finds which buffers are one array: the buffer that is allocated, and the parameters that are
// bound to it.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_PRIVATE_ARRAYS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_PRIVATE_ARRAYS_H_

#include <vector>

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

struct PrivateArray {
  const Buffer* allocated;
  std::vector<Buffer*> buffers;  // With that one.
};

// Those in the arena and in workers' scratch whose order of elements only kernels depend on. They
// are passed and copied whole, and neither a routine nor the user sees them.
std::vector<PrivateArray> FindPrivateArrays(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_PRIVATE_ARRAYS_H_

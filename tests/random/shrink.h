// Cuts a case that fails down to a small one.
#ifndef HLO2CPP_TESTS_RANDOM_SHRINK_H_
#define HLO2CPP_TESTS_RANDOM_SHRINK_H_

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "tests/support/op_cases.h"

namespace hlo2cpp {

// Says of each case whether it fails. Many come at once, so that they can share a build.
using FailureTest = llvm::function_ref<std::vector<bool>(const std::vector<OpCase>&)>;

// Each round tries every instruction of the entry as the only result, and as a parameter with the
// value that it had. The smallest module that still fails goes on to the next.
OpCase Shrink(OpCase failing, FailureTest fails);

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_RANDOM_SHRINK_H_

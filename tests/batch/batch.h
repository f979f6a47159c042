// Many modules' generated code in one library, so that the C++ compiler reads Highway only once.
#ifndef HLO2CPP_TESTS_BATCH_BATCH_H_
#define HLO2CPP_TESTS_BATCH_BATCH_H_

#include <string>
#include <vector>

#include "tests/support/op_cases.h"

namespace hlo2cpp {

enum class Build : uint8_t {
  kNative,        // As --emit=shared does it.
  kPortable,      // As the README does it, with warnings as errors. It runs on each target in turn.
  kFreestanding,  // Likewise, but for a microcontroller, and so without Highway.
};

// Fails the current test unless each case's compiled code gives its results. Each runs with one
// thread and with three, with other junk in its memory and its buffers against a guard page at one
// end and then at the other, and with aliased pairs apart and shared. All must give the same bits.
//
// If HLO2CPP_LAUNCHERS is set, as to "NEON:qemu-aarch64 -cpu cortex-a72;SVE:qemu-aarch64", `build`
// is ignored. $CXX and $LDLIBS then build a program, which each command runs on the target named.
// If that is ONE_LANE, the code is freestanding.
void ExpectCompiledResults(const std::vector<OpCase>& cases, Build build);

// The same, but returns what is wrong with each case, if anything. Only a failed build fails the
// test.
std::vector<std::string> CompiledFaults(const std::vector<OpCase>& cases, Build build);

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_BATCH_BATCH_H_

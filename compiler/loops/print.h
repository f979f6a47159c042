// The loop IR as text.
#ifndef HLO2CPP_COMPILER_LOOPS_PRINT_H_
#define HLO2CPP_COMPILER_LOOPS_PRINT_H_

#include <string>

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// Holds no names, so kernels of the same structure give the same text.
std::string Print(const Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_PRINT_H_

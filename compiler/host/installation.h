// Finds what was installed with this program, wherever the two have been moved.
#ifndef HLO2CPP_COMPILER_HOST_INSTALLATION_H_
#define HLO2CPP_COMPILER_HOST_INSTALLATION_H_

#include <string>
#include <vector>

#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Of this program itself, whatever link it was started through.
std::string ProgramPath();

// The options that compile and link generated code. They name the Highway that came with the
// program, as in the wheel, and otherwise leave the compiler to find the system's.
std::vector<std::string> CompilerOptions();
std::vector<std::string> LinkerOptions();

// The folder of hlo2cppConfig.cmake. A program that has not been installed has none.
llvm::Expected<std::string> CMakePackageFolder();

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_INSTALLATION_H_

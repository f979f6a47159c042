// Prints a kernel as a C++ function.
#ifndef HLO2CPP_COMPILER_EMIT_KERNEL_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_KERNEL_PRINTER_H_

#include <set>
#include <string>

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// The function takes the index parameters, then the arrays. `specifier` leads its declaration.
std::string PrintKernel(const Kernel& kernel, const std::string& specifier, const std::string& name,
                        std::set<std::string>& runtime_headers);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_KERNEL_PRINTER_H_

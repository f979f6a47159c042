// Fixes arguments at compile time.
#ifndef HLO2CPP_COMPILER_DRIVER_BIND_CONSTANTS_H_
#define HLO2CPP_COMPILER_DRIVER_BIND_CONSTANTS_H_

#include <cstddef>
#include <map>
#include <memory>

#include "compiler/emit/interface.h"
#include "compiler/hlo/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// The position of the argument that has this name in the interface, or in the module with or
// without "computation/" before it.
llvm::Expected<size_t> FindArgument(const Interface& interface, llvm::StringRef name);

// By the position of the argument, whose shape each must have.
using ArgumentValues = std::map<size_t, std::shared_ptr<const Literal>>;

// Turns those arguments into constants, in the module and in its interface alike.
void BindConstants(const ArgumentValues& values, Module& module, Interface& interface);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_BIND_CONSTANTS_H_

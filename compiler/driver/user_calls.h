// Binds custom calls to C functions of the user's.
#ifndef HLO2CPP_COMPILER_DRIVER_USER_CALLS_H_
#define HLO2CPP_COMPILER_DRIVER_USER_CALLS_H_

#include <map>
#include <string>

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// The function for each target.
using UserFunctions = std::map<std::string, std::string>;

// Fails if no call in any of the modules has one of the targets.
llvm::Error CheckTargetsExist(const UserFunctions& functions,
                              llvm::ArrayRef<const Module*> modules);

// Fails if a call passes anything but arrays and tokens. Python callbacks that return nothing stay
// as they are.
llvm::Error BindUserCalls(const UserFunctions& functions, Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_USER_CALLS_H_

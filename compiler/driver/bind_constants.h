// Turns arguments into constants, or into weights that an instance is given once.
#ifndef HLO2CPP_COMPILER_DRIVER_BIND_CONSTANTS_H_
#define HLO2CPP_COMPILER_DRIVER_BIND_CONSTANTS_H_

#include <cstddef>
#include <map>
#include <memory>
#include <variant>

#include "compiler/emit/interface.h"
#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// A value that is fixed, or else the number of one of the library's weights.
using ArgumentValue = std::variant<std::shared_ptr<const Literal>, int64_t>;
// By the position of the argument, whose shape each must have.
using ArgumentValues = std::map<size_t, ArgumentValue>;

// Removes those arguments, in the module and in its interface alike.
void BindConstants(const ArgumentValues& values, Module& module, Interface& interface);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_BIND_CONSTANTS_H_

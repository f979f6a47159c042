// Structural equality of functions.
#ifndef HLO2CPP_COMPILER_IR_EQUALITY_H_
#define HLO2CPP_COMPILER_IR_EQUALITY_H_

#include <cstddef>

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Whether either function could be called in place of the other. Names make no difference, nor do
// the numbers of variables, nor the outermost extents of parameters, on which no offset depends.
bool AreEqual(const Function& a, const Function& b);

// Equal for functions that are equal.
size_t StructuralHash(const Function& function);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_EQUALITY_H_

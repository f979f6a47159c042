// Structural equality of functions and of statements.
#ifndef HLO2CPP_COMPILER_IR_EQUALITY_H_
#define HLO2CPP_COMPILER_IR_EQUALITY_H_

#include <cstddef>

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Whether either function could be called in place of the other. Names make no difference, nor do
// the numbers of variables, nor the outermost extents of parameters, on which no offset depends.
bool AreEqual(const Function& a, const Function& b);

// Whether two statements do the same but to different memory: they may differ in their buffers, and
// in the constant parts of their offsets, which must be flat.
bool AreEqualButForMemory(const Op& a, const Op& b);

// Equal for functions that are equal.
size_t StructuralHash(const Function& function);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_EQUALITY_H_

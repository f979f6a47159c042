// The C++ types of arrays' elements.
#ifndef HLO2CPP_COMPILER_ROUTINES_STORAGE_TYPES_H_
#define HLO2CPP_COMPILER_ROUTINES_STORAGE_TYPES_H_

#include <string>

#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp {

// The type that kernels point to for an array: bytes for pred, and the parts of a complex number.
std::string StorageTypeName(ElementType type);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_STORAGE_TYPES_H_

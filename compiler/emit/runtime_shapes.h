// The runtime's descriptions of products, as C++ initialisers.
#ifndef HLO2CPP_COMPILER_EMIT_RUNTIME_SHAPES_H_
#define HLO2CPP_COMPILER_EMIT_RUNTIME_SHAPES_H_

#include <string>

#include "runtime/conv/shape.h"
#include "runtime/gemm/shape.h"

namespace hlo2cpp {

std::string Initializer(const runtime::GemmShape& shape);
std::string Initializer(const runtime::ConvShape& shape);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_RUNTIME_SHAPES_H_

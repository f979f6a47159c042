// The runtime's descriptions of shapes, as C++ initialisers.
#ifndef HLO2CPP_COMPILER_ROUTINES_RUNTIME_SHAPES_H_
#define HLO2CPP_COMPILER_ROUTINES_RUNTIME_SHAPES_H_

#include <string>

#include "compiler/routines/views.h"
#include "runtime/conv/shape.h"
#include "runtime/fft/plan.h"
#include "runtime/gemm/shape.h"

namespace hlo2cpp {

// Of a batch of matrices.
runtime::PackingShape PackingShapeOf(const StridedView& view, int64_t depth_dim);

std::string Initializer(const runtime::GemmShape& shape);
std::string Initializer(const runtime::PackingShape& shape);
std::string Initializer(const runtime::ConvShape& shape);
std::string Initializer(const runtime::FftShape& shape);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_RUNTIME_SHAPES_H_

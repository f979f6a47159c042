// MLIR's types in the graph's terms. One that the graph lacks is no error until an op has it.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TREE_TYPES_H_
#define HLO2CPP_COMPILER_STABLEHLO_TREE_TYPES_H_

#include <string>

#include "compiler/stablehlo/tree/tree.h"

namespace hlo2cpp::stablehlo {

// Such as "i1", "ui8", "bf16" or "!stablehlo.token".
Type TypeNamed(llvm::StringRef name);
Type ComplexOf(const Type& part);
Type TensorOf(const Type& element, Dims dims);
// A tensor with an encoding, which gives the bounds of dynamic sizes or a sparse format.
Type EncodedTensorOf(const Dims& dims);
Type UnrankedTensor();

// Whether it is a tensor or a scalar of known sizes.
bool IsStaticArray(const Type& type);
// Whether it is a boolean, an integer or a real float.
bool IsNumber(const Type& type);

// As MLIR writes them.
std::string Spelling(ElementType type);
std::string TensorSpelling(const Type& array);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TREE_TYPES_H_

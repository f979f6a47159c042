// What the rows of other files share with those of array_ops.cc.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_ARRAY_OPS_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_ARRAY_OPS_H_

#include <cstddef>

#include "compiler/stablehlo/convert/op.h"

namespace hlo2cpp::stablehlo {

// Dimension `i` of `operand` becomes dimension `dims[i]` of `sizes`. Unlike in HLO, one whose size
// is always 1 may grow. Null after an error.
Instruction* BroadcastInDim(Op& op, Instruction* operand, const Extents& sizes, const Dims& dims);
// Likewise, from the op's only operand to its result.
Instructions BroadcastToResult(Op& op, const Dims& dims);

// The names of the attributes that describe a window. An op lacks those that are empty.
struct WindowAttributes {
  llvm::StringRef base_dilations = {};
  llvm::StringRef window_dilations = {};
  llvm::StringRef reversal = {};
};
Window ReadWindow(Op& op, const Extents& sizes, const WindowAttributes& names);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_ARRAY_OPS_H_

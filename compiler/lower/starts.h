// Where the windows of dynamic slices, gathers and scatters start: indices that come from data.
#ifndef HLO2CPP_COMPILER_LOWER_STARTS_H_
#define HLO2CPP_COMPILER_LOWER_STARTS_H_

#include "compiler/lower/elements.h"

namespace hlo2cpp {

// Of a dynamic-slice, dynamic-update-slice or gather, for its element at `position`.
Position ClampedStarts(ElementBuilder& elements, const Instruction& op,
                       llvm::ArrayRef<Index> position);

// Of a scatter, which skips a window that would need clamping.
void IfStartsFit(ElementBuilder& elements, const Instruction& op, llvm::ArrayRef<Index> position,
                 llvm::function_ref<void(Position)> build);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_STARTS_H_

// Turns a step into a kernel of plain scalar loops.
#ifndef HLO2CPP_COMPILER_LOOPS_LOWER_H_
#define HLO2CPP_COMPILER_LOOPS_LOWER_H_

#include "compiler/loops/ir.h"
#include "compiler/schedule/program.h"

namespace hlo2cpp {

// For a kMap, kUnrolled, kUpdate, kScatter or kScan. If `tile_count` is above 1, the kernel does
// the tile that its index parameter `tile` gives.
Kernel LowerStep(const Program& program, const Step& step, int64_t tile_count = 1);

// For the epilogue of a product or convolution. The kernel does the block that its index parameters
// give: batch, row_begin, row_end, column_begin and column_end.
Kernel LowerEpilogue(const Program& program, const Step& product);

// For the comparator of a sort. The kernel returns whether the operands' elements at the offset
// `first` go before those at `second`.
Kernel LowerComparator(const Program& program, const Step& sort);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_LOWER_H_

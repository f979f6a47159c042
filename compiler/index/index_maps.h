// Every op that loops can compute is a map from a position in its result to positions in its
// operands, and a scalar body. These are the maps, shared by scheduling and lowering.
#ifndef HLO2CPP_COMPILER_INDEX_INDEX_MAPS_H_
#define HLO2CPP_COMPILER_INDEX_INDEX_MAPS_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/index/position.h"

namespace hlo2cpp {

// Holds when `index` is in `range`.
struct Condition {
  Index index;
  Bounds range;
};

// An element of an operand. The position is always within the operand, so it is safe to read, but
// the op wants it only if all the conditions hold. They fail where the operand has no elements, and
// only then is the position outside it.
struct Access {
  Position position;
  llvm::SmallVector<Condition, 1> conditions;
};

// The sizes of one of an instruction's results. Those of a reduction are all alike.
const Extents& SizesOf(const Instruction& instruction, int result = 0);

// The sizes of the inner loops that give one element of a reduce, reduce-window, dot or
// convolution. Empty for other ops.
Extents ReductionSizes(const Instruction& instruction);

// The largest start along each dimension of the first operand of a dynamic-slice,
// dynamic-update-slice, gather or scatter. Empty for other ops.
Extents StartLimits(const Instruction& instruction);

// Of the op's inner variables: its ReductionSizes, or how many starts each dimension has.
Extents InnerSizes(const Instruction& instruction);

// The operands that hold the starts of a dynamic-slice, dynamic-update-slice, gather or scatter.
// None for other ops.
llvm::ArrayRef<Instruction*> StartOperands(const Instruction& op);
// An element of one of those. An unsigned start is never negative, however large.
int64_t StartValue(ElementType type, uint64_t bits);
Extent ClampStart(int64_t start, Extent limit);

// The clamped starts of a dynamic-slice or dynamic-update-slice, if all are constants or sizes.
std::optional<Extents> ConstantStarts(const Instruction& instruction);

// What `instruction` reads of one operand for its element at `position`. `inner` is a position in
// InnerSizes. For a scatter, `position` is in the updates, and the first operand
// is read where the update lands. The indices of a gather or scatter give their first component.
Access OperandAccess(const Instruction& instruction, size_t operand, llvm::ArrayRef<Index> position,
                     llvm::ArrayRef<Index> inner = {});

// Where the indices of a gather or scatter hold one component of the start for `position`.
Position StartPosition(const Instruction& instruction, llvm::ArrayRef<Index> position,
                       const Index& component);
// The dimensions of the operand that a gather's or scatter's window spans.
Dims WindowedDims(const Instruction& instruction);

// The operand that holds the indices of a gather or scatter.
inline size_t IndicesOperand(const Instruction& instruction) {
  return instruction.operands.size() / 2;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_INDEX_INDEX_MAPS_H_

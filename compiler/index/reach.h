// The reverse of an index map, a dimension at a time: which elements of a result one element of an
// operand can affect.
#ifndef HLO2CPP_COMPILER_INDEX_REACH_H_
#define HLO2CPP_COMPILER_INDEX_REACH_H_

#include <optional>

#include "compiler/hlo/graph/module.h"
#include "compiler/index/index.h"

namespace hlo2cpp {

// For one dimension of a result. The element at index i of the operand's `dim` affects those from
// (i * scale + low) / divisor, rounded up, to (i * scale + high) / divisor.
struct Reach {
  // In the place of a dimension. With either, an element affects every index.
  static constexpr int64_t kRepeats = -1;  // And each in the same way, as in a broadcast.
  static constexpr int64_t kMixes = -2;

  int64_t dim = kMixes;
  int64_t scale = 1;
  Extent low = 0;
  Extent high = 0;
  int64_t divisor = 1;

  // Within a dimension of `size`. It may be empty. The op is static.
  Range Of(llvm::ArrayRef<int64_t> position, int64_t size) const;
};

// An entry for each dimension of the op's first result. Starts that are data may have any value.
llvm::SmallVector<Reach, 4> ReachOf(const Instruction& op, size_t operand);

// The operand's dimension that is the result's `dim`, index for index, as a batch is.
std::optional<int64_t> CarriedDim(const Instruction& op, size_t operand, const Reach& reach,
                                  int64_t dim);

// The operand that a triangular solve, or LAPACK's, solves for.
bool IsRightHandSide(const Instruction& op, size_t operand);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_INDEX_REACH_H_

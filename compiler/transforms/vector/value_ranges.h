// Bounds on the integers of a kernel's scalar code.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VALUE_RANGES_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VALUE_RANGES_H_

#include "compiler/ir/op.h"
#include "compiler/passes/analysis/integer_ranges.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {

class ValueRanges {
 public:
  // Of the variables, it knows only those that `loop` assigns.
  explicit ValueRanges(const Op& loop);

  // `value` is an integer of 32 bits.
  IntegerRange Of(const Op& value) const;

 private:
  // Of all that the loop combines with a variable, if its monoid keeps it within their type.
  std::optional<IntegerRange> OfTerms(const Op& variable) const;
  std::optional<IntegerRange> Infer(const Op& value) const;
  std::optional<IntegerRange> InferComputed(const Op& value, Opcode opcode) const;

  llvm::DenseMap<const Op*, llvm::SmallVector<const Op*, 1>> assigned_;
  mutable llvm::DenseMap<const Op*, IntegerRange> known_;
  llvm::DenseSet<const Op*> inside_;  // The loop's own variables and reads.
};

// The first of u8, s8, u16 and s16 that holds the range.
std::optional<ElementType> NarrowTypeFor(IntegerRange range);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VALUE_RANGES_H_

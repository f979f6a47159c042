// Bounds on the integers and predicates of a module.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_INTEGER_RANGES_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_INTEGER_RANGES_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "compiler/hlo/graph/module.h"
#include "compiler/index/index.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// Every element lies in [min, max].
struct IntegerRange {
  static IntegerRange Of(ElementType type) { return {LowestInteger(type), HighestInteger(type)}; }

  bool Fits(ElementType type) const {
    return LowestInteger(type) <= min && max <= HighestInteger(type);
  }

  int64_t min = 0;
  int64_t max = 0;
};

inline IntegerRange Union(IntegerRange a, IntegerRange b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}

// Whether every value within `a` is less than every value within `b`, or with `may_meet` no
// greater.
bool StaysBelow(Bounds a, Bounds b, bool may_meet);

// Of an elementwise op on integers of `type`, as if its result could not wrap.
std::optional<IntegerRange> RangeOfBinary(Opcode opcode, ElementType type, IntegerRange a,
                                          IntegerRange b);

// Follows constants, sizes, iotas and the counters of counted loops through arithmetic that cannot
// wrap, data movement, and the arguments of loops and conditionals. Takes the simplified flat form.
class IntegerRanges {
 public:
  IntegerRanges() = default;
  explicit IntegerRanges(const Module& module);

  // The type's own bounds, if no better are known. There are none for floats and tuples, or for a
  // u64 that int64_t might not hold. `value` must have been in the module when this was made.
  std::optional<IntegerRange> Of(const Instruction& value) const;
  // The same in terms of the sizes: an iota of n elements is at most n - 1.
  std::optional<Bounds> BoundsOf(const Instruction& value) const;

 private:
  std::optional<IntegerRange> Infer(const Instruction& op) const;
  std::optional<IntegerRange> UnionOf(llvm::ArrayRef<Instruction*> values) const;
  std::optional<Bounds> InferBySizes(const Instruction& op) const;
  void Note(const Instruction& value, Bounds bounds);
  void BoundParameters(const Instruction& caller);

  llvm::DenseMap<const Instruction*, IntegerRange> ranges_;
  llvm::DenseMap<const Instruction*, Bounds> bounds_;  // Only those that depend on a size.
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_INTEGER_RANGES_H_

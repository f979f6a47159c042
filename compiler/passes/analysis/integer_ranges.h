// Bounds on the integers and predicates of a module.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_INTEGER_RANGES_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_INTEGER_RANGES_H_

#include <cstdint>
#include <optional>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// Every element lies in [min, max].
struct IntegerRange {
  int64_t min = 0;
  int64_t max = 0;
};

// Follows constants, iotas and the counters of counted loops through arithmetic that cannot wrap,
// data movement, and the arguments of loops and conditionals. Takes the simplified flat form.
class IntegerRanges {
 public:
  IntegerRanges() = default;
  explicit IntegerRanges(const Module& module);

  // The type's own bounds, if no better are known. There are none for floats and tuples, or for a
  // u64 that int64_t might not hold. `value` must have been in the module when this was made.
  std::optional<IntegerRange> Of(const Instruction& value) const;

 private:
  std::optional<IntegerRange> Infer(const Instruction& op) const;
  std::optional<IntegerRange> UnionOf(llvm::ArrayRef<Instruction*> values) const;
  void BoundParameters(const Instruction& caller);

  llvm::DenseMap<const Instruction*, IntegerRange> ranges_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_INTEGER_RANGES_H_

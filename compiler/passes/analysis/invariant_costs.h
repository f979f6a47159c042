// Decides which values are worth computing once and storing, when many trips or runs share them.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_INVARIANT_COSTS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_INVARIANT_COSTS_H_

#include <cstdint>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// Views are not worth storing, and nor are cheap ops whose result is larger than what they read,
// since loading it would cost more.
class InvariantCosts {
 public:
  // A value of more than `max_table_bytes` is not stored if it is many times what it is made from.
  explicit InvariantCosts(int64_t max_table_bytes = INT64_MAX)
      : max_table_bytes_(max_table_bytes) {}

  // Takes each invariant after its operands, and returns whether to store it. One that `is_stored`
  // is in memory whatever is decided here.
  bool Add(const Instruction& op, bool is_stored = false);

  bool Contains(const Instruction* op) const { return loaded_bytes_.count(op) != 0; }

 private:
  int64_t max_table_bytes_;
  // The bytes of stored arrays that it takes to have each invariant where it is used.
  llvm::DenseMap<const Instruction*, int64_t> loaded_bytes_;
};

// Whether `op` only moves its operands' elements, or does plain arithmetic on them. A
// microcontroller does that to a weight each time that it reads it, rather than keep a copy in RAM.
bool IsRepeatedOnWeights(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_INVARIANT_COSTS_H_

// Works out arrays that come from literals and iotas alone, and were too large to be folded.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_KNOWN_VALUES_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_KNOWN_VALUES_H_

#include <cstdint>
#include <memory>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// It looks only through ops that compute or move elements, and reductions. The caller may add and
// delete others.
class KnownValues {
 public:
  explicit KnownValues(const Module& module);

  // Null if it is not such an array, or if it would take too long to work out.
  const Literal* Of(const Instruction& array);

 private:
  llvm::DenseMap<const Instruction*, int64_t> order_;  // Of such arrays: operands come first.
  llvm::DenseMap<const Instruction*, std::unique_ptr<Literal>> answers_;
  int64_t elements_left_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_KNOWN_VALUES_H_

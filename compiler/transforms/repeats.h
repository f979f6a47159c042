// Finds the runs that occur several times in a sequence.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_REPEATS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_REPEATS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace hlo2cpp {

struct Repeat {
  size_t length = 0;
  std::vector<size_t> starts;  // In order.

  // How much shorter the whole gets if the run is written once, and named where it occurs.
  int64_t saving() const {
    const auto count = static_cast<int64_t>(starts.size());
    return (count - 1) * static_cast<int64_t>(length) - count;
  }
};

// No two of the occurrences overlap. It chooses greedily, by saving.
std::vector<Repeat> FindRepeats(llvm::ArrayRef<int> symbols);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_TRANSFORMS_REPEATS_H_

// A counter-based generator makes each block of bits from its number alone, so blocks are made in
// batches, in any order.
#ifndef HLO2CPP_RUNTIME_RANDOM_BATCHES_H_
#define HLO2CPP_RUNTIME_RANDOM_BATCHES_H_

#include <cstddef>

#include "runtime/arithmetic.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {
namespace random_bits {

constexpr size_t kBatchBlocks = 128;

// Calls body(first, count) for runs of at most kBatchBlocks that cover the blocks.
template <typename Body>
void ForEachBatch(const Workers& workers, size_t blocks, const Body& body) {
  constexpr size_t kTaskBlocks = 64 * kBatchBlocks;
  workers.Run(DivideUp(blocks, kTaskBlocks), [&](size_t task, std::byte* /*scratch*/) {
    const size_t end = (task + 1) * kTaskBlocks;
    for (size_t first = task * kTaskBlocks; first < blocks && first < end; first += kBatchBlocks) {
      body(first, Min(blocks - first, kBatchBlocks));
    }
  });
}

}  // namespace random_bits
}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_RANDOM_BATCHES_H_

// Shares out the result of a product among workers. A sum is never split.
#ifndef HLO2CPP_RUNTIME_GEMM_PARTITION_H_
#define HLO2CPP_RUNTIME_GEMM_PARTITION_H_

#include <cstddef>

#include "runtime/gemm/blocking.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

namespace tiling {

struct Range {
  size_t begin, end;

  size_t size() const { return end - begin; }
  // The part that starts at `from` and holds up to `limit`.
  Range Block(size_t from, size_t limit) const { return {from, Min(from + limit, end)}; }
};

struct Region {
  Range batches, rows, columns;
};

// One dimension of the result, which may be cut at multiples of `unit`.
struct Extent {
  size_t size, unit;

  size_t Units() const { return DivideUp(size, unit); }
  Range Part(size_t index, size_t parts) const {
    return {Units() * index / parts * unit, Min(Units() * (index + 1) / parts * unit, size)};
  }
  size_t LargestPart(size_t parts) const { return Min(DivideUp(Units(), parts) * unit, size); }
};

// Calls body(region, scratch) on regions that cover the result, which must not be empty.
template <typename Body>
void ForEachRegion(const Workers& workers, size_t batch, Extent rows, Extent columns, size_t depth,
                   const Body& body) {
  // Costs are in multiply-adds. Fetching an element of an operand is worth a few.
  constexpr size_t kFetchCost = 4;
  constexpr size_t kLeastTask = size_t{1} << 20;  // About 20 microseconds.
  constexpr size_t kAmpleTask = size_t{1} << 26;  // Worth splitting in case a worker is held up.
  const size_t work = batch * (rows.size + kFetchCost) * (columns.size + kFetchCost) * depth;
  if (workers.count() == 1 || work < 2 * kLeastTask) {
    return body(Region{{0, batch}, {0, rows.size}, {0, columns.size}}, workers.scratch());
  }
  const size_t rounds = Min(DivideUp(work, workers.count() * kAmpleTask), 4);
  const size_t tasks = Min(workers.count() * rounds, work / kLeastTask);

  const Extent batches{batch, 1};
  size_t batch_parts = 1, row_parts = 1, column_parts = 1, least_cost = ~size_t{0};
  for (size_t in_batch = Min(tasks, batch); in_batch > 0; in_batch /= 2) {
    for (size_t across = Min(tasks / in_batch, columns.Units()); across > 0; --across) {
      const size_t down = Min(tasks / in_batch / across, rows.Units());
      const size_t cost = DivideUp(in_batch * across * down, workers.count()) *
                          batches.LargestPart(in_batch) * (rows.LargestPart(down) + kFetchCost) *
                          (columns.LargestPart(across) + kFetchCost);
      if (cost >= least_cost) continue;
      least_cost = cost;
      batch_parts = in_batch;
      row_parts = down;
      column_parts = across;
    }
  }
  workers.Run(batch_parts * row_parts * column_parts, [&](size_t task, std::byte* scratch) {
    body(Region{batches.Part(task / column_parts / row_parts, batch_parts),
                rows.Part(task / column_parts % row_parts, row_parts),
                columns.Part(task % column_parts, column_parts)},
         scratch);
  });
}

}  // namespace tiling

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_GEMM_PARTITION_H_

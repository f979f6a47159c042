// What the sorting routines share: how rows are dealt out, and how much memory one needs.
#ifndef HLO2CPP_RUNTIME_SORT_SORT_PLAN_H_
#define HLO2CPP_RUNTIME_SORT_SORT_PLAN_H_

#include <cstddef>
#include <cstdint>

#include "runtime/arithmetic.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {
namespace sorting {

// A key, and where it was in its row.
template <typename Key>
struct Entry {
  Key key;
  int32_t position;
};

// Wider digits save passes, but each pass has a table of 2^bits counts to clear and sum.
constexpr int MaxDigitBits(size_t length) { return length < 2048 ? 8 : 11; }

template <typename Key>
constexpr int MaxDigits(size_t length) {
  return (8 * int{sizeof(Key)} + MaxDigitBits(length) - 1) / MaxDigitBits(length);
}

// Calls body(row, scratch) for each row, with the memory that SortScratch asked for.
template <typename Body>
void ForEachRow(const Workers& workers, size_t rows, size_t length, std::byte* shared,
                const Body& body) {
  if (length == 0) return;
  constexpr size_t kKeysPerTask = 8192;
  const size_t rows_per_task = DivideUp(kKeysPerTask, length);
  workers.Run(DivideUp(rows, rows_per_task), [&](size_t task, std::byte* scratch) {
    const size_t first = task * rows_per_task;
    for (size_t row = first; row < rows && row < first + rows_per_task; ++row) {
      body(row, rows == 1 ? shared : scratch);
    }
  });
}

}  // namespace sorting

template <typename Key>
constexpr size_t ArgSortRowBytes(size_t length) {
  const size_t counts = size_t{1} << sorting::MaxDigitBits(length);
  return sorting::MaxDigits<Key>(length) * counts * sizeof(uint32_t) +
         2 * length * sizeof(sorting::Entry<Key>);
}

constexpr size_t MergeArgSortRowBytes(size_t length) { return length * sizeof(int32_t); }

template <typename Key>
constexpr size_t TopKRowBytes(size_t k) {
  return k * sizeof(sorting::Entry<Key>);
}

// Only one worker can work on a single row, so the others are spared its memory.
constexpr ScratchBytes SortScratch(size_t rows, size_t row_bytes) {
  return rows == 1 ? ScratchBytes{row_bytes, 0} : ScratchBytes{0, row_bytes};
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SORT_SORT_PLAN_H_

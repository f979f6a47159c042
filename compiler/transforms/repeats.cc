#include "compiler/transforms/repeats.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

using Starts = std::vector<size_t>;

// The run's own name and its braces.
constexpr int64_t kMinSaving = 2;
// How often a run may give up some of its occurrences in order to grow. It keeps the search linear.
constexpr int kMaxNarrowings = 8;

// The most of `starts` that have one symbol at `distance` from them.
Starts LargestAgreement(llvm::ArrayRef<int> symbols, const Starts& starts, int64_t distance) {
  llvm::MapVector<int, Starts> groups;
  for (const size_t start : starts) {
    const size_t place = start + distance;  // It wraps round if it is before the first.
    if (place < symbols.size()) groups[symbols[place]].push_back(start);
  }
  Starts largest;
  for (auto& [symbol, group] : groups) {
    if (group.size() > largest.size()) largest = std::move(group);
  }
  return largest;
}

size_t LeastGap(const Starts& starts) {
  size_t gap = SIZE_MAX;
  for (size_t i = 1; i < starts.size(); ++i) gap = std::min(gap, starts[i] - starts[i - 1]);
  return gap;
}

// Grows the occurrences of one symbol on both sides, and returns the best run on the way.
Repeat Grow(llvm::ArrayRef<int> symbols, Starts starts) {
  Repeat best, run{1, std::move(starts)};
  for (int narrowings = 0; narrowings <= kMaxNarrowings && run.length < LeastGap(run.starts);) {
    Starts after = LargestAgreement(symbols, run.starts, static_cast<int64_t>(run.length));
    Starts before = LargestAgreement(symbols, run.starts, -1);
    for (size_t& start : before) --start;
    Starts& next = after.size() >= before.size() ? after : before;
    if (next.size() < 2) break;
    if (next.size() < run.starts.size()) ++narrowings;
    run = {run.length + 1, std::move(next)};
    if (run.saving() > best.saving()) best = run;
  }
  return best;
}

}  // namespace

std::vector<Repeat> FindRepeats(llvm::ArrayRef<int> symbols) {
  llvm::MapVector<int, Starts> places;
  for (size_t i = 0; i < symbols.size(); ++i) places[symbols[i]].push_back(i);
  std::vector<Repeat> candidates;
  std::vector<size_t> counts(symbols.size());  // Of the last candidate that has each place.
  for (const auto& [symbol, starts] : places) {
    if (starts.size() < 2 || counts[starts[0]] == starts.size()) continue;
    const Repeat& run = candidates.emplace_back(Grow(symbols, starts));
    for (const size_t start : run.starts)
      std::fill_n(&counts[start], run.length, run.starts.size());
  }
  llvm::stable_sort(candidates,
                    [](const Repeat& a, const Repeat& b) { return a.saving() > b.saving(); });

  std::vector<Repeat> chosen;
  llvm::BitVector is_taken(symbols.size());
  for (Repeat& run : candidates) {
    llvm::erase_if(run.starts, [&](size_t start) {
      return is_taken.find_first_in(start, start + run.length) >= 0;
    });
    if (run.saving() < kMinSaving) continue;
    for (const size_t start : run.starts) is_taken.set(start, start + run.length);
    chosen.push_back(std::move(run));
  }
  return chosen;
}

}  // namespace hlo2cpp

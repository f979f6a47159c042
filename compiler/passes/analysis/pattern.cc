#include "compiler/passes/analysis/pattern.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/passes/analysis/zeros.h"

namespace hlo2cpp {

int64_t Pattern::MaxListed(int64_t size) {
  // A large array that is mostly nonzero, as a padded image is, has nothing to gain.
  return size <= kMaxSmallArray ? size - 1 : std::min(size / 3 * 2, kMaxListedElements);
}

Pattern Pattern::Of(Offsets offsets, int64_t size) {
  if (!llvm::is_sorted(offsets)) llvm::sort(offsets);
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  Pattern pattern;
  if (static_cast<int64_t>(offsets.size()) <= MaxListed(size))
    pattern.offsets_ = std::make_shared<const Offsets>(std::move(offsets));
  return pattern;
}

Offsets Pattern::List(int64_t size) const {
  if (!is_dense()) return offsets();
  Offsets all(size);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Pattern Union(const Pattern& a, const Pattern& b, int64_t size) {
  if (a.is_dense() || b.is_empty() || a == b) return a;
  if (b.is_dense() || a.is_empty()) return b;
  Offsets both;
  std::set_union(a.offsets().begin(), a.offsets().end(), b.offsets().begin(), b.offsets().end(),
                 std::back_inserter(both));
  return Pattern::Of(std::move(both), size);
}

Pattern Intersection(const Pattern& a, const Pattern& b, int64_t size) {
  if (a.is_dense() || b.is_dense()) return a.is_dense() ? b : a;
  Offsets common;
  std::set_intersection(a.offsets().begin(), a.offsets().end(), b.offsets().begin(),
                        b.offsets().end(), std::back_inserter(common));
  return Pattern::Of(std::move(common), size);
}

Pattern Difference(const Pattern& a, const Pattern& b, int64_t size) {
  if (b.is_dense()) return Pattern::Empty();
  if (a.is_dense() && size > kMaxSmallArray) return a;
  const Offsets all = a.List(size);
  Offsets rest;
  std::set_difference(all.begin(), all.end(), b.offsets().begin(), b.offsets().end(),
                      std::back_inserter(rest));
  return Pattern::Of(std::move(rest), size);
}

Pattern NonzerosOf(const Literal& literal) {
  const int64_t size = literal.size();
  if (IsComplex(literal.type())) return Pattern::Dense();
  Offsets offsets;
  for (int64_t i = 0; i < size; ++i) {
    if (IsZero(literal.type(), literal.GetBits(i))) continue;
    offsets.push_back(i);
    // Weights are told by their start, so that they need not be read to their end.
    if (static_cast<int64_t>(offsets.size()) > std::max(kMaxSmallArray, Pattern::MaxListed(i + 1)))
      return Pattern::Dense();
  }
  return Pattern::Of(std::move(offsets), size);
}

}  // namespace hlo2cpp

// Sets of an array's elements, such as those that can be other than zero.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_PATTERN_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_PATTERN_H_

#include <memory>
#include <vector>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

using Offsets = std::vector<int64_t>;  // Row-major positions in an array.

// Either every element, or a list. It is cheap to copy.
class Pattern {
 public:
  static Pattern Dense() { return {}; }
  static Pattern Empty() { return Of({}, 1); }
  // Of an array of `size` elements. `offsets` may come in any order, and repeat. A list that would
  // not repay its keeping gives way to Dense.
  static Pattern Of(Offsets offsets, int64_t size);
  // The longest list that is kept.
  static int64_t MaxListed(int64_t size);

  bool is_dense() const { return offsets_ == nullptr; }
  bool is_empty() const { return !is_dense() && offsets_->empty(); }
  const Offsets& offsets() const { return *offsets_; }  // Ascending. Not of a dense one.
  int64_t listed() const { return is_dense() ? 0 : static_cast<int64_t>(offsets_->size()); }
  // The offsets of any pattern, in an array of `size`.
  Offsets List(int64_t size) const;

  bool operator==(const Pattern& other) const {
    return offsets_ == other.offsets_ ||
           (!is_dense() && !other.is_dense() && offsets() == other.offsets());
  }

 private:
  std::shared_ptr<const Offsets> offsets_;
};

Pattern Union(const Pattern& a, const Pattern& b, int64_t size);
Pattern Intersection(const Pattern& a, const Pattern& b, int64_t size);
// It may keep more than it should, if `a` is dense and large.
Pattern Difference(const Pattern& a, const Pattern& b, int64_t size);

Pattern NonzerosOf(const Literal& literal);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_PATTERN_H_

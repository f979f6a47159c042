// Masks that compare an array's own indices, as those of `eye` and `triu` do. They may be far too
// large to evaluate, but are easy to know at any one element.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_INDEX_MASKS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_INDEX_MASKS_H_

#include <optional>
#include <vector>

#include "compiler/passes/analysis/pattern.h"

namespace hlo2cpp {

class IndexMask {
 public:
  // If `mask` compares two static arrays of known integers, each of which varies along one
  // dimension.
  static std::optional<IndexMask> Of(const Instruction& mask);

  bool At(int64_t offset) const;
  // Where it holds, if it asks for equality, in time that follows the answer's length. Otherwise
  // dense, as also if the answer is too long.
  Pattern WhereEqual() const;

 private:
  struct Line {
    int64_t dim;
    std::vector<int64_t> values;
  };

  static std::optional<Line> AsLine(const Instruction& array, int depth = 0);

  Dims sizes_;
  Direction direction_ = Direction::kEq;
  Line lhs_;
  Line rhs_;
};

// IndexMask::WhereEqual, or dense for any other op.
Pattern WhereEqual(const Instruction& mask);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_INDEX_MASKS_H_

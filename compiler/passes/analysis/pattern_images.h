// Takes the patterns of a static op's operands to that of its result. Each function subtracts the
// elements that it visits from `budget`, and gives a dense pattern rather than overdraw that.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_PATTERN_IMAGES_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_PATTERN_IMAGES_H_

#include <optional>
#include <vector>

#include "compiler/passes/analysis/pattern.h"

namespace hlo2cpp {

// The elements of the result that those in `pattern`, of one operand, can affect. `starts` has the
// values of the op's StartOperands, if they are known.
Pattern ImageOf(const Instruction& op, size_t operand, const Pattern& pattern,
                const std::optional<std::vector<int64_t>>& starts, int64_t& budget);

// The elements of a dot that have a term with one factor in `lhs` and the other in `rhs`.
Pattern ProductOf(const Instruction& dot, const Pattern& lhs, const Pattern& rhs, int64_t& budget);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_PATTERN_IMAGES_H_

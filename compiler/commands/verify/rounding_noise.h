// Measures how much of each result is rounding, by Monte Carlo arithmetic: the interpreter runs
// again with a random error, of the size that rounding makes, in each op. What cancels to nothing,
// such as the gradient of a bias before a normalisation, is all noise, and no relative tolerance
// can judge it.
#ifndef HLO2CPP_COMPILER_COMMANDS_VERIFY_ROUNDING_NOISE_H_
#define HLO2CPP_COMPILER_COMMANDS_VERIFY_ROUNDING_NOISE_H_

#include <vector>

#include "compiler/hlo/graph/literal.h"
#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct RoundingNoise {
  // For each element of each result, the root mean square of how far it moved.
  std::vector<std::vector<double>> deviations;
  // Of all that was rounded on the way, and of what that was computed from.
  double largest_magnitude = 0;
};

// The same each time. Every comparison, index and trip count stays as in an undisturbed run, so a
// value that lies on a threshold does not pass for noise.
llvm::Expected<RoundingNoise> MeasureRoundingNoise(const Module& module,
                                                   llvm::ArrayRef<Literal> inputs);

// The absolute error that the noise explains in each element of a result. It is never more than
// `tolerance` of the largest magnitude, as cancellation cannot be. A chaotic module's noise is, and
// would excuse any fault.
std::vector<double> ErrorsExplained(const RoundingNoise& noise, size_t result, double tolerance);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_VERIFY_ROUNDING_NOISE_H_

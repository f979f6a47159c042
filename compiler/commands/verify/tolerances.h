// The relative error that each array of a module may have, by the types that it is computed in.
#ifndef HLO2CPP_COMPILER_COMMANDS_VERIFY_TOLERANCES_H_
#define HLO2CPP_COMPILER_COMMANDS_VERIFY_TOLERANCES_H_

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// Whether an op's floats can differ from its exact result. One that calls whole computations, as
// `while` does, leaves that to their ops.
bool Rounds(const Instruction& op);

// An array's tolerance is that of the least precise float to which anything that flows into it was
// rounded. Narrow weights that are only moved and widened lose nothing, and neither a predicate nor
// an index passes any error on.
class Tolerances {
 public:
  // If the user has `chosen` one, every array has that.
  explicit Tolerances(const Module& module, std::optional<double> chosen = std::nullopt);

  double OfResult(size_t result) const { return Of(*root_, result); }
  // Where its computation is called from several places, the largest.
  double Of(const Instruction& op, size_t leaf) const;

 private:
  using Leaves = std::vector<double>;  // One for each array of a value, depth first.

  Leaves OfCall(const Computation& computation, const Leaves& arguments);
  Leaves OfInstruction(const Instruction& op, llvm::ArrayRef<const Leaves*> operands);
  Leaves OfConditional(const Instruction& op, llvm::ArrayRef<const Leaves*> operands);
  Leaves OfArithmetic(const Instruction& op, const Leaves& operands);

  const Instruction* root_;
  std::optional<double> chosen_;
  llvm::DenseMap<const Instruction*, Leaves> largest_;
  std::map<std::pair<const Computation*, Leaves>, Leaves> calls_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_VERIFY_TOLERANCES_H_

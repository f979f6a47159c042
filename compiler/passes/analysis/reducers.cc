#include "compiler/passes/analysis/reducers.h"

#include <limits>

#include "compiler/hlo/graph/value.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

std::optional<Opcode> MonoidOf(const Computation& reducer, size_t result) {
  constexpr Opcode kMonoids[] = {Opcode::kAdd,     Opcode::kMultiply, Opcode::kMaximum,
                                 Opcode::kMinimum, Opcode::kAnd,      Opcode::kOr,
                                 Opcode::kXor};
  const Instruction& root = *ResultsOf(reducer)[result];
  const bool combines =
      llvm::is_contained(kMonoids, root.opcode) &&
      llvm::is_contained(root.operands, reducer.parameters[result]) &&
      llvm::is_contained(root.operands, reducer.parameters[reducer.parameters.size() / 2 + result]);
  return combines ? std::optional(root.opcode) : std::nullopt;
}

Literal IdentityOf(Opcode monoid, ElementType type) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const uint64_t least = IsSigned(type) ? uint64_t{1} << (BitWidth(type) - 1) : 0;
  switch (monoid) {
    case Opcode::kMultiply:
      return Literal::Scalar(type, 1);
    case Opcode::kMaximum:
      return IsFloat(type) ? Literal::Scalar(type, -kInfinity)
                           : Literal::ScalarFromBits(type, least);
    case Opcode::kMinimum:
      return IsFloat(type) ? Literal::Scalar(type, kInfinity)
                           : Literal::ScalarFromBits(type, ~least);
    case Opcode::kAnd:
      return Literal::ScalarFromBits(type, ~uint64_t{0});
    default:
      return Literal::Scalar(type, -0.0);
  }
}

std::optional<Scan> AsScan(const Instruction& op) {
  if (!op.Is(Opcode::kReduceWindow)) return std::nullopt;
  std::optional<Scan> scan;
  const std::vector<WindowDim>& window = op.Get<Window>().dims;
  for (int64_t dim = 0; dim < static_cast<int64_t>(window.size()); ++dim) {
    if (window[dim] == WindowDim{}) continue;
    const Extent size = op.operand(0)->shape.dim(dim);
    const bool forwards = window[dim] == WindowDim{size, 1, size - 1, 0};
    const bool backwards = window[dim] == WindowDim{size, 1, 0, size - 1};
    if (scan || !(forwards || backwards)) return std::nullopt;
    scan = {dim, backwards};
  }
  return scan;
}

}  // namespace hlo2cpp

// Follows the integer arithmetic by which a module works out its shapes from its size variables.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIZE_ARITHMETIC_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIZE_ARITHMETIC_H_

#include <optional>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::stablehlo {

// The elements of a short array of integers or of pred.
struct KnownArray {
  Extents elements;
  // Whether `size` ops may stand for it as data. They may not if a step could have overflowed,
  // which a shape never does, or if the ops are simpler than the expression, as for a comparison.
  bool is_plain = true;
};

class SizeArithmetic {
 public:
  // Notes the value of a valid instruction, if it follows from those of its operands.
  void Follow(const Instruction& op);

  // Constants are known without being followed.
  std::optional<KnownArray> Find(const Instruction& op) const;
  std::optional<Extent> FindScalar(const Instruction& op) const;

  // A copy of a known instruction that depends on no other.
  Instruction* Rebuild(Builder& builder, const Instruction& op);
  // Turns each plain scalar into a constant or a `size`. It waits for the end, since Follow looks
  // for patterns in the ops as they were written.
  void ReplaceScalars(Module& module) const;

 private:
  std::optional<KnownArray> OfMovement(const Instruction& op) const;
  std::optional<KnownArray> OfElementwise(const Instruction& op) const;
  std::optional<KnownArray> OfFlooredDivision(const Instruction& select) const;
  std::optional<KnownArray> OfExtremum(const Instruction& select) const;
  bool Compares(const Instruction& op, Direction direction, std::optional<Extent> lhs,
                std::optional<Extent> rhs) const;

  llvm::DenseMap<const Instruction*, KnownArray> known_;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIZE_ARITHMETIC_H_

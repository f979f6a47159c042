// Recognises a matrix that a module makes of small integers and their scales, however it spells
// that, so that it can be packed as those.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_QUANTIZED_MATRIX_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_QUANTIZED_MATRIX_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/analysis/integer_ranges.h"
#include "compiler/passes/rewriting/builder.h"

namespace hlo2cpp {

class QuantizedMatrix {
 public:
  // `matrices` is an operand of a canonical dot, which must repeat one matrix. There is nothing if
  // a product could read it as it is, which it can if it is bytes without scales.
  static std::optional<QuantizedMatrix> Of(Instruction& matrices, int64_t depth_dim,
                                           const IntegerRanges& ranges);

  const NarrowFormat& format() const { return format_; }
  const Instruction& source() const { return *integers_; }

  // The operands of its pack, in its own format or in one with smaller groups or wider scales.
  llvm::SmallVector<Instruction*, 2> Build(Builder& builder, const NarrowFormat& format) const;

 private:
  using Moves = std::vector<const Instruction*>;  // Outermost first.

  static Instruction* SkipMoves(Instruction* op, Moves& moves);
  static Instruction* Move(Builder& builder, Instruction* array, const Moves& moves);
  bool TakeIntegers(Instruction* op, const IntegerRanges& ranges);

  NarrowFormat format_;
  int64_t depth_dim_ = 0;
  Instruction *integers_ = nullptr, *scales_ = nullptr;
  Moves integer_moves_, scale_moves_;
};

// Bounds on an array of integers, or of floats that are sure to be whole numbers.
std::optional<IntegerRange> WholeNumbersIn(const Instruction& array, const IntegerRanges& ranges);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_QUANTIZED_MATRIX_H_

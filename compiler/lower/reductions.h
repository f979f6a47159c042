// One element of the ops that have an inner loop. Narrow floats accumulate in f32.
#ifndef HLO2CPP_COMPILER_LOWER_REDUCTIONS_H_
#define HLO2CPP_COMPILER_LOWER_REDUCTIONS_H_

#include "compiler/lower/elements.h"

namespace hlo2cpp {

// Of a reduce or reduce-window.
Scalars LowerReduce(ElementBuilder& elements, const Instruction& op,
                    llvm::ArrayRef<Index> position);

// Of a dot or convolution.
Op* LowerSumOfProducts(ElementBuilder& elements, const Instruction& op,
                       llvm::ArrayRef<Index> position);

// How the callee of a reduce or reduce-window combines elements. If each result has a monoid, its
// accumulator is kept in a register type, and rounded only when it is finished.
class Reducer {
 public:
  Reducer(ElementBuilder& elements, const Instruction& op);

  bool has_monoids() const { return !monoids_.empty(); }
  // Declares accumulators that start at the op's initial values.
  Scalars Start();
  // Adds elements to the accumulators, and returns their new values. `side` says where they lie in
  // the array, beside those so far, since the reducer need not commute.
  enum class Side { kAfter, kBefore };
  Scalars Add(llvm::ArrayRef<Op*> accumulators, llvm::ArrayRef<Op*> elements,
              Side side = Side::kAfter);
  Scalars Finish(llvm::ArrayRef<Op*> values);

 private:
  Op* Widen(Op* value);

  ElementBuilder& elements_;
  const Instruction& op_;
  llvm::SmallVector<Opcode, 2> monoids_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_REDUCTIONS_H_

// Questions about the graph that several passes ask.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_GRAPH_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_GRAPH_H_

#include <optional>
#include <vector>

#include "compiler/cost/machine.h"
#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/graph/movement.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

// An array is tiny if it would fit an eighth of the vector registers. It is worth taking apart at
// compile time, and it lives on the stack, where the C++ compiler can keep it in registers.
inline constexpr int64_t kTinyBytes = kVectorRegisters / 8 * kVectorBytes;
inline constexpr int64_t kTinyArray = kTinyBytes / 4;  // In elements.
inline bool IsTiny(const Shape& shape) {
  return shape.is_static() && shape.element_count().value() <= kTinyArray;
}

// Whether it is an array that has no elements at any sizes.
inline bool IsEmptyArray(const Shape& shape) {
  return shape.is_array() && shape.element_count() == 0;
}
// Whether the array has no elements at some sizes, as far as is known.
inline bool MayBeEmpty(const Shape& shape) {
  return llvm::any_of(shape.dims(), [](Extent size) { return size.min() < 1; });
}

// Whether neither the op nor anything that it calls depends on a size chosen at run time.
bool IsStaticThroughout(const Instruction& op);

// Whether the callees run as control flow or as a function, rather than being applied to elements.
bool IsControlFlow(const Instruction& instruction);
// Whether it might never end, and so may run only where the module asks for it.
inline bool MayLoop(const Instruction& op) { return IsControlFlow(op) || op.Is(Opcode::kMapWhile); }

// Whether a while's body returns one element of its state as it came.
bool IsPassedThrough(const Instruction& loop, size_t element);
// The operands of a while, conditional or call that go to its callees.
llvm::ArrayRef<Instruction*> Arguments(const Instruction& caller);
// Whether argument `i` keeps its value for as long as `caller` runs.
bool IsInvariantArgument(const Instruction& caller, size_t i);
// An elementwise op, or a bitcast-convert that keeps the width.
bool WorksOnElements(const Instruction& instruction);
// Whether swapping the two operands changes nothing but which NaN comes out.
bool IsCommutative(Opcode opcode);

// What a compare in this direction gives.
template <typename T>
bool Satisfies(Direction direction, T a, T b) {
  const bool answers[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
  return answers[static_cast<size_t>(direction)];
}
// Whether there are only scalar parameters, constants, sizes and elementwise ops, and a root tuple.
bool IsScalarComputation(const Computation& computation);

// Reducers, comparators and the like, with whatever they call.
llvm::DenseSet<const Computation*> AppliedComputations(const Module& module);

// What the `call`s call, callees first.
std::vector<const Computation*> Subroutines(const Module& module);

// How often each instruction is an operand or the root.
using UseCounts = llvm::DenseMap<const Instruction*, int64_t>;
UseCounts CountUses(const Module& module);

// The constant of one element that `value` is or broadcasts; otherwise null.
const Literal* SplatValue(const Instruction& value);
// Its value, if it is an integer or pred that int64_t holds.
std::optional<int64_t> SplatInteger(const Instruction& value);
// The same, or the value of the `size` that it is or repeats, if that never wraps.
std::optional<Extent> SplatExtent(const Instruction& value);
// Its value, if it is a real float.
std::optional<double> SplatFloat(const Instruction& value);

// The bounds of an integer type or pred. u64's is cut down to what int64_t holds.
int64_t LowestInteger(ElementType type);
int64_t HighestInteger(ElementType type);
// Whether `type` is an integer type that holds `value` at all sizes.
bool Holds(ElementType type, Extent value);

// Knows which instructions give a new value each time that they run.
class SideEffects {
 public:
  explicit SideEffects(const Module& module);
  bool In(const Instruction& instruction) const;

 private:
  llvm::DenseSet<const Computation*> computations_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_GRAPH_H_

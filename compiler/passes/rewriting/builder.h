// Appends instructions to a computation, working out their shapes.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_BUILDER_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_BUILDER_H_

#include <string>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Helpers that would do nothing, such as a reshape to the same sizes, return their operand.
class Builder {
 public:
  using Operands = llvm::ArrayRef<Instruction*>;

  explicit Builder(Computation& computation, Origin origin = {})
      : computation_(computation), origin_(std::move(origin)) {}

  Computation& computation() const { return computation_; }
  void set_origin(Origin origin) { origin_ = std::move(origin); }

  Instruction* Add(Opcode opcode, Shape shape, Operands operands, Attributes attributes = {},
                   llvm::ArrayRef<Computation*> callees = {});
  // A copy of `original`, with its origin, on other operands.
  Instruction* Clone(const Instruction& original, Operands operands);

  Instruction* Parameter(Shape shape);  // Takes the next number.
  Instruction* Constant(Literal literal);
  Instruction* Splat(const Shape& shape, double value);
  Instruction* SplatBits(const Shape& shape, uint64_t bits);
  // Of integers or real floats. It repeats a constant if `value` is static, and otherwise a `size`.
  Instruction* SplatSize(const Shape& shape, Extent value);
  // An array that has no elements at any sizes.
  Instruction* Empty(const Shape& shape);
  Instruction* Iota(Shape shape, int64_t dim);

  // For the ops whose result has the shape of their last operand.
  Instruction* Elementwise(Opcode opcode, Operands operands);
  Instruction* Compare(Direction direction, Instruction* lhs, Instruction* rhs);
  Instruction* Select(Instruction* condition, Instruction* on_true, Instruction* on_false);
  Instruction* Convert(Instruction* operand, ElementType type);
  Instruction* BitcastConvert(Instruction* operand, ElementType type);  // Of the same width.

  Instruction* Reshape(Instruction* operand, const Extents& sizes);
  Instruction* Broadcast(Instruction* operand, const Extents& sizes,
                         llvm::ArrayRef<int64_t> dims = {});
  Instruction* Transpose(Instruction* operand, llvm::ArrayRef<int64_t> permutation);
  Instruction* Slice(Instruction* operand, SliceBounds bounds);
  Instruction* SliceDim(Instruction* operand, int64_t dim, Extent start, Extent limit);
  Instruction* DynamicSlice(Instruction* operand, Operands starts, const Extents& sizes);
  Instruction* DynamicUpdateSlice(Instruction* operand, Instruction* update, Operands starts);
  Instruction* Concatenate(Operands operands, int64_t dim);
  // [starts, count, columns]: for each start, so many rows of `matrix`.
  Instruction* GatherRows(Instruction* matrix, Instruction* starts, int64_t count);
  Instruction* Reduce(Instruction* operand, Instruction* init, llvm::ArrayRef<int64_t> dims,
                      Computation* reducer);

  Instruction* Tuple(Operands elements);
  // What stands for a variadic op of this shape: a tuple, or its only result.
  Instruction* Results(const Shape& shape, Operands results);
  // Sees through a `tuple`.
  Instruction* TupleElement(Instruction* tuple, int64_t index);
  // Each element of a tuple, or else the value itself.
  llvm::SmallVector<Instruction*> Elements(Instruction* value);

 private:
  Computation& computation_;
  Origin origin_;
};

Shape TupleShapeOf(Builder::Operands elements);

// A new, empty computation, placed so that `caller` may call it.
Computation& AddCallee(Module& module, const Computation& caller, std::string name);
// A new computation for `caller` that applies `opcode` to two scalars.
Computation& AddBinaryCallee(Module& module, const Computation& caller, Opcode opcode,
                             ElementType type);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_BUILDER_H_

// Builds the code for single elements of a step's values: through the index maps down to what is
// in memory, and back up through the scalar bodies.
#ifndef HLO2CPP_COMPILER_LOWER_ELEMENTS_H_
#define HLO2CPP_COMPILER_LOWER_ELEMENTS_H_

#include <unordered_map>
#include <vector>

#include "compiler/index/index_maps.h"
#include "compiler/lower/context.h"
#include "compiler/lower/kernel_parameters.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// One element: of each result of a variadic op, or the two parts of a complex number.
using Scalars = llvm::SmallVector<Op*, 2>;

class ElementBuilder {
 public:
  // Builds in a kernel, which gets a parameter for each buffer that it touches. `tile` is the
  // one that the worker's buffers hold.
  ElementBuilder(const LoweringContext& context, const Step& step, OpBuilder& builder,
                 Tile tile = {});

  KernelParameters& parameters() { return parameters_; }
  // The parameter through which the kernel has reached a value, or null.
  const Buffer* ParameterOf(Value value) const {
    const auto place = placed_.find(value);
    return place != placed_.end() ? place->second.buffer
                                  : parameters_.Find(context_.BufferOf(value));
  }
  // Says where the one element of `value` lies that is needed.
  void Place(Value value, ir::Access access) { placed_[value] = std::move(access); }

  // Each element is built once in a scope.
  Scalars Element(const Instruction& op, llvm::ArrayRef<Index> position);
  Op* Operand(const Instruction& op, size_t operand, llvm::ArrayRef<Index> position = {},
              llvm::ArrayRef<Index> inner = {});

  // Of an operand whose access may have conditions. Where they fail, it is junk that was safe to
  // read.
  Scalars ElementAt(const Instruction& operand, const Access& access);

  // `position` is in an array of `sizes`: the value's own, or those of a reshape of it.
  Scalars Load(Value value, const Extents& sizes, llvm::ArrayRef<Index> position);
  void Store(Value value, llvm::ArrayRef<Index> position, llvm::ArrayRef<Op*> parts);

  // Of the integers that an element of `op` can be. Junk may have any value.
  std::optional<Bounds> BoundsOf(const Instruction& op) const {
    return may_be_outside_ ? std::nullopt : context_.ranges.BoundsOf(op);
  }

  // Applies a reducer, a comparator or the like.
  Scalars Apply(const Computation& callee, llvm::ArrayRef<Op*> arguments);

  // As OpBuilder's, and each opens a scope.
  void For(ir::For loop, llvm::function_ref<void(const Index&)> build);
  void While(std::optional<Extent> trips, llvm::function_ref<void()> build);
  void If(Op* condition, llvm::function_ref<void()> build);
  void ForEach(llvm::ArrayRef<Extent> sizes, ir::For::Order order,
               llvm::function_ref<void(llvm::ArrayRef<Index>)> build);

  // Whether every one of some conditions holds.
  Op* Holds(llvm::ArrayRef<Condition> conditions);
  bool IsStored(const Instruction& op) const {
    return context_.BufferOf(ValueOf(&op)) != nullptr || placed_.count(ValueOf(&op)) != 0;
  }
  bool unrolls_everything() const { return step_.Is(LoopStep::Form::kUnrolled); }
  Arithmetic arithmetic() const { return context_.arithmetic; }
  OpBuilder& builder() const { return builder_; }

 private:
  using Key = std::pair<const Instruction*, Index>;
  struct KeyHash {
    size_t operator()(const Key& key) const { return llvm::hash_combine(key.first, key.second); }
  };

  Scalars Compute(const Instruction& op, llvm::ArrayRef<Index> position);
  Scalars MapWhile(const Instruction& op, llvm::ArrayRef<Index> position);
  Op* Choose(const Instruction& op, llvm::ArrayRef<size_t> candidates,
             llvm::ArrayRef<Index> position, llvm::ArrayRef<Index> inner = {});
  ir::Access Locate(Value value, const Extents& sizes, llvm::ArrayRef<Index> position, size_t part);

  const LoweringContext& context_;
  const Step& step_;
  OpBuilder& builder_;
  const Tile tile_;
  llvm::SmallDenseMap<Value, ir::Access, 1> placed_;
  llvm::DenseSet<const Instruction*> members_;
  KernelParameters parameters_;
  bool may_be_outside_ = false;  // Whether the element being built may not exist.
  std::vector<std::unordered_map<Key, Scalars, KeyHash>> scopes_;
};

// Calls `visit` with each constant position in an array, in row-major order. It is static.
void ForEachConstantPosition(const Extents& sizes,
                             llvm::function_ref<void(llvm::ArrayRef<Index>)> visit);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_ELEMENTS_H_

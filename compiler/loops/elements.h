// Builds the code for single elements of a step's values: through the index maps down to what is
// in memory, and back up through the scalar bodies.
#ifndef HLO2CPP_COMPILER_LOOPS_ELEMENTS_H_
#define HLO2CPP_COMPILER_LOOPS_ELEMENTS_H_

#include <unordered_map>
#include <vector>

#include "compiler/index/index_maps.h"
#include "compiler/loops/op_builder.h"
#include "compiler/schedule/program.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// One element: of each result of a variadic op, or the two parts of a complex number.
using Scalars = llvm::SmallVector<Op*, 2>;

class ElementBuilder {
 public:
  // `tile` is the number of the tile that kTile buffers hold.
  ElementBuilder(const Program& program, const Step& step, OpBuilder& builder, Index tile = 0);

  // Each element is built once in a scope.
  Scalars Element(const Instruction& op, llvm::ArrayRef<Index> position);
  Op* Operand(const Instruction& op, size_t operand, llvm::ArrayRef<Index> position = {},
              llvm::ArrayRef<Index> inner = {});

  Scalars Load(Value value, const Index& offset);
  void Store(Value value, const Index& offset, llvm::ArrayRef<Op*> parts);

  // The clamped starts of a dynamic-slice, dynamic-update-slice, gather or scatter. If `in_bounds`
  // is given, it gets whether the clamps changed nothing.
  Position Starts(const Instruction& op, llvm::ArrayRef<Index> position, Op** in_bounds = nullptr);

  // Applies a reducer, a comparator or the like.
  Scalars Apply(const Computation& callee, llvm::ArrayRef<Op*> arguments);

  // As OpBuilder's, and each opens a scope.
  void For(Loop loop, llvm::function_ref<void(const Index&)> build);
  void If(Op* condition, llvm::function_ref<void()> build);
  void ForEach(llvm::ArrayRef<int64_t> sizes, Loop::Order order,
               llvm::function_ref<void(llvm::ArrayRef<Index>)> build);

  // Whether every one of some conditions holds.
  Op* Holds(llvm::ArrayRef<Condition> conditions);
  bool IsStored(const Instruction& op) const { return program_.buffer_of.count(ValueOf(&op)) != 0; }
  bool unrolls_everything() const { return step_.kind == Step::Kind::kUnrolled; }
  OpBuilder& builder() const { return builder_; }

 private:
  using Key = std::pair<const Instruction*, Index>;
  struct KeyHash {
    size_t operator()(const Key& key) const { return llvm::hash_combine(key.first, key.second); }
  };

  Scalars Compute(const Instruction& op, llvm::ArrayRef<Index> position);
  Op* Choose(const Instruction& op, llvm::ArrayRef<size_t> candidates,
             llvm::ArrayRef<Index> position, llvm::ArrayRef<Index> inner = {});
  int ArrayOf(Value value);
  Index Address(Value value, const Index& offset, size_t part) const;

  const Program& program_;
  const Step& step_;
  OpBuilder& builder_;
  Index tile_;
  llvm::DenseSet<const Instruction*> members_;
  llvm::DenseMap<const Buffer*, int> arrays_;
  std::vector<std::unordered_map<Key, Scalars, KeyHash>> scopes_;
};

// Calls `visit` with each constant position in an array, in row-major order.
void ForEachConstantPosition(llvm::ArrayRef<int64_t> sizes,
                             llvm::function_ref<void(llvm::ArrayRef<Index>)> visit);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_ELEMENTS_H_

// Appends ops to a block, folding what is decided and sharing what is already in scope.
#ifndef HLO2CPP_COMPILER_LOOPS_OP_BUILDER_H_
#define HLO2CPP_COMPILER_LOOPS_OP_BUILDER_H_

#include <unordered_map>
#include <vector>

#include "compiler/loops/ir.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

class OpBuilder {
 public:
  OpBuilder(Kernel& kernel, Block& block) : kernel_(kernel), scopes_{{&block, {}}} {}

  Kernel& kernel() const { return kernel_; }

  // Returns the op that stands for `op`, which may be an older one.
  Op* Add(Op op);
  // Adds a kFor or kIf, whose body `build` fills.
  void AddNested(Op op, llvm::function_ref<void()> build);

  Op* Constant(ElementType type, uint64_t bits);
  Op* Number(ElementType type, double value);
  // The result has the type of the last operand, or `type`.
  Op* Compute(Opcode opcode, llvm::ArrayRef<Op*> operands);
  Op* Compute(Opcode opcode, ElementType type, llvm::ArrayRef<Op*> operands);
  Op* Compare(Direction direction, Op* lhs, Op* rhs);
  Op* Select(Op* condition, Op* on_true, Op* on_false);
  Op* Splat(Op* scalar, Lanes lanes);
  Op* InRange(const Index& index, Range range);
  Op* IndexValue(ElementType type, const Index& index);
  Index Bind(Op* value, Range range, llvm::StringRef name);

  Op* Load(int array, const Index& index);
  void Store(int array, const Index& index, Op* value);
  Op* Variable(Op* initial, Opcode monoid, llvm::StringRef name);
  Op* Read(Op* variable);
  void Assign(Op* variable, Op* value);

  // A loop of one trip is just its body, and a loop of none is nothing. `loop.variable` is set
  // here.
  void For(Loop loop, llvm::function_ref<void(const Index&)> build);
  void If(Op* condition, llvm::function_ref<void()> build);

 private:
  struct Scope {
    Block* block;
    std::unordered_multimap<size_t, Op*> values;
  };

  Op* Fold(const Op& op);
  Op* FoldCompute(const Op& op);
  Op* Append(Op op);

  Kernel& kernel_;
  std::vector<Scope> scopes_;
  llvm::DenseMap<const Op*, Op*> assigned_;  // Since the last entry to or exit from a block.
};

// The identity of a monoid, in a register type.
uint64_t IdentityBits(Opcode monoid, ElementType type);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_OP_BUILDER_H_

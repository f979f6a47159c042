// Appends ops to a block, folding what is decided and sharing what is already in scope.
#ifndef HLO2CPP_COMPILER_IR_BUILDER_H_
#define HLO2CPP_COMPILER_IR_BUILDER_H_

#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/ir/program.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::ir {

class OpBuilder {
 public:
  OpBuilder(Function& function, Block& block) : function_(function), scopes_{{&block, {}}} {}

  Function& function() const { return function_; }
  Binding NewVariable(std::string name = {}) {
    return {function_.next_variable++, std::move(name)};
  }

  // Returns the op that stands for `op`, which may be an older one.
  Op* Add(Op op);
  // Gives an op that has been added one more block, which `build` fills.
  void AddBlock(Op* op, llvm::function_ref<void()> build);

  Op* Constant(ElementType type, uint64_t bits);
  Op* Number(ElementType type, double value);
  // The result has the type of the last operand, or `type`.
  Op* Compute(Opcode opcode, llvm::ArrayRef<Op*> operands);
  Op* Compute(Opcode opcode, ElementType type, llvm::ArrayRef<Op*> operands);
  Op* Compare(Direction direction, Op* lhs, Op* rhs);
  Op* Select(Op* condition, Op* on_true, Op* on_false);
  Op* Splat(Op* scalar, Lanes lanes);
  Op* InRange(const Index& index, Bounds range);
  Op* IndexValue(ElementType type, const Index& index);
  Index Bind(Op* value, Bounds range, llvm::StringRef name);

  Op* Load(Access access);
  Op* Store(Access access, Op* value);
  Op* Variable(Op* initial, std::optional<Opcode> monoid, llvm::StringRef name);
  Op* Read(Op* variable);
  void Assign(Op* variable, Op* value);

  // A loop of one trip is just its body, and a loop of none is nothing. Its variable is made here.
  void For(ir::For loop, llvm::function_ref<void(const Index&)> build);
  void If(Op* condition, llvm::function_ref<void()> build);
  // `build` gets the bounds of a range of tasks.
  Op* ParallelFor(Extent task_count, ThreadThreshold threshold,
                  llvm::function_ref<void(const Index& first, const Index& end)> build);

 private:
  struct Scope {
    Block* block;
    std::unordered_multimap<size_t, Op*> values;
  };

  Op* Fold(const Op& op);
  Op* FoldCompute(const Op& op, Opcode opcode);

  Function& function_;
  std::vector<Scope> scopes_;
  llvm::DenseMap<const Op*, Op*> assigned_;  // Since the last entry to or exit from a block.
};

// The identity of a monoid, in a register type.
uint64_t IdentityBits(Opcode monoid, ElementType type);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_BUILDER_H_

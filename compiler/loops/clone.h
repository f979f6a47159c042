// Transforms rebuild scalar code with other values for its variables. Going through an OpBuilder
// again, the code is simplified by what is now known.
#ifndef HLO2CPP_COMPILER_LOOPS_CLONE_H_
#define HLO2CPP_COMPILER_LOOPS_CLONE_H_

#include "compiler/loops/op_builder.h"

namespace hlo2cpp {

class Cloner {
 public:
  explicit Cloner(OpBuilder& builder) : builder_(builder) {}

  void Replace(VariableId variable, const Index& value) { indices_[variable] = value; }
  Index Map(const Index& index) const;
  // An op from outside the cloned code stands for itself.
  Op* Map(const Op* op) const;

  void Clone(const Op& op);
  void Clone(const Block& block);
  // The body of `loop`, for one value of its variable.
  void CloneIteration(const Op& loop, const Index& value);

 private:
  OpBuilder& builder_;
  llvm::DenseMap<const Op*, Op*> ops_;
  llvm::DenseMap<VariableId, Index> indices_;
};

// Puts `replacement` in the place of block[position], a statement.
void Splice(Block& block, size_t position, Block replacement);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_CLONE_H_

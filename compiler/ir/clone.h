// Transforms rebuild a kernel's scalar code with other values for its variables. Going through an
// OpBuilder again, the code is simplified by what is now known.
#ifndef HLO2CPP_COMPILER_IR_CLONE_H_
#define HLO2CPP_COMPILER_IR_CLONE_H_

#include "compiler/ir/builder.h"

namespace hlo2cpp::ir {

// What stands for each of the old code's values and index variables in the new. Those from outside
// it stand for themselves.
class Mapping {
 public:
  void Set(VariableId variable, const Index& value) { indices_[variable] = value; }
  void Set(const Op* op, Op* value) { ops_[op] = value; }

  Index Map(const Index& index) const;
  Op* Map(const Op* op) const;
  // The op without its blocks, on what stands for its operands and indices.
  Op MapHeader(const Op& op) const;

  // Adds a copy of an op that has no blocks.
  void CloneLeaf(OpBuilder& builder, const Op& op);

 private:
  llvm::DenseMap<const Op*, Op*> ops_;
  llvm::DenseMap<VariableId, Index> indices_;
};

class Cloner : public Mapping {
 public:
  explicit Cloner(OpBuilder& builder) : builder_(builder) {}

  void Clone(const Block& block);
  // The body of `loop`, for one value of its variable.
  void CloneIteration(const Op& loop, const Index& value);

 private:
  OpBuilder& builder_;
};

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_CLONE_H_

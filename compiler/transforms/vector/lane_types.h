// How wide the lanes of a vector loop must be. If it only computes with small integers, lanes of 8
// or 16 bits hold the low bits of its values, and a vector does four or two times the work. That is
// always right for sums, products and bitwise ops. For comparisons and right shifts it is if the
// operands' ranges fit.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_LANE_TYPES_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_LANE_TYPES_H_

#include "compiler/transforms/vector/varying.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::ir {

// What stands for an op in narrow lanes.
struct NarrowOp {
  Kind kind;
  ElementType type;
  llvm::SmallVector<const Op*, 3> operands = {};  // Of the scalar loop.
  ElementType operand_type = type;                // That its integer operands are cast to.
};

class LaneTypes {
 public:
  LaneTypes(const Op& loop, const Varying& varying);

  // The most that any target gives the loop.
  Lanes lanes() const;
  // Null if the lanes are not narrow, or if they make a varying op unnecessary.
  const NarrowOp* Find(const Op& op) const {
    const auto found = narrow_.find(&op);
    return found != narrow_.end() ? &found->second : nullptr;
  }
  // The type of a varying value's lanes.
  ElementType Of(const Op& value) const { return bits_ < 32 ? Find(value)->type : value.type; }

 private:
  int bits_;
  llvm::DenseMap<const Op*, NarrowOp> narrow_;
};

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_LANE_TYPES_H_

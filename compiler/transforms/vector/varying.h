// What would differ from lane to lane if a loop were vectorised.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VARYING_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VARYING_H_

#include "compiler/ir/program.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp::ir {

// Whether one load or store can interleave so many vectors.
inline bool IsGroupSize(Extent size) { return llvm::is_contained(Extents{2, 3, 4, 6, 8}, size); }

class Varying {
 public:
  explicit Varying(const Op& loop);

  bool is_vectorizable() const { return obstacle_ == nullptr; }
  const char* obstacle() const { return obstacle_; }
  bool is_wide() const { return is_wide_; }  // Whether any of it has 64 bits.
  // The variables outside the loop that it adds to.
  llvm::ArrayRef<Op*> reduced() const { return reduced_.getArrayRef(); }

  bool Varies(const Op* op) const { return ops_.contains(op); }
  bool Varies(const Index& index) const { return Stride(index) != 0; }
  // From one lane to the next; nothing if that is not constant.
  std::optional<Extent> Stride(const Index& index) const;

  // If the lanes of a load each take one member of a short group, such as one coordinate of a
  // point, and the whole groups may be read: which member.
  std::optional<int64_t> MemberOfGroups(const Op& load) const;

 private:
  void Visit(const Op& op);

  VariableId variable_;
  llvm::DenseSet<const Op*> ops_;
  llvm::SmallVector<VariableId> loaded_variables_;
  llvm::SetVector<Op*> reduced_;
  const char* obstacle_ = nullptr;
  bool is_wide_ = false;
};

// For each store in `block` that starts a run whose lanes interleave to fill contiguous memory,
// the stores of that run.
std::vector<llvm::SmallVector<const Op*, 4>> InterleavedStores(const Block& block,
                                                               const Varying& varying);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VARYING_H_

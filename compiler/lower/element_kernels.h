// Builds a sequence of kernels that read and write arrays at known offsets. Each takes the buffers
// that it touches as flat arrays.
#ifndef HLO2CPP_COMPILER_LOWER_ELEMENT_KERNELS_H_
#define HLO2CPP_COMPILER_LOWER_ELEMENT_KERNELS_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lower/context.h"
#include "compiler/lower/kernel_parameters.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// An element that goes from one array to another.
struct ElementMove {
  int64_t from;
  int64_t to;
};

class ElementKernels {
 public:
  // The calls go to `caller`. Kernels are named after `name`, and only those that are `written` may
  // be stored to.
  ElementKernels(const LoweringContext& context, OpBuilder& caller, std::string name,
                 llvm::DenseSet<const Buffer*> written)
      : context_(context), caller_(caller), name_(std::move(name)), written_(std::move(written)) {}

  // Starts another kernel unless the present one has room for so many more ops.
  void Reserve(int64_t ops);
  // Says where some of the present kernel's ops come from.
  void AddOrigin(const Origin& origin) { origins_.push_back(&origin); }
  // Returns the last call.
  Op* Finish();

  OpBuilder& builder() { return *builder_; }
  Op* Load(const Buffer& array, const Index& offset);
  void Store(const Buffer& array, const Index& offset, Op* value);
  // A loop whose trips are independent, and may be repeated.
  void ForEachLane(int64_t lanes, llvm::function_ref<void(const Index&)> build);

  const Buffer& AddTable(Literal values, const std::string& name);
  // These reserve their own room. The moves are in the order of their targets.
  void FillWithZeros(const Buffer& target);
  void Move(const Buffer& source, const Buffer& target, llvm::ArrayRef<ElementMove> moves);
  void StoreConstants(const Literal& values, const Buffer& target, llvm::ArrayRef<int64_t> offsets);

 private:
  ir::Access Locate(const Buffer& array, const Index& offset);
  void MoveByTable(const Buffer& source, const Buffer& target, llvm::ArrayRef<ElementMove> moves);

  const LoweringContext& context_;
  OpBuilder& caller_;
  const std::string name_;
  const llvm::DenseSet<const Buffer*> written_;

  // Of the present kernel.
  std::optional<OpBuilder> builder_;
  std::optional<KernelParameters> parameters_;
  std::vector<const Origin*> origins_;
  int64_t size_ = 0;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_ELEMENT_KERNELS_H_

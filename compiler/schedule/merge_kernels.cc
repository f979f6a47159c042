#include "compiler/schedule/merge_kernels.h"

#include <utility>

#include "compiler/index/index_maps.h"
#include "compiler/schedule/limits.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;

int64_t CodeSize(const Step& step) {
  if (step.kind != Kind::kUnrolled) return step.code_size;
  return Product(step.sizes) * Product(ReductionSizes(step.op()));
}

// Alike for two reads that start at the same element in each iteration.
std::pair<Value, size_t> ElementsOf(const Read& read) {
  const Index start = read.offset.Substitute([](VariableId id) {
    return id < kFirstInnerVariable ? std::nullopt : std::optional<Index>(0);
  });
  return {read.value, hash_value(start)};
}

class KernelBuilder : public ClusterBuilder {
 public:
  bool Start(const Step& last) override {
    last_ = &last;
    code_size_ = branches_ = 0;
    streams_.clear();
    elements_read_.clear();
    needed_in_memory_.clear();
    Add(last);
    return last.kind == Kind::kMap || last.kind == Kind::kUnrolled;
  }

  bool TryAdd(const Step& step) override {
    if (step.kind != last_->kind) return false;
    for (Value value : step.writes) {
      // The result of an update in place exists only in memory.
      if (step.ties.empty() ? needed_in_memory_.contains(value) : IsUsed(value)) return false;
    }
    const bool joins = step.kind == Kind::kUnrolled
                           ? code_size_ + CodeSize(step) <= kMaxUnrolledCodeSize
                           : CanShareLoops(step) && GainsFromSharing(step);
    if (joins) Add(step);
    return joins;
  }

  Step Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) override {
    Step kernel = Union(members, unshared);
    kernel.code_size = code_size_;
    return kernel;
  }

 private:
  bool IsUsed(Value value) const {
    return streams_.contains(value) || needed_in_memory_.contains(value);
  }

  bool CanShareLoops(const Step& step) const {
    return !step.is_plain_copy && !last_->is_plain_copy && step.sizes == last_->sizes &&
           step.inner_loops == last_->inner_loops &&
           code_size_ + step.code_size <= kMaxLoopCodeSize &&
           (branches_ == 0 || step.branches == 0 || branches_ + step.branches <= kMaxBranches);
  }

  bool GainsFromSharing(const Step& step) const {
    // A producer's own operands take the place of its result, and most are produced in their turn.
    const auto streams = static_cast<int64_t>(streams_.size());
    if (llvm::any_of(step.writes, [&](Value value) { return streams_.contains(value); }))
      return streams < 2 * kMaxStreams;
    if (streams >= kMaxStreams) return false;
    // Reductions fill each other's waits, and the levels below them can then share their reads.
    return !step.inner_loops.empty() || llvm::any_of(step.reads, [&](const Read& read) {
      return read.value.shape().element_count() >= Product(step.sizes) &&
             elements_read_.contains(ElementsOf(read));
    });
  }

  void Add(const Step& step) {
    code_size_ += CodeSize(step);
    branches_ += step.branches;
    for (Value value : step.writes) {
      if (!streams_.erase(value)) streams_.insert(value);
    }
    for (const Tie& tie : step.ties) needed_in_memory_.insert(tie.operand);
    for (const Read& read : step.reads) {
      const bool could_be_in_register =
          step.kind == Kind::kUnrolled ? !read.depends_on_data : step.IsAtOwnPosition(read);
      if (step.kind == Kind::kMap) elements_read_.insert(ElementsOf(read));
      if (!could_be_in_register) needed_in_memory_.insert(read.value);
      if (step.kind == Kind::kUnrolled || read.value.shape().element_count() > 1) {
        streams_.insert(read.value);
      }
    }
  }

  const Step* last_ = nullptr;
  int64_t code_size_ = 0;
  int64_t branches_ = 0;
  llvm::DenseSet<Value> streams_;
  llvm::DenseSet<std::pair<Value, size_t>> elements_read_;
  llvm::DenseSet<Value> needed_in_memory_;
};

}  // namespace

std::vector<Step> MergeKernels(std::vector<Step> steps, const Results& results) {
  KernelBuilder builder;
  return Cluster(std::move(steps), results, builder);
}

}  // namespace hlo2cpp

#include "compiler/schedule/merge_kernels.h"

#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/index/index_maps.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Form = LoopStep::Form;

int64_t CodeSize(const Step& step) {
  if (!step.Is(Form::kUnrolled)) return step.loops().code_size;
  return (Product(step.sizes) * Product(ReductionSizes(step.op()))).value();
}

// Alike for two reads that start at the same element in each iteration.
std::pair<Value, size_t> ElementsOf(const Read& read) {
  return {read.value, hash_value(WithInnerVariablesAtZero(read.offset))};
}

class KernelBuilder : public ClusterBuilder {
 public:
  bool Start(const Step& last) override {
    if (!last.Is(Form::kMap) && !last.Is(Form::kUnrolled)) return false;
    last_ = &last;
    code_size_ = branches_ = 0;
    streams_.clear();
    elements_read_.clear();
    needed_in_memory_.clear();
    Add(last);
    return true;
  }

  Decision TryAdd(const Step& step) override {
    if (!step.Is(last_->loops().form)) return Decision::No();
    for (Value value : step.writes) {
      // The result of an update in place exists only in memory.
      if (!step.ties.empty() && IsUsed(value)) return Decision::No();
      if (needed_in_memory_.contains(value))
        return Decision::No("each iteration there needs other elements of it than its own");
    }
    Decision decision = CanShareKernel(step);
    if (decision && step.Is(Form::kMap)) decision = GainsFromSharing(step);
    if (decision) Add(step);
    return decision || IsProducer(step) ? decision : Decision::No();
  }

  std::vector<Step> Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) override {
    Step kernel = Union(members, unshared);
    const LoopStep& last = members.back().loops();
    kernel.kind = LoopStep{last.form, code_size_, branches_, false, last.reduction_trips};
    for (const Step& member : members) kernel.loops().uses_position |= member.loops().uses_position;
    return {kernel};
  }

 private:
  bool IsUsed(Value value) const {
    return streams_.contains(value) || needed_in_memory_.contains(value);
  }

  bool IsProducer(const Step& step) const {
    return llvm::any_of(step.writes, [&](Value value) { return streams_.contains(value); });
  }

  Decision CanShareKernel(const Step& step) const {
    const LoopStep& loops = step.loops();
    const bool is_unrolled = step.Is(Form::kUnrolled);
    if (code_size_ + CodeSize(step) > (is_unrolled ? kMaxUnrolledCodeSize : kMaxLoopCodeSize))
      return Decision::No("the kernel would be too long to compile quickly");
    if (is_unrolled) return Decision::Yes();
    if (loops.is_transpose || last_->loops().is_transpose)
      return Decision::No("a transposition is quickest by itself, in registers");
    if (loops.holds_while || last_->loops().holds_while)
      return Decision::No("a while needs the registers for itself");
    if (step.sizes != last_->sizes || loops.reduction_trips != last_->loops().reduction_trips)
      return Decision::No("their loops differ");
    if (branches_ != 0 && loops.branches != 0 && branches_ + loops.branches > kMaxBranches)
      return Decision::No("the loops would be split at too many edges");
    return Decision::Yes();
  }

  Decision GainsFromSharing(const Step& step) const {
    // Fusing a producer removes its result from the arrays that the loop streams, and adds its
    // operands. Most of those are fused later too, so the limit is more generous here.
    const auto streams = static_cast<int64_t>(streams_.size());
    if (streams >= (IsProducer(step) ? 2 : 1) * kMaxStreams)
      return Decision::No("the loop already goes through ", streams, " arrays");
    // Sibling reductions always gain: their accumulators hide each other's latency. Other siblings
    // gain only if they read the same elements.
    const bool gains =
        IsProducer(step) || !step.loops().reduction_trips.empty() ||
        llvm::any_of(step.reads, [&](const Read& read) {
          return read.value.shape().element_count().max() >= Product(step.sizes).max() &&
                 elements_read_.contains(ElementsOf(read));
        });
    return gains ? Decision::Yes() : Decision::No();
  }

  void Add(const Step& step) {
    code_size_ += CodeSize(step);
    branches_ += step.loops().branches;
    for (Value value : step.writes) {
      if (!streams_.erase(value)) streams_.insert(value);
    }
    for (const Tie& tie : step.ties) needed_in_memory_.insert(tie.operand);
    for (const Read& read : step.reads) {
      const bool could_be_in_register = step.Is(Form::kUnrolled)
                                            ? !read.depends_on_data && read.offset.is_static()
                                            : step.IsAtOwnPosition(read);
      if (step.Is(Form::kMap)) elements_read_.insert(ElementsOf(read));
      if (!could_be_in_register) needed_in_memory_.insert(read.value);
      if (step.Is(Form::kUnrolled) || read.value.shape().element_count() != 1) {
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

#include "compiler/schedule/fuse_into_routines.h"

#include <utility>

#include "compiler/routines/routines.h"
#include "compiler/schedule/limits.h"

namespace hlo2cpp {
namespace {

// Whether `loop` can run on any block of a batch of matrices of these sizes. Blocks start at
// columns that are known only at run time, so their loops cannot be split to clear them of
// conditions or of divisions.
bool CanRunOnBlocks(const Step& loop, llvm::ArrayRef<int64_t> sizes) {
  if (!loop.Is(LoopStep::Form::kMap) || loop.loops().branches != 0 ||
      !loop.loops().reduction_trips.empty() || sizes.empty() ||
      Product(sizes) != Product(loop.sizes)) {
    return false;
  }
  const Position position = Unflatten(Flatten(VariablePosition(sizes), sizes), loop.sizes);
  const auto column = static_cast<VariableId>(sizes.size() - 1);
  return llvm::all_of(loop.reads,
                      [&](const Read& read) { return read.OffsetAt(position).Stride(column); });
}

// One step for all of `members`, which is the call of `routine` as seen from outside.
Step AsCallOf(const Step& routine, llvm::ArrayRef<Step> members, llvm::ArrayRef<Value> unshared) {
  Step call = Union(members, unshared);
  call.kind = routine.kind;
  call.ops = routine.ops;
  call.sizes = routine.sizes;
  return call;
}

class EpilogueBuilder : public ClusterBuilder {
 public:
  bool Start(const Step& last) override {
    loop_ = &last;
    return last.Is(LoopStep::Form::kMap);
  }

  bool TryAdd(const Step& step) override {
    if (loop_ == nullptr || step.GetIf<RoutineStep>() == nullptr || step.sizes.empty())
      return false;
    bool reads_result = false;
    for (const Read& read : loop_->reads) {
      if (read.value != step.writes[0]) continue;
      if (!loop_->IsAtOwnPosition(read)) return false;
      reads_result = true;
    }
    if (!reads_result || !CanRunOnBlocks(*loop_, step.sizes)) return false;
    loop_ = nullptr;
    return true;
  }

  Step Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) override {
    Step call = AsCallOf(members[0], members, {});
    auto& routine = std::get<RoutineStep>(call.kind);
    routine.only_epilogue_reads_result = llvm::is_contained(unshared, members[0].writes[0]);
    routine.epilogue.push_back(std::move(members[1]));
    return call;
  }

 private:
  const Step* loop_ = nullptr;
};

class PrologueBuilder : public ClusterBuilder {
 public:
  PrologueBuilder(llvm::ArrayRef<Step> steps, const Results& results) {
    for (Value value : results.values) ++uses_[value];
    for (const Step& step : steps) {
      for (const Read& read : step.reads) ++uses_[read.value];
      for (const Tie& tie : step.ties) ++uses_[tie.operand];
    }
  }

  bool Start(const Step& last) override {
    wanted_.clear();
    if (last.GetIf<RoutineStep>() == nullptr) return false;
    for (const Routine::Operand& operand : DescribeRoutine(last.op()).operands) {
      const Value value = operand.view.value;
      // A smaller array stays in L2 until it is read, so storing it costs less than copying blocks.
      if (uses_.lookup(value) == 1 && value.byte_count() > kMaxTileBytes)
        wanted_[value] = operand.generated_sizes;
    }
    return !wanted_.empty();
  }

  bool TryAdd(const Step& step) override {
    return step.writes.size() == 1 && CanRunOnBlocks(step, wanted_.lookup(step.writes[0])) &&
           !step.loops().is_transpose;
  }

  Step Finish(std::vector<Step> members, llvm::ArrayRef<Value> /*unshared*/) override {
    std::vector<Value> generated;
    for (size_t i = 0; i + 1 < members.size(); ++i) generated.push_back(members[i].writes[0]);
    Step call = AsCallOf(members.back(), members, generated);
    members.pop_back();
    std::get<RoutineStep>(call.kind).prologues = std::move(members);
    return call;
  }

 private:
  llvm::DenseMap<Value, int64_t> uses_;
  llvm::SmallDenseMap<Value, Dims> wanted_;
};

}  // namespace

std::vector<Step> AttachEpilogues(std::vector<Step> steps, const Results& results) {
  EpilogueBuilder builder;
  return Cluster(std::move(steps), results, builder);
}

std::vector<Step> AttachPrologues(std::vector<Step> steps, const Results& results) {
  PrologueBuilder builder(steps, results);
  return Cluster(std::move(steps), results, builder);
}

}  // namespace hlo2cpp

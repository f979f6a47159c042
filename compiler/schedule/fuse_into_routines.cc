#include "compiler/schedule/fuse_into_routines.h"

#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/routines/routines.h"

namespace hlo2cpp {
namespace {

// Whether `loop` can run on any block of a batch of matrices of these sizes. Blocks start at
// columns that are known only at run time, so their loops cannot be split to clear them of
// conditions or of divisions.
bool CanRunOnBlocks(const Step& loop, const Extents& sizes) {
  if (!loop.Is(LoopStep::Form::kMap) || loop.loops().branches != 0 || loop.loops().holds_while ||
      !loop.loops().reduction_trips.empty() || sizes.empty() ||
      Product(sizes) != Product(loop.sizes)) {
    return false;
  }
  const Position position = Unflatten(Flatten(VariablePosition(sizes), sizes), loop.sizes);
  const auto column = static_cast<VariableId>(sizes.size() - 1);
  return llvm::all_of(loop.reads, [&](const Read& read) {
    return AtPosition(read.offset, position).Stride(column);
  });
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

  Decision TryAdd(const Step& step) override {
    Decision decision = loop_ != nullptr ? CanBeEpilogue(*loop_, step) : Decision::No();
    if (decision) loop_ = nullptr;
    return decision;
  }

  std::vector<Step> Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) override {
    Step call = AsCallOf(members[0], members, {});
    auto& routine = std::get<RoutineStep>(call.kind);
    routine.only_epilogue_reads_result = llvm::is_contained(unshared, members[0].writes[0]);
    routine.epilogue.push_back(std::move(members[1]));
    return {call};
  }

 private:
  const Step* loop_ = nullptr;
};

class PrologueBuilder : public ClusterBuilder {
 public:
  PrologueBuilder(llvm::ArrayRef<Step> steps, const Results& results, const Machine& machine)
      : machine_(machine), uses_(CountUses(steps, results)) {}

  bool Start(const Step& last) override {
    wanted_.clear();
    const auto* routine = last.GetIf<RoutineStep>();
    if (routine == nullptr || !routine->prologues.empty()) return false;
    for (const Routine::Operand& operand : DescribeRoutine(last.op()).operands) {
      const Value value = operand.view.value;
      // A prologue waits for its operands, where a product prefetches. So it saves memory, but not
      // time, unless the array would leave the caches altogether.
      if (uses_.lookup(value) == 1 && value.byte_count() > machine_.l3_bytes)
        wanted_[value] = operand.generated_sizes;
    }
    return !wanted_.empty();
  }

  Decision TryAdd(const Step& step) override {
    const bool joins = step.writes.size() == 1 && step.op().shape.is_array() &&
                       CanRunOnBlocks(step, wanted_.lookup(step.writes[0])) &&
                       !step.loops().is_transpose;
    return joins ? Decision::Yes() : Decision::No();
  }

  std::vector<Step> Finish(std::vector<Step> members, llvm::ArrayRef<Value> /*unshared*/) override {
    std::vector<Value> generated;
    for (size_t i = 0; i + 1 < members.size(); ++i) generated.push_back(members[i].writes[0]);
    Step call = AsCallOf(members.back(), members, generated);
    members.pop_back();
    auto& routine = std::get<RoutineStep>(call.kind);
    routine.prologues = std::move(members);
    routine.generated = generated;
    return {call};
  }

 private:
  const Machine& machine_;
  const llvm::DenseMap<Value, int64_t> uses_;
  llvm::SmallDenseMap<Value, Extents> wanted_;
};

}  // namespace

Decision CanBeEpilogue(const Step& loop, const Step& routine) {
  if (!routine.is_product()) return Decision::No();
  bool reads_result = false;
  for (const Read& read : loop.reads) {
    if (read.value != routine.writes[0]) continue;
    if (!loop.IsAtOwnPosition(read))
      return Decision::No("an epilogue can read only the element at its own position");
    reads_result = true;
  }
  if (!reads_result) return Decision::No();
  return CanRunOnBlocks(loop, DescribeRoutine(routine.op()).blocks)
             ? Decision::Yes()
             : Decision::No("an epilogue can have no inner loop, edge or division along its rows");
}

std::vector<Step> AttachEpilogues(std::vector<Step> steps, const Results& results) {
  EpilogueBuilder builder;
  return Cluster(std::move(steps), results, builder);
}

std::vector<Step> AttachPrologues(std::vector<Step> steps, const Results& results,
                                  const Machine& machine) {
  PrologueBuilder builder(steps, results, machine);
  return Cluster(std::move(steps), results, builder);
}

std::vector<Step> AttachScores(std::vector<Step> steps, const Results& results) {
  const llvm::DenseMap<Value, int64_t> uses = CountUses(steps, results);
  llvm::DenseMap<Value, Step*> products;
  for (Step& step : steps) {
    if (step.GetIf<RoutineStep>() == nullptr) continue;
    const auto is_packed = [](const Read& read) { return IsOpaque(read.value); };
    if (step.op().Is(Opcode::kDot) && llvm::none_of(step.reads, is_packed))
      products[step.writes[0]] = &step;
    if (!step.op().Is(Opcode::kSoftmaxDot)) continue;
    const Instruction& scores = *step.op().operand(0);
    RoutineStep routine{{std::exchange(*(&step - 1), {})}, {ValueOf(&scores)}};
    std::vector<Step> members = {routine.prologues[0], step};
    for (const Read& read : routine.prologues[0].reads) {
      Step* product = products.lookup(read.value);
      if (product == nullptr || uses.lookup(read.value) != 1 ||
          read.value.shape() != scores.shape || !routine.prologues[0].IsAtOwnPosition(read))
        continue;
      routine.product = {std::exchange(*product, {})};
      members.insert(members.begin(), routine.product[0]);
      break;
    }
    step.kind = routine;
    step = AsCallOf(step, members,
                    routine.product.empty() ? std::vector<Value>() : routine.product[0].writes);
  }
  llvm::erase_if(steps, [](const Step& step) { return step.ops.empty(); });
  return steps;
}

}  // namespace hlo2cpp

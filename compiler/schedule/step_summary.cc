#include "compiler/schedule/step_summary.h"

#include <algorithm>

#include "compiler/cost/scalar_graph_cost.h"
#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/routines/routines.h"
#include "compiler/schedule/step_cost.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {
namespace {

double Count(const Shape& shape) { return static_cast<double>(shape.element_count().max()); }

double FlopsOfScalarOp(const Instruction& op) {
  if (op.Is(Opcode::kMultiplyAdd)) return 2;
  const bool only_moves = op.Is(Opcode::kConvert) || op.Is(Opcode::kReal) || op.Is(Opcode::kImag) ||
                          op.Is(Opcode::kComplex);
  return IsElementwise(op.opcode) && !only_moves ? 1 : 0;
}

// How many elements of an operand go into one of the result.
double Trips(const Instruction& op) {
  if (op.Is(Opcode::kSoftmaxDot)) return static_cast<double>(op.operand(0)->shape.dim(2).max());
  return AsScan(op) ? 1 : static_cast<double>(Product(ReductionSizes(op)).max());
}

double FlopsOfElement(const Instruction& op) {
  double each = op.Is(Opcode::kDot) || op.Is(Opcode::kConvolution) || op.Is(Opcode::kSoftmaxDot)
                    ? 2
                    : FlopsOfScalarOp(op);
  for (const Computation* callee : op.callees) {
    for (const auto& inner : callee->instructions) each += FlopsOfScalarOp(*inner);
  }
  return each * (op.Is(Opcode::kMapWhile) ? static_cast<double>(ExpectedTrips(op)) : Trips(op));
}

// Passes the number of elements that are needed from a step's ops back to the arrays that it reads.
class Summarizer {
 public:
  explicit Summarizer(const Step& step) : step_(step), routine_(step.GetIf<RoutineStep>()) {
    for (const Read& read : step.reads) loaded_[read.value] = 0;
    for (const Tie& tie : step.ties) updated_.insert(tie.operand);
    if (routine_ != nullptr) {
      for (const Step& loop :
           llvm::concat<const Step>(routine_->product, routine_->prologues, routine_->epilogue)) {
        roots_.insert(loop.ops.begin(), loop.ops.end());
      }
    }
    roots_.insert(step.ops.begin(), step.ops.end());
  }

  StepSummary Run() {
    CountUsers();
    std::vector<const Instruction*> ready;
    for (const Instruction* root : roots_) {
      if (users_left_.lookup(root) == 0) ready.push_back(root);
    }
    while (!ready.empty()) {
      const Instruction& op = *ready.back();
      ready.pop_back();
      Visit(op);
      for (const Instruction* operand : llvm::reverse(op.operands)) {
        const Value value = ValueOf(operand);
        if (IsComputedHere(value) && --users_left_[value.op] == 0) ready.push_back(value.op);
      }
    }
    for (const auto& [value, count] : loaded_) AddBytes(value, count);
    for (Value value : step_.writes) {
      const bool stays_in_cache =
          routine_ != nullptr && routine_->only_epilogue_reads_result && value.op == &step_.op();
      if (!stays_in_cache) AddBytes(value, Iterations(*value.op));
    }
    return summary_;
  }

 private:
  bool IsComputedHere(Value value) const {
    return roots_.contains(value.op) ||
           (!value.op->operands.empty() && loaded_.count(value) == 0 && !updated_.contains(value));
  }

  void CountUsers() {
    std::vector<const Instruction*> pending(roots_.begin(), roots_.end());
    while (!pending.empty()) {
      const Instruction& op = *pending.back();
      pending.pop_back();
      for (const Instruction* operand : op.operands) {
        const Value value = ValueOf(operand);
        if (IsComputedHere(value) && users_left_[value.op]++ == 0 && !roots_.contains(value.op)) {
          pending.push_back(value.op);
        }
      }
    }
  }

  // An update in place goes through its updates alone.
  double Iterations(const Instruction& op) const {
    if (op.Is(Opcode::kScatter)) return Count(op.operands.back()->shape);
    const bool is_in_place =
        op.Is(Opcode::kDynamicUpdateSlice) && updated_.contains(ValueOf(op.operand(0)));
    return Count(is_in_place ? op.operand(1)->shape : Value{&op}.shape());
  }

  void Visit(const Instruction& op) {
    const double count =
        roots_.contains(&op) ? Iterations(op) : std::min(needed_.lookup(&op), Iterations(op));
    summary_.ops.push_back(&op);
    summary_.flops += count * FlopsOfElement(op);
    for (const Instruction* operand : op.operands) {
      const Value value = ValueOf(operand);
      if (IsComputedHere(value)) {
        needed_[value.op] += count * Trips(op);
      } else if (loaded_.count(value) != 0 || (op.Is(Opcode::kScatter) && updated_.count(value))) {
        loaded_[value] += count * Trips(op);
      }
    }
  }

  void AddBytes(Value value, double count) {
    summary_.bytes += std::min(count, Count(value.shape())) * ByteWidth(value.shape().type());
  }

  const Step& step_;
  const RoutineStep* routine_;
  llvm::SetVector<const Instruction*> roots_;
  llvm::MapVector<Value, double> loaded_;
  llvm::DenseSet<Value> updated_;
  llvm::DenseMap<const Instruction*, int64_t> users_left_;
  llvm::DenseMap<const Instruction*, double> needed_;
  StepSummary summary_;
};

// For a routine on whole arrays. An FFT's table is no part of what the graph asks for.
StepSummary SummarizeRoutine(const Step& step) {
  const Routine routine = DescribeRoutine(step.op());
  StepSummary summary{step.ops, routine.flops};
  const size_t operands = step.op().Is(Opcode::kFftWithTable) ? 1 : routine.operands.size();
  for (size_t i = 0; i < operands; ++i) {
    const StridedView& view = routine.operands[i].view;
    summary.bytes += static_cast<double>(Product(view.sizes).max()) * ByteWidth(view.type());
  }
  for (Value value : step.writes) summary.bytes += static_cast<double>(value.byte_count());
  return summary;
}

}  // namespace

StepSummary Summarize(const Step& step) {
  if (const auto* code = step.op().GetIf<ScalarCode>()) {
    StepSummary summary{step.ops, CostOf(*code->graph).flops};
    for (const Read& read : step.reads)
      summary.bytes += static_cast<double>(read.value.byte_count());
    for (Value value : step.writes) summary.bytes += static_cast<double>(value.byte_count());
    return summary;
  }
  const bool is_on_whole_arrays = step.GetIf<RoutineStep>() != nullptr && !step.is_product() &&
                                  !step.op().Is(Opcode::kSoftmaxDot);
  return is_on_whole_arrays ? SummarizeRoutine(step) : Summarizer(step).Run();
}

double UnfusedBytes(const Instruction& op) {
  Step step;
  step.ops = {&op};
  for (int result = 0; result < ResultCount(op); ++result) step.writes.push_back({&op, result});
  llvm::ArrayRef<Instruction*> operands = op.operands;
  if (op.Is(Opcode::kDynamicUpdateSlice)) {
    step.ties.push_back({ValueOf(operands.front()), {&op}});
    operands = operands.drop_front();
  }
  for (const Instruction* operand : operands) step.reads.push_back({ValueOf(operand), {}});
  return Summarize(step).bytes;
}

}  // namespace hlo2cpp

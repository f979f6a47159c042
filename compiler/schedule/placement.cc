#include "compiler/schedule/placement.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/cost/decision.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/invariant_costs.h"
#include "compiler/routines/routines.h"
#include "compiler/schedule/op_roles.h"
#include "compiler/schedule/scalarized_ops.h"
#include "compiler/schedule/step_cost.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Form = LoopStep::Form;

// One position at which a step needs a value.
struct Use {
  size_t step;
  Position position;
  double count;  // How many times that happens.
  int result = 0;
  bool depends_on_data = false;
  bool in_inner_loop = false;
};

double ElementCount(const Instruction& op) {
  return static_cast<double>(Product(SizesOf(op)).max());
}

bool IsSource(const Instruction& op) {
  return op.Is(Opcode::kParameter) || op.Is(Opcode::kConstant);
}

bool IsView(const Instruction& op) {
  return op.Is(Opcode::kReshape) || op.Is(Opcode::kGetTupleElement);
}

// Its atoms, and the size variables among them.
int64_t WrittenLength(const Index& index) {
  int64_t length = index.size();
  index.ForEachExtent([&](Extent extent) { length += extent.complexity(); });
  return length;
}

bool HasInnerLoop(const Instruction& op) {
  return !IsStaticAtMost(Product(ReductionSizes(op)), kMaxUnrolledTrips);
}

// Such a reduction is vectorised along its rows, which would leave its users scalar.
bool ReducesRows(const Instruction& op) {
  return op.Is(Opcode::kReduce) && HasInnerLoop(op) &&
         llvm::is_contained(op.dimensions(), op.operand(0)->shape.rank() - 1);
}

// Likewise a small matrix times a vector, if its rows are contiguous.
bool MultipliesRows(const Instruction& op) {
  if (!op.Is(Opcode::kDot) || !HasInnerLoop(op) || ElementCount(op) <= kMaxScalarMathCalls)
    return false;
  const auto& dims = op.Get<DotDims>();
  return llvm::is_contained(dims.lhs_contracting, op.operand(0)->shape.rank() - 1) &&
         llvm::is_contained(dims.rhs_contracting, op.operand(1)->shape.rank() - 1);
}

// Whether `op` swaps the last dimension with the one before it in the result, and both are long.
bool TransposesTiles(const Instruction& op) {
  if (!op.Is(Opcode::kTranspose)) return false;
  const Dims& order = op.dimensions();
  const auto columns = llvm::find(order, op.shape.rank() - 1) - order.begin();
  const auto rows = llvm::ArrayRef<int64_t>(order).drop_front(columns + 1);
  return !rows.empty() && rows.back() - rows.front() + 1 == static_cast<int64_t>(rows.size()) &&
         llvm::is_sorted(rows) && op.shape.dim(columns).max() >= kMinTransposedSide &&
         Product(Pick(op.operand(0)->shape.dims(), rows)).max() >= kMinTransposedSide;
}

// The share of a step's iterations in which a condition holds, were its index spread evenly.
double ShareThatHolds(const Condition& condition) {
  const Bounds all = condition.index.bounds();
  if (all.Excludes(condition.range)) return 0;
  const int64_t holding = std::min(all.max.at_bounds(), condition.range.max.at_bounds()) -
                          std::max(all.min.at_bounds(), condition.range.min.at_bounds()) + 1;
  return static_cast<double>(std::max<int64_t>(holding, 1)) /
         static_cast<double>(std::max<int64_t>((all.max - all.min).at_bounds() + 1, 1));
}

// Works from the results back to the parameters, so that all the uses of a value are known when
// its turn comes.
class Placer {
 public:
  Placer(const Computation& computation, int64_t scalarized_elements, const Machine& machine)
      : computation_(computation),
        scalarized_elements_(scalarized_elements),
        scalarized_(ScalarizedOps(computation, scalarized_elements)),
        machine_(machine) {}

  std::vector<Step> Run() {
    FindCostsAndUpdates();
    for (const Instruction* result : ResultsOf(computation_)) required_.insert(ValueOf(result).op);
    for (const auto& op : llvm::reverse(computation_.instructions)) Place(*op);
    std::reverse(steps_.begin(), steps_.end());
    return std::move(steps_);
  }

 private:
  // Finds what is updated in place, and what each value costs with all that is inlined into it.
  void FindCostsAndUpdates() {
    llvm::DenseMap<const Instruction*, int> user_counts;
    for (const auto& op : computation_.instructions) {
      for (const Instruction* operand : op->operands) ++user_counts[operand];
    }
    for (const auto& op : computation_.instructions) {
      const size_t place = places_[op.get()] = &op - computation_.instructions.data();
      const std::optional<Step::Kind> kind = OwnStepKind(*op, scalarized_elements_);
      if (kind) {
        own_kinds_[op.get()] = *kind;
        for (const Tie& tie : TiesOf(*op)) overwritten_at_.try_emplace(tie.operand, place);
      }
      if (machine_.is_microcontroller && IsRepeatedOnWeights(*op) &&
          llvm::all_of(op->operands,
                       [&](const Instruction* each) { return in_flash_.contains(each); }))
        in_flash_.insert(op.get());
      double operands = 0;
      for (const Instruction* operand : op->operands) {
        const double cost = inline_costs_.lookup(operand);
        const bool is_reread = user_counts[operand] > 1 || op->Is(Opcode::kBroadcast);
        operands += is_reread && cost > kStoreCost + 2 * kLoadCost ? kLoadCost : cost;
      }
      double& cost = inline_costs_[op.get()];
      if (op->shape.is_array() && op->shape.element_count() == 1) {
        cost = 0;  // It stays in a register.
      } else if (kind || IsSource(*op) || scalarized_.contains(op.get())) {
        cost = kLoadCost;
      } else {
        cost = CostOf(*op) + operands * static_cast<double>(Product(ReductionSizes(*op)).max());
      }
    }
  }

  void Place(const Instruction& op) {
    const std::vector<Use> uses = std::exchange(uses_[&op], {});
    const bool is_required = required_.contains(&op);
    if (uses.empty() && !is_required) return;
    if (op.literal() != nullptr && op.shape.element_count() == 1) return;  // An immediate.
    const Position inner = InnerPosition(op);
    const Decision inlines = IsSource(op) || is_required ? Decision::No() : ShouldInline(op, uses);
    if (inlines) {
      for (const Use& use : uses) Inline(op, use, inner);
      return;
    }
    for (const Use& use : uses) {
      Step& user = steps_[use.step];
      user.reads.push_back(
          {{&op, use.result}, Flatten(use.position, SizesOf(op, use.result)), use.depends_on_data});
      user.work += use.count * kLoadCost;
    }
    if (IsSource(op)) return;
    const size_t step = steps_.size();
    AddStep(op, inner);
    if (!inlines.reason().empty())
      steps_[step].notes.push_back(Label(op) + " is stored: " + inlines.reason());
    if (op.Is(Opcode::kSoftmaxDot)) AddScoresStep(op);
  }

  Decision ShouldInline(const Instruction& op, llvm::ArrayRef<Use> uses) const {
    if (op.Is(Opcode::kBroadcast) && CutsRowsShort(op, uses))
      return Decision::No("it would cut its user's rows into parts of a vector");
    if (IsView(op) || op.Is(Opcode::kBroadcast) || op.Is(Opcode::kIota) || op.Is(Opcode::kSize))
      return Decision::Yes();
    if (own_kinds_.count(&op) != 0 || IsComplex(Value{&op}.shape().type()) ||
        scalarized_.contains(&op))
      return Decision::No();
    if (op.Is(Opcode::kMapWhile)) return Decision::No("its loop needs the registers for itself");
    const auto calls_math = [&](const Use& use) { return steps_[use.step].loops().calls_math; };
    if (ReducesRows(op) || (MultipliesRows(op) && llvm::any_of(uses, calls_math)))
      return Decision::No("it is vectorised along its rows, which would leave its users scalar");
    if (OutlivesAnUpdate(op, uses))
      return Decision::No("the array that it is part of is overwritten before it is used");
    if (Decision fits = Fits(op, uses); !fits) return fits;
    if (in_flash_.contains(&op)) return Decision::Yes();
    double count = 0;
    for (const Use& use : uses) count += use.count;
    if (op.Is(Opcode::kTranspose)) {
      // A gather reads scattered elements either way.
      if (llvm::all_of(uses, [](const Use& use) { return use.depends_on_data; }))
        return Decision::Yes();
      if (TransposesTiles(op) && 2 * count > ElementCount(op))
        return Decision::No("a transposition is quickest by itself, in registers");
    }
    if (FeedsScalarScatter(op, uses))
      return Decision::No(
          "a scatter takes its elements one by one, and vectors compute them sooner");
    // Data movement is charged only a load for its operand. If that operand is expensive, it will
    // be stored when it is placed itself.
    const double cost = MovesData(op) ? CostOf(op) + kLoadCost : inline_costs_.lookup(&op);
    // A pred is a mask in a register, but a byte in memory.
    const double conversion =
        Value{&op}.shape().type() == ElementType::kPred ? kPredConversionCost : 0;
    if ((count - ElementCount(op)) * cost <=
        ElementCount(op) * (kStoreCost + conversion) + count * (kLoadCost + conversion))
      return Decision::Yes();
    return Decision::No("each element is used ", int64_t{std::lround(count / ElementCount(op))},
                        " times, and takes ", int64_t{std::lround(cost)}, " ops");
  }

  // Whether a broadcast repeats each element a few times along rows that are read again and again,
  // as in a group norm.
  static bool CutsRowsShort(const Instruction& op, llvm::ArrayRef<Use> uses) {
    const int64_t last = op.shape.rank() - 1;
    if (op.operand(0)->shape.element_count() == 1 || op.shape.dim(last).max() >= kVectorLanes ||
        llvm::is_contained(op.dimensions(), last))
      return false;
    return llvm::any_of(uses, [&](const Use& use) {
      return use.count >= kVectorLanes * ElementCount(op) && !use.position.back().is_affine() &&
             Flatten(use.position, SizesOf(op)).is_affine();
    });
  }

  bool FeedsScalarScatter(const Instruction& op, llvm::ArrayRef<Use> uses) const {
    // A scalar op takes as long as a vector's, and storing the value adds one scalar load.
    if (ElementCount(op) < 4 * kVectorLanes || inline_costs_.lookup(&op) <= 3 * kLoadCost ||
        MovesData(op))
      return false;
    return llvm::any_of(uses, [&](const Use& use) {
      const Step& user = steps_[use.step];
      return user.Is(Form::kScatter) && !use.depends_on_data &&
             Product(Pick(user.op().operands.back()->shape.dims(),
                          user.op().Get<IndexingDims>().window_dims)) == 1;
    });
  }

  // Whether `op` is a small part of an array that is updated in place before `op` is done with.
  // Read so late, it could force a copy of the whole.
  bool OutlivesAnUpdate(const Instruction& op, llvm::ArrayRef<Use> uses) const {
    if (!MovesData(op)) return false;
    const Instruction* whole = op.operand(0);
    while (whole->Is(Opcode::kSlice) || whole->Is(Opcode::kDynamicSlice)) whole = whole->operand(0);
    if (4 * ElementCount(op) > ElementCount(*whole)) return false;
    const auto update = overwritten_at_.find(ValueOf(whole));
    return update != overwritten_at_.end() && llvm::any_of(uses, [&](const Use& use) {
             return places_.lookup(&steps_[use.step].op()) >= update->second;
           });
  }

  // Whether the steps that use `op` stay simple enough with it.
  Decision Fits(const Instruction& op, llvm::ArrayRef<Use> uses) const {
    const bool has_branches = op.Is(Opcode::kPad) || op.Is(Opcode::kConcatenate) ||
                              op.Is(Opcode::kDynamicUpdateSlice) || op.Is(Opcode::kReduceWindow) ||
                              op.Is(Opcode::kConvolution);
    llvm::SmallDenseMap<size_t, int64_t> copies;
    for (const Use& use : uses) {
      const LoopStep& step = steps_[use.step].loops();
      const bool is_unrolled = step.form == Form::kUnrolled;
      const auto refuse = [&](const char* reason) {
        return Decision::No(Label(steps_[use.step].op()), reason);
      };
      if (++copies[use.step] > kMaxCopiesInStep) return refuse(" needs it at too many positions");
      if (step.code_size >= kMaxLoopCodeSize) return refuse(" is a long kernel already");
      if (HasInnerLoop(op) &&
          (is_unrolled || use.in_inner_loop || !step.reduction_trips.empty() || step.holds_while))
        return refuse(" has no room for another inner loop");
      if (is_unrolled && IsBestInVectors(op) && use.count > kMaxScalarMathCalls)
        return refuse(" is scalar code, and math functions want vectors");
      if (has_branches && !is_unrolled &&
          (step.branches >= kMaxBranches || use.in_inner_loop || use.depends_on_data))
        return refuse(" could not split its loops at this op's edges");
      if (WrittenLength(Flatten(use.position, SizesOf(op))) > kMaxIndexSize)
        return refuse(" would need a long index for it");
    }
    return Decision::Yes();
  }

  Position InnerPosition(const Instruction& op) {
    if (op.Is(Opcode::kDynamicUpdateSlice)) {
      if (const auto starts = ConstantStarts(op)) return {starts->begin(), starts->end()};
    }
    const Extents sizes = InnerSizes(op);
    next_variable_ += static_cast<VariableId>(sizes.size());
    return VariablePosition(sizes, next_variable_ - static_cast<VariableId>(sizes.size()));
  }

  void AddUse(const Instruction* op, Use use) {
    std::vector<Use>& uses = uses_[op];
    for (Use& other : llvm::reverse(uses)) {
      if (other.step == use.step && other.result == use.result && other.position == use.position) {
        other.count = std::max(other.count, use.count);
        return;
      }
      if (&uses.back() - &other > kMaxCandidates) break;
    }
    uses.push_back(std::move(use));
  }

  // Passes a use of `op` on to its operands.
  void Inline(const Instruction& op, const Use& use, llvm::ArrayRef<Index> inner) {
    LoopStep& step = steps_[use.step].loops();
    const Extent trips = Product(ReductionSizes(op));
    steps_[use.step].work += use.count * CostOf(op);
    if (!IsView(op) && !op.Is(Opcode::kBroadcast)) ++step.code_size;
    if (HasInnerLoop(op)) step.reduction_trips.push_back(trips);
    if (op.Is(Opcode::kMapWhile)) step.holds_while = true;
    if (IsMathFunction(op.opcode)) step.calls_math = true;
    if (op.Is(Opcode::kIota)) step.uses_position = true;
    if (op.Is(Opcode::kGetTupleElement)) {
      Use passed = use;
      passed.result = ValueOf(&op).result;
      return AddUse(op.operand(0), std::move(passed));
    }
    for (size_t i = 0; i < op.operands.size(); ++i) {
      Access access = OperandAccess(op, i, use.position, inner);
      Use passed{use.step, std::move(access.position), use.count};
      if (!passed.position.empty()) passed.count *= static_cast<double>(trips.max());
      for (const Condition& condition : access.conditions)
        passed.count *= ShareThatHolds(condition);
      if (passed.count == 0) continue;
      passed.depends_on_data = use.depends_on_data ||
                               (i == 0 && (op.Is(Opcode::kGather) || op.Is(Opcode::kDynamicSlice)));
      passed.in_inner_loop = use.in_inner_loop || HasInnerLoop(op);
      step.branches += static_cast<int64_t>(access.conditions.size());
      step.uses_position |= !access.conditions.empty();
      if (op.Is(Opcode::kGather) && i == 1) {
        UseStarts(op, use.position, passed);
      } else {
        AddUse(op.operand(i), std::move(passed));
      }
    }
  }

  void UseStarts(const Instruction& op, llvm::ArrayRef<Index> position, Use use) {
    const auto components = static_cast<int64_t>(op.Get<IndexingDims>().index_map.size());
    for (int64_t component = 0; component < components; ++component) {
      use.position = StartPosition(op, position, component);
      use.count = std::min(use.count, ElementCount(*op.operand(IndicesOperand(op))) /
                                          static_cast<double>(components));
      AddUse(op.operand(IndicesOperand(op)), use);
    }
  }

  void AddStep(const Instruction& op, llvm::ArrayRef<Index> inner) {
    Step& step = steps_.emplace_back();
    step.ops = {&op};
    if (const auto own_kind = own_kinds_.find(&op); own_kind != own_kinds_.end()) {
      step.kind = own_kind->second;
      step.ties = TiesOf(op);
    }
    for (const Tie& tie : step.ties) required_.insert(tie.operand.op);
    for (int result = 0; result < ResultCount(op); ++result) {
      if (!op.Is(Opcode::kWhile) || !IsPassedThrough(op, result))
        step.writes.push_back({&op, result});
    }
    if (step.GetIf<LoopStep>() != nullptr) return UseOperandsInLoops(op, inner);
    if (step.GetIf<RoutineStep>() != nullptr) {
      DescribeRoutineStep(DescribeRoutine(op), step);
    } else {
      ReadWholeOperands(op, step);
    }
    for (const Read& read : step.reads) required_.insert(read.value.op);
  }

  // The loops of a softmax-dot's prologue. They write nothing that the schedule knows of.
  void AddScoresStep(const Instruction& op) {
    Step& step = steps_.emplace_back();
    step.ops = {&op};
    step.sizes = SizesOf(*op.operand(0));
    AddUse(op.operand(0),
           {steps_.size() - 1, VariablePosition(step.sizes), ElementCount(*op.operand(0))});
  }

  static void ReadWholeOperands(const Instruction& op, Step& step) {
    llvm::SmallDenseSet<Value> tied;
    for (const Tie& tie : step.ties) tied.insert(tie.operand);
    for (size_t i = 0; i < op.operands.size(); ++i) {
      const Value value = ValueOf(op.operand(i));
      const bool is_tied = op.Is(Opcode::kWhile) ? !IsPassedThrough(op, i) : tied.erase(value);
      if (!is_tied) step.reads.push_back({value, 0, /*depends_on_data=*/true});
    }
  }

  static void DescribeRoutineStep(const Routine& routine, Step& step) {
    step.sizes = routine.sizes;
    step.writes = routine.results;
    for (const Routine::Operand& operand : routine.operands) {
      if (routine.op->Is(Opcode::kSoftmaxDot) && &operand == routine.operands.data()) continue;
      step.reads.push_back({operand.view.value, operand.element.value_or(0), !operand.element});
      for (const StridedView::Shift& shift : operand.view.shifts)
        step.reads.push_back({shift.start, 0, /*depends_on_data=*/true});
    }
    if (routine.takes_comparator) ReadWholeOperands(*routine.op, step);
    int64_t elements = 0;
    for (Value value : step.writes) elements += value.shape().element_count().max();
    for (const Read& read : step.reads) elements += read.value.shape().element_count().max();
    const bool multiplies = step.is_product() || routine.op->Is(Opcode::kSoftmaxDot);
    step.work = multiplies ? routine.flops / 2 : kRoutineCost * static_cast<double>(elements);
  }

  void UseOperandsInLoops(const Instruction& op, llvm::ArrayRef<Index> inner) {
    Step& step = steps_.back();
    const Form form = step.loops().form;
    const Extents& sizes = SizesOf(form == Form::kUpdate    ? *op.operand(1)
                                   : form == Form::kScatter ? *op.operands.back()
                                                            : op);
    llvm::copy_if(sizes, std::back_inserter(step.sizes), [](Extent size) { return size != 1; });
    const Use whole{steps_.size() - 1,
                    Unflatten(Flatten(VariablePosition(step.sizes), step.sizes), sizes),
                    static_cast<double>(Product(sizes).max())};
    step.work = whole.count * kStoreCost;
    step.loops().is_transpose = TransposesTiles(op);
    const bool is_scalarized = MovesData(op) ? IsStaticAtMost(Product(sizes), scalarized_elements_)
                                             : scalarized_.contains(&op);
    if (is_scalarized && (form == Form::kMap || form == Form::kUpdate))
      step.loops().form = Form::kUnrolled;
    if (TransposesTiles(op)) required_.insert(ValueOf(op.operand(0)).op);
    if (form == Form::kMap) return Inline(op, whole, inner);

    for (size_t i = step.ties.size(); i < op.operands.size(); ++i) {
      Use use = whole;
      if (form == Form::kScatter && i == IndicesOperand(op)) {
        UseStarts(op, whole.position, use);
        continue;
      }
      if (op.operand(i)->shape.rank() == 0) use.position.clear();
      AddUse(op.operand(i), std::move(use));
    }
  }

  const Computation& computation_;
  const int64_t scalarized_elements_;
  const llvm::DenseSet<const Instruction*> scalarized_;
  const Machine& machine_;
  llvm::DenseSet<const Instruction*> in_flash_;  // Weights, and what is read straight from them.
  llvm::DenseMap<const Instruction*, Step::Kind> own_kinds_;
  llvm::DenseMap<const Instruction*, double> inline_costs_;
  llvm::DenseMap<const Instruction*, size_t> places_;  // In the computation.
  llvm::DenseMap<Value, size_t> overwritten_at_;
  llvm::DenseSet<const Instruction*> required_;  // In memory, whatever that costs.
  llvm::DenseMap<const Instruction*, std::vector<Use>> uses_;
  std::vector<Step> steps_;  // Last first.
  VariableId next_variable_ = kFirstInnerVariable;
};

}  // namespace

std::vector<Step> PlaceValues(const Computation& computation, int64_t scalarized_elements,
                              const Machine& machine) {
  return Placer(computation, scalarized_elements, machine).Run();
}

}  // namespace hlo2cpp

#include "compiler/passes/sparse/scalarize.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "compiler/cost/cost_model.h"
#include "compiler/cost/scalar_graph_cost.h"
#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/rewriting/builder.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/sparse/scalar_expansion.h"
#include "compiler/passes/sparse/scalar_factoring.h"
#include "compiler/passes/sparse/scalar_passes.h"

namespace hlo2cpp {
namespace {

constexpr size_t kMaxLaneLengths = 3;
// A region of up to so many elements is expanded in a few milliseconds. A larger one is only tried
// if it is known to be sparse.
constexpr int64_t kMaxSmallRegion = 4 * kMaxSmallArray;

// The arrays' own loops are less code, so a graph must leave no more than this share of their ops
// on single elements. Exact arithmetic can only drop ones and repeats, and the C++ compiler finds
// some of those itself.
double MaxShareLeft(Arithmetic arithmetic) { return arithmetic == Arithmetic::kFast ? 0.75 : 0.5; }

// Both estimates are rough, and a graph takes longer to build, so it must promise this much.
constexpr double kMaxShareOfTime = 0.55;

// What a region's ops take as they are.
struct ArrayCost {
  double work = 0;  // In ops on single elements.
  double ops = 0;   // In vectors, where the arrays fill them.
  // Those of them that any form needs: math functions, zeros and scattered moves.
  double common_ops = 0;
  std::map<int64_t, double> work_by_length;  // For each size of a dimension.

  void Add(const Instruction& op, double times) {
    if (op.Is(Opcode::kWhile)) {
      for (const auto& inner : op.callees[1]->instructions)
        Add(*inner, times * static_cast<double>(AsCountedLoop(op)->trip_count.value()));
    }
    if (!op.shape.is_array() || op.operands.empty() || op.Is(Opcode::kBroadcast) ||
        op.Is(Opcode::kReshape) || op.Is(Opcode::kSlice) || op.Is(Opcode::kGetTupleElement))
      return;
    const Shape& shape = (op.Is(Opcode::kScatter) ? *op.operands.back() : op).shape;
    const auto elements = static_cast<double>(shape.element_count().value());
    const double terms =
        times * (AsScan(op) ? 1 : static_cast<double>(Product(ReductionSizes(op)).value()));
    const bool multiplies =
        op.Is(Opcode::kDot) || op.Is(Opcode::kConvolution) || op.Is(Opcode::kMultiplyAdd);
    const double each = IsElementwise(op.opcode) ? Info(op.opcode).cost : 1;
    if (MovedOperandCount(op) == 0) {
      work += elements * terms * (multiplies ? 2 : 1);
      for (const int64_t size : shape.dims().values()) work_by_length[size] += elements * terms;
    }
    const auto lanes = static_cast<double>(LanesPerShortVector(op.type()));
    if (op.Is(Opcode::kScatter)) {
      const double fill = times * FillCost(op.shape.element_count().value(), op.type());
      ops += fill;
      common_ops += fill;
    }
    if (IsMathFunction(op.opcode)) common_ops += times * std::ceil(elements / lanes) * each;
    if (Product(ReductionSizes(op)).value() > kMaxUnrolledTrips) {
      ops += elements * terms / lanes + times * kFoldCost;  // A long sum stays in registers.
    } else if (shape.element_count().value() <= kMaxScalarizedElements) {
      ops += MovedOperandCount(op) == 0 ? elements * terms * each : 0;
    } else if (op.GetIf<IndexingDims>() != nullptr || op.Is(Opcode::kTranspose)) {
      ops += elements * terms * kLaneAccessCost;
      if (!op.Is(Opcode::kTranspose)) common_ops += elements * terms * kLaneAccessCost;
    } else {
      // It goes through memory too, in a loop that has its own cost.
      ops += std::ceil(elements / lanes) * terms * (each + 2 * kLoadCost) + times * kFoldCost;
    }
  }
};

// All scalars, and lanes along the dimensions that most of the work has.
std::vector<LanePlan> ListPlans(const ArrayCost& cost, ElementType type, Arithmetic arithmetic) {
  std::vector<std::pair<int64_t, double>> lengths(cost.work_by_length.begin(),
                                                  cost.work_by_length.end());
  llvm::stable_sort(lengths, [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<LanePlan> plans = {{}};
  std::vector<int64_t> taken;
  for (const auto& [length, work] : lengths) {
    const auto is_near = [length = length](int64_t other) {
      return LanePlan{{}, other}.IsNear(length);
    };
    if (length < LanesPerShortVector(ElementType::kF64) || taken.size() == kMaxLaneLengths ||
        llvm::any_of(taken, is_near))
      continue;
    taken.push_back(length);
    plans.push_back({LanePlan::Form::kLines, length});
    if (arithmetic == Arithmetic::kFast) plans.push_back({LanePlan::Form::kDiagonals, length});
    // Pieces of two vectors, or equal ones, which tend to be a state's positions and velocities.
    const int64_t piece = 2 * LanesPerShortVector(type);
    if (length <= piece || length > kMaxUnrolledTrips * piece) continue;
    plans.push_back({LanePlan::Form::kLines, length, piece});
    if (const int64_t even = CeilDiv(length, CeilDiv(length, piece)); even != piece)
      plans.push_back({LanePlan::Form::kLines, length, even});
  }
  return plans;
}

// Puts operands first again, and otherwise keeps the order.
void Reorder(Computation& computation) {
  std::vector<const Instruction*> all;
  for (const auto& op : computation.instructions) all.push_back(op.get());
  OrderByUse(computation, all);
}

class Scalarizer {
 public:
  explicit Scalarizer(Module& module) : module_(module), constants_(FindConstantValues(module)) {
    if (module.arithmetic == Arithmetic::kFast) sparsity_.emplace(module);
    if (sparsity_) return;
    // Without zeros to follow there is little to gain, so little time goes into compiling it.
    elements_left_ /= 8;
    ops_left_ /= 8;
  }

  // Callers first, so that a loop is taken whole if it can be, and else trip by trip.
  bool Run() {
    bool changed = false;
    llvm::DenseSet<const Computation*> running = {module_.entry};
    for (const auto& computation : llvm::reverse(module_.computations)) {
      if (!running.contains(computation.get())) continue;
      for (const bool unrolls : {true, false}) changed |= Replace(*computation, unrolls);
      for (const auto& op : computation->instructions) {
        if (IsControlFlow(*op)) running.insert(op->callees.begin(), op->callees.end());
      }
    }
    return changed;
  }

 private:
  bool Replace(Computation& computation, bool unrolls) {
    bool changed = false;
    for (const ScalarRegion& region : FindScalarRegions(computation, constants_, unrolls)) {
      if (unrolls &&
          llvm::none_of(region.ops, [](const Instruction* op) { return op->Is(Opcode::kWhile); }))
        continue;
      std::optional<ScalarGraph> graph = Choose(region);
      if (!graph) continue;
      Instruction* whole =
          Builder(computation, region.outputs.back()->origin)
              .Add(Opcode::kScalarGraph, TupleShapeOf(region.outputs), region.inputs,
                   ScalarCode{std::make_shared<const ScalarGraph>(std::move(*graph))});
      constants_.erase(whole);  // It may have the address of one that has been deleted.
      for (const auto& output : llvm::enumerate(region.outputs)) {
        Instruction& op = *output.value();
        op = {Opcode::kGetTupleElement,
              op.shape,
              {whole},
              TupleIndex{static_cast<int64_t>(output.index())},
              {},
              op.origin};
      }
      changed = true;
    }
    if (!changed) return false;
    Reorder(computation);
    RemoveDeadInstructions(computation);
    return true;
  }

  bool IsSparse(const ScalarRegion& region) const {
    if (!sparsity_) return false;
    double elements = 0, nonzeros = 0;
    for (const Instruction* op : region.ops) {
      if (!IsElementwise(op->opcode) || constants_.contains(op)) continue;
      const Pattern pattern = sparsity_->Of(*op);
      elements += static_cast<double>(op->shape.element_count().value());
      nonzeros += static_cast<double>(pattern.is_dense() ? op->shape.element_count().value()
                                                         : pattern.listed());
    }
    return nonzeros < (1 + MaxShareLeft(module_.arithmetic)) / 2 * elements;
  }

  std::optional<ScalarGraph> Choose(const ScalarRegion& region) {
    ArrayCost arrays;
    for (const Instruction* op : region.ops) {
      if (!constants_.contains(op)) arrays.Add(*op, 1);
    }
    // Less would not repay the call of a kernel of its own.
    if (arrays.work < Machine().kernel_call_cycles) return std::nullopt;
    if (region.elements > kMaxSmallRegion && !IsSparse(region)) return std::nullopt;
    const double max_work = MaxShareLeft(module_.arithmetic) * arrays.work;
    std::optional<ScalarGraph> best;
    ScalarGraphCost least{0, 0,
                          arrays.common_ops + kMaxShareOfTime * (arrays.ops - arrays.common_ops)};
    for (const LanePlan plan :
         ListPlans(arrays, region.outputs.back()->type(), module_.arithmetic)) {
      if (region.elements > std::min(elements_left_, kMaxExpandedElements)) break;
      std::optional<Expansion> expansion =
          Expand(region, plan, module_.arithmetic, sparsity_ ? &*sparsity_ : nullptr, ops_left_);
      elements_left_ -= expansion ? region.elements
                                  : std::min(region.elements, kMaxSmallArray * kMaxUnrolledTrips);
      if (!expansion) continue;
      if (expansion->work > max_work) {
        if (plan.form == LanePlan::Form::kScalars) break;  // No plan finds more than they do.
        continue;
      }
      ScalarGraph& graph = expansion->graph;
      RemoveDeadNodes(graph);
      if (module_.arithmetic == Arithmetic::kFast) ShareFactors(graph);
      PackMathCalls(graph);
      if (module_.arithmetic == Arithmetic::kFast) FuseProducts(graph);
      const ScalarGraphCost cost = CostOf(graph);
      if (cost.code_size > ops_left_ || cost.ops >= least.ops) continue;
      best = std::move(graph);
      least = cost;
    }
    ops_left_ -= least.code_size;
    return best;
  }

  Module& module_;
  llvm::DenseSet<const Instruction*> constants_;
  std::optional<Sparsity> sparsity_;
  int64_t elements_left_ = kMaxEvaluatedElements;
  int64_t ops_left_ = kMaxScalarGraphOps;
};

}  // namespace

bool Scalarize(Module& module) {
  const bool changed = Scalarizer(module).Run();
  if (changed) RemoveDeadCode(module);
  return changed;
}

}  // namespace hlo2cpp

#include "compiler/passes/sparse/scalar_regions.h"

#include <algorithm>
#include <optional>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/graph/value.h"
#include "compiler/index/element_map.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/exact_folding.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/sparse/element_lists.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {
namespace {

using InstructionSet = llvm::DenseSet<const Instruction*>;

// Of one op, with all the terms of its sums. The rest of the budget is for its neighbours.
constexpr int64_t kMaxElementsOfOp = kMaxExpandedElements / 4;
// Terms are added one after another, and docs/numerics.md promises blocks for longer sums.
constexpr int64_t kMaxTerms = 128;

bool IsExpandable(const Shape& shape) {
  const ElementType type = shape.type();
  return shape.is_array() && shape.is_static() &&
         (type == ElementType::kPred || BitWidth(type) >= 32) && !IsComplex(type) &&
         shape.element_count().value() > 0 && shape.element_count().value() <= kMaxElementsOfOp;
}

bool HasScalarForm(const Instruction& op) {
  if (op.Is(Opcode::kDot) || op.Is(Opcode::kConvolution))
    return op.operand(0)->type() == op.type() && op.operand(1)->type() == op.type();
  if (op.Is(Opcode::kReduce) || op.Is(Opcode::kReduceWindow) || op.Is(Opcode::kScatter))
    return IsAssigningScatter(op) || MonoidOf(*op.callees[0], 0).has_value();
  if (op.Is(Opcode::kCompare)) return true;
  return op.literal() != nullptr || op.Is(Opcode::kIota) || MovedOperandCount(op) > 0 ||
         (IsElementwise(op.opcode) && std::holds_alternative<std::monostate>(op.attributes));
}

// Whether its elements fold to constants when its operands' do.
bool Folds(const Instruction& op) {
  return op.shape.is_array() && !op.Is(Opcode::kGetTupleElement) &&
         (!IsElementwise(op.opcode) || FoldsExactly(op.opcode, op.type()));
}

// Says what can be expanded, and how many elements that visits. It must see operands first.
class Survey {
 public:
  explicit Survey(bool unrolls) : unrolls_(unrolls) {}

  bool IsKnown(const Instruction* op) const { return known_.contains(op); }
  // Starts must be constants even where a denormal keeps floats from folding.
  bool IsKnownInteger(const Instruction* op) const { return known_integers_.contains(op); }

  std::optional<int64_t> Visit(const Instruction& op) {
    if (op.Is(Opcode::kWhile)) return VisitLoop(op);
    if (op.Is(Opcode::kGetTupleElement))
      return loops_.contains(op.operand(0)) ? std::optional(0) : std::nullopt;
    const auto is_known_integer = [&](const Instruction* each) { return IsKnownInteger(each); };
    if (!IsExpandable(op.shape) || !IsStatic(op) || !HasScalarForm(op) ||
        !llvm::all_of(StartOperands(op), is_known_integer) ||
        !llvm::all_of(op.operands,
                      [](const Instruction* each) { return IsExpandable(each->shape); }))
      return std::nullopt;
    const int64_t terms = Product(ReductionSizes(op)).value();
    const int64_t elements =
        op.Is(Opcode::kScatter)
            ? op.shape.element_count().value() + op.operand(2)->shape.element_count().value()
            : op.shape.element_count().value() * terms;
    if (terms > kMaxTerms || elements > kMaxElementsOfOp) return std::nullopt;
    if (Folds(op) &&
        llvm::all_of(op.operands, [&](const Instruction* each) { return IsKnown(each); }))
      known_.insert(&op);
    if (!IsFloat(op.type()) && llvm::all_of(op.operands, is_known_integer))
      known_integers_.insert(&op);
    return op.Is(Opcode::kReshape) ? 0 : elements;
  }

 private:
  std::optional<int64_t> VisitLoop(const Instruction& loop) {
    const std::optional<CountedLoop> counted = unrolls_ ? AsCountedLoop(loop) : std::nullopt;
    if (!counted || !counted->trip_count.is_static() ||
        counted->trip_count.value() > kMaxUnrolledWhileTrips ||
        !llvm::all_of(loop.shape.elements(), IsExpandable))
      return std::nullopt;
    int64_t elements = 0;
    for (const Computation* callee : loop.callees) {
      for (size_t i = 0; i < loop.operands.size(); ++i) {
        if (IsKnownInteger(loop.operand(i)) && (i == counted->counter || IsPassedThrough(loop, i)))
          known_integers_.insert(callee->parameters[i]);
      }
      for (const auto& op : callee->instructions) {
        if (op->Is(Opcode::kParameter) || op->Is(Opcode::kTuple)) continue;
        const std::optional<int64_t> of_op = Visit(*op);
        if (!of_op) return std::nullopt;
        elements += (*of_op + 1) * counted->trip_count.value();
      }
    }
    if (elements > kMaxElementsOfOp) return std::nullopt;
    loops_.insert(&loop);
    return elements;
  }

  const bool unrolls_;
  InstructionSet known_;
  InstructionSet known_integers_;
  InstructionSet loops_;
};

// These cost nothing to repeat, and much to store, so a region never ends in one.
bool IsView(const Instruction& op) { return op.Is(Opcode::kBroadcast) || op.Is(Opcode::kReshape); }

class RegionFinder {
 public:
  RegionFinder(const Computation& computation, const InstructionSet& constants, bool unrolls)
      : computation_(computation),
        survey_(unrolls),
        facts_(computation.instructions.size()),
        components_(computation.instructions.size()) {
    for (const auto& op : computation.instructions) Classify(*op, constants.contains(op.get()));
  }

  std::vector<ScalarRegion> Run() {
    std::vector<bool> is_read_outside(facts_.size());
    is_read_outside[places_[computation_.root]] = true;
    llvm::MapVector<unsigned, std::vector<Instruction*>> outputs;
    for (size_t place = facts_.size(); place-- > 0;) {
      Instruction& op = *computation_.instructions[place];
      const bool is_member = facts_[place].is_member;
      const bool stays = is_read_outside[place] && IsView(op);
      for (const Instruction* operand : op.operands) {
        if (!is_member || stays || !AreTogether(op, *operand))
          is_read_outside[places_[operand]] = true;
      }
      if (is_member && is_read_outside[place] && !stays)
        outputs[components_.findLeader(place)].push_back(&op);
    }
    std::vector<ScalarRegion> regions;
    for (auto& [leader, of_region] : llvm::reverse(outputs)) {
      std::reverse(of_region.begin(), of_region.end());
      regions.push_back(RegionOf(std::move(of_region)));
    }
    return regions;
  }

 private:
  struct Facts {
    std::optional<int64_t> elements;  // If it can be expanded.
    bool is_member = false;           // Of just one region.
    // Of the values that are computed from it. It rises at each op that is in no region.
    int64_t stage = 0;
  };

  void Classify(const Instruction& op, bool is_constant) {
    const size_t place = places_.try_emplace(&op, places_.size()).first->second;
    Facts& facts = facts_[place];
    facts.elements = survey_.Visit(op);
    if (is_constant && !survey_.IsKnown(&op) && !IsView(op)) facts.elements.reset();
    if (is_constant) return;
    facts.is_member = facts.elements.has_value();
    for (const Instruction* operand : op.operands)
      facts.stage = std::max(facts.stage, facts_[places_[operand]].stage);
    if (!facts.is_member && !op.operands.empty()) ++facts.stage;
    for (const Instruction* operand : op.operands) {
      const Facts& other = facts_[places_[operand]];
      if (facts.is_member && other.is_member && other.stage == facts.stage)
        components_.join(place, places_[operand]);
    }
  }

  bool AreTogether(const Instruction& a, const Instruction& b) {
    return components_.findLeader(places_[&a]) == components_.findLeader(places_[&b]);
  }

  ScalarRegion RegionOf(std::vector<Instruction*> outputs) {
    ScalarRegion region;
    llvm::SetVector<const Instruction*> ops(outputs.begin(), outputs.end());
    llvm::SetVector<Instruction*> inputs;
    for (size_t i = 0; i < ops.size(); ++i) {
      region.elements += *facts_[places_[ops[i]]].elements;
      for (Instruction* operand : ops[i]->operands) {
        const bool is_inside =
            facts_[places_[operand]].elements &&
            (survey_.IsKnown(operand) || IsView(*operand) || AreTogether(*operand, *outputs[0]));
        if (is_inside) {
          ops.insert(operand);
        } else if (inputs.insert(operand)) {
          region.elements += operand->shape.element_count().value();
        }
      }
    }
    region.inputs.assign(inputs.begin(), inputs.end());
    region.ops.assign(ops.begin(), ops.end());
    llvm::sort(region.ops,
               [&](const Instruction* a, const Instruction* b) { return places_[a] < places_[b]; });
    region.outputs = std::move(outputs);
    return region;
  }

  const Computation& computation_;
  Survey survey_;
  llvm::DenseMap<const Instruction*, size_t> places_;
  std::vector<Facts> facts_;
  llvm::IntEqClasses components_;
};

}  // namespace

std::vector<ScalarRegion> FindScalarRegions(const Computation& computation,
                                            const InstructionSet& constants, bool unrolls) {
  return RegionFinder(computation, constants, unrolls).Run();
}

}  // namespace hlo2cpp

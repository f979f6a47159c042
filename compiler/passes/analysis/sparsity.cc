#include "compiler/passes/analysis/sparsity.h"

#include <cmath>
#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/graph/value.h"
#include "compiler/index/element_map.h"
#include "compiler/index/reach.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/index_masks.h"
#include "compiler/passes/analysis/pattern_images.h"
#include "compiler/passes/analysis/zeros.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

// What visiting an instruction takes, in elements.
constexpr int64_t kInstructionCost = 32;
// A band that still widens after so many trips is taken to fill its array.
constexpr int kMaxTripsToSettle = 32;

// What is known of an array at one time.
struct Fact {
  Pattern nonzeros = Pattern::Dense();
  std::shared_ptr<const Literal> value = nullptr;  // Of constants, and of indices and masks.
};
using Facts = llvm::SmallVector<Fact, 2>;

// Whether 0 * array, or 0 / array, is 0 whatever the arithmetic.
bool KeepsZeros(const Instruction& array, Opcode opcode) {
  const Literal* literal = (array.Is(Opcode::kBroadcast) ? *array.operand(0) : array).literal();
  if (literal == nullptr || !IsFloat(literal->type()) || literal->size() > kMaxSmallArray)
    return false;
  for (int64_t i = 0; i < literal->size(); ++i) {
    const auto value =
        static_cast<float>(literal->GetFloat(i));  // A denormal divisor may be flushed.
    if (!(opcode == Opcode::kDivide ? std::isnormal(value) : std::isfinite(value))) return false;
  }
  return true;
}

// Runs a module on facts in the place of values.
class Propagator {
 public:
  Propagator(const Module& module, llvm::DenseMap<const Instruction*, Pattern>& patterns)
      : module_(module), is_fast_(module.arithmetic == Arithmetic::kFast), patterns_(patterns) {}

  void Run() {
    for (const auto& computation : module_.computations)
      budget_ += kInstructionCost * static_cast<int64_t>(computation->instructions.size());
    Call(*module_.entry, Facts(module_.entry->parameters.size()));
    // What was noted of these may miss some of their trips or calls.
    for (const auto& computation : llvm::reverse(module_.computations)) {
      if (!unvisited_.contains(computation.get())) continue;
      for (const auto& op : computation->instructions) {
        patterns_.erase(op.get());
        unvisited_.insert(op->callees.begin(), op->callees.end());
      }
    }
  }

 private:
  // Most ops refuse a debt that they cannot pay, so the last part of the budget may never go.
  bool is_spent() const { return budget_ < kMaxListedElements; }

  Facts Call(const Computation& computation, llvm::ArrayRef<Fact> arguments) {
    llvm::DenseMap<const Instruction*, Facts> facts;
    for (const auto& op : computation.instructions) {
      budget_ -= kInstructionCost;
      Facts operands;
      for (const Instruction* operand : op->operands) operands.append(facts[operand]);
      const auto* parameter = op->GetIf<ParameterNumber>();
      const Facts& results = facts[op.get()] =
          parameter != nullptr ? Facts{arguments[parameter->number]} : Visit(*op, operands);
      if (op->shape.is_array()) Note(*op, results[0].nonzeros);
    }
    return facts[computation.root];
  }

  void Note(const Instruction& array, const Pattern& nonzeros) {
    const auto [noted, is_first] = patterns_.try_emplace(&array, nonzeros);
    if (!is_first) noted->second = Join(noted->second, nonzeros, array.shape.element_count().max());
  }

  // Merging lists is far quicker than finding where their elements go.
  Pattern Join(const Pattern& a, const Pattern& b, int64_t size) {
    budget_ -= (a.listed() + b.listed()) / 16;
    return budget_ < 0 && !(a == b) ? Pattern::Dense() : Union(a, b, size);
  }

  Facts Visit(const Instruction& op, llvm::ArrayRef<Fact> operands) {
    if (op.Is(Opcode::kTuple)) return {operands.begin(), operands.end()};
    if (op.Is(Opcode::kGetTupleElement)) return {operands[op.Get<TupleIndex>().index]};
    if (IsControlFlow(op)) {
      if (const std::optional<Facts> results = VisitCallees(op, operands)) return *results;
      unvisited_.insert(op.callees.begin(), op.callees.end());
      return Facts(ResultCount(op));
    }
    if (!IsStatic(op)) return Facts(ResultCount(op));
    if (std::shared_ptr<const Literal> value = ValueFrom(op, operands)) {
      const Pattern nonzeros = is_spent() ? Pattern::Dense() : NonzerosOf(*value);
      budget_ -=
          (nonzeros.is_dense() ? std::min(value->size(), kMaxSmallArray) : value->size()) / 16;
      return {{nonzeros, value}};
    }
    Facts results(ResultCount(op));
    const auto is_empty = [](const Instruction* each) { return IsEmptyArray(each->shape); };
    if (llvm::any_of(op.operands, is_empty)) return results;
    for (int result = 0; result < ResultCount(op); ++result)
      results[result].nonzeros = NonzerosOfResult(op, result, operands);
    return results;
  }

  // Floats are left alone, since a run may round or flush them otherwise.
  std::shared_ptr<const Literal> ValueFrom(const Instruction& op, llvm::ArrayRef<Fact> operands) {
    if (op.literal() != nullptr) return op.Get<ConstantValue>().literal;
    const auto is_exact = [](const Instruction* each) {
      return IsInteger(each->type()) || each->type() == ElementType::kPred;
    };
    const bool is_plain = op.Is(Opcode::kIota) || WorksOnElements(op) || MovedOperandCount(op) > 0;
    if (!is_plain || !is_exact(&op) || !llvm::all_of(op.operands, is_exact) ||
        op.shape.element_count().value() > kMaxSmallArray || is_spent())
      return nullptr;
    llvm::SmallVector<const Literal*> values;
    for (const Fact& operand : operands) values.push_back(operand.value.get());
    if (llvm::is_contained(values, nullptr)) return nullptr;
    budget_ -= op.shape.element_count().value();
    return std::make_shared<const Literal>(
        std::move(llvm::cantFail(EvaluateInstruction(op, values))[0]));
  }

  std::optional<Facts> VisitCallees(const Instruction& op, llvm::ArrayRef<Fact> operands) {
    if (is_spent()) return std::nullopt;
    if (op.Is(Opcode::kWhile)) return VisitLoop(op, {operands.begin(), operands.end()});
    if (op.Is(Opcode::kConditional)) operands = operands.drop_front();
    Facts results = Call(*op.callees[0], operands);
    for (const Computation* branch : llvm::drop_begin(op.callees))
      Merge(op, Call(*branch, operands), results);
    return results;
  }

  // Makes `facts`, of the results of `op`, allow for `others` too. Returns which had to change.
  llvm::SmallVector<int> Merge(const Instruction& op, llvm::ArrayRef<Fact> others, Facts& facts) {
    llvm::SmallVector<int> changed;
    for (int i = 0; i < ResultCount(op); ++i) {
      const Fact merged{Join(facts[i].nonzeros, others[i].nonzeros, Product(SizesOf(op, i)).max()),
                        facts[i].value == others[i].value ? facts[i].value : nullptr};
      if (!(merged.nonzeros == facts[i].nonzeros) || merged.value != facts[i].value)
        changed.push_back(i);
      facts[i] = merged;
    }
    return changed;
  }

  std::optional<Facts> VisitLoop(const Instruction& loop, Facts state) {
    const Computation& body = *loop.callees[1];
    unvisited_.insert(loop.callees[0]);
    // Trip by trip, the counter says where each slice is. A loop that has no zeros to follow, or
    // takes over half of what is left, goes on with any value for the counter.
    const std::optional<CountedLoop> counted = AsCountedLoop(loop);
    const int64_t floor = (budget_ + kMaxListedElements) / 2;
    const auto is_sparse = [](const Fact& fact) {
      return !fact.nonzeros.is_dense() && fact.value == nullptr;
    };
    for (int64_t trip = 0; counted && counted->trip_count.is_static() && budget_ > floor; ++trip) {
      if (trip == counted->trip_count) return state;
      if (trip > 0 && llvm::none_of(state, is_sparse)) break;
      state = Call(body, state);
    }
    for (int trip = 0; !is_spent(); ++trip) {
      const llvm::SmallVector<int> changed = Merge(loop, Call(body, state), state);
      if (changed.empty()) return state;
      if (trip < kMaxTripsToSettle) continue;
      for (const int i : changed) state[i] = {};
    }
    return std::nullopt;
  }

  Pattern NonzerosOfResult(const Instruction& op, int result, llvm::ArrayRef<Fact> operands) {
    if (op.Is(Opcode::kCompare)) {
      const Pattern equal = is_spent() ? Pattern::Dense() : WhereEqual(op);
      budget_ -= equal.listed();
      return equal;
    }
    if (IsElementwise(op.opcode)) return OfElementwise(op, operands);
    const std::optional<std::vector<int64_t>> starts = StartsOf(op, operands);
    const auto image = [&](size_t i) {
      return ImageOf(op, i, operands[i].nonzeros, starts, budget_);
    };
    const int64_t size = Product(SizesOf(op, result)).value();
    const auto image_of_all = [&](llvm::ArrayRef<int64_t> some) {
      Offsets offsets;
      for (const int64_t i : some) {
        const Pattern part = image(i);
        if (part.is_dense() || some.size() == 1) return part;
        llvm::append_range(offsets, part.offsets());
      }
      return Pattern::Of(std::move(offsets), size);
    };
    const auto count = static_cast<int64_t>(operands.size());
    const bool are_finite = is_fast_ || !IsFloat(RealType(Value{&op}.shape().type()));
    switch (op.opcode) {
      case Opcode::kPad:
        return operands[1].nonzeros.is_empty() ? image(0) : Pattern::Dense();
      case Opcode::kSort:
        return image(result);
      case Opcode::kFft:
        return image(0);
      case Opcode::kReduce:
      case Opcode::kReduceWindow:
        return CombinesZerosToZero(op) ? image_of_all(AllDims(count)) : Pattern::Dense();
      case Opcode::kScatter:
        return CombinesZerosToZero(op) ? image_of_all(OtherDims(count, count / 2))
                                       : Pattern::Dense();
      case Opcode::kDot:
        if (are_finite) return ProductOf(op, operands[0].nonzeros, operands[1].nonzeros, budget_);
        return OfUncertainProduct(op, image);
      case Opcode::kConvolution:
        return are_finite ? Intersection(image(0), image(1), size) : OfUncertainProduct(op, image);
      default:
        break;
    }
    if (is_fast_ && IsRightHandSide(op, 1)) return image(1);
    const auto moved = static_cast<int64_t>(MovedOperandCount(op));
    return moved > 0 ? image_of_all(AllDims(moved)) : Pattern::Dense();
  }

  // Where a factor that is not zero may be infinite or NaN.
  Pattern OfUncertainProduct(const Instruction& op, llvm::function_ref<Pattern(size_t)> image) {
    if (KeepsZeros(*op.operand(1), op.opcode)) return image(0);
    if (op.Is(Opcode::kDivide)) return Pattern::Dense();
    if (KeepsZeros(*op.operand(0), op.opcode)) return image(1);
    return Join(image(0), image(1), op.shape.element_count().value());
  }

  Pattern OfElementwise(const Instruction& op, llvm::ArrayRef<Fact> operands) {
    const int64_t size = op.shape.element_count().value();
    const auto of = [&](size_t i) { return operands[i].nonzeros; };
    const auto both = [&](const Pattern& a, const Pattern& b) {
      budget_ -= (a.listed() + b.listed()) / 16;
      return budget_ < 0 ? a : Intersection(a, b, size);
    };
    const bool are_finite = is_fast_ || !IsFloat(op.type());
    if (!are_finite && (op.Is(Opcode::kMultiply) || op.Is(Opcode::kDivide)))
      return OfUncertainProduct(op, of);
    switch (ZeroRuleOf(op.opcode, op.type(), are_finite)) {
      case ZeroRule::kNever:
        return Pattern::Dense();
      case ZeroRule::kIfFirst:
        return of(0);
      case ZeroRule::kIfAll:
        return Join(Join(of(0), of(1), size), operands.back().nonzeros, size);
      case ZeroRule::kIfAny:
        return both(of(0), of(1));
      case ZeroRule::kMultiplyAdd:
        return Join(both(of(0), of(1)), of(2), size);
      case ZeroRule::kSelect: {
        if (const std::optional<Pattern> chosen = ChosenByIndex(op, of(1), of(2))) return *chosen;
        const Literal* mask =
            size <= kMaxSmallArray && !is_spent() ? operands[0].value.get() : nullptr;
        return Join(both(of(0), of(1)),
                    mask != nullptr ? Difference(of(2), NonzerosOf(*mask), size) : of(2), size);
      }
    }
    llvm_unreachable("unknown rule");
  }

  std::optional<Pattern> ChosenByIndex(const Instruction& select, const Pattern& on_true,
                                       const Pattern& on_false) {
    if (on_true.is_dense() || on_false.is_dense() || is_spent()) return std::nullopt;
    const std::optional<IndexMask> mask = IndexMask::Of(*select.operand(0));
    if (!mask) return std::nullopt;
    budget_ -= on_true.listed() + on_false.listed();
    Offsets offsets;
    llvm::copy_if(on_true.offsets(), std::back_inserter(offsets),
                  [&](int64_t i) { return mask->At(i); });
    llvm::copy_if(on_false.offsets(), std::back_inserter(offsets),
                  [&](int64_t i) { return !mask->At(i); });
    return Pattern::Of(std::move(offsets), select.shape.element_count().value());
  }

  bool CombinesZerosToZero(const Instruction& op) {
    const Computation& combiner = *op.callees[0];
    return llvm::all_of(Call(combiner, Facts(combiner.parameters.size(), {Pattern::Empty()})),
                        [](const Fact& fact) { return fact.nonzeros.is_empty(); });
  }

  std::optional<std::vector<int64_t>> StartsOf(const Instruction& op,
                                               llvm::ArrayRef<Fact> operands) {
    std::vector<int64_t> starts;
    for (Instruction* const& operand : StartOperands(op)) {
      const Literal* value = operands[&operand - op.operands.data()].value.get();
      if (value == nullptr || value->size() > budget_) return std::nullopt;
      budget_ -= value->size() / 16;
      AppendStarts(*value, starts);
    }
    return starts;
  }

  const Module& module_;
  const bool is_fast_;
  llvm::DenseMap<const Instruction*, Pattern>& patterns_;
  llvm::DenseSet<const Computation*> unvisited_;
  int64_t budget_ = kMaxEvaluatedElements;
};

}  // namespace

Sparsity::Sparsity(const Module& module) { Propagator(module, patterns_).Run(); }

}  // namespace hlo2cpp

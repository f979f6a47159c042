#include "compiler/passes/prepare/sink_loops.h"

#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/value.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {
namespace {

using Instructions = llvm::SmallVector<Instruction*>;

// Whether it asks if any element of an array holds, as the condition of a batched loop does.
bool IsAny(const Instruction& op) {
  return op.Is(Opcode::kReduce) && op.shape == Shape(ElementType::kPred) &&
         MonoidOf(*op.callees[0], 0) == Opcode::kOr && SplatInteger(*op.operand(1)) == 0;
}

// Writes a loop's condition and body for one element, as a single scalar computation.
class LoopSinker {
 public:
  LoopSinker(Builder& outside, const Instruction& loop, Extents sizes, const SideEffects& effects)
      : outside_(outside),
        loop_(loop),
        sizes_(std::move(sizes)),
        effects_(effects),
        inside_(step_, loop.origin) {}

  // `state` lists the places in the loop's state that change, starting with `result_count` arrays.
  // Returns null if the loop's elements depend on each other.
  Instruction* Run(Module& module, llvm::ArrayRef<size_t> state, size_t result_count,
                   bool needs_scalars) && {
    const Computation& condition = *loop_.callees[0];
    const Computation& body = *loop_.callees[1];
    for (const size_t i : state) {
      inside_.set_origin(body.parameters[i]->origin);
      Instruction* parameter = AddOperand(loop_.operand(i));
      elements_[condition.parameters[i]] = elements_[body.parameters[i]] = parameter;
      if (loop_.operand(i)->shape.rank() == 0) counters_.insert(parameter);
    }
    if (!Translate(body) || !Translate(condition)) return nullptr;
    Instructions next;
    for (const size_t i : state) next.push_back(ElementOf(*body.root->operand(i)));
    if (llvm::is_contained(next, nullptr) || !SplitCondition(*condition.root)) return nullptr;
    if (guard_ != nullptr && (needs_scalars || !Freezes(*guard_, next))) return nullptr;

    const std::optional<CountedLoop> counted = AsCountedLoop(loop_);
    if (counted) terms_.clear();
    if (Instruction* guard = guard_ != nullptr ? guard_ : FindGuard(next)) terms_.push_back(guard);
    inside_.set_origin(loop_.origin);
    Instruction* go_on = inside_.Constant(Literal::Scalar(ElementType::kPred, 1));
    for (Instruction* term : terms_) {
      go_on = term == terms_[0] ? term : inside_.Elementwise(Opcode::kAnd, {go_on, term});
    }
    next.push_back(go_on);
    step_.root = inside_.Tuple(next);
    step_.name = body.name;
    Computation& callee = AddCallee(module, outside_.computation(), "") = std::move(step_);
    outside_.set_origin(loop_.origin);
    return outside_.Add(
        Opcode::kMapWhile, TupleShapeOf(Builder::Operands(operands_).take_front(result_count)),
        operands_, TripLimit{counted ? counted->trip_count : TripLimit::kNone}, &callee);
  }

 private:
  Instruction* AddOperand(Instruction* value) {
    operands_.push_back(value->shape.rank() == 0 ? outside_.Broadcast(value, sizes_) : value);
    return inside_.Parameter(Shape(value->type()));
  }

  // Gives each instruction a copy outside the loop if it is invariant, or else one for an element,
  // if it can have that.
  bool Translate(const Computation& computation) {
    for (const auto& op : computation.instructions) {
      if (effects_.In(*op) || MayLoop(*op)) return false;
      if (elements_.count(op.get()) != 0 || op->Is(Opcode::kTuple)) continue;
      const auto is_invariant = [&](const Instruction* each) { return invariants_.count(each); };
      if (const auto* parameter = op->GetIf<ParameterNumber>()) {
        invariants_[op.get()] = loop_.operand(parameter->number);
      } else if (llvm::all_of(op->operands, is_invariant)) {
        invariants_[op.get()] = outside_.Clone(*op, MappedOperands(*op, invariants_));
      } else if (Instruction* element = TranslateVarying(*op)) {
        elements_[op.get()] = element;
      }
    }
    return true;
  }

  Instruction* TranslateVarying(const Instruction& op) {
    if (!op.shape.is_array() || IsComplex(op.type())) return nullptr;
    if (op.Is(Opcode::kBroadcast) && op.operand(0)->shape.rank() == 0 && op.shape.dims() == sizes_)
      return ElementOf(*op.operand(0));
    if (!WorksOnElements(op)) return nullptr;
    Instructions operands;
    for (const Instruction* operand : op.operands) operands.push_back(ElementOf(*operand));
    return llvm::is_contained(operands, nullptr) ? nullptr : AddShared(op, operands);
  }

  // The condition and the body often compute the same value, which must be seen as the same.
  Instruction* AddShared(const Instruction& op, const Instructions& operands) {
    Instructions& users = users_[operands[0]];
    for (Instruction* user : users) {
      if (user->opcode == op.opcode && user->type() == op.type() && user->operands == operands &&
          user->attributes == op.attributes)
        return user;
    }
    Instruction* added = users.emplace_back(inside_.Clone(op, operands));
    added->shape = Shape(op.type());
    if (llvm::any_of(operands, [&](const Instruction* each) { return counters_.contains(each); }))
      counters_.insert(added);
    return added;
  }

  // Null if it has none.
  Instruction* ElementOf(const Instruction& op) {
    Instruction* value = invariants_.lookup(&op);
    if (value == nullptr) return elements_.lookup(&op);
    if (IsComplex(op.type()) || (op.shape.rank() != 0 && op.shape.dims() != sizes_)) return nullptr;
    inside_.set_origin(op.origin);
    if (const Literal* literal = SplatValue(*value)) {
      Instruction*& constant = constants_[{static_cast<int>(op.type()), literal->GetBits(0)}];
      if (constant == nullptr)
        constant = inside_.Constant(Literal::ScalarFromBits(op.type(), literal->GetBits(0)));
      return constant;
    }
    while (value->Is(Opcode::kBroadcast) && value->operand(0)->shape.rank() == 0)
      value = value->operand(0);
    Instruction*& parameter = elements_[value];
    if (parameter == nullptr) parameter = AddOperand(value);
    return parameter;
  }

  // The condition must be a conjunction of scalars, and of at most one `any`.
  bool SplitCondition(const Instruction& root) {
    llvm::SetVector<const Instruction*> parts;
    parts.insert(&root);
    for (size_t i = 0; i < parts.size(); ++i) {
      const Instruction& part = *parts[i];
      if (Instruction* term = ElementOf(part)) {
        terms_.push_back(term);
      } else if (part.Is(Opcode::kAnd)) {
        parts.insert(part.operands.begin(), part.operands.end());
      } else {
        if (!IsAny(part) || guard_ != nullptr) return false;
        guard_ = ElementOf(*part.operand(0));
        if (guard_ == nullptr) return false;
      }
    }
    return true;
  }

  // Whether an element keeps its state for good once `guard` fails to hold for it.
  bool Freezes(const Instruction& guard, const Instructions& next) const {
    if (counters_.contains(&guard)) return false;
    for (size_t i = 0; i < next.size(); ++i) {
      const Instruction* old = step_.parameters[i];
      if (counters_.contains(old)) continue;
      const Instruction& op = *next[i];
      const bool selects =
          op.Is(Opcode::kSelect) && op.operand(0) == &guard && op.operand(2) == old;
      if (!selects && !CountsTrips(op, *old, guard, *operands_[i])) return false;
    }
    return true;
  }

  // Whether `op` is `old + guard`. Adding 0 changes only -0, which such a count never becomes.
  static bool CountsTrips(const Instruction& op, const Instruction& old, const Instruction& guard,
                          const Instruction& initial) {
    if (!op.Is(Opcode::kAdd) || !llvm::is_contained(op.operands, &old)) return false;
    const Instruction& term = *op.operand(op.operand(0) == &old ? 1 : 0);
    return term.Is(Opcode::kConvert) && term.operand(0) == &guard &&
           (IsInteger(op.type()) || !std::signbit(SplatFloat(initial).value_or(-1)));
  }

  Instruction* FindGuard(const Instructions& next) const {
    const auto* select =
        llvm::find_if(next, [](const Instruction* op) { return op->Is(Opcode::kSelect); });
    return select != next.end() && Freezes(*(*select)->operand(0), next) ? (*select)->operand(0)
                                                                         : nullptr;
  }

  Builder& outside_;
  const Instruction& loop_;
  const Extents sizes_;
  const SideEffects& effects_;
  Computation step_;
  Builder inside_;
  Instructions operands_;
  ValueMap invariants_;
  ValueMap elements_;
  llvm::DenseMap<const Instruction*, Instructions> users_;  // Of each first operand.
  std::map<std::pair<int, uint64_t>, Instruction*> constants_;
  llvm::DenseSet<const Instruction*> counters_;  // What depends on the loop's scalar state.
  Instructions terms_;                           // Of the condition, but for its `any`.
  Instruction* guard_ = nullptr;                 // What the `any` asks of each element.
};

Instruction* Sink(Module& module, Builder& builder, const Instruction& loop,
                  const llvm::DenseSet<Value>& used, const SideEffects& effects) {
  llvm::SmallVector<size_t> results, rest;
  std::optional<Extents> sizes;
  bool needs_scalars = false;
  for (size_t i = 0; i < loop.operands.size(); ++i) {
    if (IsPassedThrough(loop, i)) continue;
    const Extents& dims = loop.operand(i)->shape.dims();
    const bool is_used = used.contains({&loop, static_cast<int>(i)});
    if (!dims.empty() && std::exchange(sizes, dims).value_or(dims) != dims) return nullptr;
    needs_scalars |= is_used && dims.empty();
    (is_used && !dims.empty() ? results : rest).push_back(i);
  }
  if (results.empty() || Product(*sizes).max() <= kMaxScalarizedElements ||
      loop.callees[1]->instructions.size() > kMaxLoopCodeSize)
    return nullptr;
  rest.insert(rest.begin(), results.begin(), results.end());
  Instruction* sunk =
      LoopSinker(builder, loop, *sizes, effects).Run(module, rest, results.size(), needs_scalars);
  if (sunk == nullptr) return nullptr;
  Instruction* remains = builder.Clone(loop, loop.operands);
  Instructions state;
  for (size_t i = 0; i < loop.operands.size(); ++i) {
    const auto* place = llvm::find(results, i);
    state.push_back(IsPassedThrough(loop, i) ? loop.operand(i)
                    : place != results.end()
                        ? builder.TupleElement(sunk, place - results.begin())
                        : builder.TupleElement(remains, static_cast<int64_t>(i)));
  }
  return builder.Tuple(state);
}

}  // namespace

bool SinkLoops(Module& module) {
  const SideEffects effects(module);
  llvm::DenseSet<Value> used;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (op->Is(Opcode::kGetTupleElement)) used.insert(ValueOf(op.get()));
    }
  }
  return Rewrite(module, [&](Builder& builder, Instruction& op) {
    return op.Is(Opcode::kWhile) ? Sink(module, builder, op, used, effects) : nullptr;
  });
}

}  // namespace hlo2cpp

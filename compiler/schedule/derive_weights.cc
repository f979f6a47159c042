#include "compiler/schedule/derive_weights.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/invariant_costs.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/routines/user_call.h"
#include "compiler/schedule/limits.h"
#include "compiler/schedule/op_roles.h"
#include "compiler/schedule/placement.h"

namespace hlo2cpp {
namespace {

Computation& AddComputation(Module& module, std::string name) {
  Computation& computation = *module.computations.emplace_back(std::make_unique<Computation>());
  computation.name = std::move(name);
  return computation;
}

class Splitter {
 public:
  explicit Splitter(Module& module)
      : module_(module), effects_(module), builder_(AddComputation(derivation_, "derive")) {
    derivation_.name = module.name;
    derivation_.arithmetic = module.arithmetic;
    derivation_.entry = &builder_.computation();
    derivation_.elided_constants = module.elided_constants;
  }

  std::optional<Module> Run() && {
    for (const auto& computation : module_.computations) {
      const auto is_pure = [&](const auto& op) { return IsPure(*op); };
      if (llvm::all_of(computation->instructions, is_pure)) pure_.insert(computation.get());
    }
    // Callers first, so that a callee that moves is copied while it needs no derived weight.
    const auto applied = AppliedComputations(module_);
    for (const auto& computation : llvm::reverse(module_.computations)) {
      if (!applied.contains(computation.get())) Split(*computation);
    }
    RemoveDeadCode(module_);
    const std::vector<Instruction*> results = NumberWeightsInUse();
    if (results.empty()) return std::nullopt;
    derivation_.entry->root = builder_.Tuple(results);
    RemoveDeadCode(derivation_);
    return std::move(derivation_);
  }

 private:
  // Whether the same operands give the same result in every run, and no code of the user's runs.
  bool IsPure(const Instruction& op) const {
    if (const auto* elided = op.GetIf<ElidedConstant>()) {
      return module_.elided_constants[elided->number].weight.has_value();
    }
    const auto is_pure = [&](const Computation* callee) { return pure_.contains(callee); };
    return !effects_.In(op) && !IsUserCall(op) && llvm::all_of(op.callees, is_pure);
  }

  bool CanMove(const Instruction& op, const Computation& from) const {
    if (op.Is(Opcode::kParameter) || op.Is(Opcode::kTuple)) return false;
    // A loop that a run may not reach might never end.
    if (IsControlFlow(op) && &from != module_.entry) return false;
    const auto has_moved = [&](const Instruction* operand) { return copies_.count(operand) != 0; };
    return IsPure(op) && llvm::all_of(op.operands, has_moved);
  }

  // Copies all that can move, and leaves a weight, as yet without a number, for what is worth it.
  void Split(Computation& computation) {
    llvm::DenseSet<Value> stored;
    for (const Step& step : PlaceValues(computation, kMaxTinyElements)) {
      stored.insert(step.writes.begin(), step.writes.end());
    }
    InvariantCosts costs;
    for (const auto& op : computation.instructions) {
      if (!CanMove(*op, computation)) continue;
      Instruction* copy = builder_.Clone(*op, MappedOperands(*op, copies_));
      ImportCallees(*copy);
      copies_[op.get()] = copy;

      // A splat is quicker to write again than to copy.
      const bool is_splat = op->Is(Opcode::kBroadcast) || op->Is(Opcode::kIota);
      if (!costs.Add(*op, !is_splat && stored.contains({op.get()}))) continue;
      *op = {Opcode::kConstant, op->shape, {}, ElidedConstant{}, {}, op->origin};
      derived_.insert(op.get());
    }
  }

  void ImportCallees(Instruction& copy) {
    for (Computation*& callee : copy.callees) callee = &Import(*callee);
  }

  Computation& Import(const Computation& original) {
    if (Computation* known = imported_.lookup(&original)) return *known;
    Computation& copy = AddComputation(derivation_, original.name);
    Builder builder(copy);
    for (const Instruction* parameter : original.parameters) {
      builder.set_origin(parameter->origin);
      builder.Parameter(parameter->shape);
    }
    copy.root = InlineBody(builder, original, copy.parameters);
    for (const auto& op : copy.instructions) ImportCallees(*op);
    imported_[&original] = &copy;
    return copy;
  }

  // Returns their values in the derivation.
  std::vector<Instruction*> NumberWeightsInUse() {
    std::vector<ElidedConstantInfo>& constants = module_.elided_constants;
    int64_t weight = WeightCount(module_);
    std::vector<Instruction*> values;
    for (const auto& computation : module_.computations) {
      for (const auto& op : computation->instructions) {
        if (!derived_.contains(op.get())) continue;
        op->attributes = ElidedConstant{static_cast<int64_t>(constants.size())};
        constants.push_back({computation->name, op->origin, op->shape, weight++});
        values.push_back(copies_.lookup(op.get()));
      }
    }
    return values;
  }

  Module& module_;
  const SideEffects effects_;
  Module derivation_;
  Builder builder_;
  llvm::DenseSet<const Computation*> pure_;
  ValueMap copies_;
  llvm::DenseMap<const Computation*, Computation*> imported_;
  llvm::DenseSet<const Instruction*> derived_;
};

}  // namespace

std::optional<Module> SplitOffDerivedWeights(Module& module) { return Splitter(module).Run(); }

}  // namespace hlo2cpp

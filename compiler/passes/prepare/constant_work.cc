#include "compiler/passes/prepare/constant_work.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/invariant_costs.h"
#include "compiler/passes/optimize/common_subexpressions.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"

namespace hlo2cpp {
namespace {

// A table of up to this size is loaded from L2, which is quicker than any math function. A larger
// one that is made from next to nothing, as from an iota, would cost memory that nobody asked for.
constexpr int64_t kMaxTableBytes = 1 << 20;

Computation& AddComputation(Module& module, std::string name) {
  Computation& computation = *module.computations.emplace_back(std::make_unique<Computation>());
  computation.name = std::move(name);
  return computation;
}

class Splitter {
 public:
  Splitter(llvm::ArrayRef<Module*> modules, const Machine& machine)
      : modules_(modules), machine_(machine), builder_(AddComputation(derivation_, "derive")) {
    derivation_.name = modules[0]->name;
    derivation_.arithmetic = Arithmetic::kFast;
    derivation_.entry = &builder_.computation();
    std::vector<ElidedConstantInfo>& weights = derivation_.elided_constants;
    for (const Module* module : modules) {
      derivation_.arithmetic = std::min(derivation_.arithmetic, module->arithmetic);
      for (const ElidedConstantInfo& constant : module->elided_constants) {
        if (!constant.weight) continue;
        weights.resize(std::max<size_t>(weights.size(), *constant.weight + 1));
        weights[*constant.weight] = constant;
      }
    }
  }

  std::unique_ptr<Module> Run(StoredValues predict) && {
    for (Module* module : modules_) {
      module_ = module;
      const llvm::DenseSet<Value> stored = predict(*module);
      const auto constants = FindConstantValues(*module);
      const auto applied = AppliedComputations(*module);
      // Callers first, so that a callee that moves is copied while it needs no derived weight.
      for (const auto& computation : llvm::reverse(module->computations)) {
        if (!applied.contains(computation.get())) Split(*computation, constants, stored);
      }
    }
    if (derived_.empty()) return nullptr;
    for (Module* module : modules_) RemoveDeadCode(*module);
    NumberWeightsInUse();
    return std::make_unique<Module>(std::move(derivation_));
  }

 private:
  // Copies all that is constant, and leaves a weight, as yet without a number, for what is worth
  // it.
  void Split(Computation& computation, const llvm::DenseSet<const Instruction*>& constants,
             const llvm::DenseSet<Value>& stored) {
    InvariantCosts costs(kMaxTableBytes);
    for (const auto& op : computation.instructions) {
      if (!constants.contains(op.get())) continue;
      Instruction* copy = builder_.Clone(*op, MappedOperands(*op, copies_));
      Adopt(*copy);
      copies_[op.get()] = copy;

      // A splat is quicker to write again than to copy.
      const bool is_splat = op->Is(Opcode::kBroadcast) || op->Is(Opcode::kIota);
      if (!costs.Add(*op, !is_splat && stored.contains({op.get()}))) continue;
      if (machine_.is_microcontroller && IsRepeatedOnWeights(*op) && !IsTiny(op->shape)) continue;
      *op = {Opcode::kConstant, op->shape, {}, ElidedConstant{}, {}, op->origin};
      derived_.insert(op.get());
    }
  }

  // Makes a copy refer to the derivation's own weights and computations.
  void Adopt(Instruction& copy) {
    if (const auto* elided = copy.GetIf<ElidedConstant>())
      copy.attributes = ElidedConstant{*module_->elided_constants[elided->number].weight};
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
    for (const auto& op : copy.instructions) Adopt(*op);
    imported_[&original] = &copy;
    return copy;
  }

  // Equal values are one weight, also where different computations or modules need them.
  void NumberWeightsInUse() {
    std::vector<std::pair<Module*, Instruction*>> uses;
    std::vector<Instruction*> values;
    for (Module* module : modules_) {
      for (const auto& computation : module->computations) {
        for (const auto& op : computation->instructions) {
          if (!derived_.contains(op.get())) continue;
          uses.emplace_back(module, op.get());
          values.push_back(copies_.lookup(op.get()));
        }
      }
    }
    Computation& entry = *derivation_.entry;
    entry.root = builder_.Tuple(values);
    RemoveDeadCode(derivation_);
    MergeCommonSubexpressions(derivation_);

    llvm::DenseMap<const Instruction*, int64_t> weights;
    llvm::DenseMap<std::pair<const Module*, int64_t>, int64_t> places;
    values.clear();
    for (const auto [use, value] : llvm::zip(uses, entry.root->operands)) {
      const auto [module, op] = use;
      if (weights.try_emplace(value, derivation_.elided_constants.size() + values.size()).second)
        values.push_back(value);
      std::vector<ElidedConstantInfo>& elided = module->elided_constants;
      const auto [place, is_new] = places.try_emplace({module, weights[value]}, elided.size());
      if (is_new) elided.push_back({entry.name, op->origin, op->shape, weights[value]});
      op->attributes = ElidedConstant{place->second};
    }
    entry.root = builder_.Tuple(values);
    RemoveDeadCode(derivation_);
  }

  llvm::ArrayRef<Module*> modules_;
  const Machine& machine_;
  const Module* module_ = nullptr;  // The one that is being split.
  Module derivation_;
  Builder builder_;
  ValueMap copies_;
  llvm::DenseMap<const Computation*, Computation*> imported_;
  llvm::DenseSet<const Instruction*> derived_;
};

}  // namespace

std::unique_ptr<Module> SplitOffConstantWork(llvm::ArrayRef<Module*> modules, StoredValues stored,
                                             const Machine& machine) {
  return Splitter(modules, machine).Run(stored);
}

}  // namespace hlo2cpp

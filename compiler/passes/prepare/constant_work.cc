#include "compiler/passes/prepare/constant_work.h"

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
  Splitter(Module& module, const llvm::DenseSet<Value>& stored)
      : module_(module),
        stored_(stored),
        constants_(FindConstantValues(module)),
        builder_(AddComputation(derivation_, "derive")) {
    derivation_.name = module.name;
    derivation_.arithmetic = module.arithmetic;
    derivation_.entry = &builder_.computation();
    derivation_.elided_constants = module.elided_constants;
  }

  std::unique_ptr<Module> Run() && {
    // Callers first, so that a callee that moves is copied while it needs no derived weight.
    const auto applied = AppliedComputations(module_);
    for (const auto& computation : llvm::reverse(module_.computations)) {
      if (!applied.contains(computation.get())) Split(*computation);
    }
    if (derived_.empty()) return nullptr;
    RemoveDeadCode(module_);
    NumberWeightsInUse();
    return std::make_unique<Module>(std::move(derivation_));
  }

 private:
  // Copies all that is constant, and leaves a weight, as yet without a number, for what is worth
  // it.
  void Split(Computation& computation) {
    InvariantCosts costs(kMaxTableBytes);
    for (const auto& op : computation.instructions) {
      if (!constants_.contains(op.get())) continue;
      Instruction* copy = builder_.Clone(*op, MappedOperands(*op, copies_));
      ImportCallees(*copy);
      copies_[op.get()] = copy;

      // A splat is quicker to write again than to copy.
      const bool is_splat = op->Is(Opcode::kBroadcast) || op->Is(Opcode::kIota);
      if (!costs.Add(*op, !is_splat && stored_.contains({op.get()}))) continue;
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

  // Equal values are one weight, also where different computations need them.
  void NumberWeightsInUse() {
    std::vector<Instruction*> uses;
    std::vector<Instruction*> values;
    for (const auto& computation : module_.computations) {
      for (const auto& op : computation->instructions) {
        if (!derived_.contains(op.get())) continue;
        uses.push_back(op.get());
        values.push_back(copies_.lookup(op.get()));
      }
    }
    Computation& entry = *derivation_.entry;
    entry.root = builder_.Tuple(values);
    RemoveDeadCode(derivation_);
    MergeCommonSubexpressions(derivation_);

    std::vector<ElidedConstantInfo>& weights = module_.elided_constants;
    llvm::DenseMap<const Instruction*, int64_t> numbers;
    values.clear();
    for (const auto [use, value] : llvm::zip(uses, entry.root->operands)) {
      if (numbers.try_emplace(value, weights.size()).second) {
        weights.push_back({entry.name, use->origin, use->shape, WeightCount(module_)});
        values.push_back(value);
      }
      use->attributes = ElidedConstant{numbers[value]};
    }
    entry.root = builder_.Tuple(values);
    RemoveDeadCode(derivation_);
  }

  Module& module_;
  const llvm::DenseSet<Value>& stored_;
  const llvm::DenseSet<const Instruction*> constants_;
  Module derivation_;
  Builder builder_;
  ValueMap copies_;
  llvm::DenseMap<const Computation*, Computation*> imported_;
  llvm::DenseSet<const Instruction*> derived_;
};

}  // namespace

std::unique_ptr<Module> SplitOffConstantWork(Module& module, const llvm::DenseSet<Value>& stored) {
  return Splitter(module, stored).Run();
}

}  // namespace hlo2cpp

#include "compiler/loops/clean_up.h"

#include <utility>

#include "compiler/loops/clone.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

void CollectVariables(const Op& op, llvm::DenseSet<VariableId>& variables) {
  for (const Index* index : {&op.index, &op.loop.begin, &op.loop.end}) {
    index->ForEachAtom([&](const Atom& atom) {
      if (atom.kind == Atom::Kind::kVariable)
        variables.insert(static_cast<VariableId>(atom.number));
    });
  }
}

class Liveness {
 public:
  Liveness(const Block& block, const Op* result) {
    Walk(block, [&](const Op& op) {
      if (op.Is(Kind::kVariable)) inner_variables_.insert(&op);
    });
    if (result != nullptr) live_.insert(result);
    // A variable may be read before it is assigned, in the next iteration.
    for (size_t before = -1; before != live_.size();) {
      before = live_.size();
      Mark(block);
    }
  }

  void Sweep(Block& block) const {
    llvm::erase_if(block, [&](const auto& op) { return !live_.contains(op.get()); });
    for (const auto& op : block) Sweep(op->body);
  }

 private:
  bool Mark(const Block& block) {
    bool any = false;
    for (const auto& op : llvm::reverse(block)) {
      if (!Mark(op->body) && !IsNeeded(*op)) continue;
      any = true;
      live_.insert(op.get());
      live_.insert(op->operands.begin(), op->operands.end());
      CollectVariables(*op, variables_);
    }
    return any;
  }

  bool IsNeeded(const Op& op) const {
    if (op.Is(Kind::kAssign)) {
      return live_.contains(op.operands[0]) || !inner_variables_.contains(op.operands[0]);
    }
    if (op.Is(Kind::kBind)) return variables_.contains(op.bound_variable());
    return op.Is(Kind::kStore) || live_.contains(&op);
  }

  llvm::DenseSet<const Op*> live_;
  llvm::DenseSet<const Op*> inner_variables_;
  llvm::DenseSet<VariableId> variables_;
};

void RenumberArrays(Block& block, llvm::ArrayRef<int> numbers) {
  for (const auto& op : block) {
    if (op->array >= 0) op->array = numbers[op->array];
    RenumberArrays(op->body, numbers);
  }
}

}  // namespace

void RemoveDeadOps(Block& block, const Op* result) { Liveness(block, result).Sweep(block); }

void Simplify(Kernel& kernel) {
  const Block old = std::exchange(kernel.body, {});
  OpBuilder builder(kernel, kernel.body);
  Cloner cloner(builder);
  cloner.Clone(old);
  if (kernel.result != nullptr) kernel.result = cloner.Map(kernel.result);
  RemoveDeadOps(kernel.body, kernel.result);
}

void RemoveUnusedParameters(Kernel& kernel) {
  llvm::DenseSet<VariableId> variables;
  std::vector<bool> used(kernel.arrays.size());
  Walk(kernel.body, [&](const Op& op) {
    CollectVariables(op, variables);
    if (op.array >= 0) used[op.array] = true;
  });
  llvm::erase_if(kernel.index_parameters, [&](const IndexParameter& parameter) {
    return !variables.contains(parameter.variable);
  });

  std::vector<Array> arrays;
  std::vector<int> numbers(used.size());
  for (const bool written : {false, true}) {  // Inputs first.
    for (size_t i = 0; i < used.size(); ++i) {
      if (!used[i] || kernel.arrays[i].is_written != written) continue;
      numbers[i] = static_cast<int>(arrays.size());
      arrays.push_back(kernel.arrays[i]);
    }
  }
  kernel.arrays = std::move(arrays);
  RenumberArrays(kernel.body, numbers);
}

}  // namespace hlo2cpp

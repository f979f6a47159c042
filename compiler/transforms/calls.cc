#include "compiler/transforms/calls.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/ir/equality.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {
namespace {

constexpr int64_t kAlwaysInlinedOps = 8;

void ForEachKernelCall(Program& program, llvm::function_ref<void(Call&)> visit) {
  for (const auto& function : program.functions) {
    if (function->is_kernel()) continue;
    Walk(function->body, [&](Op& op) {
      if (auto* call = op.GetIf<Call>(); call != nullptr && call->callee->is_kernel()) visit(*call);
    });
  }
}

void RemoveUnusedParameters(Call& call) {
  Function& kernel = *call.callee;
  llvm::DenseSet<VariableId> variables;
  llvm::DenseSet<const Buffer*> buffers;
  Walk(kernel.body, [&](const Op& op) {
    ForEachVariable(op, [&](VariableId id) { variables.insert(id); });
    ForEachField<const Buffer*>(op, [&](const Buffer* buffer) { buffers.insert(buffer); });
  });
  const Call old = std::exchange(call, {&kernel, {}, {}});
  const std::vector<Binding> old_indices = std::exchange(kernel.index_parameters, {});
  const std::vector<Buffer*> old_buffers = std::exchange(kernel.parameters, {});
  for (const auto [parameter, index] : llvm::zip(old_indices, old.indices)) {
    if (!variables.contains(parameter.id)) continue;
    kernel.index_parameters.push_back(parameter);
    call.indices.push_back(index);
  }
  for (const bool is_output : {false, true}) {
    for (const auto [parameter, buffer] : llvm::zip(old_buffers, old.buffers)) {
      if (!buffers.contains(parameter) || parameter->is_written != is_output) continue;
      kernel.parameters.push_back(parameter);
      call.buffers.push_back(buffer);
    }
  }
}

void ChooseInliningIn(const Block& block, bool is_in_while) {
  for (const auto& op : block) {
    for (const Block& inner : op->blocks) ChooseInliningIn(inner, is_in_while || op->Is<While>());
    if (!op->Is<Call>()) continue;
    Function& callee = *op->Get<Call>().callee;
    callee.is_inline =
        callee.is_kernel() && !HasLoop(callee.body) &&
        (is_in_while || callee.returns_pred() || CountOps(callee.body) <= kAlwaysInlinedOps);
  }
}

}  // namespace

void RemoveUnusedParameters(Program& program) {
  ForEachKernelCall(program, [](Call& call) { RemoveUnusedParameters(call); });
}

void ChooseInlining(Program& program) {
  for (const auto& function : program.functions)
    ChooseInliningIn(function->body, /*is_in_while=*/false);
}

void ShareKernels(Program& program) {
  std::unordered_map<size_t, std::vector<Function*>> kept;  // By hash.
  llvm::DenseMap<const Function*, Function*> replacements;
  for (const auto& kernel : program.functions) {
    if (!kernel->is_kernel()) continue;
    std::vector<Function*>& candidates = kept[StructuralHash(*kernel)];
    const auto equal =
        llvm::find_if(candidates, [&](const Function* other) { return AreEqual(*other, *kernel); });
    if (equal == candidates.end()) {
      candidates.push_back(kernel.get());
      continue;
    }
    replacements[kernel.get()] = *equal;
    // The two make the same accesses, so those lie within the smaller of each pair of parameters.
    for (const auto [parameter, other] : llvm::zip((*equal)->parameters, kernel->parameters)) {
      if (other->element_count() < parameter->element_count()) parameter->extents = other->extents;
    }
  }
  ForEachKernelCall(program, [&](Call& call) {
    if (Function* replacement = replacements.lookup(call.callee)) call.callee = replacement;
  });
  llvm::erase_if(program.functions,
                 [&](const auto& function) { return replacements.count(function.get()) != 0; });
}

}  // namespace hlo2cpp::ir

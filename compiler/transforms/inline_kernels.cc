#include "compiler/transforms/inline_kernels.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include "compiler/cost/limits.h"
#include "compiler/ir/clone.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {
namespace {

// A call would take as many instructions to pass its parameters.
bool IsTrivial(const Function& kernel) { return CountOps(kernel.body) <= kMaxParameters; }

void ChooseInliningIn(const Block& block, bool is_in_while) {
  for (const auto& op : block) {
    for (const Block& inner : op->blocks) ChooseInliningIn(inner, is_in_while || op->Is<While>());
    if (!op->Is<Call>()) continue;
    Function& callee = *op->Get<Call>().callee;
    callee.is_inline = callee.is_kernel() && !HasLoop(callee.body) &&
                       (is_in_while || callee.returns_pred() || IsTrivial(callee));
  }
}

Block Expand(const Call& call, Function& caller) {
  Block block;
  OpBuilder builder(caller, block);
  Cloner cloner(builder);
  for (const auto [parameter, index] : llvm::zip(call.callee->index_parameters, call.indices))
    cloner.Set(parameter.id, index);
  cloner.Clone(call.callee->body);
  llvm::DenseMap<const Buffer*, const Access*> starts;
  for (const auto [parameter, start] : llvm::zip(call.callee->parameters, call.arguments))
    starts[parameter] = &start;
  Walk(block, [&](Op& op) {
    RewriteFields<Access>(op, [&](Access& access) {
      const Access& start = *starts[access.buffer];
      access = {start.buffer, {start.Offset() + access.Offset()}};
    });
  });
  return block;
}

void ExpandIn(Block& block, Function& caller, const llvm::DenseSet<const Function*>& expanded) {
  for (auto& op : std::exchange(block, {})) {
    for (Block& inner : op->blocks) ExpandIn(inner, caller, expanded);
    if (!op->Is<Call>() || !expanded.contains(op->Get<Call>().callee)) {
      block.push_back(std::move(op));
      continue;
    }
    Block ops = Expand(op->Get<Call>(), caller);
    if (!ops.empty()) ops.front()->record = op->record;
    std::move(ops.begin(), ops.end(), std::back_inserter(block));
  }
}

}  // namespace

void ChooseInlining(Program& program) {
  for (const auto& function : program.functions)
    ChooseInliningIn(function->body, /*is_in_while=*/false);
}

void ExpandSmallKernels(Program& program) {
  llvm::DenseSet<const Function*> expanded;
  for (const auto& function : program.functions) {
    if (!function->is_kernel()) {
      ExpandIn(function->body, *function, expanded);
    } else if (function->is_inline && !function->returns_pred() &&
               (IsTrivial(*function) || function->parameters.size() > kMaxParameters)) {
      expanded.insert(function.get());
    }
  }
  llvm::erase_if(program.functions,
                 [&](const auto& each) { return expanded.contains(each.get()); });
}

}  // namespace hlo2cpp::ir

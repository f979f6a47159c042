#include "compiler/transforms/unused_parameters.h"

#include <utility>
#include <vector>
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {
namespace {

void RemoveUnusedParameters(Call& call) {
  Function& kernel = *call.callee;
  if (!kernel.is_kernel()) return;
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
    for (const auto [parameter, start] : llvm::zip(old_buffers, old.arguments)) {
      if (!buffers.contains(parameter) || parameter->is_written != is_output) continue;
      kernel.parameters.push_back(parameter);
      call.arguments.push_back(start);
    }
  }
}

}  // namespace

void RemoveUnusedParameters(Program& program) {
  ForEachCall(program, [](Call& call) { RemoveUnusedParameters(call); });
}

}  // namespace hlo2cpp::ir

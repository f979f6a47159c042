#include "compiler/transforms/share_kernels.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "compiler/hlo/graph/names.h"
#include "compiler/ir/equality.h"
#include "compiler/routines/transfers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::ir {
namespace {

using Offsets = llvm::DenseMap<const Buffer*, int64_t>;  // For each parameter.

void KeepLeast(Offsets& offsets, const Buffer* parameter, int64_t offset) {
  int64_t& least = offsets.try_emplace(parameter, offset).first->second;
  least = std::min(least, offset);
}

// Whether the op may touch elements before the one that its access names.
bool ReachesBack(const Op& op) {
  return op.Is<Gather, GatherWords, LoadMember>() ||
         (op.Is<Load>() && op.Get<Load>().stride.min() < 0) ||
         (op.Is<Store>() && op.Get<Store>().stride.min() < 0) || op.Is<CopyTransposed>();
}

Offsets FirstElementsUsed(const Function& kernel) {
  Offsets firsts;
  Walk(kernel.body, [&](const Op& op) {
    ForEachField<Access>(op, [&](const Access& access) {
      // The buffer may end sooner, at sizes where the access is not made.
      const int64_t first =
          std::min(access.Offset().range().min, access.buffer->element_count().min());
      KeepLeast(firsts, access.buffer, std::max<int64_t>(first, 0));
    });
    if (ReachesBack(op))
      ForEachField<const Buffer*>(op, [&](const Buffer* buffer) { firsts[buffer] = 0; });
  });
  return firsts;
}

// Makes each kernel's parameters start so much later.
void Shift(Program& program, const Offsets& shifts) {
  for (const auto& kernel : program.functions) {
    if (!kernel->is_kernel()) continue;
    for (Buffer* parameter : kernel->parameters)
      parameter->extents[0] = parameter->extents[0] - shifts.lookup(parameter);
    Walk(kernel->body, [&](Op& op) {
      RewriteFields<Access>(op, [&](Access& access) {
        access.position[0] = access.position[0] - shifts.lookup(access.buffer);
      });
    });
  }
  ForEachCall(program, [&](Call& call) {
    for (const auto [parameter, start] : llvm::zip(call.callee->parameters, call.arguments))
      start.position[0] = start.position[0] + shifts.lookup(parameter);
  });
}

// `kept` will be called in place of `other`.
void Merge(Function& kept, const Function& other) {
  kept.name = CommonName(kept.name, other.name);
  for (const auto [parameter, twin] : llvm::zip(kept.parameters, other.parameters)) {
    parameter->name = CommonName(parameter->name, twin->name);
    // Each call passes at least this much.
    parameter->extents = {Min(parameter->element_count(), twin->element_count())};
  }
}

void MergeEqualKernels(Program& program) {
  std::unordered_map<size_t, std::vector<Function*>> kept;  // By hash.
  llvm::DenseMap<const Function*, Function*> replacements;
  for (const auto& kernel : program.functions) {
    if (!kernel->is_kernel()) continue;
    std::vector<Function*>& candidates = kept[StructuralHash(*kernel)];
    const auto equal =
        llvm::find_if(candidates, [&](const Function* other) { return AreEqual(*other, *kernel); });
    if (equal == candidates.end()) {
      candidates.push_back(kernel.get());
    } else {
      Merge(**equal, *kernel);
      replacements[kernel.get()] = *equal;
    }
  }
  ForEachCall(program, [&](Call& call) {
    if (Function* replacement = replacements.lookup(call.callee)) call.callee = replacement;
  });
  llvm::erase_if(program.functions,
                 [&](const auto& function) { return replacements.count(function.get()) != 0; });
}

// Routines that have the same text are called in the same way, and do the same.
std::string TextOf(const Routine& routine) {
  std::vector<std::string> parts = routine.settings;
  parts.push_back(routine.function);
  if (routine.shape) parts.push_back(routine.shape->initializer);
  if (routine.takes_ranks)  // A module has one copy of each route.
    parts.push_back(std::to_string(reinterpret_cast<uintptr_t>(RouteOf(*routine.op))));
  if (routine.tile) parts.push_back(std::to_string(routine.tile->dim));
  for (const Routine::Operand& operand : routine.operands)
    parts.push_back(operand.wrapper + Shape(operand.view.type(), operand.view.sizes).ToString());
  for (Value result : routine.results) parts.push_back(result.shape().ToString());
  return llvm::join(parts, ";");
}

void MergeEqualRoutines(Program& program) {
  llvm::StringMap<const Routine*> kept;
  for (const auto& function : program.functions) {
    Walk(function->body, [&](Op& op) {
      if (auto* call = op.GetIf<CallRoutine>())
        call->routine = kept.try_emplace(TextOf(*call->routine), call->routine).first->second;
    });
  }
}

}  // namespace

void ShareKernels(Program& program) {
  Offsets shifts;
  for (const auto& function : program.functions) {
    if (!function->is_kernel()) continue;
    const Offsets firsts = FirstElementsUsed(*function);
    shifts.insert(firsts.begin(), firsts.end());
  }
  Shift(program, shifts);
  MergeEqualKernels(program);

  // Back as far as all the calls allow, since `q[3]` is clearer than `q[0]` of `q + 3`.
  shifts.clear();
  ForEachCall(program, [&](const Call& call) {
    for (const auto [parameter, start] : llvm::zip(call.callee->parameters, call.arguments))
      KeepLeast(shifts, parameter, start.Offset().constant().value());
  });
  for (auto& [parameter, shift] : shifts) shift = -shift;
  Shift(program, shifts);
  MergeEqualRoutines(program);
}

}  // namespace hlo2cpp::ir

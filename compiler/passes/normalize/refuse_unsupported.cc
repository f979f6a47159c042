#include "compiler/passes/normalize/refuse_unsupported.h"

#include <cstdint>
#include <limits>
#include <utility>

#include "compiler/hlo/graph/device_groups.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/normalize/drop_callbacks.h"
#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/normalize/expand_bitcasts.h"
#include "compiler/passes/normalize/expand_collectives.h"
#include "compiler/passes/rewriting/lift.h"
#include "compiler/routines/fft.h"
#include "compiler/routines/linalg.h"
#include "compiler/routines/user_call.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

llvm::Error Refuse(const Instruction& op, const llvm::Twine& reason, const llvm::Twine& remedy) {
  const Location location = op.origin.location;
  return ErrorAt(location, Name(op.opcode) + " '" + op.name() + "' " + reason,
                 {NoteAt(location, remedy)});
}

llvm::Error CiteSource(llvm::Error error, const Origin& origin) {
  if (origin.source.empty()) return error;
  return llvm::handleErrors(std::move(error), [&](const InputError& input_error) {
    Diagnostics diagnostics = input_error.diagnostics();
    diagnostics.push_back(NoteAt(origin.location, "it comes from " + origin.source));
    return llvm::make_error<InputError>(std::move(diagnostics));
  });
}

llvm::Error CheckCustomCall(const Instruction& call) {
  const std::string& target = call.Get<CustomCall>().target;
  if (IsDebugPrint(call) || IsUserCall(call)) return llvm::Error::success();
  if (IsDroppableCallback(call)) {
    return Refuse(
        call, "is a Python callback, which may raise or act, and compiled code cannot call Python",
        "return what it checks or records as a result; or pass --drop-callbacks "
        "(in Python, drop_callbacks=True) to leave it out");
  }
  if (IsExpandedCustomCall(call)) return CheckExpandedCustomCall(call);
  if (IsLinalgRoutine(call)) return DescribeLinalg(call).takeError();
  if (IsPythonCallback(call)) {
    return Refuse(call,
                  "needs the result of a Python function (" + target +
                      "), and compiled code cannot call Python",
                  "write what jax.pure_callback or io_callback computes with JAX operations, or "
                  "pass its result in as an argument");
  }
  return Refuse(call,
                "has the unsupported target \"" + target + "\", whose code is not in the module",
                "export the function for the CPU platform and without custom kernels, pass this "
                "call's result in as an argument, or bind a C function with --custom-call");
}

llvm::Error CheckOp(const Module& module, const Instruction& op) {
  if (InvolvesRanks(module, op)) {
    if (module.partition_count > 1) return CheckCollective(module, op);
    const auto* collective = op.GetIf<Collective>();
    return Refuse(
        op,
        "involves " +
            llvm::Twine(collective != nullptr ? collective->devices : module.device_count) +
            " devices, but the module is not partitioned",
        "only a module whose num_partitions is above 1 runs on several; shard a jit or a "
        "shard_map and give it to hlo2cpp.export, or export for a single device");
  }
  switch (op.opcode) {
    case Opcode::kCustomCall:
      return CheckCustomCall(op);

    case Opcode::kBitcast:
      if (TilesKeepElementOrder(op)) break;
      return Refuse(op, "reorders elements through a tiled layout, which is not supported",
                    "use the module from before XLA's optimisations, which has no bitcast");
    case Opcode::kFft:
      return CheckFftLength(op);
    case Opcode::kSort:
    case Opcode::kTopK: {
      const Extents& dims = op.operand(0)->shape.dims();
      const int64_t length = (op.Is(Opcode::kSort) ? dims[op.dimensions()[0]] : dims.back()).max();
      if (length <= std::numeric_limits<int32_t>::max()) break;
      return Refuse(op, "orders " + llvm::Twine(length) + " elements, more than an s32 can count",
                    "split the array into shorter rows");
    }
    default:
      break;
  }
  return llvm::Error::success();
}

// Whether ExpandOps lifts the op's computations, which is before they are simplified.
bool LiftsCallees(const Instruction& op) {
  const auto* collective = op.GetIf<Collective>();
  return op.Is(Opcode::kMap) || op.Is(Opcode::kSelectAndScatter) ||
         (collective != nullptr && collective->devices > 1);
}

// `applier` applies the computation that holds `op` to elements.
llvm::Error CheckScalarOp(const Instruction& op, const Instruction& applier) {
  const bool is_inlined = op.Is(Opcode::kCall) || op.Is(Opcode::kConditional) ||
                          op.Is(Opcode::kFusion) || op.Is(Opcode::kMap);
  if (is_inlined || CanLift(op) || IsDroppableCallback(op)) return llvm::Error::success();
  return Refuse(op,
                "is in a computation that " + Name(applier.opcode) + " '" + applier.name() +
                    "' applies to each element, where only elementwise ops on scalars are "
                    "supported",
                "write that function with scalar arithmetic and selects (jnp.where) alone");
}

// `op` is in a reducer or the like.
llvm::Error CheckHasNoEffect(const Module& module, const Instruction& op) {
  if (!IsUserCallWithEffects(op) && !InvolvesRanks(module, op)) return llvm::Error::success();
  return Refuse(op, "has side effects, but is in a computation that is applied to each element",
                "call it once, on the whole array");
}

}  // namespace

llvm::Error RefuseUnsupported(const Module& module, bool may_drop_callbacks) {
  // Each computation that can run, with an op that lifts it if there is one.
  llvm::DenseMap<const Computation*, const Instruction*> appliers = {{module.entry, nullptr}};
  for (const auto& computation : llvm::reverse(module.computations)) {
    if (appliers.count(computation.get()) == 0) continue;
    const Instruction* inherited = appliers.lookup(computation.get());
    for (const auto& op : computation->instructions) {
      const Instruction* applier = LiftsCallees(*op) ? op.get() : inherited;
      for (const Computation* callee : op->callees) {
        if (appliers[callee] == nullptr) appliers[callee] = applier;
      }
    }
  }
  const auto applied = AppliedComputations(module);
  for (const auto& computation : module.computations) {
    if (appliers.count(computation.get()) == 0) continue;
    const Instruction* applier = appliers.lookup(computation.get());
    for (const auto& op : computation->instructions) {
      if (may_drop_callbacks && IsDroppableCallback(*op)) continue;
      llvm::Error error = CheckOp(module, *op);
      if (!error && applied.contains(computation.get())) error = CheckHasNoEffect(module, *op);
      if (!error && applier != nullptr) error = CheckScalarOp(*op, *applier);
      if (error) return CiteSource(std::move(error), op->origin);
    }
  }
  return llvm::Error::success();
}

llvm::Error RefuseComplicatedReducers(const Module& module) {
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (op->callees.empty() || IsControlFlow(*op) || IsScalarComputation(*op->callees[0]))
        continue;
      return ErrorAt(op->origin.location,
                     Name(op->opcode) + " '" + op->name() + "' applies '" + op->callees[0]->name +
                         "', which holds a loop or an array; only elementwise ops on scalars are "
                         "supported there");
    }
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp

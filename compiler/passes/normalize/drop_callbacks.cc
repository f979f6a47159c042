#include "compiler/passes/normalize/drop_callbacks.h"

#include "compiler/hlo/graph/affixes.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

bool HoldsOnlyTokens(const Shape& shape) {
  return shape.is_token() ||
         (shape.is_tuple() && llvm::all_of(shape.elements(), [](auto& e) { return e.is_token(); }));
}

Instruction* FreshTokens(Builder& b, const Shape& shape) {
  Instruction* token = b.Add(Opcode::kAfterAll, Shape::Token(), {});
  if (shape.is_token()) return token;
  return b.Tuple(llvm::SmallVector<Instruction*, 1>(shape.elements().size(), token));
}

}  // namespace

bool IsPythonCallback(const Instruction& instruction) {
  const auto* call = instruction.GetIf<CustomCall>();
  if (call == nullptr) return false;
  const llvm::StringRef target = call->target;  // Such as xla_ffi_python_cpu_callback.
  return StartsWith(target, "xla_") && target.contains("_python_") && EndsWith(target, "_callback");
}

bool IsDroppableCallback(const Instruction& instruction) {
  return IsPythonCallback(instruction) && HoldsOnlyTokens(instruction.shape);
}

// The calls differ in nothing but the name, which JAX takes from the primitive's.
bool IsDebugPrint(const Instruction& instruction) {
  return IsDroppableCallback(instruction) &&
         llvm::StringRef(instruction.name()).split('.').first == "debug_print";
}

bool DropCallbacks(Module& module) {
  return Rewrite(module, [](Builder& b, Instruction& call) {
    return IsDroppableCallback(call) ? FreshTokens(b, call.shape) : nullptr;
  });
}

void WarnOfDebugPrints(const Module& module, Diagnostics& warnings) {
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (!IsDebugPrint(*op)) continue;
      const Origin& origin = op->origin;
      warnings.push_back(WarningAt(
          origin.location,
          "dropping '" + origin.name + "', a jax.debug.print: compiled code cannot call Python"));
      if (!origin.source.empty()) {
        warnings.push_back(NoteAt(origin.location, "it comes from " + origin.source));
      }
    }
  }
}

}  // namespace hlo2cpp

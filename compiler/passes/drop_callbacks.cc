#include "compiler/passes/drop_callbacks.h"

#include "compiler/hlo/affixes.h"
#include "compiler/passes/rewrite.h"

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

bool DropCallbacks(Module& module, Diagnostics& warnings) {
  return Rewrite(module, [&](Builder& b, Instruction& call) -> Instruction* {
    if (!IsDroppableCallback(call)) return nullptr;
    const Origin& origin = call.origin;
    warnings.push_back(WarningAt(origin.location,
                                 "dropping '" + origin.name +
                                     "', a Python callback such as jax.debug.print: compiled code "
                                     "cannot call Python, and no result depends on it"));
    if (!origin.source.empty()) {
      warnings.push_back(NoteAt(origin.location, "it comes from " + origin.source));
    }
    return FreshTokens(b, call.shape);
  });
}

}  // namespace hlo2cpp

#include "compiler/driver/user_calls.h"

#include <set>
#include <utility>

#include "compiler/hlo/diagnostic.h"
#include "compiler/library/user_call.h"
#include "compiler/passes/drop_callbacks.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

llvm::Error CheckPassesArrays(const Instruction& call) {
  const auto is_array = [](const Shape& shape) { return shape.is_array(); };
  const auto gives_array = [](const Instruction* operand) { return operand->shape.is_array(); };
  const std::vector<Shape>& results = call.shape.elements();
  if (llvm::all_of(call.operands, gives_array) &&
      (call.shape.is_array() || (!results.empty() && llvm::all_of(results, is_array)))) {
    return llvm::Error::success();
  }
  return ErrorAt(call.origin.location,
                 "custom-call '" + call.name() +
                     "' cannot be bound to a function: it must take arrays, and return an array "
                     "or a tuple of one or more");
}

}  // namespace

llvm::Error BindUserCalls(const UserFunctions& functions, Module& module) {
  std::set<std::string> targets;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      auto* call = std::get_if<CustomCall>(&op->attributes);
      if (call == nullptr) continue;
      targets.insert(call->target);
      const auto function = functions.find(call->target);
      if (function == functions.end() || IsDroppableCallback(*op)) continue;
      if (llvm::Error error = CheckPassesArrays(*op)) return error;
      call->symbol = function->second;
      call->target = "user." + call->target;  // So that no pass takes it for one that it knows.
    }
  }
  for (const auto& [target, symbol] : functions) {
    if (targets.count(target) != 0) continue;
    return ErrorAt({}, "no custom call has the target '" + target + "'; the module has " +
                           ListNames({targets.begin(), targets.end()}));
  }
  return llvm::Error::success();
}

std::vector<Origin> UserCallsWithEffects(const Module& module) {
  std::vector<Origin> calls;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (IsUserCall(*op) && op->Get<CustomCall>().has_side_effect) calls.push_back(op->origin);
    }
  }
  return calls;
}

void WarnOfDroppedCalls(llvm::ArrayRef<Origin> calls, const Module& module, Diagnostics& warnings) {
  std::set<std::pair<int, int>> kept;
  for (const Origin& call : UserCallsWithEffects(module)) {
    kept.emplace(call.location.line, call.location.column);
  }
  for (const Origin& call : calls) {
    if (kept.count({call.location.line, call.location.column}) != 0) continue;
    warnings.push_back(WarningAt(call.location, "dropping '" + call.name +
                                                    "' despite its side effects, as no result "
                                                    "depends on it; use one of its results"));
  }
}

}  // namespace hlo2cpp

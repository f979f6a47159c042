#include "compiler/driver/user_calls.h"

#include <set>
#include <vector>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/passes/normalize/drop_callbacks.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// The shapes of the operands, and then of the results.
std::vector<Shape> ShapesPassed(const Instruction& call) {
  std::vector<Shape> shapes;
  for (const Instruction* operand : call.operands) shapes.push_back(operand->shape);
  if (!call.shape.is_tuple()) shapes.push_back(call.shape);
  llvm::append_range(shapes, call.shape.elements());
  return shapes;
}

llvm::Error Bind(Instruction& call, const std::string& symbol) {
  const std::vector<Shape> shapes = ShapesPassed(call);
  if (llvm::any_of(shapes, [](const Shape& shape) { return shape.is_tuple(); })) {
    return ErrorAt(call.origin.location,
                   "custom-call '" + call.name() +
                       "' cannot be bound to a function: it must take arrays, and return an array "
                       "or a tuple of them");
  }
  auto& attributes = std::get<CustomCall>(call.attributes);
  attributes.symbol = symbol;
  attributes.target =
      "user." + attributes.target;  // So that no pass takes it for one that it knows.
  // A token has no use but to order effects.
  attributes.has_side_effect |=
      llvm::any_of(shapes, [](const Shape& shape) { return shape.is_token(); });
  return llvm::Error::success();
}

}  // namespace

llvm::Error CheckTargetsExist(const UserFunctions& functions,
                              llvm::ArrayRef<const Module*> modules) {
  std::set<std::string> targets;
  for (const Module* module : modules) {
    for (const auto& computation : module->computations) {
      for (const auto& op : computation->instructions) {
        if (const auto* call = op->GetIf<CustomCall>()) targets.insert(call->target);
      }
    }
  }
  for (const auto& [target, symbol] : functions) {
    if (targets.count(target) != 0) continue;
    return ErrorAt({}, "no custom call has the target '" + target + "'; the module has " +
                           ListNames({targets.begin(), targets.end()}));
  }
  return llvm::Error::success();
}

llvm::Error BindUserCalls(const UserFunctions& functions, Module& module) {
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      const auto* call = op->GetIf<CustomCall>();
      if (call == nullptr) continue;
      const auto function = functions.find(call->target);
      if (function == functions.end() || IsDroppableCallback(*op)) continue;
      if (llvm::Error error = Bind(*op, function->second)) return error;
    }
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp

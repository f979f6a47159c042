#include "compiler/eval/evaluator.h"

#include <algorithm>

#include "compiler/eval/interpreter.h"
#include "compiler/eval/ops.h"
#include "compiler/hlo/calls/cublas_config.h"
#include "compiler/hlo/calls/elementwise_calls.h"
#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/graph/sizes.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

// The interpreter recurses into each computation that is called.
constexpr int kMaxCallDepth = 200;

llvm::Error Refuse(const Instruction& instruction, const llvm::Twine& reason) {
  return ErrorAt(instruction.origin.location, "cannot evaluate " + Name(instruction.opcode) + " '" +
                                                  instruction.name() + "': " + reason);
}

bool HasTopKShapes(const Instruction& call) {
  if (call.operands.size() != 1 || call.shape.elements().size() != 2) return false;
  const Shape& input = call.operand(0)->shape;
  const Shape& values = call.shape.elements()[0];
  if (input.rank() == 0 || values.rank() != input.rank()) return false;
  Extents sizes = input.dims();
  sizes.back() = Min(sizes.back(), values.dims().back());
  return call.shape == Shape::Tuple({input.WithDims(sizes), Shape(ElementType::kS32, sizes)});
}

// The verifier knows nothing of what a target needs, so its shapes are checked here.
llvm::Error CheckCustomCall(const Instruction& call) {
  if (IsCublasProduct(call)) return ParseCublasConfig(call).takeError();
  const std::string& target = call.Get<CustomCall>().target;
  const bool is_identity =
      target == "Sharding" && call.operands.size() == 1 && call.operand(0)->shape == call.shape;
  if (is_identity || call.shape.Leaves().empty() || ElementwiseOpcodeOf(call) ||
      (target == "TopK" && HasTopKShapes(call)) || eval::IsLapackCall(call)) {
    return llvm::Error::success();
  }
  return Refuse(call, "no known target is named '" + target + "' and has these shapes");
}

// Finds anything that the interpreter cannot run, in an instruction or whatever it calls.
class EvaluabilityCheck {
 public:
  explicit EvaluabilityCheck(bool has_elided_constants, bool has_peers = false)
      : has_elided_constants_(has_elided_constants), has_peers_(has_peers) {}

  llvm::Error Check(const Computation& computation, int depth) {
    int& deepest = deepest_call_[&computation];
    if (depth <= deepest) return llvm::Error::success();
    deepest = depth;
    for (const auto& instruction : computation.instructions) {
      if (llvm::Error error = Check(*instruction, depth)) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error Check(const Instruction& instruction, int depth) {
    for (const Computation* callee : instruction.callees) {
      if (depth == kMaxCallDepth) return Refuse(instruction, "calls are nested too deeply");
      if (llvm::Error error = Check(*callee, depth + 1)) return error;
    }
    if (!IsStatic(instruction)) return Refuse(instruction, "its sizes are chosen at run time");
    if (instruction.Is(Opcode::kCustomCall)) return CheckCustomCall(instruction);
    if (instruction.Is(Opcode::kRng)) return Refuse(instruction, "its values are not determined");
    if (instruction.GetIf<ElidedConstant>() != nullptr && !has_elided_constants_) {
      return Refuse(instruction, "its value was elided");
    }
    if (const auto* collective = instruction.GetIf<Collective>();
        collective != nullptr && collective->devices > 1 && !has_peers_) {
      return Refuse(instruction, "it spans several devices");
    }
    if (instruction.Is(Opcode::kBitcast) &&
        (instruction.shape.layout().tiled || instruction.operand(0)->shape.layout().tiled)) {
      return Refuse(instruction, "it has a tiled layout");
    }
    return llvm::Error::success();
  }

 private:
  bool has_elided_constants_;
  bool has_peers_;
  llvm::DenseMap<const Computation*, int> deepest_call_;
};

// The arrays, not owned, if they have the expected shapes.
llvm::Expected<eval::Value> Borrow(llvm::ArrayRef<const Literal*> arrays,
                                   llvm::ArrayRef<Shape> expected, Location location) {
  if (arrays.size() != expected.size()) {
    return ErrorAt(location, "expected " + llvm::Twine(expected.size()) + " arrays, but got " +
                                 llvm::Twine(arrays.size()));
  }
  eval::Value value;
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (arrays[i]->shape() != expected[i]) {
      return ErrorAt(location, "expected " + expected[i].ToString() + " as array " +
                                   llvm::Twine(i) + ", but got " + arrays[i]->shape().ToString());
    }
    value.emplace_back(eval::Array(), arrays[i]);
  }
  return value;
}

std::vector<Literal> CopyOut(const eval::Value& value) {
  std::vector<Literal> literals;
  for (const eval::Array& array : value) literals.push_back(*array);
  return literals;
}

}  // namespace

llvm::Expected<std::vector<Literal>> Evaluate(const Module& module,
                                              llvm::ArrayRef<Literal> arguments,
                                              const Observer& observer, const Peers* peers) {
  if (peers == nullptr && RankCount(module) > 1)
    return ErrorAt(module.entry->location, "cannot evaluate one of several partitions alone");
  EvaluabilityCheck check(/*has_elided_constants=*/true, peers != nullptr);
  if (llvm::Error error = check.Check(*module.entry, 1)) return error;
  std::vector<const Literal*> pointers;
  for (const Literal& argument : arguments) pointers.push_back(&argument);
  llvm::Expected<eval::Value> arrays =
      Borrow(pointers, ArgumentShapes(module), module.entry->location);
  if (!arrays) return arrays.takeError();
  eval::Interpreter interpreter({arrays->end() - module.elided_constants.size(), arrays->end()},
                                observer);
  if (peers != nullptr) interpreter.Join(module, *peers);
  return CopyOut(interpreter.Call(*module.entry, *arrays));
}

llvm::Expected<std::vector<Literal>> EvaluateInstruction(const Instruction& instruction,
                                                         llvm::ArrayRef<const Literal*> operands) {
  if (instruction.Is(Opcode::kParameter)) return Refuse(instruction, "it has no value of its own");
  EvaluabilityCheck check(/*has_elided_constants=*/false);
  if (llvm::Error error = check.Check(instruction, 1)) return error;
  std::vector<Shape> shapes;
  for (const Instruction* operand : instruction.operands) {
    for (const Shape& leaf : operand->shape.Leaves()) shapes.push_back(leaf);
  }
  llvm::Expected<eval::Value> arrays = Borrow(operands, shapes, instruction.origin.location);
  if (!arrays) return arrays.takeError();
  return CopyOut(eval::Interpreter({}).Run(instruction, *arrays));
}

}  // namespace hlo2cpp

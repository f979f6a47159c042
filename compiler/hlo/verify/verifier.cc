#include "compiler/hlo/verify/verifier.h"

#include <algorithm>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/verify/shape_inference.h"
#include "compiler/hlo/verify/shape_rules.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

using message::Compose;
using message::Quoted;

class Verifier {
 public:
  explicit Verifier(const Module& module) : module_(module) {}

  llvm::Error Run() {
    for (const auto& computation : module_.computations) {
      if (llvm::Error error = VerifyComputation(*computation)) return error;
    }
    if (call_depths_.count(module_.entry) == 0) return ErrorAt({}, "the module has no entry");
    return VerifyAliases();
  }

 private:
  llvm::Error VerifyComputation(const Computation& computation) {
    const auto fault = [&](const auto&... parts) {
      return ErrorAt(computation.location,
                     Compose("computation ", Quoted{computation.name}, " ", parts...));
    };
    llvm::DenseSet<const Instruction*> defined;
    size_t parameters = 0;
    int64_t depth = 0;
    for (const auto& instruction : computation.instructions) {
      if (llvm::Error error = VerifyLinks(*instruction, defined)) return error;
      if (llvm::Error error = VerifyInstruction(*instruction, computation)) return error;
      defined.insert(instruction.get());
      if (instruction->Is(Opcode::kParameter)) ++parameters;
      for (const Computation* callee : instruction->callees) {
        depth = std::max(depth, call_depths_.lookup(callee) + 1);
      }
    }
    if (!defined.contains(computation.root)) return fault("does not hold its root");
    if (parameters != computation.parameters.size()) return fault("lacks a parameter it lists");
    if (depth > kMaxCallDepth) return fault("nests calls more than ", kMaxCallDepth, " deep");
    call_depths_[&computation] = depth;
    return llvm::Error::success();
  }

  // Follows no pointer, since a faulty pass may have left one dangling.
  llvm::Error VerifyLinks(const Instruction& instruction,
                          const llvm::DenseSet<const Instruction*>& defined) const {
    const auto fault = [&](const char* problem) {
      return ErrorAt(instruction.origin.location,
                     Compose(Name(instruction.opcode), " ", Quoted{instruction.name()}, problem));
    };
    for (const Instruction* operand : instruction.operands) {
      if (!defined.contains(operand)) return fault(" has an operand that is not defined before it");
    }
    for (const Computation* callee : instruction.callees) {
      if (call_depths_.count(callee) == 0)
        return fault(" has a callee that is not defined before it");
    }
    return llvm::Error::success();
  }

  llvm::Error VerifyInstruction(const Instruction& instruction, const Computation& parent) const {
    llvm::Expected<Shape> inferred = InferShape(instruction);
    if (!inferred) return inferred.takeError();
    rules::Checker checker(instruction);
    const bool holds =
        checker.Require(*inferred == instruction.shape, "is declared as ", instruction.shape,
                        ", but gives ", *inferred) &&
        checker.Require(IsListed(instruction, parent), "is not listed under its number");
    return holds ? llvm::Error::success() : checker.Error();
  }

  bool IsListed(const Instruction& instruction, const Computation& parent) const {
    if (const auto* parameter = instruction.GetIf<ParameterNumber>()) {
      const auto number = static_cast<size_t>(parameter->number);
      return number < parent.parameters.size() && parent.parameters[number] == &instruction;
    }
    if (const auto* elided = instruction.GetIf<ElidedConstant>()) {
      const auto number = static_cast<size_t>(elided->number);
      return number < module_.elided_constants.size() &&
             module_.elided_constants[number].shape == instruction.shape;
    }
    return true;
  }

  llvm::Error VerifyAliases() const {
    const Computation& entry = *module_.entry;
    const std::vector<Shape> results = entry.root->shape.Leaves();
    const std::vector<Shape> arguments = Shape::Tuple(rules::ShapesOf(entry.parameters)).Leaves();
    for (const auto [result, argument] : module_.aliases) {
      if (static_cast<size_t>(result) >= results.size() ||
          static_cast<size_t>(argument) >= arguments.size() ||
          results[result].byte_count() != arguments[argument].byte_count()) {
        return ErrorAt(entry.location, Compose("result ", result, " cannot share a buffer with ",
                                               "argument ", argument));
      }
    }
    return llvm::Error::success();
  }

  const Module& module_;
  // Of the computations verified so far.
  llvm::DenseMap<const Computation*, int64_t> call_depths_;
};

}  // namespace

llvm::Error Verify(const Module& module) { return Verifier(module).Run(); }

}  // namespace hlo2cpp

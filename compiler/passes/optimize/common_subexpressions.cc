#include "compiler/passes/optimize/common_subexpressions.h"

#include <unordered_map>
#include <utility>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/xxhash.h"

namespace hlo2cpp {
namespace {

// Covers the attributes by which many instructions of one shape commonly differ.
size_t HashAttributes(const Instruction& instruction) {
  const auto hash = [](llvm::ArrayRef<Extent> values) { return llvm::hash_value(values); };
  if (const Literal* literal = instruction.literal()) return llvm::xxHash64(literal->bytes());
  if (const auto* elided = instruction.GetIf<ElidedConstant>()) return elided->number;
  if (const auto* parameter = instruction.GetIf<ParameterNumber>()) return parameter->number;
  if (const auto* element = instruction.GetIf<TupleIndex>()) return element->index;
  if (const auto* size = instruction.GetIf<SizeValue>()) return hash(size->extent);
  if (const auto* bounds = instruction.GetIf<SliceBounds>()) return hash(bounds->starts);
  if (const auto* padding = instruction.GetIf<Padding>()) return hash(padding->low);
  return 0;
}

// An instruction with numbers for its operands and callees.
struct Expression {
  const Instruction* instruction;
  Dims inputs;

  bool operator==(const Expression& other) const {
    return instruction->opcode == other.instruction->opcode && inputs == other.inputs &&
           instruction->shape == other.instruction->shape &&
           instruction->attributes == other.instruction->attributes;
  }
};

struct HashExpression {
  size_t operator()(const Expression& expression) const {
    const Instruction& instruction = *expression.instruction;
    return llvm::hash_combine(instruction.opcode, instruction.type(), HashAttributes(instruction),
                              llvm::ArrayRef<Extent>(instruction.shape.dims()),
                              llvm::ArrayRef<int64_t>(expression.inputs));
  }
};

// Numbers values over the whole module, so that equal computations have roots of equal number.
class ValueNumbering {
 public:
  explicit ValueNumbering(const Module& module) : effects_(module) {}

  bool MergeWithin(Computation& computation) {
    llvm::DenseMap<int64_t, Instruction*> first_with_number;
    return Rewrite(computation, [&](Builder&, Instruction& instruction) -> Instruction* {
      const int64_t number = Number(instruction);
      const auto [first, is_new] = first_with_number.try_emplace(number, &instruction);
      if (!is_new) return first->second;
      numbers_[&instruction] = number;
      return nullptr;
    });
  }

 private:
  int64_t Number(const Instruction& instruction) {
    if (effects_.In(instruction)) return next_number_++;
    Expression expression{&instruction, {}};
    for (const Instruction* operand : instruction.operands) {
      expression.inputs.push_back(numbers_.lookup(operand));
    }
    if (IsCommutative(instruction.opcode)) llvm::sort(expression.inputs);
    for (const Computation* callee : instruction.callees) {
      expression.inputs.push_back(numbers_.lookup(callee->root));
    }
    return expressions_.try_emplace(std::move(expression), next_number_++).first->second;
  }

  SideEffects effects_;
  int64_t next_number_ = 0;
  llvm::DenseMap<const Instruction*, int64_t> numbers_;
  std::unordered_map<Expression, int64_t, HashExpression> expressions_;
};

}  // namespace

bool MergeCommonSubexpressions(Module& module) {
  ValueNumbering numbering(module);
  bool changed = false;
  for (const auto& computation : module.computations) {
    changed |= numbering.MergeWithin(*computation);
  }
  if (changed) RemoveUnusedComputations(module);
  return changed;
}

}  // namespace hlo2cpp

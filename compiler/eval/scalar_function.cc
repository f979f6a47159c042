#include "compiler/eval/scalar_function.h"

#include "compiler/eval/elementwise.h"
#include "compiler/eval/interpreter.h"
#include "compiler/eval/ops.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::eval {
namespace {

bool FitsInRegisters(const Computation& computation) {
  return llvm::all_of(computation.instructions, [&](const auto& instruction) {
    if (instruction->Is(Opcode::kTuple)) return instruction.get() == computation.root;
    return instruction->shape.is_array() && instruction->shape.rank() == 0 &&
           (IsElementwise(instruction->opcode) || instruction->literal() != nullptr ||
            instruction->Is(Opcode::kParameter) || instruction->Is(Opcode::kBitcastConvert));
  });
}

}  // namespace

ScalarFunction::ScalarFunction(const Computation& computation, Interpreter& interpreter)
    : computation_(computation),
      interpreter_(interpreter),
      has_steps_(FitsInRegisters(computation)),
      registers_(computation.parameters.size()) {
  if (has_steps_) AssignRegisters();
}

llvm::ArrayRef<Element> ScalarFunction::Call() {
  results_.clear();
  if (has_steps_) {
    RunSteps();
  } else {
    RunInterpreter();
  }
  return results_;
}

void ScalarFunction::AssignRegisters() {
  llvm::DenseMap<const Instruction*, size_t> register_of;
  for (const auto& owned : computation_.instructions) {
    const Instruction* instruction = owned.get();
    llvm::SmallVector<size_t, 3> operands;
    for (const Instruction* operand : instruction->operands) {
      operands.push_back(register_of.lookup(operand));
    }
    if (instruction->Is(Opcode::kTuple)) {
      result_registers_.assign(operands.begin(), operands.end());
    } else if (instruction->Is(Opcode::kParameter)) {
      register_of[instruction] = instruction->Get<ParameterNumber>().number;
    } else if (instruction->Is(Opcode::kBitcastConvert)) {
      register_of[instruction] = operands.front();
    } else {
      const Literal* constant = instruction->literal();
      if (constant == nullptr) steps_.push_back({instruction, operands, registers_.size()});
      register_of[instruction] = registers_.size();
      registers_.push_back(constant != nullptr ? Load(*constant, 0) : Element());
    }
  }
  if (!computation_.root->Is(Opcode::kTuple)) {
    result_registers_.push_back(register_of.lookup(computation_.root));
  }
}

void ScalarFunction::RunSteps() {
  for (const Step& step : steps_) {
    ElementOperands operands;
    for (size_t k = 0; k < step.operands.size(); ++k) operands[k] = registers_[step.operands[k]];
    registers_[step.result] = ApplyElementwise(*step.instruction, operands);
  }
  for (size_t result : result_registers_) results_.push_back(registers_[result]);
}

void ScalarFunction::RunInterpreter() {
  Value arguments;
  for (size_t k = 0; k < registers_.size(); ++k) {
    auto scalar = std::make_shared<Literal>(computation_.parameters[k]->shape);
    Store(registers_[k], *scalar, 0);
    arguments.push_back(std::move(scalar));
  }
  for (const Array& result : interpreter_.Call(computation_, arguments)) {
    results_.push_back(Load(*result, 0));
  }
}

Results MapWhile(const Instruction& instruction, Operands operands, ScalarFunction step) {
  Results results = ZeroResults(instruction);
  const int64_t limit = instruction.Get<TripLimit>().trips.value();
  for (int64_t i = 0, size = results[0].size(); i < size; ++i) {
    for (size_t k = 0; k < operands.size(); ++k) step.argument(k) = Load(*operands[k], i);
    for (int64_t trip = 0; trip != limit; ++trip) {
      const llvm::ArrayRef<Element> next = step.Call();
      if (next.back().bits == 0) break;
      for (size_t k = 0; k + 1 < next.size(); ++k) step.argument(k) = next[k];
    }
    for (size_t k = 0; k < results.size(); ++k) Store(step.argument(k), results[k], i);
  }
  return results;
}

Literal Map(const Instruction& instruction, Operands operands, ScalarFunction function) {
  Literal result(instruction.shape);
  for (int64_t i = 0, size = result.size(); i < size; ++i) {
    for (size_t k = 0; k < operands.size(); ++k) function.argument(k) = Load(*operands[k], i);
    Store(function.Call().front(), result, i);
  }
  return result;
}

}  // namespace hlo2cpp::eval

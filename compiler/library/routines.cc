#include "compiler/library/routines.h"

#include "compiler/library/fft.h"
#include "compiler/library/linalg.h"
#include "compiler/library/random.h"
#include "compiler/library/sort.h"
#include "compiler/library/user_call.h"

namespace hlo2cpp {

bool IsRoutine(const Instruction& instruction) {
  return instruction.Is(Opcode::kFft) || instruction.Is(Opcode::kSort) ||
         instruction.Is(Opcode::kTopK) || IsRandomRoutine(instruction) ||
         IsLinalgRoutine(instruction) || IsUserCall(instruction);
}

llvm::Expected<Routine> DescribeRoutine(const Instruction& instruction) {
  if (instruction.Is(Opcode::kFft)) return DescribeFft(instruction);
  if (instruction.Is(Opcode::kSort) || instruction.Is(Opcode::kTopK)) {
    return DescribeSort(instruction);
  }
  if (IsUserCall(instruction)) return Routine();  // It takes every operand, and nothing else.
  if (IsRandomRoutine(instruction)) return DescribeRandom(instruction);
  return DescribeLinalg(instruction);
}

}  // namespace hlo2cpp

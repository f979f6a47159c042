#include "compiler/routines/routines.h"

#include "compiler/routines/fft.h"
#include "compiler/routines/linalg.h"
#include "compiler/routines/random.h"
#include "compiler/routines/sort.h"
#include "compiler/routines/user_call.h"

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

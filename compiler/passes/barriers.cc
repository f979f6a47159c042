#include "compiler/passes/barriers.h"

#include "compiler/passes/rewrite.h"

namespace hlo2cpp {

bool RemoveBarriers(Module& module) {
  return Rewrite(module, [](Builder&, Instruction& instruction) {
    return instruction.Is(Opcode::kOptBarrier) ? instruction.operand(0) : nullptr;
  });
}

}  // namespace hlo2cpp

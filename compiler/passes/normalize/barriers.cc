#include "compiler/passes/normalize/barriers.h"

#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {

bool RemoveBarriers(Module& module) {
  return Rewrite(module, [](Builder&, Instruction& instruction) {
    return instruction.Is(Opcode::kOptBarrier) ? instruction.operand(0) : nullptr;
  });
}

}  // namespace hlo2cpp

#include "compiler/passes/analysis/positions.h"

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

bool HoldsPositions(const Instruction& array, int64_t dim) {
  const Instruction* source = &array;
  while (source->Is(Opcode::kBroadcast)) {
    const Dims& dims = source->dimensions();
    const auto* found = llvm::find(dims, dim);
    if (found == dims.end()) return false;
    dim = found - dims.begin();
    source = source->operand(0);
  }
  return source->Is(Opcode::kIota) && source->dimensions()[0] == dim && IsInteger(array.type()) &&
         BitWidth(array.type()) >= 32;
}

}  // namespace hlo2cpp

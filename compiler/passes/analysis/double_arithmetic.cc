#include "compiler/passes/analysis/double_arithmetic.h"

namespace hlo2cpp {

const Instruction* FindDoubleArithmetic(const Module& module) {
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (op->shape.is_array() && RealType(op->type()) == ElementType::kF64) return op.get();
    }
  }
  return nullptr;
}

}  // namespace hlo2cpp

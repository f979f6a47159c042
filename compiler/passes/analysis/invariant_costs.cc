#include "compiler/passes/analysis/invariant_costs.h"

#include <algorithm>

#include "compiler/cost/cost_model.h"
#include "compiler/passes/analysis/graph.h"

namespace hlo2cpp {
namespace {

// An elementwise op of at most this cost is no slower than loading its result.
constexpr int kCheapCost = 2;
constexpr int64_t kMaxWidening = 8;  // From a byte to an f64.

bool IsView(const Instruction& op) {
  switch (op.opcode) {
    case Opcode::kBitcastConvert:
    case Opcode::kBroadcast:
    case Opcode::kConstant:
    case Opcode::kDynamicSlice:
    case Opcode::kIota:
    case Opcode::kOptBarrier:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kSize:
    case Opcode::kSlice:
    case Opcode::kTranspose:
    case Opcode::kUnpack:
      return true;
    default:
      return false;
  }
}

bool IsCheap(const Instruction& op) {
  if (op.Is(Opcode::kConcatenate) || op.Is(Opcode::kPad)) return !IsTiny(op.shape);
  return IsElementwise(op.opcode) && Info(op.opcode).cost <= kCheapCost;
}

}  // namespace

bool IsRepeatedOnWeights(const Instruction& op) {
  return IsView(op) || MovedOperandCount(op) > 0 ||
         (IsElementwise(op.opcode) && !IsMathFunction(op.opcode));
}

bool InvariantCosts::Add(const Instruction& op, bool is_stored) {
  const int64_t size = op.shape.is_array() ? op.shape.byte_count().max() : 0;
  int64_t read = op.Is(Opcode::kConstant) ? size : 0;
  for (const Instruction* operand : op.operands) read += loaded_bytes_.lookup(operand);
  const bool is_huge = size > max_table_bytes_ && size / kMaxWidening > read;
  const bool is_recomputed =
      !is_stored && (IsView(op) || is_huge || (IsCheap(op) && size > read && !IsTiny(op.shape)));
  loaded_bytes_[&op] = is_recomputed ? std::min(read, size) : size;
  return !is_recomputed && size > 0;
}

}  // namespace hlo2cpp

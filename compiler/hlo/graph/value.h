// An array that may need memory: one result of an instruction.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_VALUE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_VALUE_H_

#include <string>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseMapInfo.h"

namespace hlo2cpp {

struct Value {
  const Instruction* op = nullptr;
  int result = 0;

  const Shape& shape() const {
    return op->shape.is_tuple() ? op->shape.elements()[result] : op->shape;
  }
  int64_t byte_count() const { return shape().byte_count().max(); }  // At the bounds.
  bool operator==(Value other) const { return op == other.op && result == other.result; }
  bool operator!=(Value other) const { return !(*this == other); }
};

// Arrays are dense and row-major, so a reshape is its operand's value.
inline Value ValueOf(const Instruction* op) {
  while (op->Is(Opcode::kReshape)) op = op->operand(0);
  if (!op->Is(Opcode::kGetTupleElement)) return {op, 0};
  return {op->operand(0), static_cast<int>(op->Get<TupleIndex>().index)};
}

inline std::string NameOf(Value value) {
  if (!value.op->shape.is_tuple()) return value.op->name();
  const bool is_loop = value.op->Is(Opcode::kWhile) || value.op->Is(Opcode::kMapWhile);
  return is_loop ? value.op->callees.back()->parameters[value.result]->name()
                 : value.op->name() + "." + std::to_string(value.result);
}

// Whether the array's layout is the runtime's own. It must be aligned to a cache line.
inline bool IsOpaque(Value value) {
  return value.op->Is(Opcode::kPack) || value.op->Is(Opcode::kFftTable);
}

inline int ResultCount(const Instruction& op) {
  return op.shape.is_tuple() ? static_cast<int>(op.shape.elements().size()) : 1;
}

// The arrays that a computation returns.
inline llvm::ArrayRef<Instruction*> ResultsOf(const Computation& computation) {
  if (computation.root->Is(Opcode::kTuple)) return computation.root->operands;
  return computation.root;
}

}  // namespace hlo2cpp

// NOLINTBEGIN(readability-identifier-naming): LLVM's names.
template <>
struct llvm::DenseMapInfo<hlo2cpp::Value> {
  static hlo2cpp::Value getEmptyKey() { return {nullptr, -1}; }
  static hlo2cpp::Value getTombstoneKey() { return {nullptr, -2}; }
  static unsigned getHashValue(hlo2cpp::Value value) {
    return DenseMapInfo<const void*>::getHashValue(value.op) + value.result;
  }
  static bool isEqual(hlo2cpp::Value a, hlo2cpp::Value b) { return a == b; }
};
// NOLINTEND(readability-identifier-naming)

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_VALUE_H_

// The custom calls that JAX writes for elementwise functions that HLO lacks.
#ifndef HLO2CPP_COMPILER_HLO_CALLS_ELEMENTWISE_CALLS_H_
#define HLO2CPP_COMPILER_HLO_CALLS_ELEMENTWISE_CALLS_H_

#include <optional>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

struct ElementwiseCall {
  llvm::StringLiteral target;
  Opcode opcode;
};

inline constexpr ElementwiseCall kElementwiseCalls[] = {{"cpu_digamma_ffi", Opcode::kDigamma},
                                                        {"cpu_lgamma_ffi", Opcode::kLgamma}};

// The op that a custom call stands for, if it has one of those targets and that op's shapes.
inline std::optional<Opcode> ElementwiseOpcodeOf(const Instruction& call) {
  const bool maps_floats = call.operands.size() == 1 && call.shape.is_array() &&
                           IsFloat(call.type()) && call.operand(0)->shape == call.shape;
  for (const auto& [target, opcode] : kElementwiseCalls) {
    if (maps_floats && target == call.Get<CustomCall>().target) return opcode;
  }
  return std::nullopt;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_CALLS_ELEMENTWISE_CALLS_H_

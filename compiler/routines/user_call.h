// Custom calls that the user has bound to C functions of their own. They are scheduled as routines.
#ifndef HLO2CPP_COMPILER_ROUTINES_USER_CALL_H_
#define HLO2CPP_COMPILER_ROUTINES_USER_CALL_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

inline bool IsUserCall(const Instruction& instruction) {
  const auto* call = instruction.GetIf<CustomCall>();
  return call != nullptr && !call->symbol.empty();
}

// After OrderEffects, the last operand and the last result of such a call are its effect token.
inline bool IsUserCallWithEffects(const Instruction& instruction) {
  return IsUserCall(instruction) && instruction.Get<CustomCall>().has_side_effect;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_USER_CALL_H_

// Custom calls that the user has bound to C functions of their own. They are scheduled as routines.
#ifndef HLO2CPP_COMPILER_LIBRARY_USER_CALL_H_
#define HLO2CPP_COMPILER_LIBRARY_USER_CALL_H_

#include "compiler/hlo/module.h"

namespace hlo2cpp {

inline bool IsUserCall(const Instruction& instruction) {
  const auto* call = instruction.GetIf<CustomCall>();
  return call != nullptr && !call->symbol.empty();
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LIBRARY_USER_CALL_H_

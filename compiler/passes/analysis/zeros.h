// Which zeros among an elementwise op's operands make its result zero. Zeros have no sign here.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_ZEROS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_ZEROS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

enum class ZeroRule : uint8_t {
  kNever,
  kIfFirst,      // sin(0)
  kIfAll,        // 0 + 0
  kIfAny,        // 0 * x
  kMultiplyAdd,  // Either factor and the addend.
  kSelect,       // Whichever is chosen.
};

// `are_finite` says that no operand or result is infinite or NaN, as for integers.
ZeroRule ZeroRuleOf(Opcode opcode, ElementType type, bool are_finite);

// Whether an element of this type, which is not complex, is 0 or -0.
bool IsZero(ElementType type, uint64_t bits);
// Whether `value` is a splat of that.
bool IsZeroSplat(const Instruction& value);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_ZEROS_H_

// The text of the op cases. Each line is one of these, and continues on any indented lines:
//   case NAME TOLERANCE_FACTOR        starts a case
//   def COMPUTATION                   a computation for the entry to call
//   in NAME SHAPE => VALUES           a parameter of the entry, and its argument
//   let INSTRUCTION                   an instruction of the entry
//   out SHAPE OPERATION => VALUES     an instruction that the entry returns, and its result
// Values are in row-major order, with `|` between arrays. A complex one is `real,imaginary`.
#ifndef HLO2CPP_TESTS_SUPPORT_OP_CASES_TEXT_H_
#define HLO2CPP_TESTS_SUPPORT_OP_CASES_TEXT_H_

namespace hlo2cpp {

extern const char* const kFloatOpCases;
extern const char* const kIntegerOpCases;
extern const char* const kMovementOpCases;
extern const char* const kNumericOpCases;

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_OP_CASES_TEXT_H_

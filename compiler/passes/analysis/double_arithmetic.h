// A few narrower ops, such as lgamma, are accurate only by way of f64, which a microcontroller does
// in software.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_DOUBLE_ARITHMETIC_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_DOUBLE_ARITHMETIC_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The first op whose result is f64 or c128, or null.
const Instruction* FindDoubleArithmetic(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_DOUBLE_ARITHMETIC_H_

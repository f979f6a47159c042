// The functions of CHLO's for which the graph has no opcode, as formulas on real floats.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_SPECIAL_FUNCTIONS_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_SPECIAL_FUNCTIONS_H_

#include <limits>

#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp::stablehlo {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

Expr Erfc(Expr x);
Expr InverseErf(Expr x);
// exp(-|x|) I1(x).
Expr ScaledBesselI1(Expr x);
// The sum of (q + k)^-s over k from 0.
Expr HurwitzZeta(Expr s, Expr q);
// Derivative `n` of the digamma function.
Expr Polygamma(Expr n, Expr x);
Expr NextAfter(Expr from, Expr toward);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_SPECIAL_FUNCTIONS_H_

// Bounds on how much code is generated. They protect the time of this compiler and of the C++ one,
// rather than the speed of a run, so they are not part of the cost model.
#ifndef HLO2CPP_COMPILER_COST_LIMITS_H_
#define HLO2CPP_COMPILER_COST_LIMITS_H_

#include <cstdint>

#include "compiler/cost/machine.h"

namespace hlo2cpp {

// Of one kernel. GCC's register allocation grows faster than its input from about a thousand
// instructions, and an op becomes two or three.
inline constexpr int64_t kMaxLoopCodeSize = 512;
inline constexpr int64_t kMaxUnrolledCodeSize = 384;
// What unrolling or splitting a loop may add: about one more kernel.
inline constexpr int64_t kMaxCodeGrowth = 600;
// Of the ends of a loop that is split, as Extent::complexity counts it.
inline constexpr int64_t kMaxComplexityOfCut = 12;
inline constexpr int64_t kMaxCopiesInStep = 3 * 3;  // Of one op: enough for a small stencil.
inline constexpr int64_t kMaxBranches = 8;  // Both edges of four dimensions. Each splits a loop.
// In atoms and size variables: three reshapes that do not cancel.
inline constexpr int64_t kMaxIndexSize = 48;

// Of the scalar ops that a whole module's arrays may be broken into: a few seconds of compiling.
inline constexpr int64_t kUnrolledBudget = 8000;

// A function with more is hard to read, and x86-64 passes only six pointers in registers.
inline constexpr int64_t kMaxParameters = 8;

// Searches look at this many candidates, which keeps them linear.
inline constexpr int64_t kMaxCandidates = 64;
// The interpreter takes about a second for this many elements of a module's intermediate values.
inline constexpr int64_t kMaxEvaluatedElements = 1 << 25;
// Of one array whose elements are followed one by one: 32 MB of offsets.
inline constexpr int64_t kMaxListedElements = 1 << 22;
// An array of up to this many elements, a matrix of 256 variables, is listed however dense it is.
inline constexpr int64_t kMaxSmallArray = 1 << 16;
// Of a region that is expanded into a scalar graph, which holds eight bytes for each.
inline constexpr int64_t kMaxExpandedElements = 1 << 23;
// Of the ops of a module's scalar graphs. A C++ compiler takes about a second for each thousand.
inline constexpr int64_t kMaxScalarGraphOps = 20000;

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COST_LIMITS_H_

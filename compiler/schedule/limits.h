// The numbers that scheduling decisions are tuned by.
#ifndef HLO2CPP_COMPILER_SCHEDULE_LIMITS_H_
#define HLO2CPP_COMPILER_SCHEDULE_LIMITS_H_

#include <cstdint>

namespace hlo2cpp {

// In the units of OpcodeInfo::cost, for an array that is in cache.
inline constexpr double kLoadCost = 1;
inline constexpr double kStoreCost = 4;
inline constexpr double kRoutineCost = 64;  // For each element that a routine reads or writes.
inline constexpr int kCostOfMathFunction = 15;

// Bounds on one kernel, which keep the time of this compiler and of the C++ one linear.
inline constexpr int64_t kMaxLoopCodeSize = 512;
inline constexpr int64_t kMaxUnrolledCodeSize = 384;
inline constexpr int64_t kMaxCopiesInStep = 9;  // Enough for a 3 by 3 stencil.
inline constexpr int64_t kMaxUsesCompared = 64;
inline constexpr int64_t kMaxBranches = 8;
inline constexpr int64_t kMaxIndexSize = 48;
inline constexpr int64_t kMaxStreams = 24;  // Arrays that one merged loop reads or writes.

// A transpose of at least this many rows and columns is done by itself, in register tiles.
inline constexpr int64_t kMinTransposedSide = 16;

// A reduction of up to this many elements is written out, with no loop.
inline constexpr int64_t kMaxUnrolledTrips = 9;

// Arrays of up to this many elements become scalars, or fewer if the module would outgrow its
// budget.
inline constexpr int64_t kMaxTinyElements = 16;
inline constexpr int64_t kUnrolledBudget = 8000;
inline constexpr int64_t kMaxScalarMathCalls = 2;

// A tile's largest array should fit the first cache with room to spare, and must fit the second
// unless it is a small part of the whole.
inline constexpr int64_t kBestTileBytes = 16 << 10;
inline constexpr int64_t kMaxTileBytes = 512 << 10;

// Arrays of up to this size live on the stack, where the C++ compiler can keep them in registers.
inline constexpr int64_t kMaxLocalBytes = 256;

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_LIMITS_H_

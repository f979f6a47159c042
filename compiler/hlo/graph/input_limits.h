// The largest input that is accepted. Within these bounds sizes do not overflow, and recursion over
// a shape or into callees fits the stack.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_INPUT_LIMITS_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_INPUT_LIMITS_H_

#include <cstdint>

namespace hlo2cpp {

inline constexpr int64_t kMaxTextBytes = int64_t{1} << 30;  // After decompression.
inline constexpr int64_t kMaxRank = 64;
inline constexpr int64_t kMaxNesting = 64;  // Of tuples, and of definitions written in place.
inline constexpr int64_t kMaxCallDepth = 512;
// Of an array, with empty dimensions counted as 1. It bounds the integers in attributes too.
inline constexpr int64_t kMaxElements = int64_t{1} << 48;
inline constexpr int64_t kMaxSizeVariables = 1024;
// Of one size, as Extent::complexity counts it. It bounds the terms in an array's element count
// too.
inline constexpr int64_t kMaxSizeComplexity = 256;
// Over all omitted shapes, which can double with each line of text.
inline constexpr int64_t kMaxInferredTupleElements = int64_t{1} << 20;

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_INPUT_LIMITS_H_

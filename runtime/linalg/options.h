// The choices that LAPACK spells as letters, and its codes.
#ifndef HLO2CPP_RUNTIME_LINALG_OPTIONS_H_
#define HLO2CPP_RUNTIME_LINALG_OPTIONS_H_

#include <cstdint>

namespace hlo2cpp::runtime {

enum class MatrixSide : uint8_t { kLeft, kRight };
enum class MatrixTriangle : uint8_t { kLower, kUpper };
enum class MatrixOp : uint8_t { kNone, kTranspose, kAdjoint };
enum class MatrixDiagonal : uint8_t { kStored, kUnit };
enum class SingularVectors : uint8_t { kThin, kFull };

// The `info` of an SVD or a general eigenproblem whose matrix holds a NaN or an infinity.
inline constexpr int32_t kInfoNotFinite = -4;

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_LINALG_OPTIONS_H_

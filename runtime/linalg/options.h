// The choices that LAPACK spells as letters.
#ifndef HLO2CPP_RUNTIME_LINALG_OPTIONS_H_
#define HLO2CPP_RUNTIME_LINALG_OPTIONS_H_

#include <cstdint>

namespace hlo2cpp::runtime {

enum class MatrixSide : uint8_t { kLeft, kRight };
enum class MatrixTriangle : uint8_t { kLower, kUpper };
enum class MatrixOp : uint8_t { kNone, kTranspose, kAdjoint };
enum class MatrixDiagonal : uint8_t { kStored, kUnit };
// Vectors that are not computed keep their full shape, and are zero.
enum class SingularVectors : uint8_t { kNone, kThin, kFull };

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_LINALG_OPTIONS_H_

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

// X op(A) is the transpose of op(A)' X', so routines take a matrix on either side as one on the
// left. These say whether A is then transposed, and whether its triangle is then the lower one.
constexpr bool ActsTransposed(MatrixSide side, MatrixOp op) {
  return (op != MatrixOp::kNone) == (side == MatrixSide::kLeft);
}
constexpr bool ActsAsLower(MatrixSide side, MatrixOp op, MatrixTriangle triangle) {
  return (triangle == MatrixTriangle::kLower) != ActsTransposed(side, op);
}

// The `info` of an SVD or a general eigenproblem whose matrix holds a NaN or an infinity.
inline constexpr int32_t kInfoNotFinite = -4;

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_LINALG_OPTIONS_H_

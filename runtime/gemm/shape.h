// What a matrix product computes, and what follows it.
#ifndef HLO2CPP_RUNTIME_GEMM_SHAPE_H_
#define HLO2CPP_RUNTIME_GEMM_SHAPE_H_

#include <cstddef>

namespace hlo2cpp::runtime {

// c[batch][m][n] = a[batch][m][k] * b[batch][k][n]. Strides count elements. Those of `a` and `b`
// may have any value, zero too, but it is fastest if one of each matrix's two is 1. The columns of
// `c` are contiguous.
struct GemmShape {
  size_t batch, m, n, k;
  struct {
    size_t batch, row, depth;
  } a;
  struct {
    size_t batch, depth, column;
  } b;
  struct {
    size_t batch, row;
  } c;
};

enum class GemmStrategy {
  // Any product. Copies blocks of `b` into panels, unless it is small enough to read in place.
  // With few rows the blocks are small, and each is prefetched while the last is multiplied.
  kBlocked,
  // The same, with `b` as PackGemmWeights left it.
  kPrepacked,
  // The lesser of m and n is at most 64, and the larger operand is best contiguous along k.
  kDotProducts,
  // m or n is 1.
  kMatrixVector,
};

// Called once for each finished block of a result, while the block is in cache, on the worker that
// made it. It may overwrite the block. `column_begin` is a multiple of 16.
struct GemmEpilogue {
  using Function = void (*)(const void* closure, size_t batch, size_t row_begin, size_t row_end,
                            size_t column_begin, size_t column_end);

  GemmEpilogue() = default;
  GemmEpilogue(Function callee, const void* state) : function(callee), closure(state) {}
  // Refers to `body`, which takes Function's arguments after the first.
  template <typename Body>
  GemmEpilogue(const Body& body)  // NOLINT(google-explicit-constructor)
      : function([](const void* erased, size_t batch, size_t row_begin, size_t row_end,
                    size_t column_begin, size_t column_end) {
          (*static_cast<const Body*>(erased))(batch, row_begin, row_end, column_begin, column_end);
        }),
        closure(&body) {}

  void operator()(size_t batch, size_t row_begin, size_t row_end, size_t column_begin,
                  size_t column_end) const {
    if (function != nullptr) function(closure, batch, row_begin, row_end, column_begin, column_end);
  }

  Function function = nullptr;
  const void* closure = nullptr;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_GEMM_SHAPE_H_

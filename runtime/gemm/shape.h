// What a matrix product computes, and what runs before and after it.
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
  bool accumulates = false;  // Whether the product is added to `c`, which it otherwise overwrites.

  // For part of the result.
  constexpr GemmShape WithBatch(size_t matrices) const {
    return {matrices, m, n, k, a, b, c, accumulates};
  }
  constexpr GemmShape WithRows(size_t rows) const {
    return {batch, rows, n, k, a, b, c, accumulates};
  }
};

// An operand to be packed. Its width is the rows of `a`, or the columns of `b`.
struct PackingShape {
  size_t batch, depth, width;
  struct {
    size_t batch, depth, width;
  } strides;
};

enum class GemmStrategy {
  // Any product, and the only one for packed or generated operands. Copies blocks of `b` into
  // panels, unless it is small enough to read in place.
  // With few rows the blocks are small, and each is prefetched while the last is multiplied.
  kBlocked,
  // The lesser of m and n is at most 64, and the larger operand is best contiguous along k.
  kDotProducts,
  // m or n is 1.
  kMatrixVector,
  // `b` is NarrowWeights, and m is at most 3.
  kNarrowVectors,
};

// In place of a pointer: an operand as PackLhs or PackRhs left it.
struct Packed {
  explicit Packed(const void* packed) : data(packed) {}
  const void* data;
};

// In place of a pointer: one matrix as PackNarrow left it, for `b`. Its elements are BF16, int16_t,
// int8_t, uint8_t or S4. Given a Scale, each kGroup of them along the depth are multiplied by one
// of those.
template <typename ElementType, typename ScaleType = void, size_t kGroupSize = 0>
struct NarrowWeights {
  using Element = ElementType;
  using Scale = ScaleType;
  static constexpr size_t kGroup = kGroupSize;

  explicit NarrowWeights(const void* packed) : data(static_cast<const std::byte*>(packed)) {}
  const std::byte* data;
};

// In place of a pointer: bytes with a scale for each group, as PackQuantizedRows left them, for the
// `a` of kNarrowVectors. `b` must then be of int8_t or S4, with groups of the same size.
struct QuantizedRows : Packed {
  static constexpr size_t kLargestGroup = 256;  // Whose sum cannot overflow.

  // They are 16-bit integers, and then the scales as [groups, rows].
  static constexpr size_t ScalesAt(size_t rows, size_t depth) { return 2 * rows * depth; }

  using Packed::Packed;
};

// Computes part of an operand just before it is needed, so that the whole is never in memory. The
// operand's strides must be those of a dense array, either way round. Rows and columns are that
// array's, and element (row, column) goes to block[(row - row_begin) * kColumns + column -
// column_begin].
struct GemmPrologue {
  static constexpr size_t kRows = 16, kColumns = 128;  // The most that one call is asked for.

  void (*function)(const void* closure, size_t batch, size_t row_begin, size_t row_end,
                   size_t column_begin, size_t column_end, void* block) = nullptr;
  const void* closure = nullptr;
};

// In place of a pointer to T. Not for a product of two arrays of 8-bit integers.
template <typename T>
struct Generated : GemmPrologue {
  // Refers to `body`, which takes the function's arguments after the first, its block as a T*.
  template <typename Body>
  explicit Generated(const Body& body)
      : GemmPrologue{[](const void* erased, size_t batch, size_t row_begin, size_t row_end,
                        size_t column_begin, size_t column_end, void* block) {
                       (*static_cast<const Body*>(erased))(batch, row_begin, row_end, column_begin,
                                                           column_end, static_cast<T*>(block));
                     },
                     &body} {}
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

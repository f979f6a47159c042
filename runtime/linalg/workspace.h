// The scratch that each linear algebra routine needs for one worker. The compiler reads it too.
#ifndef HLO2CPP_RUNTIME_LINALG_WORKSPACE_H_
#define HLO2CPP_RUNTIME_LINALG_WORKSPACE_H_

#include <cstddef>

#include "runtime/arithmetic.h"

namespace hlo2cpp::runtime {

// Sizes in bytes, for an m by n matrix.
class LinalgWorkspace {
 public:
  // Rows are padded to whole lines, so that vector loops have no tails.
  static constexpr size_t kLineBytes = 64;

  // Two vectors of AVX-512, which is the width of a tile.
  static constexpr size_t kReflectorsInBlock = 32;

  // Of so many, those that go in blocks. The last would act on too few columns to repay that.
  static constexpr size_t BlockedReflectors(size_t count) {
    return count < 3 * kReflectorsInBlock ? 0
                                          : (count / kReflectorsInBlock - 2) * kReflectorsInBlock;
  }

  explicit constexpr LinalgWorkspace(size_t element_bytes) : element_bytes_(element_bytes) {}

  constexpr size_t Row(size_t length) const {
    const size_t lines = DivideUp(length * element_bytes_, kLineBytes);
    // A multiple of eight lines would put a whole column in a few sets of the cache.
    return (lines % 8 == 0 ? lines + 1 : lines) * kLineBytes;
  }
  constexpr size_t Rows(size_t count, size_t length) const { return count * Row(length); }

  // For an array of so many elements, with a line for each, in squares that can be transposed.
  constexpr size_t InLanes(size_t elements) const {
    return RoundUp(elements, kLineBytes / element_bytes_) * kLineBytes;
  }
  constexpr size_t Cholesky(size_t n) const { return Rows(n, n); }
  constexpr size_t Lu(size_t m, size_t n) const { return Rows(m, n); }
  constexpr size_t TriangularSolve(size_t order, size_t systems) const {
    return systems == 1 ? 0 : Rows(order, systems);
  }
  // Also for applying Q to n vectors of length m.
  constexpr size_t Qr(size_t m, size_t n) const { return Rows(n + 1, m) + ReflectorBlock(m, n); }
  constexpr size_t FormQ(size_t m, size_t n) const { return Rows(n, m) + Qr(m, n); }
  // Hessenberg and tridiagonal form.
  constexpr size_t Reduction(size_t n) const { return Rows(n + 2, n); }
  constexpr size_t HermitianEigen(size_t n) const { return Rows(3, n) + FormQ(n, n); }
  constexpr size_t Svd(size_t m, size_t n, bool full) const {
    const size_t small = Min(m, n), large = Max(m, n);
    return Rows(small + (full ? large : small) + 2, large) + Rows(2 * small + 3, small) +
           ReflectorBlock(large, small);
  }
  constexpr size_t Schur(size_t n) const { return Rows(3, n) + FormQ(n, n); }
  // The last term is complex, even for a real matrix.
  constexpr size_t GeneralEigen(size_t n) const {
    return Schur(n) + Row(n) + Rows(2 * n + 3, 2 * n);
  }
  constexpr size_t PerturbedTridiagonal(size_t n) const { return Rows(3, n); }

 private:
  constexpr size_t ReflectorBlock(size_t m, size_t count) const {
    if (BlockedReflectors(Min(m, count)) == 0) return 0;
    return Rows(2 * kReflectorsInBlock, m) + Rows(m + kReflectorsInBlock, kReflectorsInBlock);
  }

  size_t element_bytes_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_LINALG_WORKSPACE_H_

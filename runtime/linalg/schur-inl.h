// The Schur decomposition A = Z T Z', by the QR iteration on the Hessenberg form: with Francis's
// double shift for a real matrix, and with a single shift for a complex one.
#if defined(HLO2CPP_RUNTIME_LINALG_SCHUR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_SCHUR_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_SCHUR_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_SCHUR_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/hessenberg-inl.h"
#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/reflector_blocks-inl.h"
#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Z H Z', where H is upper Hessenberg and is held by rows.
template <typename T>
struct Hessenberg {
  using R = Real<T>;

  Matrix<T> h;
  size_t n;
  Basis<T> z;

  // Makes H triangular, but for a 2 by 2 block for each conjugate pair of a real matrix. Returns
  // whether that converged.
  bool Triangularise() const {
    constexpr size_t kPatience = 10;
    size_t sweeps_left = kMaxSweepsPerValue * Max<size_t>(n, 10);
    size_t stalled = 0;
    R floor = kTiny<R>;
    for (size_t end = n; end > 0;) {
      const size_t last = end - 1;
      const size_t first = SplitAbove(last, floor);
      if (first == last || (kIsReal<T> && first + 1 == last)) {
        if constexpr (kIsReal<T>) {
          if (first < last) StandardiseBlock(first);
        }
        end = first;
        stalled = 0;
        floor = kTiny<R>;
        continue;
      }
      if (sweeps_left-- == 0) return false;
      const Shift shift =
          ++stalled % kPatience == 0 ? ExceptionalShift(first, last) : ShiftAt(last);
      if constexpr (kIsReal<T>) {
        DoubleShiftSweep(first, last, shift);
      } else {
        SingleShiftSweep(first, last, shift);
      }
      // Rounding may keep small eigenvalues from full accuracy. Settle for accuracy in norm.
      if (stalled == 3 * kPatience) floor = Max(floor, kEpsilon<R> * LargestElement(first, last));
    }
    return true;
  }

  R LargestElement(size_t first, size_t last) const {
    R largest = 0;
    for (size_t i = first; i <= last; ++i) {
      largest = Max(largest, LargestPart(h[i] + first, last + 1 - first));
    }
    return largest;
  }

  // H = G' H G in rows and columns k and k + 1. The rows are zero before `first_col`, and the
  // columns after `last_row`.
  void Transform(size_t k, const Rotation<T>& g, size_t first_col, size_t last_row) const {
    Rotate(h[k], h[k + 1], Rotation<T>{Conj(g.c), Conj(g.s), 0}, first_col, n);
    for (size_t i = 0; i <= last_row; ++i) {
      const T x = h[i][k], y = h[i][k + 1];
      h[i][k] = MulAdd(g.s, y, g.c * x);
      h[i][k + 1] = MulAdd(-Conj(g.s), x, Conj(g.c) * y);
    }
    z.Rotate(k, k + 1, g);
  }

  // Clears the last negligible subdiagonal element up to row `last`, and returns its row, or 0. One
  // above `floor` must barely change its 2 by 2 block's determinant, or a small eigenvalue is lost.
  size_t SplitAbove(size_t last, R floor) const {
    for (size_t k = last; k > 0; --k) {
      const R a = Magnitude(h[k - 1][k - 1]), c = Magnitude(h[k][k - 1]), d = Magnitude(h[k][k]);
      if (c <= floor ||
          (c <= kEpsilon<R> * (a + d) && c * Magnitude(h[k - 1][k]) <= kEpsilon<R> * a * d)) {
        h[k][k - 1] = 0;
        return k;
      }
    }
    return 0;
  }

  // What sets the eigenvalues of a block [a b; c d] apart from d, in a `unit` that is safe to
  // square.
  struct Block {
    T half_gap;  // (a - d) / 2
    T product;   // b c
    R unit;

    T Discriminant() const { return MulAdd(half_gap, half_gap, product); }
    // Each eigenvalue less d. For a real block, they must be real.
    T FarOffset() const {
      const T root = Sqrt(Discriminant());
      return half_gap + (Re(Conj(half_gap) * root) < 0 ? -root : root);
    }
    T NearOffset() const { return product == T(0) ? T(0) : -product / FarOffset(); }
  };

  Block BlockAt(size_t k) const {
    const T half_gap = (h[k][k] - h[k + 1][k + 1]) / R(2), b = h[k][k + 1], c = h[k + 1][k];
    const R coupling = Sqrt(Magnitude(b)) * Sqrt(Magnitude(c));
    const R unit = PowerOfTwoNear(Max(Magnitude(half_gap), coupling));
    return {half_gap / unit, coupling == 0 ? T(0) : (b / unit) * (c / unit), unit};
  }

  // Measured from the last diagonal element, since the sum would round away what tells clustered
  // eigenvalues apart. A real matrix takes two shifts at once: offset +- i imaginary.
  struct Shift {
    T offset;
    R imaginary;
  };

  // The eigenvalue of the trailing block that is nearer its last element.
  Shift ShiftAt(size_t last) const {
    const Block block = BlockAt(last - 1);
    if constexpr (kIsReal<T>) {
      const R square = -block.Discriminant();
      if (square > 0) return {block.half_gap * block.unit, Sqrt(square) * block.unit};
    }
    return {block.NearOffset() * block.unit, 0};
  }

  // A made-up shift that breaks a cycle. The factors are Wilkinson's.
  Shift ExceptionalShift(size_t first, size_t last) const {
    const R above = last > first + 1 ? Magnitude(h[last - 1][last - 2]) : 0;
    const R size = Magnitude(h[last][last - 1]) + above;
    return {R(0.75) * size, Sqrt(R(0.4375)) * size};
  }

  void SingleShiftSweep(size_t first, size_t last, const Shift& shift) const {
    for (size_t k = first; k < last; ++k) {
      const size_t col = k == first ? k : k - 1;
      const T lead = k == first ? h[k][k] - h[last][last] - shift.offset : h[k][col];
      Transform(k, RotationAlong(lead, h[k + 1][col]), col, Min(k + 2, last));
      if (k > first) h[k + 1][col] = 0;
    }
  }

  void DoubleShiftSweep(size_t first, size_t last, const Shift& shift) const {
    // The direction of the first column of (H - shift)(H - its conjugate).
    const R top = h[first][first] - h[last][last] - shift.offset;
    const R next = h[first + 1][first + 1] - h[last][last] - shift.offset;
    const R scale = Magnitude(top) + shift.imaginary + Magnitude(h[first + 1][first]);
    const R below = h[first + 1][first] / scale;
    R x = top * (top / scale) + shift.imaginary * (shift.imaginary / scale) +
          below * h[first][first + 1];
    R y = below * (top + next);
    const R w = below * h[first + 2][first + 1];
    for (size_t k = first; k < last; ++k) {
      const size_t col = k == first ? k : k - 1;
      const size_t last_row = Min(k + 3, last);
      if (k > first) {
        x = h[k][col];
        y = h[k + 1][col];
      }
      if (k + 2 <= last) {
        const Rotation<R> lower = RotationAlong(y, k == first ? w : h[k + 2][col]);
        Transform(k + 1, lower, col, last_row);
        if (k > first) h[k + 2][col] = 0;
        y = lower.length;
      }
      Transform(k, RotationAlong(x, y), col, last_row);
      if (k > first) h[k + 1][col] = 0;
    }
  }

  // Gives a real block equal diagonal elements if its eigenvalues are complex, or else splits it.
  void StandardiseBlock(size_t k) const {
    Block block = BlockAt(k);
    if (block.Discriminant() < 0) {
      if (h[k][k] != h[k + 1][k + 1]) {
        const R sum = h[k][k + 1] + h[k + 1][k], gap = h[k][k] - h[k + 1][k + 1];
        const R lead = Magnitude(sum) + Hypot(sum, gap);
        Transform(k, RotationAlong(lead, -gap * CopySign(R(1), sum)), k, k + 1);
        h[k][k] = h[k + 1][k + 1] = (h[k][k] + h[k + 1][k + 1]) / 2;
        block = BlockAt(k);
      }
      // Rounding may have made the eigenvalues real.
      if (block.Discriminant() < 0) return;
    }
    const R offset = block.NearOffset() * block.unit;
    const R upper = h[k][k] - offset, lower = h[k + 1][k + 1] + offset;
    Transform(k, RotationAlong(block.FarOffset() * block.unit, h[k + 1][k]), k, k + 1);
    h[k][k] = upper;
    h[k + 1][k + 1] = lower;
    h[k + 1][k] = 0;
  }

  // The imaginary part of eigenvalue k of a finished real matrix.
  R ImaginaryPart(size_t k) const {
    const size_t top = k > 0 && h[k][k - 1] != 0 ? k - 1 : k;
    if (top + 1 == n || h[top + 1][top] == 0) return 0;
    const R part = Sqrt(Magnitude(h[top][top + 1])) * Sqrt(Magnitude(h[top + 1][top]));
    return top == k ? part : -part;
  }
};

// The rows and columns whose eigenvalues are still unknown.
struct Core {
  size_t begin;
  size_t end;
};

// Permutes rows and columns alike, to move to the corners the eigenvalues that zeros give away.
// They then come out exact, even if they are ill-conditioned. Index i came from origin[i].
template <typename T>
Core IsolateEigenvalues(Matrix<T> columns, size_t n, uint32_t* origin) {
  for (size_t i = 0; i < n; ++i) origin[i] = static_cast<uint32_t>(i);
  size_t begin = 0, end = n;
  for (size_t k = end; k > begin;) {
    --k;
    bool lone_row = true, lone_column = true;
    for (size_t i = begin; i < end && (lone_row || lone_column); ++i) {
      lone_row &= i == k || columns[i][k] == T(0);
      lone_column &= i == k || columns[k][i] == T(0);
    }
    if (!lone_row && !lone_column) continue;
    const size_t corner = lone_row ? --end : begin++;
    SwapRows(columns[k], columns[corner], n);
    for (size_t j = 0; j < n; ++j) Swap(columns[j][k], columns[j][corner]);
    Swap(origin[k], origin[corner]);
    k = end;
  }
  return {begin, end};
}

// On entry `form.h` holds the columns of a matrix, after Normalise and IsolateEigenvalues. Returns
// whether the iteration converged.
template <typename T>
bool ComputeSchurForm(const Hessenberg<T>& form, const uint32_t* origin, Scratch scratch) {
  const auto& [h, n, z] = form;
  const Matrix<T> spare = scratch.TakeRows<T>(2, n);
  T* const tau = scratch.TakeRow<T>(n);
  ReduceToHessenberg(h, n, tau, spare[0], spare[1]);
  if (z.length > 0) {
    FormProduct<T>({h, tau, OffDiagonalLength(n), 1}, n, n, z.vectors, spare[0], scratch);
    for (size_t j = 0; j < n; ++j) {
      for (size_t i = 0; i < n; ++i) spare[0][origin[i]] = z.vectors[j][i];
      Copy(spare[0], n, z.vectors[j]);
    }
  }
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < i; ++j) {
      Swap(h[i][j], h[j][i]);
      if (j + 1 < i) h[i][j] = 0;
    }
  }
  return form.Triangularise();
}

// Writes the eigenvalues of a finished form, times `unit`. Only a real matrix has `imaginary`.
template <typename T>
void StoreEigenvalues(const Hessenberg<T>& form, Real<T> unit, T* values,
                      [[maybe_unused]] T* imaginary) {
  for (size_t k = 0; k < form.n; ++k) {
    values[k] = form.h[k][k] * unit;
    if constexpr (kIsReal<T>) imaginary[k] = form.ImaginaryPart(k) * unit;
  }
}

}  // namespace linalg

// LAPACK's gees, unsorted. A failure gives NaN and an `info` of 1.
template <typename T>
void Gees(const Workers& workers, size_t batch, size_t n, bool with_vectors, const T* a, T* t, T* z,
          T* values, T* imaginary, int32_t* sorted_count, int32_t* info, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = n * n;
  ForEachMatrix(workers, batch, 16 * size * n, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Hessenberg<T> form{
        scratch.TakeRows<T>(n, n), n, {scratch.TakeRows<T>(n, n), with_vectors ? n : 0}};
    LoadColumns(a + b * size, n, n, form.h);
    ClearRows(form.z.vectors, n, n);
    Real<T> unit = Normalise(form.h, n, n);
    uint32_t* const origin = scratch.TakeRow<uint32_t>(n);
    IsolateEigenvalues(form.h, n, origin);
    const bool solved = unit == unit && ComputeSchurForm(form, origin, scratch);
    if (!solved) unit = kNan<Real<T>>;
    StoreEigenvalues(form, unit, values + b * n, kIsReal<T> ? imaginary + b * n : nullptr);
    for (size_t i = 0; i < n; ++i) ScaleRow(form.h[i], T(unit), 0, n);
    StoreRows(form.h, n, n, t + b * size);
    StoreColumns(form.z.vectors, n, n, z + b * size);
    if (!solved) Fill(z + b * size, size, T(unit));
    sorted_count[b] = 0;
    info[b] = solved ? 0 : 1;
  });
}

// For a complex matrix, whose eigenvalues are one array.
template <typename T>
void Gees(const Workers& workers, size_t batch, size_t n, bool with_vectors, const T* a, T* t, T* z,
          T* values, int32_t* sorted_count, int32_t* info, std::byte* shared) {
  static_assert(!linalg::kIsReal<T>);
  Gees<T>(workers, batch, n, with_vectors, a, t, z, values, nullptr, sorted_count, info, shared);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_SCHUR_INL_H_

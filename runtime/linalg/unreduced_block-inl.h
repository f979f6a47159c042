// The part of a bidiagonal or tridiagonal matrix that a QR sweep works on.
#if defined(HLO2CPP_RUNTIME_LINALG_UNREDUCED_BLOCK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_UNREDUCED_BLOCK_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_UNREDUCED_BLOCK_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_UNREDUCED_BLOCK_INL_H_
#endif

#include <cstddef>

#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/scalar-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// A stretch of the diagonal with no zero beside it, numbered from either end. e(i) joins d(i) and
// d(i + 1).
template <typename R>
class UnreducedBlock {
 public:
  UnreducedBlock(R* d, R* e, size_t first, size_t last, bool reversed)
      : origin_(reversed ? last : first),
        last_(last - first),
        step_(reversed ? -1 : 1),
        d_(d + origin_),
        e_(e + origin_ - (reversed ? 1 : 0)) {}

  size_t last() const { return last_; }
  bool reversed() const { return step_ < 0; }
  R& d(size_t i) const { return d_[Offset(i)]; }
  R& e(size_t i) const { return e_[Offset(i)]; }

  // Rotates the vectors that belong to d(i) and d(i + 1).
  template <typename T>
  HWY_INLINE void Rotate(const Basis<T>& basis, size_t i, const Rotation<R>& rotation) const {
    basis.Rotate(origin_ + Offset(i), origin_ + Offset(i + 1), rotation);
  }

 private:
  ptrdiff_t Offset(size_t i) const { return step_ * static_cast<ptrdiff_t>(i); }

  size_t origin_;
  size_t last_;
  ptrdiff_t step_;
  R* d_;
  R* e_;
};

// Calls step(block) until all of `e` is zero, and returns whether it came to that. A block is
// numbered from its larger end: sweeps from there keep a graded matrix's small values accurate.
template <typename R, typename Step>
HWY_INLINE bool IterateUntilDiagonal(R* d, R* e, size_t n, const Step& step) {
  size_t steps_left = kMaxSweepsPerValue * n;
  size_t oriented_from = n;
  bool reversed = false;
  for (size_t end = n; end > 1;) {
    const size_t last = end - 1;
    size_t first = last;
    while (first > 0 && e[first - 1] != 0) --first;
    if (first == last) {
      --end;
      continue;
    }
    if (steps_left-- == 0) return false;
    // Turning a block round would undo the progress at its far end.
    if (last < oriented_from) reversed = Magnitude(d[first]) < Magnitude(d[last]);
    oriented_from = first;
    step(UnreducedBlock<R>(d, e, first, last, reversed));
  }
  return true;
}

// Wilkinson's shift, less d: the eigenvalue of [a b; b d] that is nearer d. It is kept apart from d
// because, among values that agree to the last bits, their sum would round to no useful shift.
template <typename R>
HWY_INLINE R WilkinsonOffset(R a_minus_d, R b) {
  const R half_gap = a_minus_d / 2;
  return -b * (b / (half_gap + CopySign(Hypot(half_gap, b), half_gap)));
}

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_UNREDUCED_BLOCK_INL_H_

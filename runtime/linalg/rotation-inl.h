// Givens rotations.
#if defined(HLO2CPP_RUNTIME_LINALG_ROTATION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_ROTATION_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_ROTATION_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_ROTATION_INL_H_
#endif

#include <cstddef>

#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/scalar-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// The unitary matrix whose first column is (c, s).
template <typename T>
struct Rotation {
  T c;
  T s;
  Real<T> length;  // Of the vector that it was made from.
};

// The rotation whose first column points along (f, g), so that its adjoint clears g.
template <typename T>
HWY_INLINE Rotation<T> RotationAlong(T f, T g) {
  using R = Real<T>;
  const R sum = AbsSquared(f) + AbsSquared(g);
  if (HWY_LIKELY(sum >= kTiny<R> && sum <= kHuge<R>)) {
    const R length = Sqrt(sum);
    return {f / length, g / length, length};
  }
  const R unit = PowerOfTwoNear(Max(Magnitude(f), Magnitude(g)));
  const R length = Hypot(f / unit, g / unit);
  if (length == 0) return {1, 0, 0};
  return {f / unit / length, g / unit / length, length * unit};
}

// Multiplies the two columns x and y by the rotation, from the right.
template <typename T, typename U>
HWY_INLINE void Rotate(T* x, T* y, const Rotation<U>& rotation, size_t begin, size_t end) {
  using S = Simd<T>;
  const auto c = S::Set(rotation.c), s = S::Set(rotation.s);
  for (size_t j = VectorStart<T>(begin); j < end; j += S::Lanes()) {
    const auto old_x = S::Load(x + j), old_y = S::Load(y + j);
    S::Store(S::MulAdd(s, old_y, S::Mul(c, old_x)), x + j);
    S::Store(S::NegMulAdd(S::Conj(s), old_x, S::Mul(S::Conj(c), old_y)), y + j);
  }
}

// The vectors that an iteration accumulates its rotations in. A length of 0 leaves them out.
template <typename T>
struct Basis {
  Matrix<T> vectors;
  size_t length;

  template <typename U>
  HWY_INLINE void Rotate(size_t i, size_t j, const Rotation<U>& rotation) const {
    linalg::Rotate(vectors[i], vectors[j], rotation, 0, length);
  }
  void Exchange(size_t i, size_t j) const { SwapRows(vectors[i], vectors[j], length); }
};

// QR iterations take two or three sweeps for an eigenvalue. They give up at this average.
constexpr size_t kMaxSweepsPerValue = 30;

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_ROTATION_INL_H_

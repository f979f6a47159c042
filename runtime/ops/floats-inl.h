// HLO's simple ops on floats. A scalar gets the same bits as a lane.
#if defined(HLO2CPP_RUNTIME_OPS_FLOATS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_FLOATS_INL_H_
#undef HLO2CPP_RUNTIME_OPS_FLOATS_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_FLOATS_INL_H_
#endif

#include "runtime/ops/lanes-inl.h"
#include "runtime/ops/soft_fma.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

#if defined(HLO2CPP_FREESTANDING) || defined(__MINGW32__)
constexpr bool kTrustsLibraryFma = false;
#else
constexpr bool kTrustsLibraryFma = true;
#endif

// Rounds once on every target, if need be by way of the C library.
template <typename T>
HWY_INLINE T Fma(T a, T b, T c) {
  if constexpr (!kHasFma<T> && !kTrustsLibraryFma) {
    return SoftFma(a, b, c);
  } else if constexpr (std::is_same_v<T, float>) {
    return HLO2CPP_LIBC(fmaf)(a, b, c);
  } else {
    return HLO2CPP_LIBC(fma)(a, b, c);
  }
}

template <class D>
HWY_INLINE hn::Vec<D> Fma([[maybe_unused]] D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> c) {
  if constexpr (kHasFma<hn::TFromD<D>>) {
    return hn::MulAdd(a, b, c);
  } else {
    hn::TFromD<D> lanes[3][kMaxLanes<D>];
    hn::StoreU(a, d, lanes[0]);
    hn::StoreU(b, d, lanes[1]);
    hn::StoreU(c, d, lanes[2]);
    for (size_t i = 0; i < hn::Lanes(d); ++i)
      lanes[0][i] = Fma(lanes[0][i], lanes[1][i], lanes[2][i]);
    return hn::LoadU(d, lanes[0]);
  }
}

// Rounds once where the target has the instruction, as Highway's does.
template <typename T>
HWY_INLINE T MulAdd(T a, T b, T c) {
  return kHasFma<T> ? Fma(a, b, c) : a * b + c;
}

template <typename T>
HWY_INLINE T MulSub(T a, T b, T c) {
  return MulAdd(a, b, -c);
}

template <typename T>
HWY_INLINE T NegMulAdd(T a, T b, T c) {
  return MulAdd(-a, b, c);
}

template <typename T>
HWY_INLINE T NegMulSub(T a, T b, T c) {
  return MulAdd(-a, b, -c);
}

HWY_INLINE float Abs(float x) { return HLO2CPP_LIBC(fabsf)(x); }
HWY_INLINE double Abs(double x) { return HLO2CPP_LIBC(fabs)(x); }

template <class D>
HWY_INLINE hn::Vec<D> Abs(D d, hn::Vec<D> x) {
  return hn::AndNot(hn::SignBit(d), x);
}

// NaN wins, and -0 is less than 0.
template <class D>
HWY_INLINE hn::Vec<D> Minimum(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return hn::Or(hn::Min(a, b), hn::Min(b, a));  // Each is its second operand if neither is less.
#else
  return hn::Or(hn::IfThenElse(hn::Lt(a, b), a, b), hn::IfThenElse(hn::Lt(b, a), b, a));
#endif
}

template <class D>
HWY_INLINE hn::Vec<D> Maximum(D d, hn::Vec<D> a, hn::Vec<D> b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  const auto one = hn::Max(a, b);
  const auto other = hn::Max(b, a);
#else
  const auto one = hn::IfThenElse(hn::Gt(a, b), a, b);
  const auto other = hn::IfThenElse(hn::Gt(b, a), b, a);
#endif
  // They differ only for NaN, which `or` keeps, and for zeros, whose signs need `and`.
  return hn::Xor(hn::Or(one, other), hn::And(hn::SignBit(d), hn::Xor(one, other)));
}

// Maximum and Minimum with a bound that is neither NaN nor -0.
template <class D>
HWY_INLINE hn::Vec<D> AtLeast(D /*d*/, hn::Vec<D> x, hn::Vec<D> bound) {
  return hn::IfThenElse(hn::Le(x, bound), bound, x);
}

template <class D>
HWY_INLINE hn::Vec<D> AtMost(D /*d*/, hn::Vec<D> x, hn::Vec<D> bound) {
  return hn::IfThenElse(hn::Gt(x, bound), bound, x);
}

template <class D>
HWY_INLINE hn::Vec<D> Sign(D d, hn::Vec<D> x) {
  return hn::IfThenElse(hn::Gt(Abs(d, x), hn::Zero(d)), hn::CopySignToAbs(hn::Set(d, 1), x), x);
}

template <class D>
HWY_INLINE hn::Vec<D> Sqrt(D /*d*/, hn::Vec<D> x) {
  return hn::Sqrt(x);
}

// Before SSE4, Highway rounds by way of sums or integers, which lose the sign of a zero result.
template <class V>
HWY_INLINE V KeepSignOfZero(V rounded, V x) {
  if constexpr (HWY_ARCH_X86 && HWY_TARGET > HWY_SSE4) return hn::CopySign(rounded, x);
  return rounded;
}

HWY_INLINE float LibraryRint(float x) { return HLO2CPP_LIBC(rintf)(x); }
HWY_INLINE double LibraryRint(double x) { return HLO2CPP_LIBC(rint)(x); }
HWY_INLINE float LibraryFloor(float x) { return HLO2CPP_LIBC(floorf)(x); }
HWY_INLINE double LibraryFloor(double x) { return HLO2CPP_LIBC(floor)(x); }

template <class D>
HWY_INLINE hn::Vec<D> RoundToEven(D d, hn::Vec<D> x) {
  using T = hn::TFromD<D>;
  if constexpr (kEmulatesVectors)
    return PerLane(d, d, x, x, [](T lane, T) HWY_ATTR { return LibraryRint(lane); });
  return KeepSignOfZero(hn::Round(x), x);
}

template <class D>
HWY_INLINE hn::Vec<D> Floor(D d, hn::Vec<D> x) {
  using T = hn::TFromD<D>;
  if constexpr (kEmulatesVectors)
    return PerLane(d, d, x, x, [](T lane, T) HWY_ATTR { return LibraryFloor(lane); });
  return KeepSignOfZero(hn::Floor(x), x);
}

template <class D>
HWY_INLINE hn::Vec<D> Ceil(D d, hn::Vec<D> x) {
  return hn::Neg(Floor(d, hn::Neg(x)));
}

// Halves go away from zero.
template <class D>
HWY_INLINE hn::Vec<D> RoundAway(D d, hn::Vec<D> x) {
  const auto size = Abs(d, x);
  const auto whole = Floor(d, size);
  const auto rounds_up = hn::Ge(hn::Sub(size, whole), hn::Set(d, 0.5));
  return hn::CopySignToAbs(hn::IfThenElse(rounds_up, hn::Add(whole, hn::Set(d, 1)), whole), x);
}

template <typename T>
HWY_INLINE T Minimum(T a, T b) {
  const Tag<T, 1> d;
  return hn::GetLane(Minimum(d, hn::Set(d, a), hn::Set(d, b)));
}

template <typename T>
HWY_INLINE T Maximum(T a, T b) {
  const Tag<T, 1> d;
  return hn::GetLane(Maximum(d, hn::Set(d, a), hn::Set(d, b)));
}

template <typename T>
HWY_INLINE T AtLeast(T a, T b) {
  const Tag<T, 1> d;
  return hn::GetLane(AtLeast(d, hn::Set(d, a), hn::Set(d, b)));
}

template <typename T>
HWY_INLINE T AtMost(T a, T b) {
  const Tag<T, 1> d;
  return hn::GetLane(AtMost(d, hn::Set(d, a), hn::Set(d, b)));
}

template <typename T>
HWY_INLINE T Sign(T x) {
  const Tag<T, 1> d;
  return hn::GetLane(Sign(d, hn::Set(d, x)));
}

template <typename T>
HWY_INLINE T Sqrt(T x) {
  const Tag<T, 1> d;
  return hn::GetLane(Sqrt(d, hn::Set(d, x)));
}

template <typename T>
HWY_INLINE T RoundToEven(T x) {
  const Tag<T, 1> d;
  return hn::GetLane(RoundToEven(d, hn::Set(d, x)));
}

template <typename T>
HWY_INLINE T Floor(T x) {
  const Tag<T, 1> d;
  return hn::GetLane(Floor(d, hn::Set(d, x)));
}

template <typename T>
HWY_INLINE T Ceil(T x) {
  const Tag<T, 1> d;
  return hn::GetLane(Ceil(d, hn::Set(d, x)));
}

template <typename T>
HWY_INLINE T RoundAway(T x) {
  const Tag<T, 1> d;
  return hn::GetLane(RoundAway(d, hn::Set(d, x)));
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_FLOATS_INL_H_

// What --freestanding puts in Highway's place: the same names, for vectors of one lane. It poses as
// Highway's SCALAR target, for which the rest of the runtime already has a path.
#ifndef HLO2CPP_RUNTIME_FREESTANDING_HIGHWAY_H_
#define HLO2CPP_RUNTIME_FREESTANDING_HIGHWAY_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "runtime/freestanding/highway_base.h"

namespace hlo2cpp::runtime {

namespace hwy::HWY_NAMESPACE {

template <typename T, size_t kLanes = 1, int kPow2 = 0>
struct Simd {
  using Lane = T;
};
template <typename T>
struct Vec1 {
  T raw;
};
template <typename T>
struct Mask1 {
  bool raw;
};

template <class D>
using TFromD = typename D::Lane;
template <class V>
using TFromV = decltype(V::raw);
template <class V>
using DFromV = Simd<TFromV<V>>;
template <class D>
using Vec = Vec1<TFromD<D>>;
template <class D>
using Mask = Mask1<TFromD<D>>;

template <typename T>
using ScalableTag = Simd<T>;
template <typename T, size_t kCap>
using CappedTag = Simd<T>;
template <typename T, class D>
using Rebind = Simd<T>;
template <typename T, class D>
using Repartition = Simd<T>;
template <class D>
using Half = D;
template <class D>
using RebindToSigned = Simd<MakeSigned<TFromD<D>>>;
template <class D>
using RebindToUnsigned = Simd<MakeUnsigned<TFromD<D>>>;
template <class D>
using RebindToFloat = Simd<std::conditional_t<sizeof(TFromD<D>) == 8, double, float>>;

template <class D>
constexpr size_t Lanes(D /*d*/) {
  return 1;
}
template <class D>
constexpr size_t MaxLanes(D /*d*/) {
  return 1;
}

// ---- Making, loading and converting.

template <class D, typename Number>
HWY_INLINE Vec<D> Set(D /*d*/, Number value) {
  return {static_cast<TFromD<D>>(value)};
}
template <class D>
HWY_INLINE Vec<D> Zero(D d) {
  return Set(d, 0);
}
template <class D, typename Number>
HWY_INLINE Vec<D> Iota(D d, Number first) {
  return Set(d, first);
}
template <typename T>
HWY_INLINE T GetLane(Vec1<T> v) {
  return v.raw;
}

template <class D>
HWY_INLINE Vec<D> LoadU(D /*d*/, const TFromD<D>* from) {
  return {*reinterpret_cast<const typename Aliasing<TFromD<D>>::Type*>(from)};
}
template <class D>
HWY_INLINE void StoreU(Vec<D> v, D /*d*/, TFromD<D>* to) {
  *reinterpret_cast<typename Aliasing<TFromD<D>>::Type*>(to) = v.raw;
}
template <class D>
HWY_INLINE Vec<D> Load(D d, const TFromD<D>* from) {
  return LoadU(d, from);
}
template <class D>
HWY_INLINE void Store(Vec<D> v, D d, TFromD<D>* to) {
  StoreU(v, d, to);
}

template <class D>
HWY_INLINE void LoadInterleaved2(D d, const TFromD<D>* from, Vec<D>& first, Vec<D>& second) {
  first = LoadU(d, from);
  second = LoadU(d, from + 1);
}
template <class D>
HWY_INLINE void StoreInterleaved2(Vec<D> first, Vec<D> second, D d, TFromD<D>* to) {
  StoreU(first, d, to);
  StoreU(second, d, to + 1);
}

template <class D, typename From>
HWY_INLINE Vec<D> BitCast(D /*d*/, Vec1<From> v) {
  static_assert(sizeof(TFromD<D>) <= sizeof(From));
  TFromD<D> to;
  HLO2CPP_LIBC(memcpy)(&to, &v.raw, sizeof(to));
  return {to};
}
// The runtime asks for these only where the value fits, or its low bits are wanted.
template <class D, class V>
HWY_INLINE Vec<D> PromoteTo(D d, V v) {
  return Set(d, v.raw);
}
template <class D, class V>
HWY_INLINE Vec<D> ConvertTo(D d, V v) {
  return Set(d, v.raw);
}
template <class D, class V>
HWY_INLINE Vec<D> TruncateTo(D d, V v) {
  return Set(d, v.raw);
}

// ---- Bits.

// Unsigned, and too wide for C++ to promote it to an `int` that could overflow.
template <typename T>
HWY_INLINE auto ToWord(Vec1<T> v) {
  return BitCast(Simd<MakeUnsigned<T>>(), v).raw + 0U;
}
template <typename T, typename Word>
HWY_INLINE Vec1<T> FromWord(Word word) {
  return BitCast(Simd<T>(), Set(Simd<MakeUnsigned<T>>(), word));
}

template <typename T>
HWY_INLINE Vec1<T> Not(Vec1<T> v) {
  return FromWord<T>(~ToWord(v));
}
template <typename T>
HWY_INLINE Vec1<T> And(Vec1<T> a, Vec1<T> b) {
  return FromWord<T>(ToWord(a) & ToWord(b));
}
template <typename T>
HWY_INLINE Vec1<T> Or(Vec1<T> a, Vec1<T> b) {
  return FromWord<T>(ToWord(a) | ToWord(b));
}
template <typename T>
HWY_INLINE Vec1<T> Xor(Vec1<T> a, Vec1<T> b) {
  return FromWord<T>(ToWord(a) ^ ToWord(b));
}
template <typename T>
HWY_INLINE Vec1<T> AndNot(Vec1<T> negated, Vec1<T> other) {
  return And(Not(negated), other);
}

template <typename T>
HWY_INLINE Vec1<T> ShiftLeftSame(Vec1<T> v, int count) {
  return FromWord<T>(ToWord(v) << count);
}
template <typename T>
HWY_INLINE Vec1<T> ShiftRightSame(Vec1<T> v, int count) {
  return {static_cast<T>(v.raw >> count)};
}
template <int kCount, typename T>
HWY_INLINE Vec1<T> ShiftLeft(Vec1<T> v) {
  return ShiftLeftSame(v, kCount);
}
template <int kCount, typename T>
HWY_INLINE Vec1<T> ShiftRight(Vec1<T> v) {
  return ShiftRightSame(v, kCount);
}
template <int kCount, typename T>
HWY_INLINE Vec1<T> RotateRight(Vec1<T> v) {
  constexpr int kBits = 8 * sizeof(T);
  return Or(ShiftRight<kCount>(v), ShiftLeft<(kBits - kCount) % kBits>(v));
}
template <typename T>
HWY_INLINE Vec1<T> BroadcastSignBit(Vec1<T> v) {
  return ShiftRight<8 * sizeof(T) - 1>(v);
}
template <typename T>
HWY_INLINE Vec1<T> PopulationCount(Vec1<T> v) {
  return {static_cast<T>(CountSetBits(ToWord(v)))};
}

template <class D>
HWY_INLINE Vec<D> SignBit(D /*d*/) {
  return FromWord<TFromD<D>>(SignMask<TFromD<D>>());
}
template <typename T>
HWY_INLINE Vec1<T> CopySignToAbs(Vec1<T> size, Vec1<T> sign) {
  return Or(size, And(SignBit(Simd<T>()), sign));
}
template <typename T>
HWY_INLINE Vec1<T> CopySign(Vec1<T> size, Vec1<T> sign) {
  return CopySignToAbs(AndNot(SignBit(Simd<T>()), size), sign);
}

// ---- Arithmetic. Integers wrap.

template <typename T>
HWY_INLINE Vec1<T> Add(Vec1<T> a, Vec1<T> b) {
  if constexpr (std::is_integral_v<T>)
    return FromWord<T>(ToWord(a) + ToWord(b));
  else
    return {a.raw + b.raw};
}
template <typename T>
HWY_INLINE Vec1<T> Sub(Vec1<T> a, Vec1<T> b) {
  if constexpr (std::is_integral_v<T>)
    return FromWord<T>(ToWord(a) - ToWord(b));
  else
    return {a.raw - b.raw};
}
template <typename T>
HWY_INLINE Vec1<T> Mul(Vec1<T> a, Vec1<T> b) {
  if constexpr (std::is_integral_v<T>)
    return FromWord<T>(ToWord(a) * ToWord(b));
  else
    return {a.raw * b.raw};
}
template <typename T>
HWY_INLINE Vec1<T> Div(Vec1<T> a, Vec1<T> b) {
  return {a.raw / b.raw};
}
template <typename T>
HWY_INLINE Vec1<T> Neg(Vec1<T> v) {
  if constexpr (std::is_integral_v<T>)
    return FromWord<T>(0 - ToWord(v));
  else
    return {-v.raw};
}
template <typename T>
HWY_INLINE Vec1<T> Min(Vec1<T> a, Vec1<T> b) {
  return a.raw < b.raw ? a : b;
}
template <typename T>
HWY_INLINE Vec1<T> Max(Vec1<T> a, Vec1<T> b) {
  return a.raw > b.raw ? a : b;
}

template <typename T>
HWY_INLINE Vec1<T> Abs(Vec1<T> v) {
  return Max(v, Neg(v));
}
HWY_INLINE Vec1<float> Abs(Vec1<float> v) { return {HLO2CPP_LIBC(fabsf)(v.raw)}; }
HWY_INLINE Vec1<double> Abs(Vec1<double> v) { return {HLO2CPP_LIBC(fabs)(v.raw)}; }
HWY_INLINE Vec1<float> Sqrt(Vec1<float> v) { return {HLO2CPP_LIBC(sqrtf)(v.raw)}; }
HWY_INLINE Vec1<double> Sqrt(Vec1<double> v) { return {HLO2CPP_LIBC(sqrt)(v.raw)}; }
HWY_INLINE Vec1<float> Floor(Vec1<float> v) { return {HLO2CPP_LIBC(floorf)(v.raw)}; }
HWY_INLINE Vec1<double> Floor(Vec1<double> v) { return {HLO2CPP_LIBC(floor)(v.raw)}; }
HWY_INLINE Vec1<float> Round(Vec1<float> v) { return {HLO2CPP_LIBC(rintf)(v.raw)}; }
HWY_INLINE Vec1<double> Round(Vec1<double> v) { return {HLO2CPP_LIBC(rint)(v.raw)}; }

template <typename T>
HWY_INLINE Vec1<T> MulAdd(Vec1<T> a, Vec1<T> b, Vec1<T> c) {
  if constexpr (!kHasFma<T>)
    return Add(Mul(a, b), c);
  else if constexpr (std::is_same_v<T, float>)
    return {HLO2CPP_LIBC(fmaf)(a.raw, b.raw, c.raw)};
  else
    return {HLO2CPP_LIBC(fma)(a.raw, b.raw, c.raw)};
}
template <class V>
HWY_INLINE V MulSub(V a, V b, V c) {
  return MulAdd(a, b, Neg(c));
}
template <class V>
HWY_INLINE V NegMulAdd(V a, V b, V c) {
  return MulAdd(Neg(a), b, c);
}
template <class V>
HWY_INLINE V NegMulSub(V a, V b, V c) {
  return MulAdd(Neg(a), b, Neg(c));
}

// These four take lanes of 8 or 16 bits.
template <typename T>
HWY_INLINE Vec1<T> Saturated(int32_t value) {
  return {static_cast<T>(HWY_MIN(HWY_MAX(value, LimitsMin<T>()), LimitsMax<T>()))};
}
template <typename T>
HWY_INLINE Vec1<T> SaturatedAdd(Vec1<T> a, Vec1<T> b) {
  return Saturated<T>(a.raw + b.raw);
}
template <typename T>
HWY_INLINE Vec1<T> SaturatedSub(Vec1<T> a, Vec1<T> b) {
  return Saturated<T>(a.raw - b.raw);
}
template <typename T>
HWY_INLINE Vec1<T> AverageRound(Vec1<T> a, Vec1<T> b) {
  return {static_cast<T>((a.raw + b.raw + 1) / 2)};
}

HWY_INLINE Vec1<uint64_t> MulEven(Vec1<uint32_t> a, Vec1<uint32_t> b) {
  return {uint64_t{a.raw} * b.raw};
}

// ---- Masks.

template <typename T>
HWY_INLINE Mask1<T> Eq(Vec1<T> a, Vec1<T> b) {
  return {a.raw == b.raw};
}
template <typename T>
HWY_INLINE Mask1<T> Lt(Vec1<T> a, Vec1<T> b) {
  return {a.raw < b.raw};
}
template <typename T>
HWY_INLINE Mask1<T> Le(Vec1<T> a, Vec1<T> b) {
  return {a.raw <= b.raw};
}
template <typename T>
HWY_INLINE Mask1<T> Gt(Vec1<T> a, Vec1<T> b) {
  return Lt(b, a);
}
template <typename T>
HWY_INLINE Mask1<T> Ge(Vec1<T> a, Vec1<T> b) {
  return Le(b, a);
}
template <typename T>
HWY_INLINE Mask1<T> TestBit(Vec1<T> v, Vec1<T> bit) {
  return {(v.raw & bit.raw) != 0};
}
template <class D>
HWY_INLINE Mask<D> FirstN(D /*d*/, size_t count) {
  return {count != 0};
}

template <typename T>
HWY_INLINE Mask1<T> Not(Mask1<T> m) {
  return {!m.raw};
}
template <typename T>
HWY_INLINE Mask1<T> And(Mask1<T> a, Mask1<T> b) {
  return {a.raw && b.raw};
}
template <typename T>
HWY_INLINE Mask1<T> Or(Mask1<T> a, Mask1<T> b) {
  return {a.raw || b.raw};
}
template <typename T>
HWY_INLINE Mask1<T> Xor(Mask1<T> a, Mask1<T> b) {
  return {a.raw != b.raw};
}
template <typename T>
HWY_INLINE Mask1<T> AndNot(Mask1<T> negated, Mask1<T> other) {
  return {!negated.raw && other.raw};
}

template <class D, typename From>
HWY_INLINE Mask<D> RebindMask(D /*d*/, Mask1<From> m) {
  return {m.raw};
}
template <class D>
HWY_INLINE Vec<D> VecFromMask(D d, Mask<D> m) {
  return m.raw ? Not(Zero(d)) : Zero(d);
}
template <typename T>
HWY_INLINE Mask1<T> MaskFromVec(Vec1<T> v) {
  return {ToWord(v) != 0};
}
template <class D>
HWY_INLINE bool AllTrue(D /*d*/, Mask<D> m) {
  return m.raw;
}
template <class D>
HWY_INLINE bool AllFalse(D /*d*/, Mask<D> m) {
  return !m.raw;
}
template <class D>
HWY_INLINE intptr_t FindFirstTrue(D /*d*/, Mask<D> m) {
  return m.raw ? 0 : -1;
}

template <typename T>
HWY_INLINE Vec1<T> IfThenElse(Mask1<T> m, Vec1<T> yes, Vec1<T> no) {
  return {m.raw ? yes.raw : no.raw};
}
template <typename T>
HWY_INLINE Vec1<T> IfThenElseZero(Mask1<T> m, Vec1<T> yes) {
  return IfThenElse(m, yes, Vec1<T>());
}
template <typename T>
HWY_INLINE Vec1<T> IfThenZeroElse(Mask1<T> m, Vec1<T> no) {
  return IfThenElse(m, Vec1<T>(), no);
}

// ---- Across lanes, of which there is only the one.

template <class D>
HWY_INLINE Vec<D> SumOfLanes(D /*d*/, Vec<D> v) {
  return v;
}
template <class D>
HWY_INLINE Vec<D> Reverse(D /*d*/, Vec<D> v) {
  return v;
}
template <class D, class V>
HWY_INLINE V IndicesFromVec(D /*d*/, V indices) {
  return indices;
}
template <class V, class Indices>
HWY_INLINE V TableLookupLanes(V v, Indices /*indices*/) {
  return v;
}

// Named only on the runtime's paths for several lanes.
#define HLO2CPP_NEEDS_LANES(name) \
  template <class... Arguments>   \
  void name(Arguments...) = delete
HLO2CPP_NEEDS_LANES(DemoteTo);
HLO2CPP_NEEDS_LANES(GatherIndex);
HLO2CPP_NEEDS_LANES(GatherOffset);
HLO2CPP_NEEDS_LANES(LoadDup128);
HLO2CPP_NEEDS_LANES(MaskedLoad);
HLO2CPP_NEEDS_LANES(OddEven);
HLO2CPP_NEEDS_LANES(Shl);
HLO2CPP_NEEDS_LANES(Shr);
HLO2CPP_NEEDS_LANES(StoreInterleaved3);
HLO2CPP_NEEDS_LANES(StoreInterleaved4);
HLO2CPP_NEEDS_LANES(TableLookupBytesOr0);

}  // namespace hwy::HWY_NAMESPACE

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_FREESTANDING_HIGHWAY_H_

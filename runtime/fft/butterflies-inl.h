// The transform of a tile whose length has only small factors, by decimation in time. It works
// depth first, so all but the last passes stay within the first-level cache.
#if defined(HLO2CPP_RUNTIME_FFT_BUTTERFLIES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_BUTTERFLIES_INL_H_
#undef HLO2CPP_RUNTIME_FFT_BUTTERFLIES_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_BUTTERFLIES_INL_H_
#endif

#include <cstddef>

#include "runtime/fft/plan.h"
#include "runtime/fft/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

// Elements that are multiplied, as they are loaded, by successive powers of one root.
template <typename T>
struct TwiddledElements {
  Elements<T> elements;
  const T* roots;
  size_t root;

  HWY_INLINE void Load(size_t k, Vector<T>& r, Vector<T>& i) const {
    elements.Load(k, r, i);
    const T* power = roots + 2 * k * root;
    if (k != 0) Multiply(r, i, hn::Set(Tag<T>(), power[0]), hn::Set(Tag<T>(), power[1]));
  }
};

// a, b = a + b, a - b.
template <class V>
HWY_INLINE void SumAndDifference(V& a, V& b) {
  const V sum = hn::Add(a, b);
  b = hn::Sub(a, b);
  a = sum;
}

// The transform of in[first], in[first + every], ...
template <class In, class V>
HWY_INLINE void FourPoints(const In& in, size_t first, size_t every, V& r0, V& i0, V& r1, V& i1,
                           V& r2, V& i2, V& r3, V& i3) {
  in.Load(first, r0, i0);
  in.Load(first + 2 * every, r1, i3);
  in.Load(first + every, r2, i2);
  V r, i;
  in.Load(first + 3 * every, r, i);
  SumAndDifference(r0, r1);
  SumAndDifference(i0, i3);
  SumAndDifference(r2, r);
  SumAndDifference(i2, i);
  SumAndDifference(r0, r2);
  SumAndDifference(i0, i2);
  r3 = hn::Sub(r1, i);
  r1 = hn::Add(r1, i);
  i1 = hn::Sub(i3, r);
  i3 = hn::Add(i3, r);
}

// out[k], out[k + half] = a + b, a - b.
template <typename T, class V>
HWY_INLINE void StorePair(Elements<T> out, size_t k, size_t half, V a_re, V a_im, V b_re, V b_im) {
  out.Store(k, hn::Add(a_re, b_re), hn::Add(a_im, b_im));
  out.Store(k + half, hn::Sub(a_re, b_re), hn::Sub(a_im, b_im));
}

template <size_t kRadix, typename T, class In>
HWY_INLINE void EvenButterfly(const In& in, Elements<T> out) {
  Vector<T> r0, i0, r1, i1;
  if constexpr (kRadix == 2) {
    in.Load(0, r0, i0);
    in.Load(1, r1, i1);
    StorePair(out, 0, 1, r0, i0, r1, i1);
  } else if constexpr (kRadix == 4) {
    Vector<T> r2, i2, r3, i3;
    FourPoints(in, 0, 1, r0, i0, r1, i1, r2, i2, r3, i3);
    out.Store(0, r0, i0);
    out.Store(1, r1, i1);
    out.Store(2, r2, i2);
    out.Store(3, r3, i3);
  } else {
    Vector<T> r2, i2, r3, i3, r4, i4, r5, i5, r6, i6, r7, i7;
    FourPoints(in, 0, 2, r0, i0, r1, i1, r2, i2, r3, i3);
    FourPoints(in, 1, 2, r4, i4, r5, i5, r6, i6, r7, i7);
    // The odd half is turned by 0, 1, 2 and 3 eighths.
    const auto c = hn::Set(Tag<T>(), static_cast<T>(0.7071067811865476));
    StorePair(out, 0, 4, r0, i0, r4, i4);
    SumAndDifference(i5, r5);
    out.Store(1, hn::MulAdd(c, i5, r1), hn::MulAdd(c, r5, i1));
    out.Store(5, hn::NegMulAdd(c, i5, r1), hn::NegMulAdd(c, r5, i1));
    out.Store(2, hn::Add(r2, i6), hn::Sub(i2, r6));
    out.Store(6, hn::Sub(r2, i6), hn::Add(i2, r6));
    SumAndDifference(i7, r7);
    out.Store(3, hn::MulAdd(c, r7, r3), hn::NegMulAdd(c, i7, i3));
    out.Store(7, hn::NegMulAdd(c, r7, r3), hn::MulAdd(c, i7, i3));
  }
}

// exp(-2 pi i k / 32), as far as a butterfly needs it.
template <typename T>
struct RootsOf32 {
  constexpr RootsOf32() {
    constexpr double kCosines[] = {1,
                                   0.9807852804032304,
                                   0.9238795325112867,
                                   0.8314696123025452,
                                   0.7071067811865476,
                                   0.5555702330196022,
                                   0.3826834323650898,
                                   0.19509032201612828,
                                   0};
    for (size_t k = 0; k < 8; ++k) {
      parts[2 * k] = static_cast<T>(kCosines[k]);
      parts[2 * k + 1] = static_cast<T>(-kCosines[8 - k]);
    }
    for (size_t k = 8; k < 24; ++k) {
      parts[2 * k] = parts[2 * (k - 8) + 1];
      parts[2 * k + 1] = -parts[2 * (k - 8)];
    }
  }
  T parts[48] = {};
};

// 16 or 32 points, as two unrolled passes. Inlined in a loop, each of its many addresses would
// become an induction variable.
template <size_t kRadix, typename T>
HWY_NOINLINE void LargeButterfly(T* in_re, T* in_im, size_t in_step, T* out_re, T* out_im,
                                 size_t out_step) {
  static constexpr RootsOf32<T> kRoots;
  constexpr size_t kQuarter = kRadix / 4;
  const Elements<T> in = {in_re, in_im, in_step};
  const Elements<T> out = {out_re, out_im, out_step};
  alignas(fft_plan::kVectorBytes) T storage[2 * kRadix * hn::MaxLanes(Tag<T>())];
  const auto quarters = Elements<T>::OfTile(storage);
  HWY_UNROLL(4)
  for (size_t k = 0; k < 4; ++k) {
    EvenButterfly<kQuarter>(in.Pick(k, 4), quarters.Pick(k * kQuarter, 1));
  }
  EvenButterfly<4>(quarters.Pick(0, kQuarter), out.Pick(0, kQuarter));
  HWY_UNROLL(8)
  for (size_t k = 1; k < kQuarter; ++k) {
    const TwiddledElements<T> column = {quarters.Pick(k, kQuarter), kRoots.parts, k * 32 / kRadix};
    EvenButterfly<4>(column, out.Pick(k, kQuarter));
  }
}

// Inputs j and radix - j meet only as their sum and difference, which halves the products.
// roots[2 k root] is the k-th root of unity. For a small kMost, `pairs` ends up in registers.
template <size_t kMost, typename T, class In>
HWY_INLINE void OddButterfly(size_t radix, const T* roots, size_t root, const In& in,
                             Elements<T> out) {
  const Tag<T> d;
  const size_t half = radix / 2;  // Under UBSan, GCC refuses to unroll a loop whose test divides.
  alignas(fft_plan::kVectorBytes) T storage[2 * kMost * hn::MaxLanes(Tag<T>())];
  const auto pairs = Elements<T>::OfTile(storage);
  Vector<T> r0, i0, r, i, other_r, other_i;
  in.Load(0, r0, i0);
  auto total_r = r0;
  auto total_i = i0;
  HWY_UNROLL(2)
  for (size_t j = 1; j <= half; ++j) {
    in.Load(j, r, i);
    in.Load(radix - j, other_r, other_i);
    SumAndDifference(r, other_r);
    SumAndDifference(i, other_i);
    pairs.Store(j, r, i);
    pairs.Store(radix - j, other_r, other_i);
    total_r = hn::Add(total_r, r);
    total_i = hn::Add(total_i, i);
  }
  out.Store(0, total_r, total_i);
  HWY_UNROLL(2)
  for (size_t k = 1; k <= half; ++k) {
    auto even_r = r0;
    auto even_i = i0;
    auto odd_r = hn::Zero(d);
    auto odd_i = hn::Zero(d);
    size_t power = 0;
    HWY_UNROLL(2)
    for (size_t j = 1; j <= half; ++j) {
      power = power + k < radix ? power + k : power + k - radix;
      const auto cos = hn::Set(d, roots[2 * power * root]);
      const auto sin = hn::Set(d, roots[2 * power * root + 1]);
      pairs.Load(j, r, i);
      pairs.Load(radix - j, other_r, other_i);
      even_r = hn::MulAdd(cos, r, even_r);
      even_i = hn::MulAdd(cos, i, even_i);
      odd_r = hn::NegMulAdd(sin, other_i, odd_r);
      odd_i = hn::MulAdd(sin, other_r, odd_i);
    }
    StorePair(out, k, radix - 2 * k, even_r, even_i, odd_r, odd_i);
  }
}

// `count` butterflies of one radix. A first pass reads `in` and writes `out`; any other joins the
// transforms that lie side by side in `out`.
template <typename T>
struct Pass {
  size_t radix;
  size_t count;
  const T* roots;
  size_t root_count;
  Elements<T> in;
  Elements<T> out;
};

// kRadix is zero for any other odd radix.
template <size_t kRadix, typename T, class In>
HWY_INLINE void Butterfly(size_t radix, const T* roots, size_t root, const In& in,
                          Elements<T> out) {
  if constexpr (kRadix == 0) {
    OddButterfly<fft_plan::kMaxRadix>(radix, roots, root, in, out);
  } else if constexpr (kRadix % 2 == 1) {
    OddButterfly<kRadix>(kRadix, roots, root, in, out);
  } else if constexpr (kRadix > 8) {
    LargeButterfly<kRadix>(in.re, in.im, in.step, out.re, out.im, out.step);
  } else {
    EvenButterfly<kRadix>(in, out);
  }
}

template <bool kFirst, size_t kRadix, typename T>
HWY_NOINLINE void RunButterflies(const Pass<T>& shared) {
  const Pass<T> pass = shared;  // Vector stores could alias the original.
  const size_t root = pass.root_count / pass.radix;
  const size_t twiddle = root / pass.count;
  for (size_t k = 0; k < pass.count; ++k) {
    if constexpr (kFirst) {
      Butterfly<kRadix>(pass.radix, pass.roots, root, pass.in.Pick(k, pass.count),
                        pass.out.Pick(k * pass.radix, 1));
    } else {
      const Elements<T> out = pass.out.Pick(k, pass.count);
      Butterfly<kRadix>(pass.radix, pass.roots, root,
                        TwiddledElements<T>{out, pass.roots, k * twiddle}, out);
    }
  }
}

template <bool kFirst, typename T>
void RunPass(const Pass<T>& pass) {
  if constexpr (kFirst) {
    if (pass.radix == 2) return RunButterflies<kFirst, 2>(pass);
    if (pass.radix == 4) return RunButterflies<kFirst, 4>(pass);
    if (pass.radix == 16) return RunButterflies<kFirst, 16>(pass);
    if (pass.radix == 32) return RunButterflies<kFirst, 32>(pass);
  }
  if (pass.radix == 8) return RunButterflies<kFirst, 8>(pass);
  if (pass.radix == 3) return RunButterflies<kFirst, 3>(pass);
  if (pass.radix == 5) return RunButterflies<kFirst, 5>(pass);
  RunButterflies<kFirst, 0>(pass);
}

// The transform of `length` elements by the radices from `level` on.
template <typename T>
HWY_NOINLINE void TransformPart(const fft_plan::Radices& radices, const T* roots, size_t level,
                                size_t length, const Elements<T>& in, const Elements<T>& out) {
  const size_t radix = radices.radix[level];
  const size_t part = length / radix;
  const size_t levels_below = radices.count - level - 1;
  if (levels_below == 0) return RunPass<true, T>({radix, 1, roots, radices.length, in, out});
  if (levels_below == 1) {
    RunPass<true, T>({part, radix, roots, radices.length, in, out});
  } else {
    for (size_t k = 0; k < radix; ++k) {
      TransformPart(radices, roots, level + 1, part, in.Pick(k, radix), out.Pick(k * part, 1));
    }
  }
  RunPass<false, T>({radix, part, roots, radices.length, in, out});
}

// The length is at least 2.
template <typename T>
HWY_INLINE void TransformElements(const fft_plan::Radices& radices, const T* factors,
                                  const Elements<T>& in, const Elements<T>& out) {
  if (radices.length == 16) return Butterfly<16, T>(16, nullptr, 0, in, out);
  if (radices.length == 32) return Butterfly<32, T>(32, nullptr, 0, in, out);
  TransformPart(radices, factors + radices.roots, 0, radices.length, in, out);
}

}  // namespace fft

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_FFT_BUTTERFLIES_INL_H_

// The products of attention when it decodes, and so has only the queries of one group of heads.
// Keys and values are read once, in place, and nothing is packed.
#if defined(HLO2CPP_RUNTIME_ATTENTION_FEW_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_ATTENTION_FEW_ROWS_INL_H_
#undef HLO2CPP_RUNTIME_ATTENTION_FEW_ROWS_INL_H_
#else
#define HLO2CPP_RUNTIME_ATTENTION_FEW_ROWS_INL_H_
#endif

#include <cstddef>
#include <cstring>

#include "runtime/arithmetic.h"
#include "runtime/attention/plan.h"
#include "runtime/gemm/blocked-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace attention {

// Three rows by four vectors of sums, and what feeds them, fill the 16 registers of AVX2.
inline constexpr size_t kRowsAtOnce = 3;

// For operands that are contiguous along the depth, which is whole vectors.
template <size_t kRows, typename A, typename B, typename T>
HWY_NOINLINE void DotRows(const GemmShape& shape, const A* a, const B* b, T* c) {
  const gemm::WideTag<T> d;
  using V = hn::Vec<decltype(d)>;
  const size_t n = shape.n, depth = shape.k, a_row = shape.a.row, c_row = shape.c.row;
  for (size_t j = 0; j < n; j += 4) {
    const auto column = [&](size_t i) { return b + Min(j + i, n - 1) * shape.b.column; };
    const B *b0 = column(0), *b1 = column(1), *b2 = column(2), *b3 = column(3);
    V s00 = hn::Zero(d), s01 = s00, s02 = s00, s03 = s00, s10 = s00, s11 = s00, s12 = s00;
    V s13 = s00, s20 = s00, s21 = s00, s22 = s00, s23 = s00;
    for (size_t k = 0; k < depth; k += hn::Lanes(d)) {
      const V a0 = InRegister(gemm::LoadWidened(d, a + k));
      const V a1 = kRows > 1 ? InRegister(gemm::LoadWidened(d, a + a_row + k)) : a0;
      const V a2 = kRows > 2 ? InRegister(gemm::LoadWidened(d, a + 2 * a_row + k)) : a0;
      const auto add = [&](const B* from, V& sum0, V& sum1, V& sum2) HLO2CPP_INLINE_LAMBDA {
        const V factor = InRegister(gemm::LoadWidened(d, from + k));
        sum0 = hn::MulAdd(a0, factor, sum0);
        if constexpr (kRows > 1) sum1 = hn::MulAdd(a1, factor, sum1);
        if constexpr (kRows > 2) sum2 = hn::MulAdd(a2, factor, sum2);
      };
      add(b0, s00, s10, s20), add(b1, s01, s11, s21);
      add(b2, s02, s12, s22), add(b3, s03, s13, s23);
    }
    const auto store = [&](size_t row, V v0, V v1, V v2, V v3) HLO2CPP_INLINE_LAMBDA {
      T sums[4];
      gemm::StoreSumsOfLanes(d, v0, v1, v2, v3, sums);
      std::memcpy(c + row * c_row + j, sums, sizeof(sums));
    };
    store(0, s00, s01, s02, s03);
    if constexpr (kRows > 1) store(1, s10, s11, s12, s13);
    if constexpr (kRows > 2) store(2, s20, s21, s22, s23);
  }
}

// For kVectors vectors of columns of a `b` that is contiguous along them.
template <size_t kRows, size_t kVectors, typename A, typename B, typename T>
HWY_INLINE void ScaleStrip(const GemmShape& shape, const A* a, const B* b, T* c) {
  const gemm::WideTag<T> d;
  using V = hn::Vec<decltype(d)>;
  const size_t a_row = shape.a.row, a_depth = shape.a.depth, b_depth = shape.b.depth;
  V s00 = hn::Zero(d), s01 = s00, s02 = s00, s03 = s00, s10 = s00, s11 = s00, s12 = s00;
  V s13 = s00, s20 = s00, s21 = s00, s22 = s00, s23 = s00;
  for (size_t k = shape.k; k > 0; --k, a += a_depth, b += b_depth) {
    const auto broadcast = [&](size_t row) HLO2CPP_INLINE_LAMBDA {
      return hn::Set(d, hn::GetLane(gemm::LoadWidened(gemm::SingleTag<T>(), a + row * a_row)));
    };
    const V a0 = broadcast(0), a1 = broadcast(kRows > 1 ? 1 : 0), a2 = broadcast(kRows - 1);
    const auto add = [&](size_t vector, V& sum0, V& sum1, V& sum2) HLO2CPP_INLINE_LAMBDA {
      const V factor = InRegister(gemm::LoadWidened(d, b + vector * hn::Lanes(d)));
      sum0 = hn::MulAdd(a0, factor, sum0);
      if constexpr (kRows > 1) sum1 = hn::MulAdd(a1, factor, sum1);
      if constexpr (kRows > 2) sum2 = hn::MulAdd(a2, factor, sum2);
    };
    add(0, s00, s10, s20);
    if constexpr (kVectors > 1) add(1, s01, s11, s21), add(2, s02, s12, s22), add(3, s03, s13, s23);
  }
  gemm::StoreRow<kVectors>(s00, s01, s02, s03, shape.accumulates, c);
  if (kRows > 1) gemm::StoreRow<kVectors>(s10, s11, s12, s13, shape.accumulates, c + shape.c.row);
  if (kRows > 2)
    gemm::StoreRow<kVectors>(s20, s21, s22, s23, shape.accumulates, c + 2 * shape.c.row);
}

// The columns are whole vectors.
template <size_t kRows, typename A, typename B, typename T>
HWY_NOINLINE void ScaleRows(const GemmShape& shape, const A* a, const B* b, T* c) {
  const size_t lanes = hn::Lanes(gemm::WideTag<T>());
  size_t j = 0;
  for (; j + 4 * lanes <= shape.n; j += 4 * lanes) ScaleStrip<kRows, 4>(shape, a, b + j, c + j);
  for (; j < shape.n; j += lanes) ScaleStrip<kRows, 1>(shape, a, b + j, c + j);
}

// One of attention's products. Unless it accumulates, the rows of `c` have room for whole vectors.
template <typename A, typename B, typename T>
void Multiply(const Workers& workers, const GemmShape& shape, const A* a, const B* b, T* c) {
  using Kernel = void (*)(const GemmShape&, const A*, const B*, T*);
  static constexpr Kernel kDots[] = {&DotRows<1>, &DotRows<2>, &DotRows<3>};
  static constexpr Kernel kScales[] = {&ScaleRows<1>, &ScaleRows<2>, &ScaleRows<3>};
  const size_t lanes = hn::Lanes(gemm::WideTag<T>());
  const bool as_dots =
      shape.a.depth == 1 && shape.b.depth == 1 && shape.k % lanes == 0 && !shape.accumulates;
  if (shape.m >= SoftmaxDotShape::kManyRows ||
      !(as_dots || (shape.b.column == 1 && shape.n % lanes == 0)))
    return Gemm<GemmStrategy::kBlocked>(workers, shape, a, b, c, nullptr);
  const size_t rows = tiling::EvenBlock(shape.m, kRowsAtOnce, 1);
  for (size_t row = 0; row < shape.m; row += rows) {
    (as_dots ? kDots : kScales)[Min(rows, shape.m - row) - 1](shape, a + row * shape.a.row, b,
                                                              c + row * shape.c.row);
  }
}

}  // namespace attention

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_ATTENTION_FEW_ROWS_INL_H_

// Checks products with narrow operands against whole numbers.
#ifndef HLO2CPP_TESTS_RUNTIME_NARROW_PRODUCT_H_
#define HLO2CPP_TESTS_RUNTIME_NARROW_PRODUCT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "runtime/gemm/plan.h"
#include "tests/runtime/gemm/harness.h"

namespace hlo2cpp::runtime {

struct NarrowProduct {
  const Workers& workers;
  GemmShape shape;
  const void *a, *b, *scales;
  uint8_t* packed;
  void* c;
  GemmEpilogue epilogue;
};

using NarrowMultiplier = void (*)(const NarrowProduct&, bool is_packed);

// The epilogue adds one, so a block that it sees twice, never or too early comes out wrong.
template <typename TA, typename Weights, typename TC>
void ExpectExactProduct(NarrowMultiplier multiply, const GemmShape& shape, bool is_packed) {
  constexpr bool kHasNibbles = std::is_same_v<typename Weights::Element, S4>;
  using TB = std::conditional_t<kHasNibbles, int8_t, typename Weights::Element>;
  using Scale = std::conditional_t<Weights::kGroup == 0, float, typename Weights::Scale>;
  const size_t m = shape.m, n = shape.n, k = shape.k;
  const tiling::NarrowLayout layout(k, n, kHasNibbles ? 4 : 8 * sizeof(TB), Weights::kGroup,
                                    sizeof(Scale));
  const Guarded<TA> a(m * k);
  const Guarded<TB> b(k * n);
  const Guarded<Scale> scales(layout.groups * n);
  const Guarded<TC> c(m * n);
  const Guarded<uint8_t> packed(layout.bytes);
  const std::vector<int> left = FillWithWholeNumbers<TC>(a, 1);
  const std::vector<int> right =
      FillWithWholeNumbers<std::conditional_t<kHasNibbles, float, TC>>(b, 2);
  const std::vector<int> factors = FillWithWholeNumbers<float>(scales, 3);
  std::fill_n(c.data(), c.size(), 5);
  const auto add_one = [&](size_t, size_t top, size_t bottom, size_t first, size_t end) {
    for (size_t i = top; i < bottom; ++i) {
      for (size_t j = first; j < end; ++j) c[i * n + j] += 1;
    }
  };
  const GemmStrategy strategy = is_packed ? ChooseNarrowStrategy(shape) : GemmStrategy::kBlocked;
  const FakeWorkers workers(2, GemmScratch(strategy, shape, sizeof(TC)));
  multiply(
      {workers.get(), shape, a.data(), b.data(), scales.data(), packed.data(), c.data(), add_one},
      is_packed);
  for (size_t i = 0; i < m * n; ++i) {
    int sum = shape.accumulates ? 6 : 1;
    for (size_t step = 0; step < k; ++step) {
      const size_t group = step / std::max<size_t>(Weights::kGroup, 1);
      sum += left[i / n * shape.a.row + step * shape.a.depth] *
             right[step * shape.b.depth + i % n * shape.b.column] *
             (factors.empty() ? 1 : factors[group * n + i % n]);
    }
    ASSERT_EQ(c[i], static_cast<TC>(sum)) << m << "x" << n << "x" << k << " at " << i;
  }
}

// At sizes that leave a part of every word, vector, panel and block, with each operand either way
// round.
template <typename TA, typename Weights, typename TC>
void ExpectExactProducts(NarrowMultiplier multiply) {
  constexpr size_t kSizes[][3] = {{1, 1, 1},     {4, 17, 2},    {13, 70, 39},  {75, 23, 7},
                                  {5, 67, 1037}, {7, 1101, 21}, {1, 8263, 67}, {3, 19, 4102}};
  const bool may_be_plain = Weights::kGroup == 0 && !std::is_same_v<typename Weights::Element, S4>;
  for (const auto& [m, n, depth] : kSizes) {
    const size_t k = RoundUp(depth, std::max<size_t>(Weights::kGroup, 1));
    for (const bool is_turned : {false, true}) {
      GemmShape shape{1, m, n, k, {0, k, 1}, {0, n, 1}, {0, n}, /*accumulates=*/is_turned};
      if (is_turned) shape.a = {0, 1, m}, shape.b = {0, 1, k};
      ExpectExactProduct<TA, Weights, TC>(multiply, shape, /*is_packed=*/true);
      if (may_be_plain && m > 3) ExpectExactProduct<TA, Weights, TC>(multiply, shape, false);
    }
  }
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_NARROW_PRODUCT_H_

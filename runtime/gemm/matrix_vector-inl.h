// Gemm<GemmStrategy::kMatrixVector>. The matrix is read once, several rows at a time so that the
// hardware prefetches several streams, and is widened in registers.
#if defined(HLO2CPP_RUNTIME_GEMM_MATRIX_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_MATRIX_VECTOR_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_MATRIX_VECTOR_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_MATRIX_VECTOR_INL_H_
#endif

#include <cstddef>

#include "runtime/gemm/copy-inl.h"
#include "runtime/gemm/gemm-inl.h"
#include "runtime/gemm/partition.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// sums[i] += the sum over k of vector[k] * matrix[k * depth_stride + i * output_stride].
template <typename T>
struct VectorBlock {
  const void* matrix;
  size_t depth, depth_stride;
  size_t outputs, output_stride;
  const T* vector;
  T* sums;  // Aligned, with room for whole vectors.
};

// For a matrix that is contiguous along the depth, which holds a vector or more; or for any matrix
// with one lane.
template <typename From, typename D, typename T>
HWY_INLINE void AddDotProducts(D d, const VectorBlock<T> block) {
  const size_t lanes = hn::Lanes(d);
  const size_t last = block.depth - lanes;
  const size_t stride = hn::MaxLanes(d) == 1 ? block.depth_stride : 1;
  // The last vector overlaps the one before it.
  const auto repeated = hn::FirstN(d, RoundUp(block.depth, lanes) - block.depth);
  const auto last_factor = hn::LoadU(d, block.vector + last);
  const From* matrix = static_cast<const From*>(block.matrix);
  // Rows a quarter of the block apart make four long streams, however short a row is.
  const size_t quarter = DivideUp(block.outputs, 4);
  for (size_t i = 0; i < quarter; ++i) {
    const auto row = [&](size_t part) {
      return matrix + Min(i + part * quarter, block.outputs - 1) * block.output_stride;
    };
    const From *row0 = row(0), *row1 = row(1), *row2 = row(2), *row3 = row(3);
    auto sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
    for (size_t k = 0; k < last; k += lanes) {
      const auto factor = hn::LoadU(d, block.vector + k);
      sum0 = AddProduct(d, factor, LoadWidened(d, row0 + k * stride), sum0);
      sum1 = AddProduct(d, factor, LoadWidened(d, row1 + k * stride), sum1);
      sum2 = AddProduct(d, factor, LoadWidened(d, row2 + k * stride), sum2);
      sum3 = AddProduct(d, factor, LoadWidened(d, row3 + k * stride), sum3);
    }
    const auto finish = [&](const From* from, hn::Vec<D> sum) HWY_ATTR {
      return hn::IfThenElse(repeated, sum,
                            AddProduct(d, last_factor, LoadWidened(d, from + last * stride), sum));
    };
    T totals[4];
    StoreSumsOfLanes(d, finish(row0, sum0), finish(row1, sum1), finish(row2, sum2),
                     finish(row3, sum3), totals);
    HWY_UNROLL(4)
    for (size_t part = 0; part < 4; ++part) {
      if (i + part * quarter >= block.outputs) break;
      const SingleTag<T> d1;
      T* target = block.sums + i + part * quarter;
      *target = hn::GetLane(hn::Add(hn::Set(d1, *target), hn::Set(d1, totals[part])));
    }
  }
}

// Adds kRows scaled rows to the sums: row `k`, and others that lie this far `apart`. The last
// vector of a row overlaps the one before it, but its sums do not.
template <size_t kRows, typename From, typename D, typename T>
HWY_INLINE void AddRows(D d, const VectorBlock<T>& block, size_t k, size_t apart) {
  const size_t lanes = hn::Lanes(d);
  const size_t stride = apart * block.depth_stride;
  const size_t outputs = block.outputs;
  const From* HWY_RESTRICT rows = static_cast<const From*>(block.matrix) + k * block.depth_stride;
  T* HWY_RESTRICT sums = block.sums;
  T factors[kRows];
  HWY_UNROLL(8)
  for (size_t row = 0; row < kRows; ++row) factors[row] = block.vector[k + row * apart];
  for (size_t i = 0; i < outputs; i += lanes) {
    const From* from = rows + Min(i, outputs - lanes);
    auto sum = hn::Zero(d);
    HWY_UNROLL(8)
    for (size_t row = 0; row < kRows; ++row) {
      sum = AddProduct(d, hn::Set(d, factors[row]), LoadWidened(d, from + row * stride), sum);
    }
    hn::Store(hn::Add(hn::Load(d, sums + i), sum), d, sums + i);
  }
}

// Adds every scaled row to the four vectors of sums that start at `first`, which stay in registers.
template <typename From, typename D, typename T>
HWY_INLINE void AddStrip(D d, const VectorBlock<T>& block, size_t first) {
  const size_t lanes = hn::Lanes(d);
  const auto top = [&](size_t vector) {
    return static_cast<const From*>(block.matrix) +
           Min(first + vector * lanes, block.outputs - lanes);
  };
  const From *top0 = top(0), *top1 = top(1), *top2 = top(2), *top3 = top(3);
  using V = hn::Vec<D>;
  const auto add_row = [&](size_t k, V& to0, V& to1, V& to2, V& to3) HWY_ATTR {
    const auto factor = hn::Set(d, block.vector[k]);
    const size_t row = k * block.depth_stride;
    to0 = AddProduct(d, factor, LoadWidened(d, top0 + row), to0);
    to1 = AddProduct(d, factor, LoadWidened(d, top1 + row), to1);
    to2 = AddProduct(d, factor, LoadWidened(d, top2 + row), to2);
    to3 = AddProduct(d, factor, LoadWidened(d, top3 + row), to3);
  };
  // Four sums would wait for each other, so odd rows have their own.
  V sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  V odd0 = sum0, odd1 = sum0, odd2 = sum0, odd3 = sum0;
  for (size_t k = 0; k + 1 < block.depth; k += 2) {
    add_row(k, sum0, sum1, sum2, sum3);
    add_row(k + 1, odd0, odd1, odd2, odd3);
  }
  if (block.depth % 2 != 0) add_row(block.depth - 1, sum0, sum1, sum2, sum3);
  const auto finish = [&](size_t vector, hn::Vec<D> sum) HWY_ATTR {
    const size_t i = first + vector * lanes;
    if (i < block.outputs) hn::Store(hn::Add(hn::Load(d, block.sums + i), sum), d, block.sums + i);
  };
  finish(0, hn::Add(sum0, odd0));
  finish(1, hn::Add(sum1, odd1));
  finish(2, hn::Add(sum2, odd2));
  finish(3, hn::Add(sum3, odd3));
}

// For a matrix that is contiguous along the outputs, which hold a vector or more.
template <typename From, typename D, typename T>
HWY_INLINE void AddScaledRows(D d, const VectorBlock<T>& block, bool by_strips) {
  // Six streams and the sums fit one set of L1. Narrow elements need more, to repay loading sums.
  constexpr size_t kRows = sizeof(From) >= 4 ? 6 : 8;
  const size_t lanes = hn::Lanes(d);
  T* last_sums = block.sums + RoundUp(block.outputs, lanes) - lanes;
  T* last_outputs = block.sums + block.outputs - lanes;
  hn::StoreU(hn::LoadU(d, last_outputs), d, last_sums);
  if (by_strips) {
    for (size_t i = 0; i < block.outputs; i += 4 * lanes) AddStrip<From>(d, block, i);
  } else {
    const size_t apart = block.depth / kRows;  // Makes long streams, however short a row is.
    for (size_t k = 0; k < apart; ++k) AddRows<kRows, From>(d, block, k, apart);
    for (size_t k = kRows * apart; k < block.depth; ++k) AddRows<1, From>(d, block, k, 0);
  }
  hn::StoreU(hn::LoadU(d, last_sums), d, last_outputs);
}

// `all_outputs` is the size of the whole result. Choosing by that, and not by the block, keeps the
// order of sums the same for any number of workers.
template <typename From, typename T>
HWY_NOINLINE void MultiplyVectorBlock(const VectorBlock<T>& block, size_t all_outputs) {
  const WideTag<T> wide;
  const NarrowTag<T> narrow;
  if (block.depth_stride == 1 && block.depth >= hn::Lanes(wide)) {
    AddDotProducts<From>(wide, block);
  } else if (block.output_stride != 1 || all_outputs < hn::Lanes(narrow)) {
    AddDotProducts<From>(SingleTag<T>(), block);
  } else if (block.outputs >= hn::Lanes(wide)) {
    // Streams suit memory. Strips suit a cached matrix, if few of their lanes are idle and no two
    // of them read the same cache lines. From L2, it takes four lines a row to keep up.
    const bool is_broad = hn::Lanes(wide) * sizeof(T) == kLineBytes;
    const bool cached = all_outputs * block.depth * sizeof(From) <=
                        (is_broad ? kTuning.block_bytes : kLeastL1Bytes);
    const bool full = 3 * RoundUp(all_outputs, 4 * hn::Lanes(wide)) < 4 * all_outputs;
    const bool share_lines =
        all_outputs > 4 * hn::Lanes(wide) && block.depth_stride * sizeof(From) % kLineBytes != 0;
    AddScaledRows<From>(wide, block, /*by_strips=*/cached && full && !share_lines);
  } else {
    AddScaledRows<From>(narrow, block, /*by_strips=*/false);
  }
}

template <typename T>
struct VectorProduct {
  GemmShape shape;
  Operand<T> vector, matrix;
  void (*multiply)(const VectorBlock<T>&, size_t all_outputs);
  T* c;
  GemmEpilogue epilogue;
};

template <typename T>
HWY_NOINLINE void MultiplyVectorRange(const VectorProduct<T>& product, size_t batch, Range outputs,
                                      std::byte* scratch) {
  const GemmShape& shape = product.shape;
  const Operand<T>&vector = product.vector, &matrix = product.matrix;
  const size_t block_depth = ChooseVectorBlocking(shape).depth;
  const WideTag<T> d;
  T* widened = reinterpret_cast<T*>(scratch);
  T* sums = widened + block_depth;
  for (size_t i = 0; i < outputs.size(); i += hn::Lanes(d)) hn::Store(hn::Zero(d), d, sums + i);
  const size_t stride = shape.m == 1 ? 1 : shape.c.row;
  T* c = product.c + batch * shape.c.batch + outputs.begin * stride;
  if (shape.accumulates) Copy<T>(c, {1, 0, 0}, {outputs.size(), stride, 1}, sums);
  for (size_t k = 0; k < shape.k; k += block_depth) {
    const size_t depth = Min(block_depth, shape.k - k);
    const void* factors = vector.At(batch, k, 0);
    if (!vector.holds_lanes || vector.depth_stride != 1) {
      vector.pack(factors, {depth, vector.depth_stride, 1}, {1, 0, 0}, widened);
      factors = widened;
    }
    product.multiply({matrix.At(batch, k, outputs.begin), depth, matrix.depth_stride,
                      outputs.size(), matrix.width_stride, static_cast<const T*>(factors), sums},
                     shape.m * shape.n);
  }
  Copy<T>(sums, {1, 0, 0}, {outputs.size(), 1, stride}, c);
  if (shape.m == 1) {
    product.epilogue(batch, 0, 1, outputs.begin, outputs.end);
  } else {
    product.epilogue(batch, outputs.begin, outputs.end, 0, 1);
  }
}

template <typename T>
HWY_NOINLINE void MultiplyVector(const Workers& workers, const VectorProduct<T>& product) {
  const GemmShape& shape = product.shape;
  const size_t all_outputs = shape.m * shape.n;
  const size_t block = ChooseVectorBlocking(shape).outputs;
  // Work is shared out in whole units and the last block takes the rest, so none is very short.
  const size_t in_units = Max(all_outputs / 16 * 16, Min(all_outputs, 16));
  ForEachRegion(workers, shape.batch, {1, 1}, {in_units, 16}, shape.k,
                [&](const Region& region, std::byte* scratch) {
                  for (size_t batch = region.batches.begin; batch < region.batches.end; ++batch) {
                    for (size_t i = region.columns.begin; i < region.columns.end; i += block) {
                      Range outputs = region.columns.Block(i, block);
                      if (outputs.end == in_units) outputs.end = all_outputs;
                      MultiplyVectorRange(product, batch, outputs, scratch);
                    }
                  }
                });
}

template <>
struct Strategy<GemmStrategy::kMatrixVector> {
  template <typename TA, typename TB, typename TC>
  static void Run(const Workers& workers, const GemmShape& shape, const TA* a, const TB* b, TC* c,
                  GemmEpilogue epilogue) {
    const auto left = Operand<TC>::Of(a, shape.a.batch, shape.a.depth, shape.a.row);
    const auto right = Operand<TC>::Of(b, shape.b.batch, shape.b.depth, shape.b.column);
    if (shape.m == 1) {
      MultiplyVector<TC>(workers, {shape, left, right, &MultiplyVectorBlock<TB, TC>, c, epilogue});
    } else {
      MultiplyVector<TC>(workers, {shape, right, left, &MultiplyVectorBlock<TA, TC>, c, epilogue});
    }
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_MATRIX_VECTOR_INL_H_

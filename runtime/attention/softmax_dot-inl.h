// Attention with an online softmax (Milakov and Gimelshein, 2018; Dao and others, 2022). A block of
// queries meets one block of keys after another. Each row keeps its maximum so far, and what it has
// summed is scaled down whenever that grows.
#if defined(HLO2CPP_RUNTIME_ATTENTION_SOFTMAX_DOT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_ATTENTION_SOFTMAX_DOT_INL_H_
#undef HLO2CPP_RUNTIME_ATTENTION_SOFTMAX_DOT_INL_H_
#else
#define HLO2CPP_RUNTIME_ATTENTION_SOFTMAX_DOT_INL_H_
#endif

#include <cstddef>
#include <cstring>
#include <limits>

#include "runtime/arithmetic.h"
#include "runtime/attention/few_rows-inl.h"
#include "runtime/attention/plan.h"
#include "runtime/math/exp-inl.h"
#include "runtime/ops/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace attention {

using tiling::Range;

// One block of rows of one matrix, against all of its columns.
template <typename T>
class RowBlock {
 public:
  static constexpr size_t kColumns = SoftmaxDotLayout::kColumns;

  // `maxima` are those of these rows. So are the results, which are `width` wide.
  RowBlock(const SoftmaxDotLayout& layout, std::byte* scratch, GemmPrologue prologue, size_t batch,
           Range rows, size_t width, T* results, T* maxima)
      : scores_(reinterpret_cast<T*>(scratch)),
        sums_(reinterpret_cast<T*>(scratch + layout.sums)),
        prologue_(prologue),
        batch_(batch),
        rows_(rows),
        width_(width),
        results_(results),
        maxima_(maxima) {
    std::memset(sums_, 0, layout.products - layout.sums);
    std::memset(results, 0, rows.size() * width * sizeof(T));
    for (size_t row = 0; row < rows.size(); ++row) maxima[row] = -kInfinity;
  }

  T* scores() const { return scores_; }

  // Whether these columns' weights are 0 whatever their products are, for which NaNs stand in.
  HWY_NOINLINE bool AreMasked(Range columns) const {
    for (size_t row = rows_.size(); row-- > 0;) {
      Fill(scores_, std::numeric_limits<T>::quiet_NaN());
      Score(columns, {row, row + 1}, scores_);
      if (!IsNegligible(scores_, columns.size(), maxima_[row])) return false;
    }
    Fill(scores_, 0);
    return true;
  }

  // Turns the block's products into weights, and returns whether any might not be 0.
  HWY_NOINLINE bool Weigh(Range columns) const {
    bool any = false;
    for (size_t first = 0; first < rows_.size(); first += GemmPrologue::kRows) {
      const Range strip = Range{0, rows_.size()}.Block(first, GemmPrologue::kRows);
      Score(columns, strip, scores_ + first * kColumns);
      for (size_t row = strip.begin; row < strip.end; ++row) any |= WeighRow(row, columns.size());
    }
    return any;
  }

  // `skipped` is what each row would have had from the values whose weights are 0: 0, or NaN.
  HWY_NOINLINE void Finish(const T* skipped, T* sums) const {
    const D d;
    for (size_t row = 0; row < rows_.size(); ++row) {
      sums[row] = FoldLanes<Monoid::kAdd>(d, hn::Load(d, sums_ + row * hn::Lanes(d)));
    }
    for (size_t column = 0; column < width_; ++column) {
      if (skipped[column] == 0) continue;
      for (size_t row = 0; row < rows_.size(); ++row)
        results_[row * width_ + column] = skipped[column];
    }
  }

 private:
  using D = gemm::WideTag<T>;
  static constexpr T kInfinity = std::numeric_limits<T>::infinity();
  static constexpr T kUnderflow = sizeof(T) == 4 ? 104 : 746;  // exp of minus this is 0.

  static void Fill(T* row, T value) {
    const D d;
    for (size_t i = 0; i < kColumns; i += hn::Lanes(d)) hn::Store(hn::Set(d, value), d, row + i);
  }

  // `rows` count from the block's first. The last vector of each is filled with -inf.
  void Score(Range columns, Range rows, T* scores) const {
    prologue_.function(prologue_.closure, batch_, rows_.begin + rows.begin, rows_.begin + rows.end,
                       columns.begin, columns.end, scores);
    const D d;
    const size_t count = columns.size() % hn::Lanes(d);
    for (size_t row = 0; count != 0 && row < rows.size(); ++row) {
      T* last = scores + row * kColumns + columns.size() - count;
      hn::Store(hn::IfThenElse(hn::FirstN(d, count), hn::Load(d, last), hn::Set(d, -kInfinity)), d,
                last);
    }
  }

  // No NaN is.
  static bool IsNegligible(const T* scores, size_t count, T maximum) {
    const D d;
    const auto limit = hn::Set(d, maximum - kUnderflow);
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
      if (!hn::AllTrue(d, hn::Lt(hn::Load(d, scores + i), limit))) return false;
    }
    return true;
  }

  HWY_INLINE bool WeighRow(size_t row, size_t count) const {
    const D d;
    const size_t lanes = hn::Lanes(d);
    T* scores = scores_ + row * kColumns;
    if (IsNegligible(scores, count, maxima_[row])) {
      Fill(scores, 0);
      return false;
    }
    // A NaN may be lost here, but not from the sum.
    const auto earlier = hn::Set(d, maxima_[row]);
    auto greatest = earlier;
    for (size_t i = 0; i < count; i += lanes) {
      const auto x = hn::Load(d, scores + i);
      greatest = hn::IfThenElse(hn::Gt(x, greatest), x, greatest);
    }
    auto sum = hn::Load(d, sums_ + row * lanes);
    if (!hn::AllFalse(d, hn::Gt(greatest, earlier))) {
      const bool has_sums = maxima_[row] != -kInfinity;
      maxima_[row] = FoldLanes<Monoid::kMaximum>(d, greatest);
      if (has_sums) {
        const auto factor = Exp(d, hn::Sub(earlier, hn::Set(d, maxima_[row])));
        sum = hn::Mul(sum, factor);
        Scale(results_ + row * width_, factor);
      }
    }
    const auto shift = hn::Set(d, maxima_[row] == -kInfinity ? 0 : maxima_[row]);
    for (size_t i = 0; i < count; i += lanes) {
      const auto weight = Exp(d, hn::Sub(hn::Load(d, scores + i), shift));
      hn::Store(weight, d, scores + i);
      sum = hn::Add(sum, weight);
    }
    hn::Store(sum, d, sums_ + row * lanes);
    return true;
  }

  HWY_INLINE void Scale(T* results, hn::Vec<D> factor) const {
    const D d;
    size_t i = 0;
    for (; i + hn::Lanes(d) <= width_; i += hn::Lanes(d))
      hn::StoreU(hn::Mul(hn::LoadU(d, results + i), factor), d, results + i);
    for (; i < width_; ++i) results[i] *= hn::GetLane(factor);
  }

  T* const scores_;
  T* const sums_;  // A vector for each row.
  const GemmPrologue prologue_;
  const size_t batch_;
  const Range rows_;
  const size_t width_;
  T* const results_;
  T* const maxima_;
};

// multiply(workers, batch, rows, columns, block) gives a block its products.
template <typename T, typename V, typename Score>
void Attend(const Workers& workers, const SoftmaxDotShape& shape, GemmPrologue prologue,
            const V* values, const Score& multiply, T* results, T* maxima, T* sums) {
  constexpr size_t kColumns = SoftmaxDotLayout::kColumns;
  const SoftmaxDotLayout layout(shape, sizeof(T));
  const GemmShape& whole = shape.values;
  const size_t row_blocks = DivideUp(whole.m, layout.rows);
  const size_t column_blocks = DivideUp(whole.k, kColumns);
  workers.Run(whole.batch * row_blocks, [&](size_t task, std::byte* scratch) HWY_ATTR {
    // Under a causal mask the last rows take longest, so they start first.
    const size_t batch = task / row_blocks,
                 top = (row_blocks - 1 - task % row_blocks) * layout.rows;
    const Range rows = Range{0, whole.m}.Block(top, layout.rows);
    const size_t first = batch * whole.m + top;
    const RowBlock<T> block(layout, scratch, prologue, batch, rows, whole.n,
                            results + first * whole.n, maxima + first);
    T* skipped = reinterpret_cast<T*>(scratch + layout.skipped);
    const Workers alone(scratch + layout.products);
    // Masks spare the diagonal. Starting there gives each row a maximum to hold the rest against.
    // A few rows are decoding, and a cache fills from its start.
    const size_t diagonal = whole.m < SoftmaxDotShape::kManyRows
                                ? 0
                                : (top + (whole.k > whole.m ? whole.k - whole.m : 0)) / kColumns;
    for (size_t i = 0; i < column_blocks; ++i) {
      const Range columns =
          Range{0, whole.k}.Block((diagonal + i) % column_blocks * kColumns, kColumns);
      bool counts = !shape.scores_keep_nan || !block.AreMasked(columns);
      if (counts) {
        multiply(alone, batch, rows, columns, block.scores());
        counts = block.Weigh(columns);
      }
      if (!counts && shape.values_are_finite) continue;
      // Weights of 0 still make NaN of a value that is not finite. One row finds that out for all.
      const GemmShape part{
          1,       counts ? rows.size() : 1, whole.n, columns.size(), {0, kColumns, 1}, whole.b,
          whole.c, /*accumulates=*/true};
      Multiply(alone, part, static_cast<const T*>(block.scores()),
               values + batch * whole.b.batch + columns.begin * whole.b.depth,
               counts ? results + first * whole.n : skipped);
    }
    block.Finish(skipped, sums + first);
  });
}

}  // namespace attention

// With e = exp(scores - the maximum of their row), gives e times the values, the maxima, and the
// sums of e. A row of -inf has an e of 0. SoftmaxDotLayout gives the scratch that is needed.
template <typename T, typename V>
void SoftmaxDot(const Workers& workers, const SoftmaxDotShape& shape, Generated<T> scores,
                const V* values, T* results, T* maxima, T* sums, std::byte* /*shared_scratch*/) {
  const auto nothing = [](const Workers&, size_t, tiling::Range, tiling::Range, T*) {};
  attention::Attend(workers, shape, scores, values, nothing, results, maxima, sums);
}

// Here the prologue finds the product of the queries and the keys in its block.
template <typename T, typename V, typename Q, typename K>
void SoftmaxDot(const Workers& workers, const SoftmaxDotShape& shape, Generated<T> scores,
                const V* values, const Q* queries, const K* keys, T* results, T* maxima, T* sums,
                std::byte* /*shared_scratch*/) {
  const GemmShape& whole = shape.scores;
  const auto multiply = [&](const Workers& alone, size_t batch, tiling::Range rows,
                            tiling::Range columns, T* block) HWY_ATTR {
    attention::Multiply(alone,
                        {1,
                         rows.size(),
                         columns.size(),
                         whole.k,
                         whole.a,
                         whole.b,
                         {0, SoftmaxDotLayout::kColumns}},
                        queries + batch * whole.a.batch + rows.begin * whole.a.row,
                        keys + batch * whole.b.batch + columns.begin * whole.b.column, block);
  };
  attention::Attend(workers, shape, scores, values, multiply, results, maxima, sums);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_ATTENTION_SOFTMAX_DOT_INL_H_

#include "compiler/passes/optimize/banded_products.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/cost/machine.h"
#include "compiler/passes/analysis/known_values.h"
#include "compiler/passes/rewriting/matrix_product.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "llvm/ADT/Sequence.h"
#include "runtime/gemm/blocking.h"

namespace hlo2cpp {
namespace {

// Each row more widens the window, and each row fewer makes its copy count for more.
constexpr int64_t kBlockRows = 2 * runtime::tiling::kTileRows;
// Copying the windows, and looking for infinities, take about as long as multiplying them twice.
constexpr int64_t kMinSaving = 3;

// The rows of a product, as a matrix.
class Weights {
 public:
  Weights(const Literal& values, const MatrixProduct& product)
      : values_(values),
        depth_(product.depth().value()),
        inner_(RowMajorStrides(values.dims())[product.depth_dim()]) {}

  int64_t PositionOf(int64_t row, int64_t k) const {
    return (row / inner_ * depth_ + k) * inner_ + row % inner_;
  }
  bool IsZero(int64_t row, int64_t k) const { return values_.GetFloat(PositionOf(row, k)) == 0; }

 private:
  const Literal& values_;
  int64_t depth_;
  int64_t inner_;
};

// For each block of rows, a window of the depth that holds all but zeros.
struct Band {
  std::vector<int64_t> starts;
  int64_t width = 1;
};

std::optional<Band> FindBand(const Weights& weights, int64_t rows, int64_t depth) {
  Band band;
  for (int64_t top = 0; top < rows; top += kBlockRows) {
    const auto is_zero = [&](int64_t k) {
      return llvm::all_of(llvm::seq(top, std::min(top + kBlockRows, rows)),
                          [&](int64_t row) { return weights.IsZero(row, k); });
    };
    int64_t begin = 0, end = depth;
    while (begin < end && is_zero(begin)) ++begin;
    while (begin < end && is_zero(end - 1)) --end;
    band.starts.push_back(begin);
    band.width = std::max(band.width, end - begin);
    if (band.width * kMinSaving > depth) return std::nullopt;
  }
  for (int64_t& start : band.starts) start = std::min(start, depth - band.width);
  return band;
}

Instruction* MultiplyBand(Module& module, Builder& b, const MatrixProduct& product,
                          const Literal& values) {
  const Weights weights(values, product);
  const int64_t rows = product.row_count().value();
  const Extent columns = product.column_count();
  const std::optional<Band> band = FindBand(weights, rows, product.depth().value());
  if (!band) return nullptr;

  const auto blocks = static_cast<int64_t>(band->starts.size());
  Literal starts(Shape(ElementType::kS32, {blocks}));
  Literal row_starts(Shape(ElementType::kS32, {blocks * kBlockRows}));
  Literal bands(values.shape().WithDims({blocks, kBlockRows, band->width}));
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t start = band->starts[row / kBlockRows];
    starts.SetBits(row / kBlockRows, start);
    row_starts.SetBits(row, start);
    for (int64_t k = 0; k < band->width; ++k)
      bands.CopyElement(row * band->width + k, values, weights.PositionOf(row, start + k));
  }

  const Expr table(b, product.TableAsMatrix(b));
  Instruction* windows = b.GatherRows(table.get(), b.Constant(std::move(starts)), band->width);
  Instruction* by_block =
      b.Add(Opcode::kDot, Shape(product.type(), {blocks, kBlockRows, columns}),
            {b.Constant(std::move(bands)), windows}, DotDims{{0}, {2}, {0}, {1}});
  const Expr sums(b, b.Reshape(by_block, {blocks * kBlockRows, columns}));
  const Expr first(b, b.Constant(std::move(row_starts)));
  const Expr whole =
      WithSkippedZeros(module, sums, table, first, first + static_cast<double>(band->width - 1));
  return product.ResultFrom(b, b.SliceDim(whole.get(), 0, 0, rows));
}

bool MayGain(const MatrixProduct& product) {
  return IsFloat(product.type()) && product.row_count().max() > kBlockRows &&
         product.depth().max() >= kMinSaving * kBlockRows &&
         product.column_count().max() >= kVectorLanes;
}

}  // namespace

bool MultiplyBandsOnly(Module& module) {
  KnownValues known(module);
  return Rewrite(module, [&](Builder& b, Instruction& op) -> Instruction* {
    for (const size_t side : {0, 1}) {
      const std::optional<MatrixProduct> product = MatrixProduct::Of(op, side);
      const Literal* values = product && MayGain(*product) ? known.Of(*product->rows()) : nullptr;
      if (values == nullptr) continue;
      if (Instruction* banded = MultiplyBand(module, b, *product, *values)) return banded;
    }
    return nullptr;
  });
}

}  // namespace hlo2cpp

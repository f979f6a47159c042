#include "compiler/passes/normalize/sorting_networks.h"

#include <optional>
#include <utility>
#include <vector>

#include "compiler/cost/limits.h"
#include "compiler/passes/normalize/sort_keys.h"
#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp {
namespace {

// Each pair of columns is put in order, in turn.
using Network = std::vector<std::pair<int64_t, int64_t>>;

// Batcher's odd-even merge sort. Columns beyond the last count as infinite.
Network MergingNetwork(int64_t length) {
  Network network;
  for (int64_t run = 1; run < length; run *= 2) {
    for (int64_t gap = run; gap > 0; gap /= 2) {
      for (int64_t i = gap % run; i + gap < length; ++i) {
        const bool is_lower = (i - gap % run) / gap % 2 == 0;
        if (is_lower && i / (2 * run) == (i + gap) / (2 * run)) network.emplace_back(i, i + gap);
      }
    }
  }
  return network;
}

// Odd-even transposition. It is longer, but exchanges only neighbours, and so is stable.
Network StableNetwork(int64_t length) {
  Network network;
  for (int64_t round = 0; round < length; ++round) {
    for (int64_t i = round % 2; i + 1 < length; i += 2) network.emplace_back(i, i + 1);
  }
  return network;
}

// If the sort is of integers by their own values, so that equal ones cannot be told apart: whether
// they ascend.
std::optional<bool> PlainOrder(const Instruction& sort) {
  const Computation& comparator = *sort.callees[0];
  const Instruction& root = *comparator.root;
  if (sort.operands.size() != 1 || !IsInteger(sort.type()) || !root.Is(Opcode::kCompare) ||
      root.operand(0) != comparator.parameters[0] || root.operand(1) != comparator.parameters[1])
    return std::nullopt;
  const Direction direction = root.Get<Comparison>().direction;
  if (direction != Direction::kLt && direction != Direction::kGt) return std::nullopt;
  return direction == Direction::kLt;
}

// The slices of an array along the sorted dimension.
class Columns {
 public:
  Columns(Builder& b, Instruction* array, int64_t dim) : dim_(dim) {
    for (int64_t i = 0; i < array->shape.dim(dim).value(); ++i)
      columns_.emplace_back(b, b.SliceDim(array, dim, i, i + 1));
  }

  Expr& operator[](int64_t i) { return columns_[i]; }
  Instruction* Join() const {
    llvm::SmallVector<Instruction*> parts;
    for (const Expr& column : columns_) parts.push_back(column.get());
    return columns_[0].builder().Concatenate(parts, dim_);
  }

 private:
  int64_t dim_;
  std::vector<Expr> columns_;
};

bool Fits(const Network& network, size_t ops_each) {
  return static_cast<int64_t>(network.size() * ops_each) <= kMaxUnrolledCodeSize;
}

}  // namespace

Instruction* ExpandSortingNetwork(Builder& b, const Instruction& sort) {
  const int64_t dim = sort.dimensions()[0];
  const Shape& shape = sort.operand(0)->shape;
  if (!shape.dim(dim).is_static()) return nullptr;
  const int64_t length = shape.dim(dim).value();
  if (length > kMaxCandidates || shape.element_count().max() < length * kVectorLanes)
    return nullptr;

  if (const std::optional<bool> ascends = PlainOrder(sort)) {
    const Network network = MergingNetwork(length);
    if (!Fits(network, 2)) return nullptr;
    Columns values(b, sort.operand(0), dim);
    for (const auto& [i, j] : network) {
      const Expr least = Apply(Opcode::kMinimum, values[i], values[j]);
      values[*ascends ? j : i] = Apply(Opcode::kMaximum, values[i], values[j]);
      values[*ascends ? i : j] = least;
    }
    return values.Join();
  }

  const Network network = StableNetwork(length);
  if (!Fits(network, 3 + 2 * sort.operands.size())) return nullptr;
  const std::optional<Expr> keys = BuildSortKeys(b, *sort.callees[0], sort.operands);
  if (!keys) return nullptr;
  Columns order(b, keys->get(), dim);
  std::vector<Columns> operands;
  for (Instruction* operand : sort.operands) operands.emplace_back(b, operand, dim);
  for (const auto& [i, j] : network) {
    const Expr swaps = order[j] < order[i];
    for (Columns& values : operands) {
      const Expr first = Select(swaps, values[j], values[i]);
      values[j] = Select(swaps, values[i], values[j]);
      values[i] = first;
    }
    const Expr least = Apply(Opcode::kMinimum, order[i], order[j]);
    order[j] = Apply(Opcode::kMaximum, order[i], order[j]);
    order[i] = least;
  }
  llvm::SmallVector<Instruction*> results;
  for (const Columns& values : operands) results.push_back(values.Join());
  return b.Results(sort.shape, results);
}

}  // namespace hlo2cpp

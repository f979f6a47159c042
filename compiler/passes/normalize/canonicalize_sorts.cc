#include "compiler/passes/normalize/canonicalize_sorts.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/positions.h"
#include "compiler/passes/normalize/sort_keys.h"
#include "compiler/passes/normalize/sorting_networks.h"
#include "compiler/passes/rewriting/lift.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/sort.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

// Keeping a heap of the best k beats a radix sort only while few keys enter it.
bool SelectionPays(Extent k, Extent length) {
  return k.max() <= std::max<int64_t>(length.max() / 32, 2);
}

bool IsOrdering(const Instruction& op) { return op.Is(Opcode::kSort) || op.Is(Opcode::kTopK); }

int64_t SortedDim(const Instruction& op) {
  return op.Is(Opcode::kSort) ? op.dimensions()[0] : op.operand(0)->shape.rank() - 1;
}

// What is read of the results of a sort or a topk.
struct Demand {
  Extent prefix = 0;  // How far along the sorted dimension.
  bool only_last_result = true;
};

using Demands = llvm::DenseMap<const Instruction*, Demand>;

Demands FindDemands(const Module& module) {
  Demands demands;
  const auto record = [&](const Instruction* value, const Instruction* user) {
    const bool is_element = value->Is(Opcode::kGetTupleElement);
    const Instruction* op = is_element ? value->operand(0) : value;
    if (!IsOrdering(*op) || (user != nullptr && user->Is(Opcode::kGetTupleElement))) return;
    const int64_t dim = SortedDim(*op);
    const bool is_sliced = user != nullptr && user->Is(Opcode::kSlice);
    Demand& demand = demands[op];
    const Extent length = op->shape.Leaves()[0].dim(dim);
    const Extent limit = is_sliced ? user->Get<SliceBounds>().limits[dim] : length;
    // A slice is within the length, though that may follow only from the module's assertions.
    demand.prefix = demand.prefix == length || limit == length ? length
                    : demand.prefix == 0                       ? limit
                                                               : Max(demand.prefix, limit);
    const auto last = static_cast<int64_t>(op->shape.elements().size()) - 1;
    demand.only_last_result &= is_element && value->Get<TupleIndex>().index == last;
  };
  for (const auto& computation : module.computations) {
    for (const auto& user : computation->instructions) {
      for (const Instruction* operand : user->operands) record(operand, user.get());
    }
    record(computation->root, nullptr);
  }
  return demands;
}

Instruction* SwapWithLast(Builder& b, Instruction* x, int64_t dim) {
  Dims permutation = AllDims(x->shape.rank());
  std::swap(permutation[dim], permutation.back());
  return b.Transpose(x, permutation);
}

// Like NumPy's take_along_axis.
Instruction* TakeAlong(Builder& b, Instruction* x, Instruction* positions, int64_t dim) {
  if (HoldsPositions(*x, dim)) return b.Convert(positions, x->type());
  const int64_t rank = x->shape.rank();
  IndexingDims dims;
  dims.collapsed_dims = dims.index_map = {dim};
  dims.operand_batching_dims = dims.indices_batching_dims = OtherDims(rank, dim);
  dims.index_vector_dim = rank;
  dims.slice_sizes = Extents(rank, 1);
  return b.Add(Opcode::kGather, positions->shape.WithType(x->type()), {x, positions}, dims);
}

// Sorts along the last dimension by `less`, which is given the operands' elements in pairs.
Instruction* AddArgSort(Module& module, Builder& b, llvm::SmallVector<Instruction*> operands,
                        llvm::function_ref<Instruction*(Builder&, Builder::Operands)> less) {
  const Shape shape = operands[0]->shape.WithType(ElementType::kS32);
  const int64_t dim = shape.rank() - 1;
  operands.push_back(b.Iota(shape, dim));

  Computation& comparator = AddCallee(module, b.computation(), "less");
  Builder inside(comparator, operands.back()->origin);
  std::vector<Shape> shapes;
  for (const Instruction* operand : operands) {
    shapes.push_back(operand->shape);
    inside.Parameter(Shape(operand->type()));
    inside.Parameter(Shape(operand->type()));
  }
  comparator.root = less(inside, comparator.parameters);
  Instruction* sort = b.Add(Opcode::kSort, Shape::Tuple(std::move(shapes)), operands,
                            Dimensions{{dim}}, &comparator);
  return b.TupleElement(sort, static_cast<int64_t>(operands.size()) - 1);
}

// The positions of the k best keys of each row, the best first.
Instruction* BestPositions(Module& module, Expr keys, Extent k, bool largest) {
  Builder& b = keys.builder();
  Extents dims = keys.shape().dims();
  if (SelectionPays(k, dims.back())) {
    dims.back() = k;
    const Shape shape = Shape::Tuple({keys.shape().WithDims(dims), Shape(ElementType::kS32, dims)});
    return b.TupleElement(b.Add(Opcode::kTopK, shape, (largest ? keys : ~keys).get(), TopKOrder{}),
                          1);
  }
  Instruction* positions = AddArgSort(module, b, {(largest ? ~keys : keys).get()},
                                      [](Builder& inside, Builder::Operands pairs) {
                                        return inside.Compare(Direction::kLt, pairs[0], pairs[1]);
                                      });
  return b.SliceDim(positions, keys.shape().rank() - 1, 0, k);
}

Instruction* CanonicalizeTopK(Module& module, Builder& b, const Instruction& top_k, Demand demand) {
  Instruction* input = top_k.operand(0);
  const int64_t dim = SortedDim(top_k);
  const Extent k = top_k.shape.elements()[0].dim(dim);
  const bool largest = top_k.Get<TopKOrder>().largest;
  const bool is_on_keys = IsUnsigned(input->type()) && BitWidth(input->type()) >= 32;
  if (is_on_keys && largest && demand.only_last_result && SelectionPays(k, input->shape.dim(dim))) {
    return nullptr;
  }
  Instruction* positions = BestPositions(module, WidenToKey(AscendingBits({b, input})), k, largest);
  return b.Tuple({TakeAlong(b, input, positions, dim), positions});
}

// Whether the sort only finds the positions that order its last dimension.
bool IsArgSort(const Instruction& sort, Demand demand) {
  const Instruction& last = *sort.operands.back();
  return demand.only_last_result && SortedDim(sort) == last.shape.rank() - 1 &&
         last.Is(Opcode::kIota) && last.type() == ElementType::kS32 &&
         HoldsPositions(last, SortedDim(sort));
}

// The results may be shorter than the sort's own, if their users are slices that stay within them.
Instruction* CanonicalizeSort(Module& module, Builder& b, const Instruction& sort, Demand demand) {
  const int64_t dim = SortedDim(sort);
  const Extent length = sort.operand(0)->shape.dim(dim);
  const Computation& comparator = *sort.callees[0];
  if (!IsScalarComputation(comparator)) return nullptr;  // The pipeline refuses it.
  if (Instruction* network = ExpandSortingNetwork(b, sort)) return network;
  const bool is_argsort = IsArgSort(sort, demand);
  if (is_argsort && IsKeySort(sort) && !SelectionPays(demand.prefix, length)) return nullptr;

  Instruction* positions = nullptr;
  if (const std::optional<Expr> keys = BuildSortKeys(b, comparator, sort.operands)) {
    positions = BestPositions(module, {b, SwapWithLast(b, keys->get(), dim)}, demand.prefix,
                              /*largest=*/false);
  } else {
    if (is_argsort) return nullptr;
    llvm::SmallVector<Instruction*> operands;
    for (Instruction* operand : sort.operands) operands.push_back(SwapWithLast(b, operand, dim));
    positions = AddArgSort(module, b, operands, [&](Builder& inside, Builder::Operands pairs) {
      return Lift(inside, comparator, pairs);
    });
  }
  positions = SwapWithLast(b, positions, dim);

  llvm::SmallVector<Instruction*> results;
  for (Instruction* operand : sort.operands)
    results.push_back(TakeAlong(b, operand, positions, dim));
  return b.Results(sort.shape, results);
}

}  // namespace

bool CanonicalizeSorts(Module& module) {
  const Demands demands = FindDemands(module);
  return Rewrite(module, [&](Builder& b, Instruction& op) -> Instruction* {
    if (demands.count(&op) == 0) return nullptr;
    return op.Is(Opcode::kSort) ? CanonicalizeSort(module, b, op, demands.lookup(&op))
                                : CanonicalizeTopK(module, b, op, demands.lookup(&op));
  });
}

}  // namespace hlo2cpp

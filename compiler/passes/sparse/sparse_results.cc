#include "compiler/passes/sparse/sparse_results.h"

#include <numeric>
#include <utility>
#include <vector>

#include "compiler/cost/limits.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/index/element_map.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/index_masks.h"
#include "compiler/passes/analysis/sparsity.h"
#include "compiler/passes/rewriting/builder.h"
#include "compiler/passes/sparse/element_lists.h"
#include "llvm/ADT/MapVector.h"

namespace hlo2cpp {
namespace {

CompressedColumns ByColumns(const Shape& shape, const Offsets& offsets) {
  CompressedColumns matrix{shape.rank() > 0 ? shape.dim(0).value() : 1,
                           shape.rank() > 1 ? shape.dim(1).value() : 1};
  std::vector<std::vector<int64_t>> rows(matrix.columns);
  for (const int64_t offset : offsets)
    rows[offset % matrix.columns].push_back(offset / matrix.columns);
  for (const std::vector<int64_t>& of_column : rows) {
    llvm::append_range(matrix.row_indices, of_column);
    matrix.column_starts.push_back(static_cast<int64_t>(matrix.row_indices.size()));
  }
  return matrix;
}

std::optional<std::vector<int64_t>> LiteralStarts(const Instruction& op) {
  std::vector<int64_t> starts;
  for (const Instruction* operand : StartOperands(op)) {
    if (operand->literal() == nullptr) return std::nullopt;
    AppendStarts(*operand->literal(), starts);
  }
  return starts;
}

// An element of some array that is wanted at one place of the vector.
struct Wanted {
  int64_t place;
  int64_t offset;
};
using WantedElements = llvm::DenseMap<const Instruction*, std::vector<Wanted>>;

// If `op` only moves elements, asks its operands for those that are wanted of it.
bool PassOn(const Instruction& op, llvm::ArrayRef<Wanted> elements, WantedElements& wanted) {
  if (!IsStatic(op)) return false;
  if (const auto mask = op.Is(Opcode::kSelect) ? IndexMask::Of(*op.operand(0)) : std::nullopt) {
    for (const Wanted element : elements)
      wanted[op.operand(mask->At(element.offset) ? 1 : 2)].push_back(element);
    return true;
  }
  const std::optional<std::vector<int64_t>> starts = LiteralStarts(op);
  if (!starts || (MovedOperandCount(op) == 0 && !IsAssigningScatter(op))) return false;
  if (op.Is(Opcode::kScatter) && op.operand(2)->shape.element_count().value() > kMaxListedElements)
    return false;
  const ElementMoves moves(op, *starts);
  for (const auto [place, offset] : elements) {
    const auto [operand, source] = moves.SourceOf(PositionAt(offset, op.shape.dims().values()));
    wanted[op.operand(operand)].push_back({place, source});
  }
  return true;
}

Instruction* PickElements(Builder& builder, Instruction* array, const Offsets& offsets) {
  const auto count = static_cast<int64_t>(offsets.size());
  if (count == 0) return builder.Empty(array->shape.WithDims({count}));
  WantedElements wanted;
  for (int64_t place = 0; place < count; ++place) wanted[array].push_back({place, offsets[place]});
  std::vector<Instruction*> parts;
  Offsets order(count);
  int64_t picked = 0;
  for (size_t i = builder.computation().instructions.size(); i-- > 0;) {
    Instruction& op = *builder.computation().instructions[i];
    if (wanted.count(&op) == 0) continue;
    std::vector<Wanted> elements = std::move(wanted[&op]);
    if (PassOn(op, elements, wanted)) continue;
    llvm::sort(elements, [](Wanted a, Wanted b) { return a.place < b.place; });
    Offsets sources;
    for (const auto [place, offset] : elements) {
      order[place] = picked++;
      sources.push_back(offset);
    }
    parts.push_back(GatherElements(builder, &op, sources));
  }
  return parts.size() == 1 ? parts[0]
                           : GatherElements(builder, builder.Concatenate(parts, 0), order);
}

}  // namespace

llvm::Error CompressResults(Module& module, SparseResults& results) {
  const Sparsity sparsity(module);
  Computation& entry = *module.entry;
  llvm::SmallVector<Instruction*> arrays(entry.root->operands.begin(), entry.root->operands.end());
  Builder builder(entry);
  for (auto& [position, matrix] : results) {
    Instruction*& array = arrays[position];
    const Pattern nonzeros = sparsity.Of(*array);
    if (!array->shape.is_static()) {
      return ErrorAt(array->origin.location, "--sparse needs a result of a fixed shape, but '" +
                                                 array->name() + "' is " + array->shape.ToString() +
                                                 "; fix its sizes with --size, or leave it dense");
    }
    if (llvm::any_of(array->shape.dims().values(),
                     [](int64_t size) { return size > kMaxListedElements; })) {
      return ErrorAt(array->origin.location,
                     "--sparse takes up to " + llvm::Twine(kMaxListedElements) +
                         " rows and columns, but this result is " + array->shape.ToString());
    }
    if (nonzeros.is_dense() && array->shape.element_count().value() > kMaxListedElements) {
      return ErrorAt(
          array->origin.location,
          "--sparse found too few zeros in this " + array->shape.ToString() +
              " result to list the rest" +
              (module.arithmetic == Arithmetic::kFast ? ""
                                                      : "; 0 * x is only 0 under --fast-math"));
    }
    matrix = ByColumns(array->shape, nonzeros.List(array->shape.element_count().value()));
    builder.set_origin(array->origin);
    array = PickElements(builder, array, matrix.Offsets());
  }
  builder.set_origin(entry.root->origin);
  entry.root = builder.Tuple(arrays);
  return llvm::Error::success();
}

}  // namespace hlo2cpp

#include <vector>

#include "compiler/hlo/calls/cublas_config.h"
#include "compiler/hlo/calls/elementwise_calls.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/expression.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

bool ReturnsItsOperands(const Instruction& call) {
  return (call.operands.size() == 1 && call.shape == call.operand(0)->shape) ||
         call.shape == TupleShapeOf(call.operands);
}

Instruction* ExpandIdentity(Module& /*module*/, Builder& b, const Instruction& call) {
  const bool is_single = call.operands.size() == 1 && call.shape == call.operand(0)->shape;
  return is_single ? call.operand(0) : b.Tuple(call.operands);
}

bool ReturnsNothing(const Instruction& call) { return call.shape == Shape::Tuple({}); }

Instruction* ExpandSink(Module& /*module*/, Builder& b, const Instruction& /*call*/) {
  return b.Tuple({});
}

bool IsWellFormedFunction(const Instruction& call) { return ElementwiseOpcodeOf(call).has_value(); }

Instruction* ExpandFunction(Module& /*module*/, Builder& b, const Instruction& call) {
  return ExpandGamma(b, *ElementwiseOpcodeOf(call), call.operand(0));
}

bool IsWellFormedTopK(const Instruction& call) {
  if (call.operands.size() != 1 || call.shape.elements().size() != 2) return false;
  const Shape& input = call.operand(0)->shape;
  const Shape& values = call.shape.elements()[0];
  if (input.rank() == 0 || values.rank() == 0 || IsComplex(input.type())) return false;
  Extents dims = input.dims();
  dims.back() = values.dims().back();
  return IsAtMost(dims.back(), input.dims().back()) &&
         call.shape == Shape::Tuple({input.WithDims(dims), Shape(ElementType::kS32, dims)});
}

Instruction* ExpandTopK(Module& /*module*/, Builder& b, const Instruction& call) {
  return b.Add(Opcode::kTopK, call.shape, call.operands, TopKOrder{});
}

bool IsWellFormedSparseProduct(const Instruction& call) {
  if (call.operands.size() != 4) return false;
  const Shape& values = call.operand(0)->shape;
  const Shape& starts = call.operand(1)->shape;
  const Shape& columns = call.operand(2)->shape;
  const Shape& dense = call.operand(3)->shape;
  if (values.rank() != 1 || starts.rank() != 1 || dense.rank() < 1 || dense.rank() > 2)
    return false;
  Extents dims = dense.dims();
  dims[0] = starts.dim(0) - 1;
  const auto is_sometimes_empty = [](const Shape& shape) {
    return MayBeEmpty(shape) && shape.element_count() != 0;
  };
  return !is_sometimes_empty(values) && !is_sometimes_empty(dense) && IsInteger(starts.type()) &&
         IsInteger(columns.type()) && columns.dims() == values.dims() &&
         dense.type() == values.type() && call.shape == dense.WithDims(dims);
}

// Indexes the first dimension of an array of this rank by a vector of indices.
IndexingDims IndexRows(int64_t rank) {
  IndexingDims dims;
  dims.window_dims = OtherDims(rank, {0});
  dims.collapsed_dims = {0};
  dims.index_map = {0};
  dims.index_vector_dim = 1;
  return dims;
}

// Sums updates[i] into row rows[i] of zeros, dropping those that are out of range.
Instruction* SumIntoRows(Module& module, Builder& b, const Shape& shape, Instruction* rows,
                         Instruction* updates) {
  return b.Add(Opcode::kScatter, shape, {b.Splat(shape, 0), rows, updates}, IndexRows(shape.rank()),
               &AddBinaryCallee(module, b.computation(), Opcode::kAdd, shape.type()));
}

// An entry's row is one less than the number of rows that start at it or before it.
Instruction* RowOfEachEntry(Module& module, Builder& b, Instruction* starts, Extent entries) {
  const ElementType type = BitWidth(starts->type()) > 32 ? ElementType::kS64 : ElementType::kS32;
  const Shape shape(type, {entries});
  Instruction* starting_here =
      SumIntoRows(module, b, shape, starts, b.Splat(starts->shape.WithType(type), 1));
  WindowDim prefix;
  prefix.size = entries;
  prefix.pad_low = entries - 1;
  Instruction* started =
      b.Add(Opcode::kReduceWindow, shape, {starting_here, b.Splat(Shape(type), 0)},
            Window{{prefix}}, &AddBinaryCallee(module, b.computation(), Opcode::kAdd, type));
  return (Expr(b, started) - 1).get();
}

Instruction* ExpandSparseProduct(Module& module, Builder& b, const Instruction& call) {
  Instruction* values = call.operand(0);
  Instruction* dense = call.operand(3);
  const Extent entries = values->shape.dim(0);
  if (entries == 0 || dense->shape.element_count() == 0) return b.Splat(call.shape, 0);

  IndexingDims one_row = IndexRows(dense->shape.rank());
  one_row.slice_sizes = dense->shape.dims();
  one_row.slice_sizes[0] = 1;
  Extents dims = dense->shape.dims();
  dims[0] = entries;
  const Expr rows(
      b, b.Add(Opcode::kGather, dense->shape.WithDims(dims), {dense, call.operand(2)}, one_row));
  const Expr terms = rows * Expr(b, b.Broadcast(values, dims, {0}));
  return SumIntoRows(module, b, call.shape, RowOfEachEntry(module, b, call.operand(1), entries),
                     terms.get());
}

struct Expansion {
  llvm::StringLiteral signature;
  bool (*is_well_formed)(const Instruction&);
  Instruction* (*expand)(Module&, Builder&, const Instruction&);
};

constexpr Expansion kIdentity = {"return its operands unchanged, as it does on one device",
                                 ReturnsItsOperands, ExpandIdentity};
// It only keeps JAX's own passes from removing its operands.
constexpr Expansion kSink = {"return nothing", ReturnsNothing, ExpandSink};
constexpr Expansion kFunction = {"take an array of floats and return one of the same shape",
                                 IsWellFormedFunction, ExpandFunction};
constexpr Expansion kTopK = {
    "take x[...,n] and return (values[...,k], s32[...,k]), with k at most n", IsWellFormedTopK,
    ExpandTopK};
constexpr Expansion kSparseProduct = {
    "take (values[nnz], row starts[m+1], columns[nnz], dense[k] or dense[k,n]) and return the "
    "product, [m] or [m,n], with no operand that is empty at only some sizes",
    IsWellFormedSparseProduct, ExpandSparseProduct};

struct Target {
  llvm::StringLiteral name;
  const Expansion* expansion;
};

constexpr Target kTargets[] = {
    {"LayoutConstraint", &kIdentity},
    {"MoveToDevice", &kIdentity},
    {"MoveToHost", &kIdentity},
    {"SPMDFullToShardShape", &kIdentity},
    {"SPMDShardToFullShape", &kIdentity},
    {"Sharding", &kIdentity},
    {"TopK", &kTopK},
    {"annotate_device_placement", &kIdentity},
    {"cpu_csr_sparse_dense_ffi", &kSparseProduct},
    {"cpu_digamma_ffi", &kFunction},
    {"cpu_lgamma_ffi", &kFunction},
    {"dce_sink", &kSink},
    {"xla.sdy.FuncResultSharding", &kIdentity},
    {"xla.sdy.GlobalToLocalShape", &kIdentity},
    {"xla.sdy.LocalToGlobalShape", &kIdentity},
    {"xla.sdy.PropagationBarrier", &kIdentity},
};

const Expansion* FindExpansion(const Instruction& call) {
  for (const Target& target : kTargets) {
    if (target.name == call.Get<CustomCall>().target) return target.expansion;
  }
  return nullptr;
}

}  // namespace

bool IsExpandedCustomCall(const Instruction& call) {
  return IsCublasProduct(call) || FindExpansion(call) != nullptr;
}

std::vector<std::string> ExpandedTargets() {
  std::vector<std::string> names;
  for (const Target& target : kTargets) names.push_back(target.name.str());
  return names;
}

llvm::Error CheckExpandedCustomCall(const Instruction& call) {
  if (IsCublasProduct(call)) return ParseCublasConfig(call).takeError();
  const Expansion& expansion = *FindExpansion(call);
  if (expansion.is_well_formed(call)) return llvm::Error::success();
  return ErrorAt(call.origin.location,
                 "custom-call '" + call.name() + "' to " + call.Get<CustomCall>().target +
                     " takes " + TupleShapeOf(call.operands).ToString() + " and returns " +
                     call.shape.ToString() + ", but must " + expansion.signature);
}

Instruction* ExpandCustomCall(Module& module, Builder& b, const Instruction& call) {
  if (IsCublasProduct(call)) return ExpandCublasProduct(b, call);
  return FindExpansion(call)->expand(module, b, call);
}

}  // namespace hlo2cpp

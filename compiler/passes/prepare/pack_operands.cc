#include "compiler/passes/prepare/pack_operands.h"

#include <array>
#include <optional>
#include <utility>

#include "compiler/cost/machine.h"
#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/repeats.h"
#include "compiler/passes/prepare/quantized_matrix.h"
#include "compiler/passes/rewriting/matrix_product.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/convolutions.h"
#include "compiler/routines/narrow.h"
#include "compiler/routines/products.h"
#include "compiler/routines/routines.h"

namespace hlo2cpp {
namespace {

using Instructions = llvm::DenseSet<const Instruction*>;

bool IsSharedByTiles(const Instruction& product, size_t operand, const PackedForm& form,
                     RoutineTile tile) {
  // At sizes that give one tile, a pass of packing would only add to it.
  const Extent tiled = product.shape.dim(tile.dim);
  return operand == 1 && (tiled.is_static() || tiled.min() > tile.size) &&
         (product.Is(Opcode::kConvolution) || form.is_repeated || product.shape.dim(0) == 1);
}

void PackOperand(Builder& builder, Instruction& op, size_t operand, const PackedForm& form) {
  Instruction* array = op.operand(operand);
  Shape shape = array->shape.WithType(op.type());
  builder.set_origin(ViewOf(*array, op.type(), /*batch_rank=*/0).value.op->origin);
  if (op.Is(Opcode::kConvolution) && form.packing.narrow) {
    // A row for each tap and input feature.
    ConvolutionDims dims = op.Get<ConvolutionDims>();
    array =
        builder.Transpose(builder.Convert(array, form.packing.narrow->element), PutTapsFirst(dims));
    shape = array->shape.WithType(op.type());
    array = builder.Reshape(array, form.packing.matrix_sizes);
    op.attributes = dims;
  } else if (form.is_repeated) {
    array = FirstMatrix(builder, array);
    if (array == nullptr) return;
  }
  op.operands[operand] = PackAndUnpack(builder, {array}, shape, form);
}

// Activations that the module itself has rounded to bytes, packed as those. Otherwise null.
Instruction* AsQuantizedRows(Builder& builder, Instruction& rows, const NarrowFormat& weights,
                             const IntegerRanges& ranges) {
  const auto integers = QuantizedMatrix::Of(rows, /*depth_dim=*/2, ranges);
  const auto form =
      integers ? QuantizedRowsForm(integers->format(), rows.shape.dims(), weights) : std::nullopt;
  if (!form) return nullptr;
  return PackAndUnpack(builder, integers->Build(builder, *form->packing.narrow),
                       rows.shape.WithType(ElementType::kF32), *form);
}

// The dot, with one operand packed as the integers that it is made of, if that is possible. The
// runtime takes those on the right.
Instruction* WithQuantizedWeights(Builder& builder, const Instruction& dot, size_t operand,
                                  const IntegerRanges& ranges) {
  DotDims dims = dot.Get<DotDims>();
  if (operand == 0) std::swap(dims.lhs_contracting, dims.rhs_contracting);
  Instruction& matrices = *dot.operand(operand);
  const int64_t depth_dim = dims.rhs_contracting[0],
                width = matrices.shape.dim(3 - depth_dim).max();
  if (dot.type() == ElementType::kF64 || width < kVectorLanes) return nullptr;
  if (!matrices.shape.is_static() && SourceOfRepeatedMatrix(&matrices) == nullptr) return nullptr;
  const auto weights = QuantizedMatrix::Of(*AtBounds(builder, &matrices), depth_dim, ranges);
  if (!weights) return nullptr;
  builder.set_origin(weights->source().origin);
  Instruction* unpacked = PackAndUnpack(
      builder, weights->Build(builder, weights->format()), matrices.shape.WithType(dot.type()),
      NarrowForm(weights->format(), matrices.shape.dims(), depth_dim));
  builder.set_origin(dot.origin);
  Instruction* rows = dot.operand(1 - operand);
  const Dims to_rows = {0, 3 - dims.lhs_contracting[0], dims.lhs_contracting[0]};
  if (Instruction* packed =
          AsQuantizedRows(builder, *builder.Transpose(rows, to_rows), weights->format(), ranges)) {
    rows = packed;
    dims.lhs_contracting = {2};
  }
  const Dims order = operand == 0 ? Dims{0, 2, 1} : Dims{0, 1, 2};
  return builder.Transpose(
      builder.Add(Opcode::kDot, dot.shape.WithDims(Pick(dot.shape.dims(), order)), {rows, unpacked},
                  dims),
      order);
}

// The weight that an operand of `product` is a view of, if any.
std::optional<WeightKey> WeightRead(const Module& module, const Instruction& product,
                                    size_t operand) {
  const StridedView view = ViewOf(*product.operand(operand), product.type(), /*batch_rank=*/0);
  return AsWeight(module, *view.value.op);
}

}  // namespace

std::optional<WeightKey> AsWeight(const Module& module, const Instruction& op) {
  if (op.literal() != nullptr) return WeightKey(0, op.literal());
  const auto* elided = op.GetIf<ElidedConstant>();
  if (elided == nullptr || !module.elided_constants[elided->number].weight) return std::nullopt;
  return WeightKey(*module.elided_constants[elided->number].weight, nullptr);
}

Instruction* PackAndUnpack(Builder& builder, Builder::Operands operands, const Shape& shape,
                           PackedForm form) {
  const ElementType type = form.packing.narrow ? ElementType::kU8 : shape.type();
  Instruction* packed =
      builder.Add(Opcode::kPack, Shape(type, {form.element_count}), operands, form.packing);
  packed->origin.name += ".packed";
  if (form.is_repeated) form.packing.strides[0] = 0;
  form.packing.strides.resize(shape.rank());
  return builder.Add(Opcode::kUnpack, shape, {packed}, form.packing);
}

void FindUnpackedWeights(const Module& module, WeightSet& weights) {
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (!IsRuntimeProduct(*op)) continue;
      for (const size_t i : {0, 1}) {
        const auto weight = WeightRead(module, *op, i);
        if (weight && !ChoosePacking(*op, i, std::nullopt)) weights.insert(*weight);
      }
    }
  }
}

bool PackOperands(Module& module, const ProductCalls& calls, const WeightSet& unpacked) {
  const Instructions constants = FindConstantValues(module);
  const Instructions invariants = FindLoopInvariants(module);
  const IntegerRanges ranges(module);
  bool changed = false;
  const bool replaced = Rewrite(module, [&](Builder& builder, Instruction& op) -> Instruction* {
    if (!op.Is(Opcode::kDot) && !op.Is(Opcode::kConvolution)) return nullptr;
    if (calls.absorbed.contains(&op)) return nullptr;
    const auto outlasts_op = [&](size_t i) {
      const Instruction* matrix = op.operand(i)->shape.is_static() || !op.Is(Opcode::kDot)
                                      ? nullptr
                                      : SourceOfRepeatedMatrix(op.operand(i));
      return llvm::any_of(std::array{&constants, &invariants}, [&](const Instructions* lasting) {
        return lasting->contains(matrix != nullptr ? matrix : op.operand(i)) &&
               !lasting->contains(&op);
      });
    };
    for (const size_t i : {1, 0}) {
      if (!IsRuntimeProduct(op) || !outlasts_op(i)) continue;
      if (Instruction* product = WithQuantizedWeights(builder, op, i, ranges)) return product;
    }
    std::optional<RoutineTile> tile;
    if (calls.tiles.count(&op) != 0) tile = calls.tiles.lookup(&op);
    // Both are chosen before either changes.
    const std::optional<PackedForm> forms[] = {ChoosePacking(op, 0, tile),
                                               ChoosePacking(op, 1, tile)};
    for (const size_t i : {1, 0}) {
      if (!forms[i] || !(outlasts_op(i) || (tile && IsSharedByTiles(op, i, *forms[i], *tile))))
        continue;
      if (const auto weight = WeightRead(module, op, i); weight && unpacked.contains(*weight))
        continue;
      PackOperand(builder, op, i, *forms[i]);
      changed = true;
      if (forms[i]->packing.narrow) break;  // Its kernels take the other operand as it is.
    }
    return nullptr;
  });
  return changed || replaced;
}

}  // namespace hlo2cpp

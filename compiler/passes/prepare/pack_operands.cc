#include "compiler/passes/prepare/pack_operands.h"

#include <optional>

#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/products.h"
#include "compiler/routines/routines.h"

namespace hlo2cpp {
namespace {

using Instructions = llvm::DenseSet<const Instruction*>;

bool IsSharedByTiles(const Instruction& product, size_t operand, const PackedForm& form) {
  return operand == 1 &&
         (product.Is(Opcode::kConvolution) || form.is_repeated || product.shape.dim(0) == 1);
}

Instruction* ThroughPacking(Builder& builder, Instruction* array, ElementType type,
                            PackedForm form) {
  const Shape shape = array->shape.WithType(type);
  Origin origin = ViewOf(*array, type, /*batch_rank=*/0).value.op->origin;
  builder.set_origin(origin);
  if (form.is_repeated) array = builder.SliceDim(array, 0, 0, 1);
  Instruction* packed =
      builder.Add(Opcode::kPack, Shape(type, form.element_count), {array}, form.packing);
  packed->origin.name += ".packed";
  if (form.is_repeated) form.packing.strides[0] = 0;
  return builder.Add(Opcode::kUnpack, shape, {packed}, form.packing);
}

// The weight that an operand of `product` is a view of, if any.
std::optional<WeightSet::key_type> WeightRead(const Module& module, const Instruction& product,
                                              size_t operand) {
  const StridedView view = ViewOf(*product.operand(operand), product.type(), /*batch_rank=*/0);
  const Instruction& source = *view.value.op;
  if (source.literal() != nullptr) return {{0, source.literal()}};
  const auto* elided = source.GetIf<ElidedConstant>();
  if (elided == nullptr || !module.elided_constants[elided->number].weight) return std::nullopt;
  return {{*module.elided_constants[elided->number].weight, nullptr}};
}

}  // namespace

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
  bool changed = false;
  Rewrite(module, [&](Builder& builder, Instruction& op) -> Instruction* {
    if (!op.Is(Opcode::kDot) && !op.Is(Opcode::kConvolution)) return nullptr;
    if (calls.absorbed.contains(&op)) return nullptr;
    std::optional<RoutineTile> tile;
    if (calls.tiles.count(&op) != 0) tile = calls.tiles.lookup(&op);
    // Both are chosen before either changes.
    const std::optional<PackedForm> forms[] = {ChoosePacking(op, 0, tile),
                                               ChoosePacking(op, 1, tile)};
    for (size_t i = 0; i < std::size(forms); ++i) {
      const auto outlasts_op = [&](const Instructions& lasting) {
        return lasting.contains(op.operand(i)) && !lasting.contains(&op);
      };
      if (!forms[i] || !(outlasts_op(constants) || outlasts_op(invariants) ||
                         (tile && IsSharedByTiles(op, i, *forms[i]))))
        continue;
      if (const auto weight = WeightRead(module, op, i); weight && unpacked.contains(*weight))
        continue;
      op.operands[i] = ThroughPacking(builder, op.operand(i), op.type(), *forms[i]);
      changed = true;
    }
    return nullptr;
  });
  return changed;
}

}  // namespace hlo2cpp

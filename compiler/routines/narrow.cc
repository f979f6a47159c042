#include "compiler/routines/narrow.h"

#include "compiler/routines/runtime_shapes.h"
#include "compiler/routines/storage_types.h"
#include "runtime/gemm/plan.h"

namespace hlo2cpp {

const NarrowFormat* NarrowFormatOf(const Instruction& array) {
  if (!array.Is(Opcode::kUnpack)) return nullptr;
  const std::optional<NarrowFormat>& format = array.Get<Packing>().narrow;
  return format ? &*format : nullptr;
}

bool HasNarrowForm(ElementType type) {
  return type == ElementType::kBF16 || type == ElementType::kS8 || type == ElementType::kU8;
}

PackedForm NarrowForm(const NarrowFormat& format, Extents sizes, int64_t depth_dim) {
  const runtime::tiling::NarrowLayout layout(sizes[depth_dim].value(), sizes[3 - depth_dim].value(),
                                             BitWidth(format.element), format.group,
                                             ByteWidth(format.scale));
  sizes[0] = 1;
  return {{Packing::Role::kRhs, Dims(3, 0), depth_dim, format, sizes},
          static_cast<int64_t>(layout.bytes),
          /*is_repeated=*/true};
}

std::optional<PackedForm> QuantizedRowsForm(const NarrowFormat& format, const Extents& sizes,
                                            const NarrowFormat& weights) {
  if (!sizes.is_static()) return std::nullopt;
  const auto rows = static_cast<size_t>(sizes[1].value()),
             depth = static_cast<size_t>(sizes[2].value());
  const bool suits = format.element == ElementType::kS8 &&
                     (weights.element == ElementType::kS8 || weights.element == ElementType::kS4) &&
                     format.group > 0 && weights.group > 0 && format.group % weights.group == 0 &&
                     weights.group <= static_cast<int64_t>(runtime::QuantizedRows::kLargestGroup) &&
                     sizes[0] == 1 &&
                     runtime::ChooseNarrowStrategy({1, rows, 0, depth, {}, {}, {}}) ==
                         runtime::GemmStrategy::kNarrowVectors;
  if (!suits) return std::nullopt;
  return PackedForm{
      {Packing::Role::kLhs, Dims(3, 0), 2, NarrowFormat{ElementType::kS8, weights.group}, sizes},
      static_cast<int64_t>(runtime::QuantizedRows::ScalesAt(rows, depth)) +
          Product(sizes).value() / weights.group * ByteWidth(ElementType::kF32)};
}

std::string NarrowTypeName(const NarrowFormat& format) {
  const std::string scales = format.group == 0 ? ""
                                               : ", " + StorageTypeName(format.scale) + ", " +
                                                     std::to_string(format.group);
  return "rt::NarrowWeights<" + StorageTypeName(format.element) + scales + ">";
}

Routine DescribeNarrowPacking(const Instruction& pack) {
  const auto& packing = pack.Get<Packing>();
  const Instruction& matrix = *pack.operand(0);
  Routine routine(pack);
  routine.header = "runtime/gemm/narrow/packing-inl.h";
  if (packing.role == Packing::Role::kLhs) {
    routine.function = "PackQuantizedRows";
    routine.settings = {Setting("rows", matrix.shape.dim(1)), Setting("depth", matrix.shape.dim(2)),
                        Setting("groups", pack.operand(1)->shape.dim(1))};
    return routine;
  }
  routine.function = "PackNarrow<" + NarrowTypeName(*packing.narrow) + ">";
  routine.operands[0] = {ViewOf(
      matrix, IsFloat(matrix.type()) ? ElementType::kF32 : ElementType::kS32, /*batch_rank=*/1)};
  routine.shape = ConstantOf(PackingShapeOf(routine.operands[0].view, packing.contracting_dim));
  return routine;
}

}  // namespace hlo2cpp

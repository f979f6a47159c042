#include "compiler/routines/fft.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>

#include "compiler/routines/runtime_shapes.h"
#include "compiler/routines/storage_types.h"
#include "llvm/ADT/STLExtras.h"
#include "runtime/fft/plan.h"

namespace hlo2cpp {
namespace {

// The planner's sizes, a few dozen times this, must not overflow.
constexpr size_t kMaxLength = size_t{1} << 40;

bool IsInverse(FftType type) { return type == FftType::kIfft || type == FftType::kIrfft; }

RuntimeShape<runtime::FftShape> ShapeOf(const FftTable& table) {
  RuntimeShape<runtime::FftShape> shape;
  shape.real = table.kind.type == FftType::kRfft || table.kind.type == FftType::kIrfft;
  shape.inverse = IsInverse(table.kind.type);
  std::fill(std::begin(shape.lengths), std::end(shape.lengths), 1);
  if (table.signal.element_count() == 0) return shape;
  const llvm::ArrayRef<Extent> dims = table.signal.dims();
  const Dims lengths = Extents(dims.take_back(table.kind.lengths.size())).values();
  shape.Set(shape.batch, Product(dims.drop_back(lengths.size())));
  std::copy_backward(lengths.begin(), lengths.end(), std::end(shape.lengths));
  return shape;
}

FftTable TransformOf(const Instruction& fft) {
  const auto& kind = fft.Get<FftKind>();
  return {kind, IsInverse(kind.type) ? fft.shape : fft.operand(0)->shape};
}

runtime::fft_plan::Plan PlanOf(const FftTable& table) {
  return runtime::fft_plan::Planner(ShapeOf(table), ByteWidth(RealType(table.signal.type())))
      .plan();
}

}  // namespace

FftTable TableOf(const Instruction& fft) {
  const FftTable transform = TransformOf(fft);
  return {transform.kind, transform.signal.WithDims(transform.signal.dims().max())};
}

llvm::Error CheckFftLength(const Instruction& fft) {
  const FftTable table = TableOf(fft);
  const runtime::FftShape shape = ShapeOf(table);
  if (llvm::all_of(shape.lengths, [](size_t length) { return length <= kMaxLength; })) {
    return llvm::Error::success();
  }
  return ErrorAt(fft.origin.location, "fft '" + fft.name() + "' of " + table.signal.ToString() +
                                          " is too long: the limit is 2^40 in each dimension");
}

int64_t TableBytes(const FftTable& table) {
  return static_cast<int64_t>(PlanOf(table).table_bytes);
}

Routine DescribeFft(const Instruction& op) {
  const bool is_table = op.Is(Opcode::kFftTable);
  const FftTable table = is_table ? op.Get<FftTable>() : TransformOf(op);
  const auto shape = ShapeOf(table);
  Routine routine(op);
  routine.header = "runtime/fft/fft-inl.h";
  routine.function =
      (is_table ? "FillFftTable<" : "Fft<") + StorageTypeName(table.signal.type()) + ">";
  routine.shape = ConstantOf(shape);
  if (is_table) return routine;
  routine.scratch = PlanOf(table).scratch;
  const auto points = static_cast<double>(shape.lengths[0] * shape.lengths[1] * shape.lengths[2]);
  routine.flops =
      (shape.real ? 2.5 : 5) * static_cast<double>(shape.batch) * points * std::log2(points);
  return routine;
}

}  // namespace hlo2cpp

#include "compiler/passes/optimize/simplify/rules.h"

#include <algorithm>

#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

Instruction* FirstThatFits(llvm::ArrayRef<SimplifyRule> rules, Builder& builder,
                           Instruction& instruction) {
  for (const SimplifyRule rule : rules) {
    if (Instruction* simpler = rule(builder, instruction)) return simpler;
  }
  return nullptr;
}

std::optional<Repetition> AsRepetition(Builder& builder, Instruction& value) {
  if (value.Is(Opcode::kBroadcast) && llvm::is_sorted(value.dimensions())) {
    return Repetition{value.operand(0), value.dimensions()};
  }
  if (value.Is(Opcode::kIota) && value.shape.rank() > 1) {
    const Shape line = value.shape.WithDims(Pick(value.shape.dims(), value.dimensions()));
    return Repetition{builder.Iota(line, 0), value.dimensions()};
  }
  return std::nullopt;
}

Dims NonUnitDims(const Shape& shape) {
  Dims dims = AllDims(shape.rank());
  llvm::erase_if(dims, [&](int64_t dim) { return shape.dim(dim) == 1; });
  return dims;
}

bool IsUnitReshape(const Instruction& value) {
  const auto squeezed = [](const Shape& shape) { return Pick(shape.dims(), NonUnitDims(shape)); };
  return value.Is(Opcode::kReshape) && squeezed(value.shape) == squeezed(value.operand(0)->shape);
}

std::optional<Extent> KnownStart(const Instruction& start, Extent highest) {
  if (highest == 0) return 0;
  const auto value = SplatExtent(start);
  if (!value) return std::nullopt;
  if (value->max() <= 0) return 0;
  return value->min() >= highest.max() ? highest : Min(Max(*value, 0), highest);
}

}  // namespace hlo2cpp

#include "compiler/index/element_map.h"

#include <algorithm>
#include <utility>

#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {

Dims PositionAt(int64_t offset, llvm::ArrayRef<int64_t> sizes) {
  Dims position(sizes.size());
  for (size_t dim = sizes.size(); dim-- > 0; offset /= sizes[dim])
    position[dim] = offset % sizes[dim];
  return position;
}

int64_t OffsetAt(llvm::ArrayRef<int64_t> position, llvm::ArrayRef<int64_t> sizes) {
  int64_t offset = 0;
  for (const auto [index, size] : llvm::zip(position, sizes)) offset = offset * size + index;
  return offset;
}

void AppendStarts(const Literal& values, std::vector<int64_t>& starts) {
  for (int64_t i = 0; i < values.size(); ++i)
    starts.push_back(StartValue(values.type(), values.GetBits(i)));
}

ElementMap::ElementMap(const Instruction& op, size_t operand, std::vector<int64_t> starts)
    : op_(op), starts_(std::move(starts)), limits_(StartLimits(op).values()) {
  const Position position =
      VariablePosition(SizesOf(op.Is(Opcode::kScatter) ? *op.operands.back() : op));
  Access access =
      OperandAccess(op, operand, position, VariablePosition(InnerSizes(op), kFirstInnerVariable));
  offset_ = Flatten(access.position, SizesOf(*op.operand(operand)));
  conditions_ = std::move(access.conditions);

  const auto* indexing = op.GetIf<IndexingDims>();
  const Dims started =
      indexing != nullptr ? indexing->index_map : AllDims(static_cast<int64_t>(limits_.size()));
  for (const int64_t dim : started) {
    const auto component = static_cast<int64_t>(start_places_.size());
    start_places_.emplace_back(
        dim, indexing != nullptr
                 ? Flatten(StartPosition(op, position, component), SizesOf(*StartOperands(op)[0]))
                 : Index(component));
  }
}

std::optional<int64_t> ElementMap::Find(llvm::ArrayRef<int64_t> position,
                                        llvm::ArrayRef<int64_t> term) const {
  Dims starts(limits_.size());
  const llvm::ArrayRef<int64_t> inner = starts.empty() ? term : starts;
  const auto value_of = [&](VariableId id) {
    return id < kFirstInnerVariable ? position[id] : inner[id - kFirstInnerVariable];
  };
  for (const auto& [dim, place] : start_places_) {
    const int64_t start = starts_[place.Evaluate(value_of)];
    starts[dim] = std::clamp<int64_t>(start, 0, limits_[dim]);
    if (starts[dim] != start && op_.Is(Opcode::kScatter)) return std::nullopt;
  }
  for (const auto& [index, range] : conditions_) {
    const int64_t value = index.Evaluate(value_of);
    if (value < range.min.value() || value > range.max.value()) return std::nullopt;
  }
  return offset_.Evaluate(value_of);
}

ElementMoves::ElementMoves(const Instruction& op, std::vector<int64_t> starts) : op_(op) {
  if (op.Is(Opcode::kConcatenate)) {
    int64_t end = 0;
    for (const Instruction* operand : op.operands)
      ends_.push_back(end += operand->shape.dim(op.dimensions()[0]).value());
    return;
  }
  map_.emplace(op, op.Is(Opcode::kDynamicUpdateSlice) ? 1 : 0, std::move(starts));
  if (!op.Is(Opcode::kScatter)) return;
  int64_t update = 0;
  ForEachPosition(op.operand(2)->shape.dims().values(), [&](const Dims& position) {
    if (const std::optional<int64_t> target = map_->Find(position)) updates_[*target] = update;
    ++update;
  });
}

ElementMoves::Source ElementMoves::SourceOf(const Dims& position) const {
  if (op_.Is(Opcode::kConcatenate)) {
    const int64_t dim = op_.dimensions()[0];
    const size_t operand = llvm::upper_bound(ends_, position[dim]) - ends_.begin();
    Dims within = position;
    within[dim] -= operand > 0 ? ends_[operand - 1] : 0;
    return {operand, OffsetAt(within, op_.operand(operand)->shape.dims().values())};
  }
  const Source unchanged{0, OffsetAt(position, op_.shape.dims().values())};
  if (op_.Is(Opcode::kScatter)) {
    const auto update = updates_.find(unchanged.offset);
    return update != updates_.end() ? Source{2, update->second} : unchanged;
  }
  const std::optional<int64_t> offset = map_->Find(position);
  if (op_.Is(Opcode::kDynamicUpdateSlice)) return offset ? Source{1, *offset} : unchanged;
  return offset ? Source{0, *offset} : Source{1, 0};  // A pad's filler.
}

void ForEachPosition(llvm::ArrayRef<int64_t> sizes, llvm::function_ref<void(const Dims&)> visit) {
  Dims position(sizes.size());
  for (int64_t left = Product(sizes); left > 0; --left) {
    visit(position);
    for (size_t dim = sizes.size(); dim-- > 0 && ++position[dim] == sizes[dim];) position[dim] = 0;
  }
}

}  // namespace hlo2cpp

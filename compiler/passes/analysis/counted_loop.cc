#include "compiler/passes/analysis/counted_loop.h"

#include "compiler/passes/analysis/graph.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

// How many steps it takes until `counter direction limit` first fails, if the counter does not
// wrap. `distance` is the limit less the start.
std::optional<Extent> TripCount(Direction direction, Extent distance, int64_t step) {
  if (direction == Direction::kEq) {
    if (!distance.is_static()) return std::nullopt;
    return distance == 0 ? 1 : 0;
  }
  if (direction == Direction::kNe) {
    const std::optional<Extent> trips = ExactQuotient(distance, step);
    return trips && trips->min() >= 0 ? trips : std::nullopt;
  }
  if (direction == Direction::kGt || direction == Direction::kGe) {
    distance = -distance;
    step = -step;
  }
  const Extent room =
      distance - (direction == Direction::kLt || direction == Direction::kGt ? 1 : 0);
  if (room.max() < 0) return 0;
  if (step < 0) return std::nullopt;
  return Max(FloorDiv(room, step) + 1, 0);
}

// Small enough that differences and negations cannot overflow.
bool IsModerate(std::optional<Extent> value) { return value && Holds(ElementType::kS64, *value); }

}  // namespace

std::optional<CountedLoop> AsCountedLoop(const Instruction& while_op) {
  const Instruction& test = *while_op.callees[0]->root;
  if (!test.Is(Opcode::kCompare) || !test.operand(0)->Is(Opcode::kParameter)) return std::nullopt;
  const ElementType type = test.operand(0)->type();
  const size_t counter = test.operand(0)->Get<ParameterNumber>().number;
  const Computation& body = *while_op.callees[1];
  const Instruction& next = *body.root->operand(counter);
  if (!IsInteger(type) || !next.Is(Opcode::kAdd) || next.operand(0) != body.parameters[counter]) {
    return std::nullopt;
  }
  const Literal* increment = SplatValue(*next.operand(1));
  if (increment == nullptr) return std::nullopt;
  // An unsigned counter goes down by adding a large number.
  const int64_t step = llvm::SignExtend64(increment->GetBits(0), BitWidth(type));
  const auto start = SplatExtent(*while_op.operand(counter));
  const auto limit = SplatExtent(*test.operand(1));
  if (step == 0 || !IsModerate(step) || !IsModerate(start) || !IsModerate(limit)) {
    return std::nullopt;
  }
  const auto trip_count = TripCount(test.Get<Comparison>().direction, *limit - *start, step);
  if (!trip_count) return std::nullopt;
  const Extent end = *start + *trip_count * step;
  if (end.min() < LowestInteger(type) || end.max() > HighestInteger(type)) return std::nullopt;
  return CountedLoop{counter, *start, step, *trip_count};
}

}  // namespace hlo2cpp

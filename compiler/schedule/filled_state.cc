#include "compiler/schedule/filled_state.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/value.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"

namespace hlo2cpp {
namespace {

constexpr int kMaxDepth = 4;
constexpr int64_t kMaxTerm = INT32_MAX;  // So that sums cannot overflow.

// The value of `op` when the counter is `at`, if it only adds constants to it or subtracts it.
std::optional<Extent> ValueAt(const Instruction& op, const Instruction& counter, Extent at,
                              int depth = 0) {
  std::optional<Extent> value = &op == &counter ? at : SplatExtent(op);
  if ((op.Is(Opcode::kAdd) || op.Is(Opcode::kSubtract)) && depth < kMaxDepth) {
    const auto lhs = ValueAt(*op.operand(0), counter, at, depth + 1);
    const auto rhs = ValueAt(*op.operand(1), counter, at, depth + 1);
    if (lhs && rhs) value = op.Is(Opcode::kAdd) ? *lhs + *rhs : *lhs - *rhs;
  }
  const bool fits = value && value->min() >= std::max(LowestInteger(op.type()), -kMaxTerm) &&
                    value->max() <= std::min(HighestInteger(op.type()), kMaxTerm);
  return fits ? value : std::nullopt;
}

// Whether the updates of all the trips lie end to end, and cover the array.
bool UpdatesCover(const Instruction& update, const Instruction& counter, const CountedLoop& loop) {
  const Shape& piece = update.operand(1)->shape;
  if (piece.element_count() * loop.trip_count != update.shape.element_count()) return false;
  for (int64_t dim = 0; dim < piece.rank(); ++dim) {
    if (piece.dim(dim) * loop.trip_count != update.shape.dim(dim)) continue;
    const Instruction& start = *update.operand(2 + dim);
    const auto first = ValueAt(start, counter, loop.start);
    const auto last = ValueAt(start, counter, loop.start + (loop.trip_count - 1) * loop.step);
    const Extent end = update.shape.dim(dim) - piece.dim(dim);
    return first && last && ((*first == 0 && *last == end) || (*first == end && *last == 0));
  }
  return false;
}

int64_t UsesOf(const Computation& computation, const Instruction& value) {
  int64_t uses = 0;
  for (const auto& op : computation.instructions) uses += llvm::count(op->operands, &value);
  return uses;
}

}  // namespace

bool IsFilledByLoop(const Instruction& loop, size_t element) {
  const Computation& condition = *loop.callees[0];
  const Computation& body = *loop.callees[1];
  const Instruction& update = *ResultsOf(body)[element];
  // A C++ compiler would warn of a local that it cannot see filled.
  if (!update.Is(Opcode::kDynamicUpdateSlice) || update.operand(0) != body.parameters[element] ||
      update.shape.byte_count().max() <= kTinyBytes) {
    return false;
  }
  const std::optional<CountedLoop> counted = AsCountedLoop(loop);
  return counted && UpdatesCover(update, *body.parameters[counted->counter], *counted) &&
         UsesOf(condition, *condition.parameters[element]) == 0 &&
         UsesOf(body, *update.operand(0)) == 1 && UsesOf(body, update) == 1;
}

}  // namespace hlo2cpp

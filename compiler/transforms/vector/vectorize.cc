#include "compiler/transforms/vector/vectorize.h"

#include <algorithm>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/transforms/clean_up.h"
#include "compiler/transforms/vector/vector_loop.h"
#include "compiler/transforms/vector/vector_plan.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::ir {
namespace {

Opcode MonoidOf(const Op& variable) { return *variable.Get<Variable>().monoid; }

Lanes CappedAt(Lanes lanes, int64_t trips) {
  return {static_cast<int>(std::min<uint64_t>(lanes.cap, llvm::PowerOf2Ceil(trips))), lanes.bits};
}

// Orders a straight body by when each value is ready, which keeps few of a long chain's values
// live.
void OrderByReadiness(Block& body) {
  const auto is_store = [](const std::unique_ptr<Op>& op) { return op->Is<Store>(); };
  const auto is_plain = [&](const std::unique_ptr<Op>& op) {
    return is_store(op) || (op->IsValue() && !op->Is<Bind>());
  };
  if (!llvm::all_of(body, is_plain)) return;
  auto times = ReadyTimes(body);
  std::stable_sort(body.begin(), llvm::find_if(body, is_store),
                   [&](const auto& a, const auto& b) { return times[a.get()] < times[b.get()]; });
}

// Whether `variable` is declared in `before` as its monoid's identity, and stays so until its end.
bool IsStillIdentity(const Op& variable, llvm::ArrayRef<std::unique_ptr<Op>> before) {
  const Constant* initial = variable.operands[0]->AsConstant();
  if (initial == nullptr || initial->bits != IdentityBits(MonoidOf(variable), variable.type))
    return false;
  for (const auto& op : llvm::reverse(before)) {
    if (!op->blocks.empty() || op->Is<Assign>()) return false;
    if (op.get() == &variable) return true;
  }
  return false;
}

Accumulators StartAccumulators(OpBuilder& builder, Op* variable, ElementType type, bool is_scan,
                               Lanes lanes, int count) {
  const Opcode monoid = MonoidOf(*variable);
  Op* initial = builder.Splat(
      is_scan ? builder.Read(variable) : builder.Constant(type, IdentityBits(monoid, type)), lanes);
  Accumulators accumulators(count);
  for (Op*& accumulator : accumulators)
    accumulator = builder.Variable(initial, monoid, variable->name + ".lanes");
  return accumulators;
}

// Combines them in pairs, and then across the lanes.
Op* FoldAccumulators(OpBuilder& builder, Opcode monoid, Accumulators parts) {
  for (Op*& part : parts) part = builder.Read(part);
  for (size_t count = parts.size(); count > 1; count /= 2) {
    for (size_t i = 0; i < count / 2; ++i)
      parts[i] = builder.Compute(monoid, {parts[2 * i], parts[2 * i + 1]});
  }
  return builder.Add({FoldLanes{monoid}, parts[0]->type, {parts[0]}});
}

// Whether running a trip again changes nothing.
bool IsRepeatable(const Op& loop, const Varying& varying) {
  bool reads_own_stores = false;
  Walk(loop.body(), [&](const Op& op) {
    reads_own_stores |= op.IsValue() && op.buffer() != nullptr && op.buffer()->may_change();
  });
  return loop.Get<For>().order == For::Order::kParallel && varying.reduced().empty() &&
         !reads_own_stores;
}

// Every vector is whole, so the loop must have a trip for each lane.
Block VectorizeRepeatableLoop(Function& kernel, const Op& op, int64_t max_lanes) {
  const Varying varying(op);
  const LaneTypes types(op, varying);
  For loop = op.Get<For>();
  const Lanes lanes =
      CappedAt(types.lanes(), std::min(max_lanes, int64_t{1} << llvm::Log2_64(loop.max_trips())));
  loop.may_repeat = loop.max_trips() % lanes.cap != 0;
  Block block;
  OpBuilder builder(kernel, block);
  BuildVectorLoop(builder, op, varying, types, lanes, loop, {});
  return block;
}

// Threads may share the trips of a loop that is not `nested`.
Block VectorizeLoop(Function& kernel, Op& op, int vectors, int64_t max_lanes, bool nested,
                    llvm::ArrayRef<std::unique_ptr<Op>> before) {
  if (op.Get<For>().may_repeat) return VectorizeRepeatableLoop(kernel, op, max_lanes);
  if (vectors > 1) OrderByReadiness(op.body());
  const Varying varying(op);
  const LaneTypes types(op, varying);
  For rest = op.Get<For>();
  const Lanes lanes = CappedAt(types.lanes(), std::min(max_lanes, rest.max_trips()));
  const bool is_scan = rest.order == For::Order::kScan;
  Block block;
  OpBuilder builder(kernel, block);
  llvm::SmallVector<Accumulators> accumulators;
  for (Op* variable : varying.reduced())
    accumulators.push_back(
        StartAccumulators(builder, variable, types.Of(*variable), is_scan, lanes, vectors));

  const int64_t known_multiple =
      rest.length().is_constant() ? rest.length().constant().common_factor() : rest.multiple;
  const int64_t step = int64_t{vectors} * lanes.cap;
  if (known_multiple % step == 0) {
    rest.vectors = vectors;
  } else if (rest.goes_forward() && rest.max_trips() >= step &&
             (vectors > 1 || CountOps(op.body()) <= kMaxPeeledOps)) {
    For main = rest;
    main.vectors = vectors;
    main.end = rest.begin = rest.end - Mod(rest.length(), step);
    BuildVectorLoop(builder, op, varying, types, lanes, main, accumulators);
  }
  const Lanes rest_lanes = accumulators.empty() ? CappedAt(lanes, rest.max_trips()) : lanes;
  rest.is_partial = known_multiple % rest_lanes.cap != 0;
  if (rest.is_partial && nested && rest.trips() && IsRepeatable(op, varying)) {
    // Going back over a few elements is cheaper than leaving lanes out.
    const int64_t whole = CeilDiv(*rest.trips(), rest_lanes.cap) * rest_lanes.cap;
    if (whole <= op.Get<For>().trips()) {
      rest.begin = rest.end - whole;
      rest.is_partial = false;
    }
  }
  BuildVectorLoop(builder, op, varying, types, rest_lanes, rest, accumulators);

  for (const auto [variable, parts] : llvm::zip(varying.reduced(), accumulators)) {
    const Opcode monoid = MonoidOf(*variable);
    Op* total = is_scan ? builder.Add({LastLane(), variable->type, {builder.Read(parts[0])}})
                        : FoldAccumulators(builder, monoid, parts);
    total = builder.Compute(Opcode::kConvert, variable->type, {total});
    if (!is_scan && !IsStillIdentity(*variable, before))
      total = builder.Compute(monoid, {builder.Read(variable), total});
    builder.Assign(variable, total);
  }
  return block;
}

void VectorizeIn(Function& kernel, Block& block, const VectorPlan& plan, int64_t max_lanes) {
  for (size_t i = block.size(); i-- > 0;) {
    if (const int vectors = plan.lookup(block[i].get())) {
      Splice(block, i,
             VectorizeLoop(kernel, *block[i], vectors, max_lanes, &block != &kernel.body,
                           {block.data(), i}));
    } else {
      for (Block& inner : block[i]->blocks) VectorizeIn(kernel, inner, plan, max_lanes);
    }
  }
}

}  // namespace

void Vectorize(Function& kernel) {
  VectorizeIn(kernel, kernel.body, PlanVectors(kernel, kernel.notes), kVectorBytes);
  RemoveDeadOps(kernel.body);
}

void VectorizeForOneLane(Function& kernel) {
  VectorizeIn(kernel, kernel.body, PlanOneLane(kernel), 1);
  RemoveDeadOps(kernel.body);
}

}  // namespace hlo2cpp::ir

#include "compiler/transforms/vector/vector_plan.h"

#include <algorithm>
#include <cstdlib>

#include "compiler/transforms/vector/varying.h"

namespace hlo2cpp::ir {
namespace {

// In about half cycles.
constexpr double kLoopCost = 1;
constexpr double kLaneAccessCost = 4;  // For each lane of a gather or of a strided store.
constexpr double kFoldCost = 14;
constexpr double kPartialCost = 3;
constexpr double kScanLatency = 4;
constexpr double kScanSteps = 5;  // Within a vector, and then from it to the next.

// Processors look about this many ops ahead, so shorter iterations overlap by themselves.
constexpr int64_t kLookAhead = 64;
constexpr int64_t kMaxUnrolledCost = 2400;

double ScalarCost(const Op& op) {
  if (const std::optional<Opcode> opcode = op.opcode()) return Info(*opcode).cost;
  if (op.Is<Round, Encode, Decode>()) return 4;
  if (op.Is<Constant, Read, Bind>()) return 0;
  const Index index = op.index();
  return 1 + (index.is_affine() ? 0 : static_cast<double>(index.size()));
}

// No target has these as vector instructions.
bool GoesLaneByLane(const Op& op) {
  const bool divides = op.Computes(Opcode::kDivide) || op.Computes(Opcode::kRemainder);
  return IsInteger(op.type) &&
         ((divides && BitWidth(op.type) == 64) || op.Computes(Opcode::kPower) ||
          op.Computes(Opcode::kCountLeadingZeros));
}

double TotalCost(const Block& block) {
  double cost = 0;
  Walk(block, [&](const Op& op) { cost += ScalarCost(op); });
  return cost;
}

class Planner {
 public:
  // Adds the best choices within `block` to `plan`, and returns the cost with them.
  double PlanBlock(const Block& block, VectorPlan& plan) const {
    double cost = 0;
    for (const auto& op : block) {
      if (op->Is<For>()) {
        cost += PlanLoop(*op, plan);
        continue;
      }
      cost += ScalarCost(*op);
      for (const Block& inner : op->blocks) cost += PlanBlock(inner, plan);
    }
    return cost;
  }

 private:
  double PlanLoop(const Op& loop, VectorPlan& plan) const {
    const int64_t trips = loop.Get<For>().max_trips();
    if (loop.Get<For>().is_copy) return 0;
    VectorPlan inner;
    const double wait = loop.Get<For>().order == For::Order::kScan ? kScanLatency : 0;
    const double scalar_cost =
        static_cast<double>(trips) * (kLoopCost + wait + PlanBlock(loop.body(), inner));
    const Varying varying(loop);
    if (varying.is_vectorizable()) {
      const int64_t cap = varying.lanes().cap;
      const double vector_cost =
          static_cast<double>(CeilDiv(trips, cap)) *
              (VectorCost(loop.body(), varying, std::min(trips, cap)) + wait * kScanSteps) +
          (trips % cap != 0 ? kPartialCost : 0) +
          kFoldCost * static_cast<double>(varying.reduced().size());
      if (vector_cost < scalar_cost) {
        plan[&loop] = ChooseUnroll(loop, varying);
        return vector_cost;
      }
    }
    plan.insert(inner.begin(), inner.end());
    return scalar_cost;
  }

  double VectorCost(const Block& block, const Varying& varying, int64_t lanes) const {
    double cost = kLoopCost;
    for (const auto& run : InterleavedStores(block, varying)) {
      cost -= static_cast<double>(run.size()) * (kLaneAccessCost * static_cast<double>(lanes) - 4);
    }
    for (const auto& op : block) {
      if (!op->blocks.empty()) {
        const int64_t trips = op->Is<For>() ? op->Get<For>().max_trips() : 1;
        cost += static_cast<double>(trips) * VectorCost(op->body(), varying, lanes);
      } else if (varying.MemberOfGroups(*op)) {
        cost += static_cast<double>(*varying.Stride(op->index()));
      } else if (op->buffer() != nullptr && varying.Varies(op->index())) {
        cost += AccessCost(*op, varying.Stride(op->index()), lanes);
      } else if (varying.Varies(op.get()) && GoesLaneByLane(*op)) {
        cost += (ScalarCost(*op) + kLaneAccessCost) * static_cast<double>(lanes);
      } else {
        cost += ScalarCost(*op);
      }
    }
    return cost;
  }

  static double AccessCost(const Op& op, std::optional<int64_t> stride, int64_t lanes) {
    if (stride == 1) return 1;
    if (op.Is<Load>() && stride && *stride >= -1 && *stride <= kMaxGroupSize) {
      return 2 * static_cast<double>(std::abs(*stride));
    }
    return kLaneAccessCost * static_cast<double>(lanes) + (stride ? 0 : 4 * ScalarCost(op));
  }

  // Enough to hide the latency of accumulators, or of one long chain of dependent ops.
  static int ChooseUnroll(const Op& loop, const Varying& varying) {
    if (loop.Get<For>().order == For::Order::kScan) return 1;
    const auto cost = static_cast<int64_t>(TotalCost(loop.body()));
    int64_t accumulators = static_cast<int64_t>(varying.reduced().size());
    Walk(loop.body(), [&](const Op& op) { accumulators += op.Is<Variable>() ? 1 : 0; });
    int64_t wanted = 1;
    if (accumulators > 0) {
      wanted = cost > kLookAhead / 2
                   ? 1
                   : (varying.reduced().empty() ? 8 : 4) / (accumulators > 2 ? 2 : 1);
      if (HasLoop(loop.body()) && cost <= 4 * kLookAhead) wanted = std::max<int64_t>(wanted, 2);
    } else if (cost > kLookAhead / 2) {
      int64_t latency = 0;
      for (const auto& [op, time] : ReadyTimes(loop.body())) latency = std::max(latency, time);
      wanted = latency > 3 * cost ? 8 : 4 * latency > 3 * cost ? 4 : 3 * latency > cost ? 2 : 1;
    }
    const int64_t vectors =
        loop.Get<For>().trips().value_or(loop.Get<For>().multiple) / varying.lanes().cap;
    // More accumulators of one sum repay their combining only over several iterations.
    const int64_t most = varying.reduced().empty() ? vectors : vectors / 2;
    while (wanted > 1 && (wanted > most || wanted * cost > kMaxUnrolledCost)) wanted /= 2;
    return static_cast<int>(wanted);
  }
};

}  // namespace

VectorPlan PlanVectors(const Function& kernel) {
  VectorPlan plan;
  Planner().PlanBlock(kernel.body, plan);
  return plan;
}

llvm::DenseMap<const Op*, int64_t> ReadyTimes(const Block& block) {
  llvm::DenseMap<const Op*, int64_t> times;
  for (const auto& op : block) {
    int64_t start = 0;
    for (const Op* operand : op->operands) start = std::max(start, times.lookup(operand));
    const auto cost = static_cast<int64_t>(ScalarCost(*op));
    times[op.get()] = start + (op->opcode() && IsFloat(op->type) ? 2 + 2 * cost : cost);
  }
  return times;
}

}  // namespace hlo2cpp::ir

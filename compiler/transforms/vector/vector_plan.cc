#include "compiler/transforms/vector/vector_plan.h"

#include <algorithm>
#include <cstdlib>

#include "compiler/cost/cost_model.h"
#include "compiler/cost/decision.h"
#include "compiler/transforms/vector/lane_types.h"
#include "compiler/transforms/vector/varying.h"

namespace hlo2cpp::ir {
namespace {

// Of a loop's body, once it is repeated for each vector in flight: a few seconds of compiling.
constexpr int64_t kMaxUnrolledCost = 4 * kMaxCodeGrowth;
// Three quarters of those that AVX2 has, since a spill inside a `while` is paid on every trip.
constexpr int64_t kRegistersForState = 12;
constexpr int64_t kMaxPermutedStride = 4;  // Of rt::LoadStrided.
constexpr double kScanLatency = kLatencyCycles;
// So many independent chains of multiply-adds keep every pipe busy.
constexpr int64_t kChainsToFillPipes = kOpsPerCycle * kLatencyCycles;

double ScalarCost(const Op& op) {
  if (const std::optional<Opcode> opcode = op.opcode()) return Info(*opcode).cost;
  if (op.Is<Round, Encode, Decode>()) return kNarrowingCost;
  if (op.Is<Constant, Read, Bind>()) return 0;
  const Index index = op.index();
  return 1 + (index.is_affine() ? 0 : static_cast<double>(index.size()));
}

// No target has these as vector instructions.
bool GoesLaneByLane(const Op& op, const Varying& varying) {
  const bool divides = op.Computes(Opcode::kDivide) || op.Computes(Opcode::kRemainder);
  return IsInteger(op.type) &&
         ((divides && BitWidth(op.type) == 64 && varying.Varies(op.operands[1])) ||
          op.Computes(Opcode::kPower) || op.Computes(Opcode::kCountLeadingZeros));
}

double TotalCost(const Block& block) {
  double cost = 0;
  Walk(block, [&](const Op& op) { cost += ScalarCost(op); });
  return cost;
}

int64_t Latency(const Block& block) {
  int64_t latency = 0;
  for (const auto& [op, time] : ReadyTimes(block)) latency = std::max(latency, time);
  return latency;
}

class Planner {
 public:
  // Adds the best choices within `block` to `plan`, and returns the cost with them.
  double PlanBlock(const Block& block, VectorPlan& plan) {
    double cost = 0;
    for (const auto& op : block) {
      if (op->Is<For>()) {
        cost += PlanLoop(*op, plan);
        continue;
      }
      cost += ScalarCost(*op);
      for (const Block& inner : op->blocks) cost += ExpectedTrips(*op) * PlanBlock(inner, plan);
    }
    return cost;
  }

  // For the innermost loops outside vector loops.
  void Explain(const Block& block, const VectorPlan& plan, std::vector<std::string>& notes) const {
    for (const auto& op : block) {
      if (plan.count(op.get()) != 0) continue;
      for (const Block& inner : op->blocks) Explain(inner, plan, notes);
      if (reasons_.count(op.get()) == 0 || HasLoop(op->body())) continue;
      notes.push_back(message::Compose("a loop of ", op->Get<For>().max_trips(),
                                       " trips is scalar: ", reasons_.lookup(op.get())));
    }
  }

 private:
  double PlanLoop(const Op& loop, VectorPlan& plan) {
    const int64_t trips = loop.Get<For>().max_trips();
    if (loop.Get<For>().is_copy) return 0;
    VectorPlan inner;
    const double wait = loop.Get<For>().order == For::Order::kScan ? kScanLatency : 0;
    const double scalar_cost =
        static_cast<double>(trips) * (kLoopCost + wait + PlanBlock(loop.body(), inner));
    const Varying varying(loop);
    if (varying.is_vectorizable()) {
      const int64_t cap = LaneTypes(loop, varying).lanes().cap;
      const double vector_cost =
          static_cast<double>(CeilDiv(trips, cap)) *
              (VectorCost(loop.body(), varying, std::min(trips, cap)) + wait * kScanSteps) +
          (trips % cap != 0 ? kPartialCost : 0) +
          kFoldCost * static_cast<double>(varying.reduced().size());
      if (vector_cost < scalar_cost) {
        plan[&loop] = ChooseUnroll(loop, varying, cap);
        return vector_cost;
      }
      reasons_[&loop] =
          message::Compose("vectors would take ", static_cast<int64_t>(vector_cost),
                           " ops, and scalars take ", static_cast<int64_t>(scalar_cost));
    } else {
      reasons_[&loop] = varying.obstacle();
    }
    plan.insert(inner.begin(), inner.end());
    return scalar_cost;
  }

  double VectorCost(const Block& block, const Varying& varying, int64_t lanes) const {
    double cost = kLoopCost;
    for (const auto& run : InterleavedStores(block, varying)) {
      // Below, each is charged for every lane. Interleaved, a whole vector costs what one lane
      // does.
      cost -= static_cast<double>(run.size()) * kLaneAccessCost * static_cast<double>(lanes - 1);
    }
    for (const auto& op : block) {
      if (!op->blocks.empty()) {
        cost += ExpectedTrips(*op) * VectorCost(op->body(), varying, lanes);
      } else if (varying.MemberOfGroups(*op)) {
        cost += std::min(static_cast<double>(varying.Stride(op->index())->value()),
                         kLaneAccessCost + 2);
      } else if (op->buffer() != nullptr && varying.Varies(op->index())) {
        cost += AccessCost(*op, varying.Stride(op->index()), lanes);
      } else if (varying.Varies(op.get()) && GoesLaneByLane(*op, varying)) {
        cost += (ScalarCost(*op) + kLaneAccessCost) * static_cast<double>(lanes);
      } else {
        cost += ScalarCost(*op);
      }
    }
    return cost;
  }

  static double AccessCost(const Op& op, std::optional<Extent> stride, int64_t lanes) {
    if (stride == 1) return 1;
    const std::optional<int64_t> number = stride ? stride->AsNumber() : std::nullopt;
    if (op.Is<Load>() && number && *number >= -1 && *number <= kMaxPermutedStride) {
      return 2 * static_cast<double>(std::abs(*number));
    }
    return kLaneAccessCost * static_cast<double>(lanes) + (stride ? 0 : 4 * ScalarCost(op));
  }

  // Enough to hide the latency of accumulators, or of one long chain of dependent ops.
  static int ChooseUnroll(const Op& loop, const Varying& varying, int64_t cap) {
    if (loop.Get<For>().order == For::Order::kScan) return 1;
    const auto cost = static_cast<int64_t>(TotalCost(loop.body()));
    int64_t accumulators = static_cast<int64_t>(varying.reduced().size());
    Walk(loop.body(), [&](const Op& op) { accumulators += op.Is<Variable>() ? 1 : 0; });
    int64_t wanted = 1;
    const auto is_while = [](const std::unique_ptr<Op>& op) { return op->Is<While>(); };
    if (const auto inner = llvm::find_if(loop.body(), is_while); inner != loop.body().end()) {
      // Each trip waits for the last.
      const Block& trip = (*inner)->body();
      const auto count = [&](auto kind) {
        return llvm::count_if(trip,
                              [](const auto& op) { return op->template Is<decltype(kind)>(); });
      };
      const int64_t ops = static_cast<int64_t>(TotalCost(trip)) - count(Assign());
      wanted = std::min(CeilDiv(kOpsPerCycle * Latency(trip), std::max<int64_t>(ops, 1)) * 2,
                        kRegistersForState / std::max<int64_t>(count(Assign()), 1));
      // Lanes that could leave wait for the slowest of all those in flight.
      if (count(BreakUnless()) != 0) wanted /= 2;
      wanted = std::max<int64_t>(wanted, 1);
    } else if (accumulators > 0 && cost <= kLookAheadOps / 2) {
      // Half as many where they must be folded at the end, and again where each has several sums.
      wanted =
          kChainsToFillPipes / (varying.reduced().empty() ? 1 : 2) / (accumulators > 2 ? 2 : 1);
    } else if (accumulators > 0 && HasLoop(loop.body())) {
      wanted = cost <= 4 * kLookAheadOps ? 2 : 1;
    } else if (cost > kLookAheadOps / 2) {
      const int64_t latency = Latency(loop.body());
      wanted = latency > 2 * cost ? 8 : 4 * latency > 3 * cost ? 4 : 3 * latency > cost ? 2 : 1;
    }
    const For& bounds = loop.Get<For>();
    const int64_t vectors = (bounds.goes_forward() ? bounds.max_trips() : bounds.multiple) / cap;
    // More accumulators of one sum repay their combining only over several iterations.
    const int64_t most = varying.reduced().empty() ? vectors : vectors / 2;
    while (wanted > 1 && (wanted > most || wanted * cost > kMaxUnrolledCost)) wanted /= 2;
    return static_cast<int>(wanted);
  }

  llvm::DenseMap<const Op*, std::string> reasons_;  // Why each loop is not vectorised itself.
};

// Few enough for the registers of a 32-bit core, and if possible a number that leaves no rest.
int SumsInFlight(const Op& loop) {
  constexpr int kMostSums = 8;
  const For& header = loop.Get<For>();
  const bool reduces = !Varying(loop).reduced().empty();
  const bool holds_sums =
      HasLoop(loop.body()) && llvm::any_of(loop.body(), [](const auto& op) {
        return op->template Is<Variable>() && op->template Get<Variable>().monoid;
      });
  if (header.order == For::Order::kScan || !header.has_constant_bounds() ||
      (!reduces && !holds_sums) || 2 * TotalCost(loop.body()) > kLookAheadOps)
    return 1;
  // A short reduction does not repay the code for its rest and its fold.
  if (reduces) return header.max_trips() >= 4 * kMostSums ? kMostSums / 2 : 1;
  for (int sums = kMostSums; sums >= kMostSums / 2; --sums) {
    if (header.max_trips() % sums == 0) return sums;
  }
  return static_cast<int>(std::min<int64_t>(header.max_trips(), kMostSums));
}

}  // namespace

VectorPlan PlanOneLane(const Function& kernel) {
  VectorPlan plan;
  Planner().PlanBlock(kernel.body, plan);
  for (auto& [loop, vectors] : plan) vectors = SumsInFlight(*loop);
  return plan;
}

VectorPlan PlanVectors(const Function& kernel, std::vector<std::string>& notes) {
  VectorPlan plan;
  Planner planner;
  planner.PlanBlock(kernel.body, plan);
  planner.Explain(kernel.body, plan, notes);
  return plan;
}

double PlannedCost(const Function& kernel) {
  VectorPlan plan;
  return Planner().PlanBlock(kernel.body, plan);
}

double ExpectedTrips(const Op& op) {
  if (op.Is<For>()) return static_cast<double>(op.Get<For>().max_trips());
  return op.Is<While>() ? static_cast<double>(op.Get<While>().trips.value_or(kGuessedTrips).max())
                        : 1;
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

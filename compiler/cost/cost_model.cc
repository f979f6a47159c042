#include "compiler/cost/cost_model.h"

#include <algorithm>

#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

// Of one core, reading from each level.
constexpr double kL2BytesPerCycle = 32;
constexpr double kL3BytesPerCycle = 16;
constexpr double kMemoryBytesPerCycle = 8;

// A task is four times as long as its handoff. More than sixteen for each core balance no better.
constexpr double kHandoffsPerTask = 4;
constexpr int64_t kTasksPerCore = 16;
// Between cores that share no cache, a handoff takes several times as long, and the loop's data
// crosses too. Less work than this then takes longer on two threads than on one.
constexpr double kMinTasks = 8;

// Loops take about twice the micro-kernel's time, so they lose once that is as long as a call.
constexpr auto kMinMultiplyAdds =
    static_cast<int64_t>(Machine().routine_call_cycles * kMultiplyAddsPerCycle);

}  // namespace

double VectorCycles(double work, int64_t element_bytes) {
  // Narrower elements are widened to 32 bits.
  return work * static_cast<double>(std::max<int64_t>(element_bytes, 4)) / kVectorBytes /
         kOpsPerCycle;
}

double CyclesPerByte(const Machine& machine, double working_set) {
  const auto fits = [&](int64_t cache) { return working_set <= static_cast<double>(cache); };
  if (fits(machine.l1_bytes)) return 0;
  return 1 / (fits(machine.l2_bytes)   ? kL2BytesPerCycle
              : fits(machine.l3_bytes) ? kL3BytesPerCycle
                                       : kMemoryBytesPerCycle);
}

double KernelCycles(const Machine& machine, double arithmetic_cycles, double bytes) {
  return std::max(arithmetic_cycles, bytes * CyclesPerByte(machine, bytes));
}

double LeastCyclesForThreads(const Machine& machine) {
  return kMinTasks * kHandoffsPerTask * machine.handoff_cycles;
}

int64_t TaskCount(const Machine& machine, double cycles) {
  const double tasks = cycles / (kHandoffsPerTask * machine.handoff_cycles);
  if (tasks < kMinTasks) return 1;
  return static_cast<int64_t>(std::min(tasks, static_cast<double>(kTasksPerCore * machine.cores)));
}

double Imbalance(const Machine& machine, int64_t tasks) {
  const auto slots = static_cast<double>(llvm::alignTo(tasks, machine.cores));
  return (slots / static_cast<double>(tasks) - 1) / 2;
}

bool IsWorthAGemmCall(int64_t m, int64_t n, int64_t k) {
  // The micro-kernel stores a tile for each `k` steps, and a loop would write such a sum out.
  if (k < kMaxUnrolledTrips - 1 || (m == 1 && n == 1)) return false;
  return m * n >= static_cast<int64_t>(llvm::divideCeil(kMinMultiplyAdds, k));
}

bool IsWorthAConvolutionCall(int64_t features, double multiply_adds) {
  // With fewer features than two by two, there is no matrix. Listing offsets doubles a call's cost.
  return features >= 4 && multiply_adds >= 2 * kMinMultiplyAdds;
}

double ProductCallCycles(const Machine& machine, int64_t rhs_elements, int64_t lane_bytes,
                         bool packs_rhs) {
  constexpr double kIdleRows = 2;  // On average, of the micro-kernel's six in its last strip.
  const auto elements = static_cast<double>(rhs_elements);
  const double bytes = elements * static_cast<double>(lane_bytes);
  // The micro-kernel is built to read it from half of the second cache.
  const bool is_fetched = 2 * bytes > static_cast<double>(machine.l2_bytes);
  return machine.routine_call_cycles +
         VectorCycles(elements * (kIdleRows + (packs_rhs ? kStoreCost : 0)), lane_bytes) +
         (is_fetched ? bytes * CyclesPerByte(machine, 2 * bytes) : 0);
}

}  // namespace hlo2cpp

// The processor that code is planned for. It is nominal, a recent x86-64 core, so that the same
// module gives the same code wherever it is compiled.
#ifndef HLO2CPP_COMPILER_COST_MACHINE_H_
#define HLO2CPP_COMPILER_COST_MACHINE_H_

#include <cstdint>

namespace hlo2cpp {

// The core. AVX2 and NEON have narrower vectors, but much the same ratios between costs.
inline constexpr int64_t kVectorBytes = 64;
inline constexpr int64_t kVectorLanes = kVectorBytes / 4;  // Of f32.
inline constexpr int64_t kVectorRegisters = 32;
inline constexpr int64_t kOpsPerCycle = 2;    // Pipes for arithmetic, on vectors or on scalars.
inline constexpr int64_t kLatencyCycles = 4;  // Of a multiply-add.
inline constexpr int64_t kLookAheadOps = 64;  // The ops that can wait in its vector scheduler.
inline constexpr int64_t kCacheLineBytes = 64;
inline constexpr double kCyclesPerSecond = 3.5e9;

// What lies round the core.
struct Machine {
  int64_t l1_bytes = 48 << 10;
  int64_t l2_bytes = 1 << 20;
  int64_t l3_bytes = 32 << 20;
  int64_t cores = 4;
  // Calling a kernel, starting its loops, and mispredicting their ends.
  double kernel_call_cycles = 40;
  // A routine also works out its blocking, and fills and drains the micro-kernel.
  double routine_call_cycles = 256;
  // Handing a task to a waiting thread moves a few cache lines between cores.
  double handoff_cycles = 470;
  // It has one lane and little RAM, and its weights lie in flash.
  bool is_microcontroller = false;

  // For --freestanding.
  static constexpr Machine Microcontroller() {
    Machine machine;
    machine.cores = 1;
    machine.handoff_cycles = 1e18;  // No work is worth a task.
    machine.is_microcontroller = true;
    return machine;
  }

  // With it, small modules are planned as large ones are, which is how tests reach every plan.
  Machine ShrunkBy(int64_t factor) const {
    const auto divisor = static_cast<double>(factor);
    return {l1_bytes / factor,
            l2_bytes / factor,
            l3_bytes / factor,
            cores,
            kernel_call_cycles / divisor,
            routine_call_cycles / divisor,
            handoff_cycles / divisor,
            is_microcontroller};
  }
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COST_MACHINE_H_

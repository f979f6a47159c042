// What a run of a partitioned module sends, for `hlo2cpp inspect`.
#ifndef HLO2CPP_COMPILER_COMMANDS_INSPECT_TRAFFIC_H_
#define HLO2CPP_COMPILER_COMMANDS_INSPECT_TRAFFIC_H_

#include <cstdint>
#include <deque>

#include "compiler/ir/kernel_record.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp {

// Both count, for each transfer, a message from its busiest rank to each other that it sends to.
// MPI may forward those of a large group in fewer.
void PrintTraffic(const std::deque<ir::KernelRecord>& kernels, int64_t ranks);
llvm::json::Object TrafficToJson(const std::deque<ir::KernelRecord>& kernels, int64_t ranks);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_INSPECT_TRAFFIC_H_

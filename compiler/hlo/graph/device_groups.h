// Which ranks a collective joins. A rank is a device: replica * partitions + partition.
//
// The numbers in a collective's groups are replicas if it has no channel. With one they are
// partitions in all-to-all, collective-broadcast and collective-permute. In the other ops they are
// ranks if `use_global_device_ids` is set, and otherwise replicas, each with all of its partitions.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_DEVICE_GROUPS_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_DEVICE_GROUPS_H_

#include <cstdint>

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// A few bytes of text can stand for a list of every rank, so this bounds the compiler's memory.
inline constexpr int64_t kMaxRanks = 1 << 14;

// Sets `devices` and `receives` from the rest.
void CountDevices(const Module& module, Opcode opcode, Collective& collective);

// Whether the op's result depends on other devices, or on which device runs it.
bool InvolvesRanks(const Module& module, const Instruction& op);

// How many ranks run the module. It is 1 unless the module is what XLA's partitioner leaves for
// each device: one from before that names its partitions too, but has the whole arrays.
int64_t RankCount(const Module& module);

// The op's groups, with every rank once; or its pairs, with none twice on one side.
llvm::Expected<DeviceGroups> RankGroups(const Module& module, const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_DEVICE_GROUPS_H_

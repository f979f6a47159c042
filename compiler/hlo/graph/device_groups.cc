#include "compiler/hlo/graph/device_groups.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "compiler/hlo/graph/message.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// What the numbers in a collective's groups stand for. Number i is `width` ranks from i * stride
// on, and the groups repeat `copies` times, `copy_stride` ranks apart.
struct Numbering {
  llvm::StringRef noun;
  int64_t count;
  int64_t stride = 1;
  int64_t width = 1;
  int64_t copies = 1;
  int64_t copy_stride = 1;
};

Numbering NumberingOf(const Module& module, Opcode opcode, const Collective& collective) {
  const int64_t partitions = module.partition_count, replicas = module.device_count / partitions;
  if (collective.channel < 0) return {"replica", replicas, partitions, 1, partitions};
  if (opcode == Opcode::kAllToAll || opcode == Opcode::kCollectiveBroadcast ||
      opcode == Opcode::kCollectivePermute) {
    return {"partition", partitions, 1, 1, replicas, partitions};
  }
  if (collective.uses_global_ids) return {"device", module.device_count};
  return {"replica", replicas, partitions, partitions};
}

llvm::Error CheckGroups(const Instruction& op, const DeviceGroups& groups,
                        const Numbering& numbering) {
  const auto refuse = [&](const char* verb, int64_t number, const std::string& rest) {
    return ErrorAt(op.origin.location,
                   message::Compose(Name(op.opcode), " ", message::Quoted{op.name()}, verb,
                                    numbering.noun, " ", number, rest));
  };
  const bool has_pairs = op.Is(Opcode::kCollectivePermute);
  std::vector<bool> is_seen((has_pairs ? 2 : 1) * numbering.count);
  for (const std::vector<int64_t>& group : groups) {
    for (size_t i = 0; i < group.size(); ++i) {
      if (group[i] < 0 || group[i] >= numbering.count) {
        return refuse(" names ", group[i],
                      message::Compose(", but the module has only ", numbering.count));
      }
      const size_t place = group[i] + (has_pairs && i == 1 ? numbering.count : 0);
      if (is_seen[place]) return refuse(" names ", group[i], " twice");
      is_seen[place] = true;
    }
  }
  const auto missing = llvm::find(is_seen, false);
  if (has_pairs || missing == is_seen.end()) return llvm::Error::success();
  return refuse(" has ", missing - is_seen.begin(), " in none of its groups");
}

}  // namespace

void CountDevices(const Module& module, Opcode opcode, Collective& collective) {
  if (opcode == Opcode::kCollectivePermute) {
    collective.devices = collective.groups.empty() ? 1 : module.partition_count;
    collective.receives = false;
    for (const std::vector<int64_t>& pair : collective.groups) {
      collective.devices = std::max({collective.devices, pair[0] + 1, pair[1] + 1});
      collective.receives |= pair[1] == 0;
    }
    return;
  }
  const Numbering numbering = NumberingOf(module, opcode, collective);
  int64_t largest = 0;
  for (const std::vector<int64_t>& group : collective.groups)
    largest = std::max(largest, static_cast<int64_t>(group.size()));
  if (llvm::MulOverflow(largest > 0 ? largest : numbering.count, numbering.width,
                        collective.devices) != 0) {
    collective.devices = module.device_count;
  }
}

bool InvolvesRanks(const Module& module, const Instruction& op) {
  if (op.Is(Opcode::kPartitionId) || op.Is(Opcode::kReplicaId)) return module.device_count > 1;
  const auto* collective = op.GetIf<Collective>();
  return collective != nullptr && collective->devices > 1;
}

int64_t RankCount(const Module& module) {
  if (module.partition_count == 1) return 1;
  const auto involves_ranks = [&](const auto& computation) {
    return llvm::any_of(computation->instructions,
                        [&](const auto& op) { return InvolvesRanks(module, *op); });
  };
  const bool is_partitioned =
      module.is_partitioned || llvm::any_of(module.computations, involves_ranks);
  return is_partitioned ? module.device_count : 1;
}

llvm::Expected<DeviceGroups> RankGroups(const Module& module, const Instruction& op) {
  const auto& collective = op.Get<Collective>();
  const Numbering numbering = NumberingOf(module, op.opcode, collective);
  DeviceGroups written = collective.groups;
  llvm::erase_if(written, [](const std::vector<int64_t>& group) { return group.empty(); });
  if (written.empty() && !op.Is(Opcode::kCollectivePermute)) {
    std::vector<int64_t>& everyone = written.emplace_back(numbering.count);
    std::iota(everyone.begin(), everyone.end(), 0);
  }
  if (llvm::Error error = CheckGroups(op, written, numbering)) return error;
  DeviceGroups groups;
  for (int64_t copy = 0; copy < numbering.copies; ++copy) {
    for (const std::vector<int64_t>& numbers : written) {
      std::vector<int64_t>& ranks = groups.emplace_back();
      for (const int64_t number : numbers) {
        for (int64_t i = 0; i < numbering.width; ++i)
          ranks.push_back(copy * numbering.copy_stride + number * numbering.stride + i);
      }
    }
  }
  llvm::sort(groups);  // So that two spellings of them are equal.
  return groups;
}

}  // namespace hlo2cpp

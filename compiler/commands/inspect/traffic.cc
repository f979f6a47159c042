#include "compiler/commands/inspect/traffic.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/commands/report_format.h"
#include "compiler/routines/transfers.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

struct Transfer {
  const ir::KernelRecord* kernel;
  const char* kind;
  int64_t arrays;
  int64_t messages;
  int64_t bytes;  // Of each message.
  bool is_overlapped;
};

struct Traffic {
  explicit Traffic(const std::deque<ir::KernelRecord>& kernels) {
    constexpr const char* kKinds[] = {"gather", "all-to-all", "permute"};
    for (const ir::KernelRecord& kernel : kernels) {
      for (const Instruction* op : kernel.ops) {
        if (!IsTransferCall(*op, kStartTarget)) continue;
        const Route& route = *RouteOf(*op);
        const Transfer& transfer = transfers.emplace_back(
            Transfer{&kernel, kKinds[static_cast<int>(route.kind)],
                     static_cast<int64_t>(op->operands.size()), PeerCount(route), BytesPerPeer(*op),
                     op->Get<CustomCall>().config == kOverlapped});
        messages += kernel.calls * static_cast<double>(transfer.messages);
        bytes += kernel.calls * static_cast<double>(transfer.messages * transfer.bytes);
      }
    }
  }

  std::vector<Transfer> transfers;
  double messages = 0;
  double bytes = 0;
};

}  // namespace

void PrintTraffic(const std::deque<ir::KernelRecord>& kernels, int64_t ranks) {
  const Traffic traffic(kernels);
  llvm::outs() << llvm::formatv("\nEach of {0} ranks sends at most {1} in {2:f0} messages:\n",
                                ranks, WithUnit(traffic.bytes, "B"), traffic.messages);
  std::vector<std::vector<std::string>> rows = {
      {"calls", "transfer", "arrays", "messages", "each", "overlapped", "kernel"}};
  for (const Transfer& transfer : traffic.transfers) {
    rows.push_back({llvm::formatv("{0:f0}", transfer.kernel->calls), transfer.kind,
                    std::to_string(transfer.arrays), std::to_string(transfer.messages),
                    WithUnit(static_cast<double>(transfer.bytes), "B"),
                    transfer.is_overlapped ? "yes" : "no",
                    "#" + std::to_string(transfer.kernel->number)});
  }
  if (!traffic.transfers.empty()) PrintTable(rows);
}

llvm::json::Object TrafficToJson(const std::deque<ir::KernelRecord>& kernels, int64_t ranks) {
  const Traffic traffic(kernels);
  llvm::json::Array transfers;
  for (const Transfer& transfer : traffic.transfers) {
    transfers.push_back(
        llvm::json::Object{{"kernel", static_cast<int64_t>(transfer.kernel->number)},
                           {"kind", transfer.kind},
                           {"calls", JsonNumber(transfer.kernel->calls)},
                           {"arrays", transfer.arrays},
                           {"messages", transfer.messages},
                           {"bytes_each", transfer.bytes},
                           {"overlapped", transfer.is_overlapped}});
  }
  return llvm::json::Object{{"ranks", ranks},
                            {"messages", JsonNumber(traffic.messages)},
                            {"bytes", JsonNumber(traffic.bytes)},
                            {"transfers", std::move(transfers)}};
}

}  // namespace hlo2cpp

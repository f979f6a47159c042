#include "compiler/routines/transfers.h"

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kRequestBytes = 64;  // As in runtime/mpi/transfers.h, which only MPI can compile.

int64_t BytesPerPeer(const Route& route, const Shape& operand) {
  return operand.byte_count().value() / (route.kind == Route::Kind::kAllToAll ? WidthOf(route) : 1);
}

}  // namespace

int64_t WidthOf(const Route& route) {
  size_t width = 0;
  for (const std::vector<int64_t>& group : route.groups) width = std::max(width, group.size());
  return static_cast<int64_t>(width);
}

int64_t BytesPerPeer(const Instruction& op) {
  int64_t bytes = 0;
  for (const Instruction* operand : op.operands)
    bytes += BytesPerPeer(*RouteOf(op), operand->shape);
  return bytes;
}

int64_t MessageBytes(const Route& route, int64_t bytes_per_peer) {
  const int64_t rows = WidthOf(route) * (route.kind == Route::Kind::kAllToAll ? 2 : 1);
  return kRequestBytes + rows * bytes_per_peer;
}

int64_t PeerCount(const Route& route) {
  if (route.kind != Route::Kind::kPermute) return WidthOf(route) - 1;
  return llvm::any_of(route.groups, [](const auto& pair) { return pair[0] != pair[1]; }) ? 1 : 0;
}

Routine DescribeTransferCall(const Instruction& op) {
  Routine routine(op);
  routine.header = "runtime/mpi/transfers.h";
  routine.takes_ranks = true;
  if (IsTransferCall(op, kRankTarget)) {
    routine.function = "GetRank";
    return routine;
  }
  const bool is_start = IsTransferCall(op, kStartTarget);
  assert(is_start || IsTransferCall(op, kFinishTarget));
  const Route& route = *RouteOf(op);
  std::vector<std::string> bytes;
  for (const Instruction* operand : (is_start ? op : *op.operand(0)).operands)
    bytes.push_back(std::to_string(BytesPerPeer(route, operand->shape)));
  routine.function = is_start ? "StartTransfer" : "FinishTransfer";
  routine.settings = {"/*bytes=*/{" + llvm::join(bytes, ", ") + "}"};
  if (is_start) {
    const bool is_overlapped = op.Get<CustomCall>().config == kOverlapped;
    routine.settings.push_back(FlagSetting("overlapped", is_overlapped));
    routine.lists_operands = true;
  }
  return routine;
}

}  // namespace hlo2cpp

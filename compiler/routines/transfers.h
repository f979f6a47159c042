// The custom calls by which ranks communicate. They only move bytes, and have side effects, so no
// pass repeats, merges or hoists one. Every rank runs one schedule, so their order is the same.
#ifndef HLO2CPP_COMPILER_ROUTINES_TRANSFERS_H_
#define HLO2CPP_COMPILER_ROUTINES_TRANSFERS_H_

#include <cstdint>

#include "compiler/routines/routine.h"

namespace hlo2cpp {

// The u32[] number of this rank.
inline constexpr llvm::StringLiteral kRankTarget = "rank";
// Of one array. After a gather or an all-to-all, row i of the result came from member i. Whatever
// nobody sent is zero.
inline constexpr llvm::StringLiteral kTransferTarget = "transfer";
// The halves of several transfers on one route. The first takes their operands and gives a message,
// which is bytes that MPI works on. The second takes that, and gives a tuple of their results.
inline constexpr llvm::StringLiteral kStartTarget = "start-transfer";
inline constexpr llvm::StringLiteral kFinishTarget = "finish-transfer";
// The config of a start that other work follows before its finish.
inline constexpr llvm::StringLiteral kOverlapped = "overlapped";

// Null for any other op.
inline const Route* RouteOf(const Instruction& op) {
  const auto* call = op.GetIf<CustomCall>();
  return call != nullptr ? call->route.get() : nullptr;
}
inline bool IsTransferCall(const Instruction& op, llvm::StringRef target) {
  return RouteOf(op) != nullptr && op.Get<CustomCall>().target == target;
}

// The size of the largest group, or 2 for pairs.
int64_t WidthOf(const Route& route);
// What one rank sends to one other, of a transfer or a start.
int64_t BytesPerPeer(const Instruction& op);
// The size of a message in which that is `bytes_per_peer`.
int64_t MessageBytes(const Route& route, int64_t bytes_per_peer);
// How many other ranks the busiest sends to.
int64_t PeerCount(const Route& route);

// Not of a whole transfer, which OverlapTransfers has split.
Routine DescribeTransferCall(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_TRANSFERS_H_

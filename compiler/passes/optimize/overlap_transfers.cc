#include "compiler/passes/optimize/overlap_transfers.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/routines/transfers.h"
#include "compiler/routines/user_call.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

// A network moves this much in a few times its latency, so a longer message would gain little by
// travelling as one, and would start later.
constexpr int64_t kMostJoinedBytes = 64 << 10;
constexpr size_t kMostJoinedArrays = 128;  // Each is an argument of one call.
// The messages of a round are all in memory at once. This spreads out those that could all start at
// the beginning, such as the gathers of every layer's weights.
constexpr int64_t kMostBytesInFlight = 16 << 20;

using Computations = llvm::DenseSet<const Computation*>;

// Such an op can end the run, and MPI must not then be at work on the run's memory.
bool MayFail(const Instruction& op, const Computations& failing) {
  return IsUserCall(op) ||
         llvm::any_of(op.callees, [&](const Computation* each) { return failing.contains(each); });
}

bool IsTransfer(const Instruction& op) { return IsTransferCall(op, kTransferTarget); }

bool IsWorthOverlapping(const Instruction& op) {
  const bool is_free = op.operands.empty() || MovedOperandCount(op) > 0 || op.Is(Opcode::kTuple) ||
                       op.Is(Opcode::kGetTupleElement);
  const auto is_large = [](const Instruction* operand) { return !IsTiny(operand->shape); };
  return IsControlFlow(op) || (!is_free && llvm::any_of(op.operands, is_large));
}

struct Message {
  std::vector<Instruction*> transfers;
  int64_t bytes_per_peer = 0;
};

struct Round {
  std::vector<Message> messages;
  llvm::DenseMap<const Route*, size_t> open;  // The message that small transfers may still join.
  int64_t bytes = 0;
  // What goes before each start, and then what goes after the last.
  std::vector<std::vector<std::unique_ptr<Instruction>>> work;
};

class Planner {
 public:
  explicit Planner(Computation& computation) : computation_(computation) {}

  void Run(const Computations& failing) {
    for (const auto& op : computation_.instructions) ChooseRound(*op);
    for (const auto& op : llvm::reverse(computation_.instructions))
      ChooseDeadline(*op, MayFail(*op, failing));
    std::vector<std::unique_ptr<Instruction>> transfers;
    for (Round& round : rounds_) round.work.resize(round.messages.size() + 1);
    for (std::unique_ptr<Instruction>& op : std::exchange(computation_.instructions, {})) {
      const auto [round, deadline] = places_[op.get()];
      auto& work = rounds_[round].work;
      (IsTransfer(*op) ? transfers : work[std::min(deadline, work.size() - 1)])
          .push_back(std::move(op));
    }
    for (Round& round : rounds_) Emit(round);
    ReplaceUses(computation_, results_);
  }

 private:
  struct Place {
    size_t round = 0;
    // The first of the round's messages that it must precede. For a transfer, its own.
    size_t deadline = std::numeric_limits<size_t>::max();
  };

  void ChooseRound(Instruction& op) {
    Place place;
    for (const Instruction* operand : op.operands)
      place.round = std::max(place.round, places_[operand].round + (IsTransfer(*operand) ? 1 : 0));
    if (IsTransfer(op)) place.round = std::max(place.round, first_with_room_);
    if (rounds_.size() <= place.round) rounds_.resize(place.round + 1);
    if (IsTransfer(op)) {
      Round& round = rounds_[place.round];
      place.deadline = AddTo(round, op);
      if (round.bytes >= kMostBytesInFlight) first_with_room_ = place.round + 1;
    }
    places_[&op] = place;
  }

  // Returns the number of its message.
  static size_t AddTo(Round& round, Instruction& transfer) {
    const Route* route = RouteOf(transfer);
    const int64_t bytes = BytesPerPeer(transfer);
    size_t number = round.messages.size();
    if (const auto open = round.open.find(route); open != round.open.end()) {
      const Message& message = round.messages[open->second];
      if (message.bytes_per_peer + bytes <= kMostJoinedBytes &&
          message.transfers.size() < kMostJoinedArrays) {
        number = open->second;
      }
    }
    if (number == round.messages.size()) round.messages.emplace_back();
    if (bytes < kMostJoinedBytes) round.open[route] = number;
    round.messages[number].transfers.push_back(&transfer);
    round.messages[number].bytes_per_peer += bytes;
    round.bytes += MessageBytes(*route, bytes);
    return number;
  }

  // Its users have been seen.
  void ChooseDeadline(const Instruction& op, bool may_fail) {
    if (may_fail || op.Is(Opcode::kParameter)) places_[&op].deadline = 0;
    const Place place = places_[&op];
    for (const Instruction* operand : op.operands) {
      Place& needed = places_[operand];
      if (needed.round == place.round) needed.deadline = std::min(needed.deadline, place.deadline);
    }
  }

  void Emit(Round& round) {
    std::vector<Instruction*> starts;
    for (size_t i = 0; i < round.work.size(); ++i) {
      const bool has_work =
          llvm::any_of(round.work[i], [](const auto& op) { return IsWorthOverlapping(*op); });
      // Every earlier start has the next one to overlap.
      if (i > 0 && (has_work || i < round.messages.size()))
        std::get<CustomCall>(starts.back()->attributes).config = kOverlapped.str();
      for (auto& op : round.work[i]) computation_.instructions.push_back(std::move(op));
      if (i < round.messages.size()) starts.push_back(Start(round.messages[i]));
    }
    for (const auto [message, start] : llvm::zip(round.messages, starts)) Finish(message, start);
  }

  static CustomCall CallFor(const Message& message, llvm::StringRef target) {
    CustomCall call = message.transfers[0]->Get<CustomCall>();
    call.target = target.str();
    return call;
  }

  Instruction* Start(const Message& message) {
    const Instruction& first = *message.transfers[0];
    llvm::SmallVector<Instruction*> operands;
    for (const Instruction* transfer : message.transfers) operands.push_back(transfer->operand(0));
    const Shape bytes(ElementType::kU8, {MessageBytes(*RouteOf(first), message.bytes_per_peer)});
    return Builder(computation_, first.origin)
        .Add(Opcode::kCustomCall, bytes, operands, CallFor(message, kStartTarget));
  }

  void Finish(const Message& message, Instruction* start) {
    Builder b(computation_, start->origin);
    Instruction* finish = b.Add(Opcode::kCustomCall, TupleShapeOf(message.transfers), start,
                                CallFor(message, kFinishTarget));
    int64_t index = 0;
    for (const Instruction* transfer : message.transfers) {
      b.set_origin(transfer->origin);
      results_[transfer] = b.TupleElement(finish, index++);
    }
  }

  Computation& computation_;
  llvm::DenseMap<const Instruction*, Place> places_;
  std::deque<Round> rounds_;
  size_t first_with_room_ = 0;
  ValueMap results_;
};

}  // namespace

bool OverlapTransfers(Module& module) {
  if (!module.is_partitioned) return false;
  Computations failing;
  bool changed = false;
  for (const auto& computation : module.computations) {
    const auto& ops = computation->instructions;
    if (llvm::any_of(ops, [&](const auto& op) { return MayFail(*op, failing); }))
      failing.insert(computation.get());
    if (llvm::none_of(ops, [](const auto& op) { return IsTransfer(*op); })) continue;
    Planner(*computation).Run(failing);
    changed = true;
  }
  return changed;
}

}  // namespace hlo2cpp

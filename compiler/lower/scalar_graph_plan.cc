#include "compiler/lower/scalar_graph_plan.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "compiler/cost/limits.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Id = ScalarGraph::Id;
using Kind = ScalarGraph::Kind;
using Node = ScalarGraph::Node;
using Piece = ScalarGraphPlan::Piece;

// A C++ compiler keeps each broadcast and load of a loop's body for its later users, and spills
// them. In a loop of a few times the registers they are mostly loaded again instead, which needs no
// store.
constexpr size_t kMaxLoopNodes = 3 * kVectorRegisters;

// Groups the nodes that can be computed together. Each waits for as long as it can, so that a value
// is mostly computed in the loop that needs it.
std::vector<Piece> FindSections(const ScalarGraph& graph) {
  const auto count = static_cast<Id>(graph.nodes.size());
  std::vector<int32_t> before_end(count);  // In trips through memory.
  std::map<std::pair<int32_t, int32_t>, Piece, std::greater<>> sections;
  for (Id id = count; id-- > 0;) {
    const Node& node = graph.nodes[id];
    if (graph.ShareAngle(id, id - 1))
      before_end[id] = before_end[id - 1] = std::max(before_end[id], before_end[id - 1]);
    const bool is_assembled = graph.IsAssembled(node);
    const bool is_placed = node.kind == Kind::kCompute || is_assembled;
    if (is_placed) sections[{before_end[id], is_assembled ? 0 : node.lanes}].push_back(id);
    for (const Element operand : node.operands) {
      const int32_t wanted =
          before_end[id] + (is_placed && !graph.StaysInRegister(node, operand) ? 1 : 0);
      before_end[operand.node] = std::max(before_end[operand.node], wanted);
    }
  }
  std::vector<Piece> ordered;
  ordered.reserve(sections.size());
  for (auto& [key, section] : sections) ordered.emplace_back(section.rbegin(), section.rend());
  return ordered;
}

// Keeps few values live. The graph's own order finishes one result before it starts the next. This
// departs from that wherever a node is ready and is the last user of an operand, since it then
// takes that operand's register.
class RegisterOrder {
 public:
  RegisterOrder(const ScalarGraph& graph, const Piece& section) : graph_(graph) {
    for (const Id id : section) states_[id];
    for (const Id id : section) {
      ForEachOperand(id, [&](State& operand) {
        operand.users.push_back(id);
        ++operand.users_left;
        ++states_[id].operands_left;
      });
    }
    for (const Id id : section) {
      for (pending_ = {id}; !pending_.empty();) Place(pending_.pop_back_val());
    }
  }

  const Piece& order() const { return order_; }

 private:
  struct State {
    llvm::SmallVector<Id, 2> users;
    int32_t users_left = 0;
    int32_t operands_left = 0;
    bool is_placed = false;
  };

  // Of those in the section, each once.
  void ForEachOperand(Id id, llvm::function_ref<void(State&)> visit) {
    const auto& operands = graph_.nodes[id].operands;
    for (const Element& operand : operands) {
      const auto state = states_.find(operand.node);
      if (state != states_.end() && llvm::find(operands, operand) == &operand) visit(state->second);
    }
  }

  void Place(Id id) {
    State& state = states_[id];
    if (std::exchange(state.is_placed, true)) return;
    order_.push_back(id);
    for (const Id user : state.users) --states_[user].operands_left;
    ForEachOperand(id, [&](State& operand) {
      if (--operand.users_left == 1) OfferLastUsers(operand);
    });
    OfferLastUsers(state);
    for (const Id neighbour : {id - 1, id + 1}) {
      if (graph_.ShareAngle(id, neighbour)) pending_.push_back(neighbour);
    }
  }

  void OfferLastUsers(const State& value) {
    for (const Id user : value.users) {
      bool frees = false;
      ForEachOperand(user, [&](const State& operand) { frees |= operand.users_left == 1; });
      if (frees && states_[user].operands_left == 0) pending_.push_back(user);
    }
  }

  const ScalarGraph& graph_;
  llvm::DenseMap<Id, State> states_;
  llvm::SmallVector<Id> pending_;
  Piece order_;
};

std::vector<Piece> CutIntoPieces(const ScalarGraph& graph) {
  std::vector<Piece> pieces;
  for (const Piece& section : FindSections(graph)) {
    const bool assembles = graph.nodes[section[0]].kind == Kind::kPack;
    const size_t limit =
        graph.nodes[section[0]].lanes > 1 && !assembles ? kMaxLoopNodes : kMaxLoopCodeSize;
    const size_t longest =
        llvm::divideCeil(section.size(), llvm::divideCeil(section.size(), limit));
    pieces.emplace_back();
    for (const Id id : assembles ? section : Piece(RegisterOrder(graph, section).order())) {
      if (pieces.back().size() >= longest && !graph.ShareAngle(pieces.back().back(), id))
        pieces.emplace_back();
      pieces.back().push_back(id);
    }
  }
  return pieces;
}

// The first and the last piece in which a node's slot is in use.
struct Life {
  size_t first = 0;
  std::optional<size_t> last;  // Nothing if it needs none.
};

std::vector<Life> FindLives(const ScalarGraph& graph, const std::vector<Piece>& pieces) {
  std::vector<Life> lives(graph.nodes.size());
  const auto read_in = [&](size_t piece, Element element) {
    if (graph[element].kind == Kind::kPack) {
      if (const auto run = graph.AsRun(graph[element])) element = {run->node};
    }
    if (graph[element].kind == Kind::kCompute || graph.IsAssembled(graph[element]))
      lives[element.node].last = piece;
  };
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    for (const Id id : pieces[piece]) {
      const Node& node = graph.nodes[id];
      lives[id].first = piece;
      for (const Element operand : node.operands) {
        if (node.kind == Kind::kPack && graph.IsComputedScalar(operand)) {
          lives[id].first = std::min(lives[id].first, lives[operand.node].first);
        } else if (!graph.StaysInRegister(node, operand) || lives[operand.node].first != piece) {
          read_in(piece, operand);
        }
      }
    }
  }
  for (const std::vector<Element>& result : graph.results) {
    for (const Element element : result) {
      if (!graph.IsComputedScalar(element)) read_in(pieces.size(), element);
    }
  }
  return lives;
}

}  // namespace

ScalarGraphPlan PlanScalarGraph(const ScalarGraph& graph) {
  ScalarGraphPlan plan;
  plan.pieces = CutIntoPieces(graph);
  plan.slots.resize(graph.nodes.size());
  plan.margins.resize(graph.nodes.size());
  for (const Node& pack : graph.nodes) {
    const auto run = pack.kind == Kind::kPack ? graph.AsRun(pack) : std::nullopt;
    if (!run || run->stride != 1) continue;
    auto& [before, after] = plan.margins[run->node];
    before = std::max(before, -run->first);
    after = std::max(after, run->first + pack.lanes - graph.nodes[run->node].lanes);
  }
  const std::vector<Life> lives = FindLives(graph, plan.pieces);
  std::vector<std::vector<Id>> born(plan.pieces.size() + 1), dead(born);
  for (Id id = 0; id < static_cast<Id>(lives.size()); ++id) {
    if (!lives[id].last) continue;
    born[lives[id].first].push_back(id);
    dead[*lives[id].last].push_back(id);
  }
  std::map<std::tuple<ElementType, int32_t, int32_t, int32_t>, std::vector<int64_t>> free_slots;
  const auto slots_for = [&](Id id) -> std::vector<int64_t>& {
    return free_slots[{graph.nodes[id].type, graph.nodes[id].lanes, plan.margins[id].before,
                       plan.margins[id].after}];
  };
  for (size_t piece = 0; piece < born.size(); ++piece) {
    for (const Id id : born[piece]) {
      const Node& node = graph.nodes[id];
      std::vector<int64_t>& slots = slots_for(id);
      if (slots.empty()) {
        // No whole vector then straddles two cache lines.
        const int64_t alignment = std::min<int64_t>(llvm::PowerOf2Ceil(node.lanes),
                                                    kCacheLineBytes / ByteWidth(node.type));
        int64_t& size = plan.scratch_sizes[node.type];
        slots.push_back(
            static_cast<int64_t>(llvm::alignTo(size + plan.margins[id].before, alignment)));
        size = slots.back() + node.lanes + plan.margins[id].after;
      }
      plan.slots[id] = slots.back();
      slots.pop_back();
    }
    for (const Id id : dead[piece]) slots_for(id).push_back(*plan.slots[id]);
  }
  return plan;
}

}  // namespace hlo2cpp

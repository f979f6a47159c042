#include "compiler/passes/sparse/scalar_passes.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Id = ScalarGraph::Id;
using Kind = ScalarGraph::Kind;
using Node = ScalarGraph::Node;

void ForEachUse(ScalarGraph& graph, llvm::function_ref<void(Element&)> visit) {
  for (Node& node : graph.nodes) llvm::for_each(node.operands, visit);
  for (std::vector<Element>& result : graph.results) llvm::for_each(result, visit);
}

// Orders the nodes that the results need. They may come in any order.
std::vector<Id> OperandsFirst(const ScalarGraph& graph) {
  std::vector<Id> order;
  std::vector<bool> is_seen(graph.nodes.size());
  std::vector<std::pair<Id, size_t>> path;  // With the next operand of each.
  const auto open = [&](Element element) {
    if (!is_seen[element.node]) path.emplace_back(element.node, 0);
    is_seen[element.node] = true;
  };
  for (const std::vector<Element>& result : graph.results) {
    for (const Element element : result) {
      for (open(element); !path.empty();) {
        auto& [id, next] = path.back();
        if (next < graph.nodes[id].operands.size()) {
          open(graph.nodes[id].operands[next++]);
        } else {
          order.push_back(id);
          path.pop_back();
        }
      }
    }
  }
  return order;
}

}  // namespace

std::vector<int32_t> CountUses(const ScalarGraph& graph) {
  std::vector<int32_t> uses(graph.nodes.size());
  for (const std::vector<Element>& result : graph.results) {
    for (const Element element : result) ++uses[element.node];
  }
  for (const Id id : OperandsFirst(graph)) {
    for (const Element operand : graph.nodes[id].operands) ++uses[operand.node];
  }
  return uses;
}

void RemoveDeadNodes(ScalarGraph& graph) {
  const std::vector<Id> order = OperandsFirst(graph);
  llvm::DenseMap<std::pair<Id, int32_t>, llvm::SmallVector<Id, 2>> by_angle;
  const auto sharing_angle = [&](Id id) -> llvm::SmallVector<Id, 2>* {
    const Node& node = graph.nodes[id];
    if (!node.Computes(Opcode::kSin) && !node.Computes(Opcode::kCos)) return nullptr;
    return &by_angle[{node.operands[0].node, node.operands[0].lane}];
  };
  for (const Id id : order) {
    if (auto* pair = sharing_angle(id)) pair->push_back(id);
  }
  std::vector<Node> nodes;
  std::vector<Id> new_ids(graph.nodes.size());
  for (const Id id : order) {
    auto* pair = sharing_angle(id);
    for (const Id each :
         pair != nullptr ? std::exchange(*pair, {}) : llvm::SmallVector<Id, 2>{id}) {
      new_ids[each] = static_cast<Id>(nodes.size());
      nodes.push_back(graph.nodes[each]);
    }
  }
  graph.nodes = std::move(nodes);
  ForEachUse(graph, [&](Element& use) { use.node = new_ids[use.node]; });
}

void PackMathCalls(ScalarGraph& graph) {
  std::map<std::tuple<int32_t, Opcode, ElementType>, std::vector<Id>> groups;
  std::vector<int32_t> calls_before(graph.nodes.size());
  for (Id id = 0; id < static_cast<Id>(graph.nodes.size()); ++id) {
    const Node& node = graph.nodes[id];
    for (const Element operand : node.operands)
      calls_before[id] = std::max(calls_before[id], calls_before[operand.node]);
    if (node.kind != Kind::kCompute || !IsFloat(node.type) ||
        !IsMathFunction(node.operation.opcode))
      continue;
    if (node.lanes == 1) groups[{calls_before[id], node.operation.opcode, node.type}].push_back(id);
    ++calls_before[id];
  }
  llvm::DenseMap<Id, Element> lanes_of_calls;
  std::map<std::vector<std::pair<Id, int32_t>>, Id> packs;  // Shared, so that angles still are.
  for (auto& [key, calls] : groups) {
    if (static_cast<int64_t>(calls.size()) <= kMaxScalarMathCalls) continue;
    llvm::stable_sort(calls, [&](Id a, Id b) {
      return graph.nodes[a].operands[0].Fields() < graph.nodes[b].operands[0].Fields();
    });
    if (calls.size() == 3) calls.push_back(calls.back());  // One vector, rather than two halves.
    Node packed = graph.nodes[calls[0]];
    packed.lanes = static_cast<int32_t>(calls.size());
    for (size_t i = 0; i < packed.operands.size(); ++i) {
      Node pack{Kind::kPack, packed.type, packed.lanes};
      std::vector<std::pair<Id, int32_t>> elements;
      for (const Id call : calls) {
        pack.operands.push_back(graph.nodes[call].operands[i]);
        elements.emplace_back(pack.operands.back().node, pack.operands.back().lane);
      }
      const auto [known, is_new] = packs.try_emplace(std::move(elements), graph.nodes.size());
      if (is_new) graph.nodes.push_back(std::move(pack));
      packed.operands[i] = {known->second, Element::kEachLane};
    }
    for (int32_t lane = 0; lane < packed.lanes; ++lane)
      lanes_of_calls.try_emplace(calls[lane], Element{static_cast<Id>(graph.nodes.size()), lane});
    graph.nodes.push_back(std::move(packed));
  }
  ForEachUse(graph, [&](Element& use) {
    if (const auto packed = lanes_of_calls.find(use.node); packed != lanes_of_calls.end())
      use = packed->second;
  });
  RemoveDeadNodes(graph);
}

void FuseProducts(ScalarGraph& graph) {
  const std::vector<int32_t> uses = CountUses(graph);
  for (Node& sum : graph.nodes) {
    const bool subtracts = sum.Computes(Opcode::kSubtract);
    if (!IsFloat(sum.type) || (!subtracts && !sum.Computes(Opcode::kAdd))) continue;
    for (const int side : {1, 0}) {
      const Element term = sum.operands[side];
      if (!graph[term].Computes(Opcode::kMultiply) || uses[term.node] > 1 ||
          !graph.StaysInRegister(sum, term))
        continue;
      sum.operation = {Opcode::kMultiplyAdd, Direction::kEq, subtracts && side == 1,
                       subtracts && side == 0};
      sum.operands = {graph[term].operands[0], graph[term].operands[1], sum.operands[1 - side]};
      break;
    }
  }
  RemoveDeadNodes(graph);
}

}  // namespace hlo2cpp

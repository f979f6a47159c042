#include <vector>

#include "compiler/eval/elementwise.h"
#include "compiler/eval/ops.h"
#include "compiler/hlo/graph/scalar_graph.h"

namespace hlo2cpp::eval {

Results ScalarGraphResults(const Instruction& instruction, Operands operands) {
  using Kind = ScalarGraph::Kind;
  const ScalarGraph& graph = *instruction.Get<ScalarCode>().graph;
  std::vector<std::vector<Element>> values;
  const auto value_of = [&](ScalarGraph::Element element, int32_t lane = 0) {
    return values[element.node][element.is_whole() ? lane : element.lane];
  };
  const auto lane_of = [&](const ScalarGraph::Node& node, int32_t lane) {
    if (node.kind == Kind::kInput) return Load(*operands[node.number], lane);
    if (node.kind == Kind::kConstant) return Element{node.number};
    if (node.kind == Kind::kPack) return value_of(node.operands[lane]);
    ElementOperands elements;
    for (size_t i = 0; i < node.operands.size(); ++i)
      elements[i] = value_of(node.operands[i], lane);
    const uint64_t sign = uint64_t{1} << (BitWidth(node.type) - 1);
    if (node.operation.negates_product) elements[0].bits ^= sign;
    if (node.operation.negates_addend) elements[2].bits ^= sign;
    return ApplyElementwise(node.operation.opcode, AttributesOf(node.operation),
                            graph[node.operands.back()].type, node.type, elements);
  };
  for (const ScalarGraph::Node& node : graph.nodes) {
    std::vector<Element> lanes(node.lanes);
    for (int32_t lane = 0; lane < node.lanes; ++lane) lanes[lane] = lane_of(node, lane);
    values.push_back(std::move(lanes));
  }
  Results results = ZeroResults(instruction);
  for (size_t result = 0; result < results.size(); ++result) {
    for (int64_t i = 0; i < results[result].size(); ++i)
      Store(value_of(graph.results[result][i]), results[result], i);
  }
  return results;
}

}  // namespace hlo2cpp::eval

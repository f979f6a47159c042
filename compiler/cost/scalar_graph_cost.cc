#include "compiler/cost/scalar_graph_cost.h"

#include <algorithm>
#include <cmath>

#include "compiler/cost/cost_model.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Kind = ScalarGraph::Kind;

// A load can be part of the instruction that needs it, and has ports of its own.
constexpr double kOperandLoadCost = kLoadCost / 2;
// Straight-line code runs once, so each of its instructions must be fetched and decoded.
constexpr double kFetchCost = 0.5;
// A vector op also has scalars to broadcast, and its values do not fit the registers for as long.
constexpr double kVectorOverhead = 0.4;
constexpr double kMoveCost = 2 * kLoadCost + 1;
// A vector load must wait until the narrower stores that it spans have retired.
constexpr double kAssemblyCost = 4 * kLatencyCycles;

double Vectors(int64_t lanes, ElementType type) {
  return std::ceil(static_cast<double>(lanes) / static_cast<double>(LanesPerShortVector(type)));
}

void AddMoves(const ScalarGraph& graph, llvm::ArrayRef<Element> elements, ScalarGraphCost& cost) {
  int64_t scattered = 0;
  for (size_t begin = 0, end = 0; begin < elements.size(); begin = end) {
    const ScalarGraph::Node& source = graph[elements[begin]];
    const int32_t step = source.lanes > 1 ? 1 : 0;
    for (Element next = elements[begin]; end < elements.size() && elements[end] == next; ++end)
      next.lane += step;
    const auto length = static_cast<int64_t>(end - begin);
    if (graph.IsZero(elements[begin])) {
      cost.ops += FillCost(length, source.type);
    } else if (source.lanes > 1 && length >= kMinCopiedRun) {
      cost.ops += Vectors(length, source.type) * kMoveCost;
      cost.code_size += 2;
    } else if (graph.IsComputedScalar(elements[begin])) {
      cost.ops += static_cast<double>(length) * (1 + kFetchCost);
    } else {
      scattered += length;
    }
  }
  cost.ops += static_cast<double>(scattered) * kMoveCost;
  cost.code_size += std::min(scattered, kMaxWrittenMoves);
}

}  // namespace

double FillCost(int64_t count, ElementType type) {
  return static_cast<double>(count * kOpsPerCycle) / static_cast<double>(LanesPerShortVector(type));
}

ScalarGraphCost CostOf(const ScalarGraph& graph) {
  ScalarGraphCost cost;
  for (const ScalarGraph::Node& node : graph.nodes) {
    const double vectors = Vectors(node.lanes, node.type);
    if (graph.IsAssembled(node)) {
      AddMoves(graph, node.operands, cost);
      cost.ops += kAssemblyCost;
    } else if (node.kind == Kind::kPack) {
      const std::optional<ScalarGraph::Run> run = graph.AsRun(node);
      cost.ops += !run ? 0 : run->stride == 1 ? vectors * kLoadCost : node.lanes * kMoveCost / 2;
    } else if (node.kind == Kind::kCompute) {
      double each = Info(node.operation.opcode).cost;
      for (const Element operand : node.operands)
        each += graph.StaysInRegister(node, operand) ? 0 : kOperandLoadCost;
      cost.ops += vectors * (each + (node.lanes > 1 ? kVectorOverhead : 0)) + kFetchCost;
      cost.flops += node.lanes * (node.Computes(Opcode::kMultiplyAdd) ? 2 : 1);
      cost.code_size +=
          IsMathFunction(node.operation.opcode) ? Info(node.operation.opcode).cost : 1;
    }
  }
  for (const std::vector<Element>& result : graph.results) AddMoves(graph, result, cost);
  return cost;
}

}  // namespace hlo2cpp

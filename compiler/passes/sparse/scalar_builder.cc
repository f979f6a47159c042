#include "compiler/passes/sparse/scalar_builder.h"

#include <cmath>
#include <utility>

#include "compiler/eval/elementwise.h"
#include "compiler/passes/analysis/exact_folding.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/zeros.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Kind = ScalarGraph::Kind;

size_t Hash(const ScalarGraph::Node& node) {
  llvm::hash_code hash =
      llvm::hash_combine(node.kind, node.type, node.number, node.operation.opcode);
  for (const Element operand : node.operands)
    hash = llvm::hash_combine(hash, operand.node, operand.lane);
  return hash;
}

}  // namespace

ScalarGraph::Id ScalarBuilder::Add(Node node, llvm::BitVector zero_lanes) {
  const size_t hash = Hash(node);
  for (const auto& [unused, id] : llvm::make_range(known_.equal_range(hash))) {
    if (graph_.nodes[id] == node) return id;
  }
  node.origin = origin_;
  graph_.nodes.push_back(std::move(node));
  zero_lanes_.push_back(std::move(zero_lanes));
  return known_.emplace(hash, graph_.nodes.size() - 1)->second;
}

Element ScalarBuilder::Constant(ElementType type, uint64_t bits) {
  return {Add({Kind::kConstant, type, 1, is_fast_ && hlo2cpp::IsZero(type, bits) ? 0 : bits})};
}

ScalarGraph::Id ScalarBuilder::Input(size_t operand, const Shape& shape) {
  return Add(
      {Kind::kInput, shape.type(), static_cast<int32_t>(shape.element_count().value()), operand});
}

bool ScalarBuilder::IsZero(Element element) const {
  if (IsConstant(element)) return hlo2cpp::IsZero(graph_[element].type, graph_[element].number);
  const llvm::BitVector& zeros = zero_lanes_[element.node];
  return !element.is_whole() && !zeros.empty() && zeros[element.lane];
}

// It tells the two zeros apart, unless the arithmetic has only one.
bool ScalarBuilder::Is(Element element, double number) const {
  const Node& node = graph_[element];
  if (!IsConstant(element)) return false;
  if (!IsFloat(node.type)) return number >= 0 && node.number == static_cast<uint64_t>(number);
  const double value = DecodeFloat(node.type, node.number);
  return value == number && (is_fast_ || std::signbit(value) == std::signbit(number));
}

Element ScalarBuilder::Resolve(Element element) {
  return !IsConstant(element) && IsZero(element) ? Constant(graph_[element].type, 0) : element;
}

void ScalarBuilder::AddResult(const Elements& elements) {
  Elements result;
  for (size_t i = 0; i < elements.size(); ++i) {
    const auto [node, lane] = elements[i];
    const bool is_in_run = (i > 0 && elements[i - 1] == Element{node, lane - 1}) ||
                           (i + 1 < elements.size() && elements[i + 1] == Element{node, lane + 1});
    result.push_back(is_in_run ? elements[i] : Resolve(elements[i]));
  }
  graph_.results.push_back(std::move(result));
}

Element ScalarBuilder::Compute(Operation operation, ElementType type,
                               llvm::ArrayRef<Element> given) {
  const Opcode opcode = operation.opcode;
  Operands operands;
  int32_t lanes = 1;
  for (const Element operand : given) {
    operands.push_back(Resolve(operand));
    if (operand.is_whole()) lanes = graph_[operand].lanes;
  }
  const auto order = [&](Element operand) {
    return std::tuple(IsConstant(operand), operand.node, operand.lane);
  };
  if (IsCommutative(opcode) && order(operands[1]) < order(operands[0]))
    std::swap(operands[0], operands[1]);

  if (const std::optional<Element> folded = Fold(operation, type, operands)) return *folded;
  llvm::BitVector zeros = ZeroLanes(opcode, type, operands, lanes);
  if (zeros.all()) return Constant(type, 0);
  if (const std::optional<Element> same = DropIdentity(opcode, type, operands)) return *same;
  if (is_fast_ && IsFloat(type)) {
    if (const std::optional<Element> moved = MoveNegationsOut(opcode, type, operands))
      return *moved;
    if (const std::optional<Element> merged = MergeScales(opcode, type, operands)) return *merged;
  }
  const ScalarGraph::Id id = Add({Kind::kCompute, type, lanes, 0, operation, operands},
                                 zeros.any() ? std::move(zeros) : llvm::BitVector());
  return {id, lanes > 1 ? Element::kEachLane : 0};
}

std::optional<Element> ScalarBuilder::Fold(Operation operation, ElementType type,
                                           const Operands& operands) {
  eval::ElementOperands values;
  for (const auto [operand, value] : llvm::zip(operands, values)) {
    if (!IsConstant(operand) || IsDenormal(graph_[operand].type, graph_[operand].number))
      return std::nullopt;
    value.bits = graph_[operand].number;
  }
  if (!FoldsExactly(operation.opcode, type)) return std::nullopt;
  const uint64_t bits = eval::ApplyElementwise(operation.opcode, AttributesOf(operation),
                                               graph_[operands.back()].type, type, values)
                            .bits;
  return IsDenormal(type, bits) ? std::nullopt : std::optional(Constant(type, bits));
}

llvm::BitVector ScalarBuilder::ZeroLanes(Opcode opcode, ElementType type, const Operands& operands,
                                         int32_t lanes) const {
  const auto of = [&](size_t i) {
    const bool has_own = operands[i].is_whole() && !zero_lanes_[operands[i].node].empty();
    return has_own ? zero_lanes_[operands[i].node] : llvm::BitVector(lanes, IsZero(operands[i]));
  };
  const bool has_signed_zeros = !is_fast_ && (IsFloat(type) || IsFloat(graph_[operands[0]].type));
  switch (has_signed_zeros ? ZeroRule::kNever : ZeroRuleOf(opcode, type, /*are_finite=*/true)) {
    case ZeroRule::kIfFirst:
      return of(0);
    case ZeroRule::kIfAll:
      return of(0) &= of(1);
    case ZeroRule::kIfAny:
      return of(0) |= of(1);
    case ZeroRule::kSelect:
      return of(1) &= of(2);
    default:
      return llvm::BitVector(lanes);
  }
}

// Constants are on the right, if the op commutes.
std::optional<Element> ScalarBuilder::DropIdentity(Opcode opcode, ElementType type,
                                                   const Operands& operands) {
  const Element first = operands.front(), last = operands.back();
  const bool is_ring = is_fast_ || !IsFloat(type);
  switch (opcode) {
    case Opcode::kSelect:
      if (IsConstant(first)) return operands[IsZero(first) ? 2 : 1];
      return operands[1] == last ? std::optional(last) : std::nullopt;
    case Opcode::kCopy:  // Only a pack gains from being a node of its own.
      return graph_[first].kind != Kind::kPack ? std::optional(first) : std::nullopt;
    case Opcode::kAdd:
      return Is(last, -0.0) ? std::optional(first) : std::nullopt;
    case Opcode::kSubtract:
      if (is_ring && first == last) return Constant(type, 0);
      if (is_ring && Is(first, 0)) return Compute({Opcode::kNegate}, type, last);
      return Is(last, 0) ? std::optional(first) : std::nullopt;
    case Opcode::kDivide:
    case Opcode::kMultiply:
      return Is(last, 1) ? std::optional(first) : std::nullopt;
    default:
      return std::nullopt;
  }
}

// A negation then costs nothing in the sum that takes it, and -a * b is found to be a * -b.
std::optional<Element> ScalarBuilder::MoveNegationsOut(Opcode opcode, ElementType type,
                                                       Operands operands) {
  const bool sums = opcode == Opcode::kAdd || opcode == Opcode::kSubtract;
  if (!sums && opcode != Opcode::kMultiply && opcode != Opcode::kDivide &&
      opcode != Opcode::kNegate)
    return std::nullopt;
  llvm::SmallVector<bool, 2> negated;
  for (Element& operand : operands) {
    const Node& node = graph_[operand];
    const bool is_negation =
        node.Computes(Opcode::kNegate) && (node.lanes == 1 || operand.is_whole());
    negated.push_back(is_negation ||
                      (!sums && IsConstant(operand) && DecodeFloat(type, node.number) < 0));
    if (negated.back())
      operand = is_negation ? node.operands[0] : Number(type, -DecodeFloat(type, node.number));
  }
  if (!llvm::is_contained(negated, true)) return std::nullopt;
  if (opcode == Opcode::kNegate) return operands[0];
  const auto negate_if = [&](bool is_negated, Element value) {
    return is_negated ? Compute({Opcode::kNegate}, type, value) : value;
  };
  if (!sums) return negate_if(negated[0] != negated[1], Compute({opcode}, type, operands));
  if (opcode == Opcode::kSubtract) negated[1] = !negated[1];
  if (negated[0] == negated[1])
    return negate_if(negated[0], Compute({Opcode::kAdd}, type, operands));
  if (negated[0]) std::swap(operands[0], operands[1]);
  return Compute({Opcode::kSubtract}, type, operands);
}

// 2 * (3 * x) is 6 * x, and x + 2 * x is 3 * x.
std::optional<Element> ScalarBuilder::MergeScales(Opcode opcode, ElementType type,
                                                  const Operands& operands) {
  const auto split = [&](Element value) {
    const Node& node = graph_[value];
    const bool is_scaled = node.Computes(Opcode::kMultiply) &&
                           (node.lanes == 1 || value.is_whole()) && IsConstant(node.operands[1]);
    return is_scaled ? std::pair(node.operands[0], node.operands[1])
                     : std::pair(value, Number(type, 1));
  };
  if (opcode != Opcode::kAdd && opcode != Opcode::kSubtract && opcode != Opcode::kMultiply)
    return std::nullopt;
  const auto [base, scale] = split(operands[0]);
  const auto [other_base, other_scale] = split(operands[1]);
  const bool multiplies = opcode == Opcode::kMultiply;
  if (multiplies ? base == operands[0] || !IsConstant(operands[1]) : base != other_base)
    return std::nullopt;
  const std::optional<Element> merged =
      Fold({opcode}, type, {scale, multiplies ? operands[1] : other_scale});
  if (!merged || !std::isnormal(DecodeFloat(type, graph_[*merged].number))) return std::nullopt;
  return Compute({Opcode::kMultiply}, type, {base, *merged});
}

Element ScalarBuilder::LaneOf(Element operand, int32_t lane) const {
  if (!operand.is_whole()) return operand;
  return graph_[operand].kind == Kind::kPack ? graph_[operand].operands[lane]
                                             : Element{operand.node, lane};
}

Element ScalarBuilder::Pack(const Elements& elements) {
  const auto lanes = static_cast<int32_t>(elements.size());
  Node pack{Kind::kPack, graph_[elements[0]].type, lanes};
  pack.operands.assign(elements.begin(), elements.end());
  llvm::BitVector zeros(lanes);
  for (int32_t lane = 0; lane < lanes; ++lane) zeros[lane] = IsZero(elements[lane]);
  if (llvm::count(elements, elements[0]) == lanes) return elements[0];
  if (zeros.all() && is_fast_) return Constant(pack.type, 0);
  const std::optional<ScalarGraph::Run> run = graph_.AsRun(pack);
  const Node& source = graph_[elements[0]];
  const bool is_whole = run && run->first == 0 && run->stride == 1 && source.lanes == lanes &&
                        source.kind == Kind::kCompute;
  if (!is_fast_ && IsFloat(pack.type)) zeros.reset();
  return {is_whole ? elements[0].node : Add(std::move(pack), std::move(zeros)), Element::kEachLane};
}

ScalarBuilder::Elements ScalarBuilder::ComputeLanes(Operation operation, ElementType type,
                                                    llvm::ArrayRef<Elements> operands) {
  Elements results(operands[0].size());
  const auto is_constant = [&](const Elements& operand) {
    return llvm::all_of(operand, [&](Element element) { return IsConstant(element); });
  };
  if (results.size() == 1 || llvm::all_of(operands, is_constant)) {
    for (size_t lane = 0; lane < results.size(); ++lane) {
      Operands of_lane;
      for (const Elements& operand : operands) of_lane.push_back(operand[lane]);
      results[lane] = Compute(operation, type, of_lane);
    }
    return results;
  }
  Operands packs;
  for (const Elements& operand : operands) packs.push_back(Pack(operand));
  const Element result = Compute(operation, type, packs);
  for (int32_t lane = 0; lane < static_cast<int32_t>(results.size()); ++lane)
    results[lane] = LaneOf(result, lane);
  return results;
}

}  // namespace hlo2cpp

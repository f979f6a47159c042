#include "compiler/hlo/graph/scalar_graph.h"

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

bool ScalarGraph::IsZero(Element element) const {
  return (*this)[element].kind == Kind::kConstant && (*this)[element].number == 0;
}

bool ScalarGraph::IsComputedScalar(Element element) const {
  return (*this)[element].kind == Kind::kCompute && (*this)[element].lanes == 1;
}

std::optional<ScalarGraph::Run> ScalarGraph::AsRun(const Node& pack) const {
  const auto is_zero = [&](Element each) { return IsZero(each); };
  const auto zeros =
      static_cast<int32_t>(llvm::find_if_not(pack.operands, is_zero) - pack.operands.begin());
  if (zeros + 1 >= pack.lanes) return std::nullopt;
  const Element first = pack.operands[zeros];
  const Run run{first.node, first.lane - zeros, pack.operands[zeros + 1].lane - first.lane};
  const Node& source = nodes[run.node];
  const bool has_margins = run.stride == 1 && source.kind == Kind::kCompute;
  for (int32_t lane = 0; lane < pack.lanes; ++lane) {
    const Element wanted{run.node, run.first + lane * run.stride};
    const bool is_within = wanted.lane >= 0 && wanted.lane < source.lanes;
    if (is_within ? pack.operands[lane] != wanted : !has_margins || !is_zero(pack.operands[lane]))
      return std::nullopt;
  }
  return run;
}

bool ScalarGraph::IsConstant(const Node& pack) const {
  return llvm::all_of(pack.operands,
                      [&](Element each) { return (*this)[each].kind == Kind::kConstant; });
}

bool ScalarGraph::IsAssembled(const Node& node) const {
  return node.kind == Kind::kPack && !AsRun(node) && !IsConstant(node);
}

bool ScalarGraph::StaysInRegister(const Node& user, Element operand) const {
  const Node& source = (*this)[operand];
  return user.kind == Kind::kCompute && source.kind == Kind::kCompute &&
         (operand.is_whole() || (user.lanes == 1 && source.lanes == 1));
}

bool ScalarGraph::ShareAngle(Id a, Id b) const {
  const auto is_pair = [&](const Node& sine, const Node& cosine) {
    return sine.Computes(Opcode::kSin) && cosine.Computes(Opcode::kCos) &&
           sine.operands == cosine.operands;
  };
  return std::min(a, b) >= 0 && std::max(a, b) < static_cast<Id>(nodes.size()) &&
         (is_pair(nodes[a], nodes[b]) || is_pair(nodes[b], nodes[a]));
}

Attributes AttributesOf(const ScalarGraph::Operation& operation) {
  return operation.opcode == Opcode::kCompare ? Attributes(Comparison{operation.direction})
                                              : Attributes();
}

}  // namespace hlo2cpp

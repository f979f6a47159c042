#include "compiler/passes/sparse/scalar_factoring.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/cost/limits.h"
#include "compiler/passes/sparse/scalar_builder.h"
#include "compiler/passes/sparse/scalar_passes.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Id = ScalarGraph::Id;
using Kind = ScalarGraph::Kind;
using Node = ScalarGraph::Node;

// Each takes one more factor off a chain.
constexpr int kMaxRounds = 8;

// Builds a graph again, with the rules applied once to each node.
class Round {
 public:
  explicit Round(const ScalarGraph& old)
      : old_(old),
        uses_(CountUses(old)),
        is_dot_(old.nodes.size()),
        is_inner_sum_(old.nodes.size()),
        builder_(Arithmetic::kFast) {
    for (Id id = 0; id < static_cast<Id>(old.nodes.size()); ++id) Survey(id);
  }

  // Nothing if no rule applies.
  std::optional<ScalarGraph> Run() && {
    builder_.graph().origins = old_.origins;
    for (Id id = 0; id < static_cast<Id>(old_.nodes.size()); ++id) {
      builder_.set_origin(old_.nodes[id].origin);
      copies_.push_back(is_inner_sum_[id] ? Element() : Copy(old_.nodes[id]));
    }
    if (!has_changed_) return std::nullopt;
    for (std::vector<Element> result : old_.results) {
      for (Element& element : result) element = Copied(element);
      builder_.AddResult(result);
    }
    return std::move(builder_.graph());
  }

 private:
  using Pair = std::pair<std::pair<Id, int32_t>, std::pair<Id, int32_t>>;
  // (first * second) * rest
  struct Regrouping {
    Element first;
    Element second;
    Element rest;
  };
  // In the new graph.
  struct Term {
    Element factors[2];
    bool is_negated;
  };

  static Pair PairOf(Element a, Element b) {
    return std::minmax(std::pair(a.node, a.lane), std::pair(b.node, b.lane));
  }
  static bool IsSum(const Node& node) {
    return IsFloat(node.type) && (node.Computes(Opcode::kAdd) || node.Computes(Opcode::kSubtract));
  }
  bool IsOwn(const Node& user, Element operand) const {
    return uses_[operand.node] == 1 && old_.StaysInRegister(user, operand);
  }
  // Whether it is a product, or a sum of nothing else, that only `user` needs.
  bool IsOwnDot(const Node& user, Element operand) const {
    return IsOwn(user, operand) && is_dot_[operand.node];
  }
  bool AddsProducts(const Node& node) const {
    return IsSum(node) && (IsOwnDot(node, node.operands[0]) || IsOwnDot(node, node.operands[1]));
  }

  void Survey(Id id) {
    const Node& node = old_.nodes[id];
    if (IsFloat(node.type) && node.Computes(Opcode::kMultiply)) {
      is_dot_[id] = true;
      ++pairs_[PairOf(node.operands[0], node.operands[1])];
      for (const Regrouping& each : Regroupings(node)) ++pairs_[PairOf(each.first, each.second)];
    } else if (AddsProducts(node)) {
      is_dot_[id] = IsOwnDot(node, node.operands[0]) && IsOwnDot(node, node.operands[1]);
      for (const Element operand : node.operands)
        is_inner_sum_[operand.node] = IsOwn(node, operand) && AddsProducts(old_[operand]);
    }
  }

  llvm::SmallVector<Regrouping, 4> Regroupings(const Node& product) const {
    llvm::SmallVector<Regrouping, 4> found;
    for (const int side : {0, 1}) {
      const Element inner = product.operands[side];
      if (product.type != ElementType::kF64 || !IsOwn(product, inner) ||
          !old_[inner].Computes(Opcode::kMultiply))
        continue;
      for (const int kept : {0, 1})
        found.push_back({old_[inner].operands[kept], product.operands[1 - side],
                         old_[inner].operands[1 - kept]});
    }
    return found;
  }

  Element Copied(Element element) {
    const Element copy = copies_[element.node];
    return element.is_whole() || old_[element].lanes == 1 ? copy
                                                          : builder_.LaneOf(copy, element.lane);
  }

  Element Compute(Opcode opcode, ElementType type, llvm::ArrayRef<Element> operands) {
    return builder_.Compute({opcode}, type, operands);
  }

  Element Copy(const Node& node) {
    if (node.kind == Kind::kConstant) return builder_.Constant(node.type, node.number);
    if (node.kind == Kind::kInput)
      return {builder_.Input(node.number, Shape(node.type, {node.lanes})),
              node.lanes > 1 ? Element::kEachLane : 0};
    if (AddsProducts(node)) return CopySum(node);
    if (IsFloat(node.type) && node.Computes(Opcode::kMultiply))
      return Compute(Opcode::kMultiply, node.type, FactorsOf(node));
    ScalarBuilder::Elements operands;
    for (const Element operand : node.operands) operands.push_back(Copied(operand));
    return node.kind == Kind::kPack ? builder_.Pack(operands)
                                    : builder_.Compute(node.operation, node.type, operands);
  }

  std::array<Element, 2> FactorsOf(const Node& product) {
    std::optional<Regrouping> best;
    int32_t most = 1;
    for (const Regrouping& each : Regroupings(product)) {
      const bool spares_lanes =
          product.lanes > 1 && !each.first.is_whole() && !each.second.is_whole();
      const int32_t sharers =
          spares_lanes ? INT32_MAX : pairs_.lookup(PairOf(each.first, each.second));
      if (sharers <= most) continue;
      best = each;
      most = sharers;
    }
    if (!best) return {Copied(product.operands[0]), Copied(product.operands[1])};
    has_changed_ = true;
    return {Compute(Opcode::kMultiply, product.type, {Copied(best->first), Copied(best->second)}),
            Copied(best->rest)};
  }

  // A tree of sums in which all terms but one are products.
  Element CopySum(const Node& root) {
    const ElementType type = root.type;
    Element total = builder_.Constant(type, 0);
    std::vector<Term> terms;
    std::vector<std::tuple<const Node*, int, bool>> pending = {{&root, 1, false},
                                                               {&root, 0, false}};
    while (!pending.empty()) {
      auto [sum, side, is_negated] = pending.back();
      pending.pop_back();
      const Element term = sum->operands[side];
      is_negated ^= side == 1 && sum->Computes(Opcode::kSubtract);
      if (IsOwn(*sum, term) && is_inner_sum_[term.node]) {
        has_changed_ |= is_dot_[term.node] && !is_dot_[sum - old_.nodes.data()];
        for (const int inner : {1, 0}) pending.emplace_back(&old_[term], inner, is_negated);
      } else if (IsOwnDot(*sum, term)) {
        const auto [a, b] = FactorsOf(old_[term]);
        AddTerm({{a, b}, is_negated}, type, terms);
      } else {
        total = is_negated ? Compute(Opcode::kNegate, type, Copied(term)) : Copied(term);
      }
    }
    for (const auto& [factors, is_negated] : terms)
      total = Compute(is_negated ? Opcode::kSubtract : Opcode::kAdd, type,
                      {total, Compute(Opcode::kMultiply, type, factors)});
    return total;
  }

  // Into an earlier term, if they have a factor in common.
  void AddTerm(Term term, ElementType type, std::vector<Term>& terms) {
    for (Term& earlier : llvm::MutableArrayRef<Term>(terms).take_back(kMaxCandidates)) {
      for (const int side : {0, 1}) {
        const auto* common = llvm::find(earlier.factors, term.factors[side]);
        if (common == std::end(earlier.factors)) continue;
        Element& other = earlier.factors[common == earlier.factors ? 1 : 0];
        other = Compute(earlier.is_negated == term.is_negated ? Opcode::kAdd : Opcode::kSubtract,
                        type, {other, term.factors[1 - side]});
        has_changed_ = true;
        return;
      }
    }
    terms.push_back(term);
  }

  const ScalarGraph& old_;
  const std::vector<int32_t> uses_;
  std::vector<bool> is_dot_;
  std::vector<bool> is_inner_sum_;       // Its user takes its terms.
  llvm::DenseMap<Pair, int32_t> pairs_;  // How many products have these two factors, or could.
  ScalarBuilder builder_;
  std::vector<Element> copies_;
  bool has_changed_ = false;
};

}  // namespace

void ShareFactors(ScalarGraph& graph) {
  for (int round = 0; round < kMaxRounds; ++round) {
    std::optional<ScalarGraph> next = Round(graph).Run();
    if (!next) return;
    graph = std::move(*next);
    RemoveDeadNodes(graph);
  }
}

}  // namespace hlo2cpp

#include "compiler/passes/sparse/scalar_expansion.h"

#include <memory>
#include <utility>

#include "compiler/hlo/graph/value.h"
#include "compiler/index/element_map.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/sparse/element_lists.h"
#include "compiler/passes/sparse/scalar_builder.h"
#include "compiler/passes/sparse/scalar_passes.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Elements = ScalarBuilder::Elements;
using Array = std::shared_ptr<const Elements>;  // In row-major order.
using Arrays = llvm::SmallVector<Array, 3>;
using Values = llvm::DenseMap<const Instruction*, Arrays>;

// Constants, negations and what no result needs are nodes too, until the end.
constexpr int64_t kNodesPerLiveNode = 6;

Array Share(Elements elements) { return std::make_shared<const Elements>(std::move(elements)); }

class Expander {
 public:
  Expander(LanePlan plan, Arithmetic arithmetic, int64_t max_nodes)
      : plan_(plan),
        is_fast_(arithmetic == Arithmetic::kFast),
        builder_(arithmetic),
        max_nodes_(max_nodes) {}

  std::optional<Expansion> Run(const ScalarRegion& region, const Sparsity* sparsity) && {
    Values values;
    for (const auto& input : llvm::enumerate(region.inputs)) {
      const Instruction& array = *input.value();
      values[&array] = {Input(input.index(), array.shape,
                              sparsity != nullptr ? sparsity->Of(array) : Pattern::Dense())};
    }
    for (const Instruction* op : region.ops) {
      if (!Visit(*op, values)) return std::nullopt;
    }
    Expansion expansion;
    for (const Instruction* output : region.outputs) builder_.AddResult(*values[output][0]);
    const std::vector<int32_t> uses = CountUses(builder_.graph());
    for (ScalarGraph::Id id = 0; id < static_cast<ScalarGraph::Id>(uses.size()); ++id) {
      const ScalarGraph::Node& node = builder_.graph().nodes[id];
      if (uses[id] > 0 && node.kind == ScalarGraph::Kind::kCompute)
        expansion.work += static_cast<double>(builder_.CountNonzeros(id));
    }
    expansion.graph = std::move(builder_.graph());
    return expansion;
  }

 private:
  bool is_too_large() {
    return static_cast<int64_t>(builder_.graph().nodes.size()) > kNodesPerLiveNode * max_nodes_;
  }

  Array Input(size_t operand, const Shape& shape, const Pattern& nonzeros) {
    const ScalarGraph::Id input = builder_.Input(operand, shape);
    Elements elements(shape.element_count().value(), builder_.Constant(shape.type(), 0));
    for (const int64_t offset : nonzeros.List(shape.element_count().value()))
      elements[offset] = {input, static_cast<int32_t>(offset)};
    return Share(std::move(elements));
  }

  // Returns whether there is room to go on.
  bool Visit(const Instruction& op, Values& values) {
    Arrays operands;
    for (const Instruction* operand : op.operands) operands.append(values[operand]);
    if (op.Is(Opcode::kWhile)) {
      const Computation& body = *op.callees[1];
      for (int64_t trips = AsCountedLoop(op)->trip_count.value(); trips > 0; --trips) {
        Values of_trip;
        for (const auto [parameter, state] : llvm::zip(body.parameters, operands))
          of_trip[parameter] = {state};
        for (const auto& inner : body.instructions) {
          if (!inner->Is(Opcode::kParameter) && !Visit(*inner, of_trip)) return false;
        }
        operands = of_trip[body.root];
      }
    } else if (op.Is(Opcode::kGetTupleElement)) {
      operands = {Array(operands[op.Get<TupleIndex>().index])};
    } else if (!op.Is(Opcode::kTuple) && !op.Is(Opcode::kReshape)) {
      builder_.set_origin(static_cast<int32_t>(builder_.graph().origins.size()));
      builder_.graph().origins.push_back(op.origin);
      operands = {Share(Evaluate(op, operands))};
    }
    values[&op] = std::move(operands);
    return !is_too_large();
  }

  Elements Evaluate(const Instruction& op, const Arrays& operands) {
    Elements result;
    if (const Literal* literal = op.literal()) {
      for (int64_t i = 0; i < literal->size(); ++i)
        result.push_back(builder_.Constant(op.type(), literal->GetBits(i)));
    } else if (op.Is(Opcode::kIota)) {
      ForEachPosition(op.shape.dims().values(), [&](const Dims& position) {
        result.push_back(
            builder_.Number(op.type(), static_cast<double>(position[op.dimensions()[0]])));
      });
    } else if (op.Is(Opcode::kMultiplyAdd) && is_fast_) {
      // Zeros may undo it, and what is left is fused again.
      result =
          Map({Opcode::kAdd}, op.shape,
              {Map({Opcode::kMultiply}, op.shape, {*operands[0], *operands[1]}), *operands[2]});
    } else if (IsElementwise(op.opcode)) {
      const auto* comparison = op.GetIf<Comparison>();
      llvm::SmallVector<llvm::ArrayRef<Element>, 3> arrays;
      for (const Array& operand : operands) arrays.push_back(*operand);
      result = Map({op.opcode, comparison != nullptr ? comparison->direction : Direction::kEq},
                   op.shape, arrays);
    } else if (MovedOperandCount(op) > 0 || IsAssigningScatter(op)) {
      const ElementMoves moves(op, StartsOf(op, operands));
      ForEachPosition(op.shape.dims().values(), [&](const Dims& position) {
        const auto [operand, offset] = moves.SourceOf(position);
        result.push_back((*operands[operand])[offset]);
      });
    } else {
      result = op.Is(Opcode::kScatter) ? Scatter(op, operands) : Reduce(op, operands);
    }
    return result;
  }

  // They are constants, or the region would not hold the op.
  std::vector<int64_t> StartsOf(const Instruction& op, const Arrays& operands) {
    std::vector<int64_t> starts;
    for (Instruction* const& operand : StartOperands(op)) {
      for (const Element start : *operands[&operand - op.operands.data()]) {
        assert(builder_.graph()[start].kind == ScalarGraph::Kind::kConstant);
        starts.push_back(StartValue(operand->type(), builder_.graph()[start].number));
      }
    }
    return starts;
  }

  Elements Map(ScalarGraph::Operation operation, const Shape& shape,
               llvm::ArrayRef<llvm::ArrayRef<Element>> operands) {
    return ComputeArray(builder_, plan_, operation, shape, operands);
  }

  Element IdentityElement(Opcode monoid, ElementType type) {
    return builder_.Constant(type, IdentityOf(monoid, type).GetBits(0));
  }

  // Of a reduce, a reduce-window, a dot or a convolution: one term of every element at a time.
  Elements Reduce(const Instruction& op, const Arrays& operands) {
    const bool multiplies = op.callees.empty();
    const Opcode monoid = multiplies ? Opcode::kAdd : *MonoidOf(*op.callees[0], 0);
    const Element zero = builder_.Constant(op.type(), 0);
    const Element padding = multiplies ? zero : IdentityElement(monoid, op.type());
    const ElementMap first(op, 0), second(op, 1);
    Elements total(op.shape.element_count().value(), multiplies ? zero : (*operands[1])[0]);
    ForEachPosition(ReductionSizes(op).values(), [&](const Dims& term) {
      if (is_too_large()) return;
      Elements terms, factors;
      ForEachPosition(op.shape.dims().values(), [&](const Dims& position) {
        const std::optional<int64_t> offset = first.Find(position, term);
        terms.push_back(offset ? (*operands[0])[*offset] : padding);
        if (multiplies)
          factors.push_back(offset ? (*operands[1])[*second.Find(position, term)] : zero);
      });
      if (multiplies) terms = Map({Opcode::kMultiply}, op.shape, {terms, factors});
      if (!is_too_large()) total = Map({monoid}, op.shape, {total, terms});
    });
    return total;
  }

  // In rounds, each of which gives every element its next update.
  Elements Scatter(const Instruction& op, const Arrays& operands) {
    const Opcode monoid = *MonoidOf(*op.callees[0], 0);
    const ElementMap targets(op, 0, StartsOf(op, operands));
    std::vector<std::vector<std::pair<int64_t, Element>>> rounds;
    std::vector<size_t> counts(op.shape.element_count().value());
    const Element* update = operands[2]->data();
    ForEachPosition(op.operand(2)->shape.dims().values(), [&](const Dims& position) {
      if (const std::optional<int64_t> target = targets.Find(position)) {
        rounds.resize(std::max(rounds.size(), counts[*target] + 1));
        rounds[counts[*target]++].emplace_back(*target, *update);
      }
      ++update;
    });
    Elements total = *operands[0];
    for (const auto& round : rounds) {
      if (is_too_large()) break;
      // A round that few elements take part in is not worth a pass over them all.
      if (4 * round.size() < total.size()) {
        for (const auto& [target, element] : round)
          total[target] = builder_.Compute({monoid}, op.type(), {total[target], element});
        continue;
      }
      Elements updates(total.size(), IdentityElement(monoid, op.type()));
      for (const auto& [target, element] : round) updates[target] = element;
      total = Map({monoid}, op.shape, {total, updates});
    }
    return total;
  }

  const LanePlan plan_;
  const bool is_fast_;
  ScalarBuilder builder_;
  const int64_t max_nodes_;
};

}  // namespace

std::optional<Expansion> Expand(const ScalarRegion& region, LanePlan plan, Arithmetic arithmetic,
                                const Sparsity* sparsity, int64_t max_nodes) {
  return Expander(plan, arithmetic, max_nodes).Run(region, sparsity);
}

}  // namespace hlo2cpp

#include "compiler/passes/sparse/lane_packing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/cost/scalar_graph_cost.h"
#include "compiler/passes/analysis/zeros.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Elements = ScalarBuilder::Elements;
using Kind = ScalarGraph::Kind;

std::optional<int64_t> LaneDim(const LanePlan& plan, const Shape& shape) {
  std::optional<int64_t> best;
  const auto distance = [&](int64_t dim) {
    return std::abs(
        std::log(static_cast<double>(shape.dim(dim).value()) / static_cast<double>(plan.length)));
  };
  for (int64_t dim = 0; dim < shape.rank() && plan.form != LanePlan::Form::kScalars; ++dim) {
    if (4 * shape.dim(dim).value() >= 3 * plan.length && (!best || distance(dim) < distance(*best)))
      best = dim;
  }
  return best;
}

// A state vector is often flat, with the plan's dimension within it: positions and then velocities,
// or the coordinates of each point in turn. The vectors among the operands show how it lies.
// Returns the shape as [outer, length, inner].
std::optional<Shape> Unflattened(const ScalarGraph& graph, const LanePlan& plan, const Shape& shape,
                                 int64_t dim, llvm::ArrayRef<llvm::ArrayRef<Element>> operands) {
  const int64_t size = shape.dim(dim).value(), stride = RowMajorStrides(shape.dims())[dim].value();
  if (plan.IsNear(size)) return std::nullopt;
  for (const llvm::ArrayRef<Element> operand : operands) {
    const auto* first = llvm::find_if(operand, [&](Element each) {
      return graph[each].kind == Kind::kCompute && plan.IsNear(graph[each].lanes);
    });
    if (first == operand.end()) continue;
    const auto* next = llvm::find(operand, Element{first->node, first->lane + 1});
    const int64_t step =
        (next - operand.begin()) / stride % size - (first - operand.begin()) / stride % size;
    if (next == operand.end() || step <= 0) continue;
    for (int64_t length = graph[*first].lanes; plan.IsNear(length); --length) {
      if (size % (length * step) == 0)
        return shape.WithDims(
            {shape.element_count().value() / (length * step * stride), length, step * stride});
    }
  }
  return std::nullopt;
}

// One op on whole arrays, seen as lines along a dimension.
class ArrayOp {
 public:
  ArrayOp(ScalarBuilder& builder, ScalarGraph::Operation operation, const Shape& shape,
          llvm::ArrayRef<llvm::ArrayRef<Element>> operands, int64_t dim)
      : builder_(builder),
        graph_(builder.graph()),
        operation_(operation),
        type_(shape.type()),
        operands_(operands),
        length_(shape.dim(dim).value()),
        stride_(RowMajorStrides(shape.dims())[dim].value()),
        lines_(shape.element_count().value() / length_),
        result_(shape.element_count().value()) {}

  Elements ByLines(int64_t piece) && {
    if (piece == 0) piece = length_;
    for (int64_t line = 0; line < lines_; ++line) {
      for (int64_t first = 0; first < length_; first += piece) {
        const int64_t count = std::min(piece, length_ - first);
        llvm::SmallVector<Elements, 3> lanes;
        for (size_t i = 0; i < operands_.size(); ++i) {
          lanes.push_back(Line(i, line, first, count));
          if (piece < length_ && count > 1) FillVectors(lanes.back());
        }
        const Elements computed = builder_.ComputeLanes(operation_, type_, lanes);
        for (int64_t i = 0; i < count; ++i) result_[Offset(line, first + i)] = computed[i];
      }
    }
    return std::move(result_);
  }

  Elements ByDiagonals() && {
    std::vector<Diagonal> diagonals = FindDiagonals();
    for (Diagonal& diagonal : diagonals) {
      if (4 * static_cast<int64_t>(diagonal.members.size()) >= length_ &&
          diagonal.members.size() > 1) {
        ComputeDiagonal(diagonal);
        continue;
      }
      for (const Member member : diagonal.members)
        result_[member.offset] = builder_.Compute(operation_, type_, OperandsAt(member.offset));
    }
    return std::move(result_);
  }

 private:
  // What an operand is at every index: a node, and how far its lane is ahead of the index.
  using Source = std::pair<ScalarGraph::Id, int64_t>;
  using Sources = std::array<Source, 3>;
  static constexpr Source kZero = {-1, 0};
  static constexpr int64_t kSameAtEach = INT64_MAX;

  struct Member {
    int64_t index;
    int64_t offset;
  };
  struct Diagonal {
    Sources sources;
    std::vector<Member> members;
    llvm::BitVector indices;
  };

  int64_t Offset(int64_t line, int64_t index) const {
    return (line / stride_ * length_ + index) * stride_ + line % stride_;
  }

  Elements Line(size_t operand, int64_t line, int64_t first, int64_t count) const {
    Elements elements;
    for (int64_t i = first; i < first + count; ++i)
      elements.push_back(operands_[operand][Offset(line, i)]);
    return elements;
  }

  llvm::SmallVector<Element, 3> OperandsAt(int64_t offset) const {
    llvm::SmallVector<Element, 3> elements;
    for (const llvm::ArrayRef<Element> operand : operands_) elements.push_back(operand[offset]);
    return elements;
  }

  // Repeats the last lane of a piece, so that pieces of different lengths share a loop.
  void FillVectors(Elements& lanes) const {
    while (lanes.size() % LanesPerShortVector(type_) != 0) {
      const Element last = lanes.back();
      const bool goes_on = graph_[last].kind == Kind::kCompute &&
                           last.lane + 1 == static_cast<int32_t>(lanes.size()) &&
                           last.lane + 1 < graph_[last].lanes;
      lanes.push_back({last.node, last.lane + (goes_on ? 1 : 0)});
    }
  }

  std::vector<Source> SourcesAlong(size_t operand, int64_t line) {
    const Elements elements = Line(operand, line, 0, length_);
    std::vector<Source> sources;
    int64_t changes = 0;  // From or to a vector that is computed.
    for (const Element element : elements) {
      const auto index = static_cast<int64_t>(sources.size());
      const ScalarGraph::Node& node = graph_[element];
      const bool is_zero = IsFloat(node.type) && builder_.IsZero(element);
      sources.push_back(
          is_zero ? kZero
                  : Source{element.node, node.lanes == 1 ? -kSameAtEach : element.lane - index});
      if (index > 0 && node.kind == Kind::kCompute && node.lanes > 1 &&
          sources[index] != sources[index - 1])
        ++changes;
    }
    // A tangent's line has zeros, or passes from one diagonal to another. Any other is a
    // coefficient, which is one source however it is put together.
    if (llvm::is_contained(sources, kZero) || changes > 1) return sources;
    const Element whole = builder_.Pack(elements);
    if (whole.is_whole() && graph_[whole].kind == Kind::kPack && HasOneSource(graph_[whole]))
      return sources;
    return std::vector<Source>(length_,
                               {whole.node, whole.is_whole() ? 0 : whole.lane - kSameAtEach});
  }

  bool IsZero(const Sources& sources) const {
    const auto is_zero = [&](size_t i) { return sources[i] == kZero; };
    switch (ZeroRuleOf(operation_.opcode, type_, /*are_finite=*/true)) {
      case ZeroRule::kNever:
        return false;
      case ZeroRule::kIfFirst:
        return is_zero(0);
      case ZeroRule::kIfAll:
        return is_zero(0) && is_zero(1);
      case ZeroRule::kIfAny:
        return is_zero(0) || is_zero(1);
      case ZeroRule::kMultiplyAdd:
        return (is_zero(0) || is_zero(1)) && is_zero(2);
      case ZeroRule::kSelect:
        return is_zero(1) && is_zero(2);
    }
    llvm_unreachable("unknown rule");
  }

  std::vector<Diagonal> FindDiagonals() {
    std::map<Sources, std::vector<Member>> alike;
    const Element zero = builder_.Constant(type_, 0);
    for (int64_t line = 0; line < lines_; ++line) {
      llvm::SmallVector<std::vector<Source>, 3> along;
      for (size_t i = 0; i < operands_.size(); ++i) along.push_back(SourcesAlong(i, line));
      for (int64_t index = 0; index < length_; ++index) {
        Sources sources = {};
        for (size_t i = 0; i < along.size(); ++i) sources[i] = along[i][index];
        result_[Offset(line, index)] = zero;
        if (!IsZero(sources)) alike[sources].push_back({index, Offset(line, index)});
      }
    }
    // Near its ends a diagonal lacks some of its terms. Those elements join the rest, or they would
    // be scalars, and so would all that is computed from them.
    std::vector<Diagonal> diagonals;
    std::map<std::pair<size_t, Source>, std::vector<size_t>> users;
    for (const bool lacks_terms : {false, true}) {
      for (auto& [sources, members] : alike) {
        if (llvm::is_contained(sources, kZero) != lacks_terms) continue;
        Diagonal diagonal{sources, std::move(members), llvm::BitVector(length_)};
        for (const Member member : diagonal.members) diagonal.indices.set(member.index);
        const size_t present = sources[0] == kZero ? 1 : 0;
        if (lacks_terms && Join(diagonal, users[{present, sources[present]}], diagonals)) continue;
        for (size_t i = 0; i < operands_.size(); ++i)
          users[{i, sources[i]}].push_back(diagonals.size());
        diagonals.push_back(std::move(diagonal));
      }
    }
    return diagonals;
  }

  static bool Join(const Diagonal& end, llvm::ArrayRef<size_t> candidates,
                   std::vector<Diagonal>& diagonals) {
    for (const size_t candidate : candidates.take_front(kMaxCandidates)) {
      Diagonal& diagonal = diagonals[candidate];
      bool fits = !diagonal.indices.anyCommon(end.indices);
      for (const auto [source, own] : llvm::zip(diagonal.sources, end.sources))
        fits &= own == kZero || own == source;
      if (!fits) continue;
      diagonal.indices |= end.indices;
      llvm::append_range(diagonal.members, end.members);
      return true;
    }
    return false;
  }

  // Where the diagonal has no element, its source goes on as far as it can, to stay in one piece.
  Element Continuation(Source source, int64_t index, ElementType type) {
    if (source == kZero) return builder_.Constant(type, 0);
    if (source.second < -kSameAtEach / 2)
      return {source.first, static_cast<int32_t>(source.second + kSameAtEach)};
    const int64_t lane = index + source.second;
    if (lane < 0 || lane >= graph_.nodes[source.first].lanes) return builder_.Constant(type, 0);
    return builder_.LaneOf({source.first, Element::kEachLane}, static_cast<int32_t>(lane));
  }

  void ComputeDiagonal(const Diagonal& diagonal) {
    llvm::SmallVector<Element, 3> packs;
    for (size_t i = 0; i < operands_.size(); ++i) {
      Elements lanes;
      for (int64_t index = 0; index < length_; ++index)
        lanes.push_back(Continuation(diagonal.sources[i], index, graph_[operands_[i][0]].type));
      for (const auto [index, offset] : diagonal.members) {
        if (!builder_.IsZero(operands_[i][offset]) || !builder_.IsZero(lanes[index]))
          lanes[index] = operands_[i][offset];
      }
      packs.push_back(builder_.Pack(lanes));
    }
    Element computed = builder_.Compute(operation_, type_, packs);
    // The next op must find the same source at each index.
    if (computed.is_whole() && graph_[computed].kind == Kind::kPack &&
        !HasOneSource(graph_[computed]))
      computed = builder_.Compute({Opcode::kCopy}, type_, computed);
    for (const auto [index, offset] : diagonal.members)
      result_[offset] = builder_.LaneOf(computed, static_cast<int32_t>(index));
  }

  bool HasOneSource(const ScalarGraph::Node& pack) const {
    std::optional<Source> first;
    for (int32_t lane = 0; lane < pack.lanes; ++lane) {
      const Element element = pack.operands[lane];
      const Source source{element.node, graph_[element].lanes == 1 ? 0 : element.lane - lane};
      if (!builder_.IsZero(element) && *(first = first.value_or(source)) != source) return false;
    }
    return true;
  }

  ScalarBuilder& builder_;
  const ScalarGraph& graph_;
  const ScalarGraph::Operation operation_;
  const ElementType type_;
  const llvm::ArrayRef<llvm::ArrayRef<Element>> operands_;
  const int64_t length_;
  const int64_t stride_;
  const int64_t lines_;
  Elements result_;
};

}  // namespace

Elements ComputeArray(ScalarBuilder& builder, const LanePlan& plan,
                      ScalarGraph::Operation operation, const Shape& shape,
                      llvm::ArrayRef<llvm::ArrayRef<Element>> operands) {
  if (const std::optional<int64_t> dim = LaneDim(plan, shape)) {
    const std::optional<Shape> unflattened =
        Unflattened(builder.graph(), plan, shape, *dim, operands);
    ArrayOp op(builder, operation, unflattened.value_or(shape), operands, unflattened ? 1 : *dim);
    if (plan.form == LanePlan::Form::kDiagonals && IsFloat(shape.type()))
      return std::move(op).ByDiagonals();
    return std::move(op).ByLines(plan.IsNear(shape.dim(*dim).value()) ? plan.piece : 0);
  }
  Elements result;
  for (int64_t offset = 0; offset < shape.element_count().value(); ++offset) {
    llvm::SmallVector<Element, 3> elements;
    for (const llvm::ArrayRef<Element> operand : operands) elements.push_back(operand[offset]);
    result.push_back(builder.Compute(operation, shape.type(), elements));
  }
  return result;
}

}  // namespace hlo2cpp

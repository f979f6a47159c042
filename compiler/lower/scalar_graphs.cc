#include "compiler/lower/scalar_graphs.h"

#include <map>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/names.h"
#include "compiler/lower/element_kernels.h"
#include "compiler/lower/scalar_bodies.h"
#include "compiler/lower/scalar_graph_plan.h"
#include "llvm/ADT/MapVector.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;
using Id = ScalarGraph::Id;
using Kind = ScalarGraph::Kind;
using Node = ScalarGraph::Node;

// An element of an array, and for a node, its first lane.
struct Place {
  const Buffer* array;
  int64_t offset;
};

class GraphLowering {
 public:
  GraphLowering(const LoweringContext& context, OpBuilder& caller, const Instruction& op)
      : context_(context),
        op_(op),
        graph_(*op.Get<ScalarCode>().graph),
        plan_(PlanScalarGraph(graph_)),
        kernels_(context, caller, ReadableName(op), AllocateScratch(caller)) {}

  Op* Run() {
    kernels_.Reserve(0);
    for (int i = 0; i < ResultCount(op_); ++i) StartResult(ResultPlace(i), graph_.results[i]);
    PlaceConstantPacks();
    for (Id id = 0; id < static_cast<Id>(graph_.nodes.size()); ++id) {
      if (graph_.IsAssembled(graph_.nodes[id]))
        NoteScalarTargets(PlaceOf({id}), graph_.nodes[id].operands);
    }
    for (const ScalarGraphPlan::Piece& piece : plan_.pieces) {
      if (graph_.nodes[piece[0]].kind == Kind::kCompute) {
        Compute(piece);
        continue;
      }
      for (const Id pack : piece)
        FinishArray(PlaceOf({pack}), graph_.nodes[pack].operands, /*has_zeros=*/false);
    }
    for (int i = 0; i < ResultCount(op_); ++i)
      FinishArray(ResultPlace(i), graph_.results[i], IsMostlyZeros(graph_.results[i]));
    return kernels_.Finish();
  }

 private:
  // Returns all that the kernels write.
  llvm::DenseSet<const Buffer*> AllocateScratch(OpBuilder& caller) {
    llvm::DenseSet<const Buffer*> written;
    for (const auto& [type, size] : plan_.scratch_sizes) {
      Buffer* scratch =
          context_.program.AddWritable(Buffer::Storage::kArena, "work", Shape(type, {size}));
      caller.Add({ir::Allocate{scratch}});
      written.insert(scratch_[type] = scratch);
    }
    for (int i = 0; i < ResultCount(op_); ++i) written.insert(ResultPlace(i).array);
    return written;
  }

  void PlaceConstantPacks() {
    std::map<ElementType, std::vector<uint64_t>> tables;
    for (Id id = 0; id < static_cast<Id>(graph_.nodes.size()); ++id) {
      const Node& pack = graph_.nodes[id];
      if (pack.kind != Kind::kPack || !graph_.IsConstant(pack)) continue;
      table_offsets_[id] = static_cast<int64_t>(tables[pack.type].size());
      for (const Element element : pack.operands)
        tables[pack.type].push_back(graph_[element].number);
    }
    for (const auto& [type, bits] : tables)
      tables_[type] = &kernels_.AddTable(LiteralOf(type, bits), "seeds");
  }

  static Literal LiteralOf(ElementType type, llvm::ArrayRef<uint64_t> bits) {
    Literal literal(Shape(type, {static_cast<int64_t>(bits.size())}));
    for (int64_t i = 0; i < literal.size(); ++i) literal.SetBits(i, bits[i]);
    return literal;
  }

  Place ResultPlace(int result) const { return {context_.BufferOf({&op_, result}), 0}; }

  Place PlaceOf(Element element) const {
    const Node& node = graph_[element];
    const int64_t lane = element.is_whole() ? 0 : element.lane;
    if (node.kind == Kind::kInput)
      return {context_.BufferOf(ValueOf(op_.operand(node.number))), lane};
    if (const std::optional<int64_t> slot = plan_.slots[element.node])
      return {scratch_.at(node.type), *slot + lane};
    return {tables_.at(node.type), table_offsets_.lookup(element.node)};
  }

  // Enough that storing vectors of zeros everywhere is quicker than storing each.
  bool IsMostlyZeros(llvm::ArrayRef<Element> elements) const {
    return 4 * llvm::count_if(elements, [&](Element each) { return graph_.IsZero(each); }) >
           static_cast<int64_t>(elements.size());
  }

  void StartResult(Place target, llvm::ArrayRef<Element> elements) {
    if (IsMostlyZeros(elements)) kernels_.FillWithZeros(*target.array);
    NoteScalarTargets(target, elements);
  }

  // An array is put together from scalars, as each is computed, and at the end from all the rest.
  void NoteScalarTargets(Place target, llvm::ArrayRef<Element> elements) {
    for (const Element element : elements) {
      if (graph_.IsComputedScalar(element)) targets_[element.node].push_back(target);
      ++target.offset;
    }
  }

  void FinishArray(Place target, llvm::ArrayRef<Element> elements, bool has_zeros) {
    llvm::MapVector<const Buffer*, std::vector<ElementMove>> moves;
    std::vector<uint64_t> constants;
    std::vector<int64_t> offsets;
    for (const Element element : elements) {
      const int64_t to = target.offset++;
      if (graph_.IsComputedScalar(element) || (has_zeros && graph_.IsZero(element))) continue;
      if (graph_[element].kind == Kind::kConstant) {
        constants.push_back(graph_[element].number);
        offsets.push_back(to);
      } else {
        const Place source = PlaceOf(element);
        moves[source.array].push_back({source.offset, to});
      }
    }
    kernels_.StoreConstants(LiteralOf(graph_[elements[0]].type, constants), *target.array, offsets);
    for (const auto& [source, of_source] : moves) kernels_.Move(*source, *target.array, of_source);
  }

  void Compute(const ScalarGraphPlan::Piece& piece) {
    kernels_.Reserve(static_cast<int64_t>(piece.size()));
    for (const Id id : piece) ClearMargins(id);
    kernels_.ForEachLane(graph_.nodes[piece[0]].lanes, [&](const Index& lane) {
      values_.clear();
      for (const Id id : piece) {
        const Node& node = graph_.nodes[id];
        kernels_.AddOrigin(graph_.origins[node.origin]);
        llvm::SmallVector<Op*, 3> operands;
        for (const Element operand : node.operands) operands.push_back(ValueIn(lane, operand));
        Op* value = values_[{id, node.lanes > 1 ? Element::kEachLane : 0}] = Apply(node, operands);
        if (plan_.slots[id])
          kernels_.Store(*scratch_.at(node.type), lane + *plan_.slots[id], value);
        for (const auto [array, offset] : targets_.lookup(id))
          kernels_.Store(*array, offset, value);
      }
    });
  }

  void ClearMargins(Id id) {
    const Node& node = graph_.nodes[id];
    const auto clear = [&](int64_t first, int32_t count) {
      kernels_.ForEachLane(count, [&](const Index& i) {
        const auto [array, offset] = PlaceOf({id});
        kernels_.Store(*array, i + (offset + first), kernels_.builder().Constant(node.type, 0));
      });
    };
    clear(-plan_.margins[id].before, plan_.margins[id].before);
    clear(node.lanes, plan_.margins[id].after);
  }

  Op* ValueIn(const Index& lane, Element element) {
    const Node& node = graph_[element];
    if (node.kind == Kind::kConstant) return kernels_.builder().Constant(node.type, node.number);
    Op*& value = values_[{element.node, element.lane}];
    if (value != nullptr) return value;
    const auto run =
        node.kind == Kind::kPack && !graph_.IsConstant(node) ? graph_.AsRun(node) : std::nullopt;
    const auto [array, offset] = PlaceOf(run ? Element{run->node} : element);
    value = kernels_.Load(*array, (run                  ? lane * run->stride + run->first
                                   : element.is_whole() ? lane
                                                        : 0) +
                                      offset);
    return value = LowerConvert(kernels_.builder(), value, node.type);
  }

  Op* Apply(const Node& node, llvm::ArrayRef<Op*> operands) {
    const auto [opcode, direction, negates_product, negates_addend] = node.operation;
    if (opcode == Opcode::kCopy) return operands[0];
    if (opcode == Opcode::kMultiplyAdd && context_.arithmetic == Arithmetic::kFast) {
      return kernels_.builder().Add(
          {ir::MultiplyAdd{/*must_fuse=*/false, negates_product, negates_addend},
           node.type,
           {operands.begin(), operands.end()}});
    }
    Instruction first{Opcode::kParameter, Shape(operands[0]->type), {}, {}, {}, {}};
    const Instruction op{opcode, Shape(node.type), {&first}, AttributesOf(node.operation), {}, {}};
    return LowerElementwise(kernels_.builder(), op, operands, context_.arithmetic);
  }

  const LoweringContext& context_;
  const Instruction& op_;
  const ScalarGraph& graph_;
  const ScalarGraphPlan plan_;
  std::map<ElementType, const Buffer*> scratch_;
  ElementKernels kernels_;
  std::map<ElementType, const Buffer*> tables_;
  llvm::DenseMap<Id, int64_t> table_offsets_;
  llvm::DenseMap<Id, llvm::SmallVector<Place, 1>> targets_;
  llvm::DenseMap<std::pair<Id, int32_t>, Op*> values_;  // Of the piece that is being built.
};

}  // namespace

Op* LowerScalarGraph(const LoweringContext& context, OpBuilder& builder, const Instruction& op) {
  return GraphLowering(context, builder, op).Run();
}

}  // namespace hlo2cpp

// Adds nodes to a scalar graph. It folds constants, drops what zeros and ones make needless, and
// shares equal nodes, so that a value is computed once however it is reached.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_BUILDER_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_BUILDER_H_

#include <unordered_map>
#include <vector>

#include "compiler/hlo/graph/scalar_graph.h"
#include "llvm/ADT/BitVector.h"

namespace hlo2cpp {

class ScalarBuilder {
 public:
  using Element = ScalarGraph::Element;
  using Elements = std::vector<Element>;
  using Operation = ScalarGraph::Operation;

  explicit ScalarBuilder(Arithmetic arithmetic) : is_fast_(arithmetic == Arithmetic::kFast) {}

  ScalarGraph& graph() { return graph_; }
  // The place in the graph's `origins` for the nodes that are added from now on.
  void set_origin(int32_t origin) { origin_ = origin; }

  Element Constant(ElementType type, uint64_t bits);
  Element Number(ElementType type, double value) {
    return Constant(type, Literal::Scalar(type, value).GetBits(0));
  }
  ScalarGraph::Id Input(size_t operand, const Shape& shape);

  // An operand with these lanes. If they are all the same, it is just that element.
  Element Pack(const Elements& elements);
  // The reverse.
  Element LaneOf(Element operand, int32_t lane) const;

  // `type` is the result's.
  Element Compute(Operation operation, ElementType type, llvm::ArrayRef<Element> operands);
  // The same for each lane of the operands, in one node.
  Elements ComputeLanes(Operation operation, ElementType type, llvm::ArrayRef<Elements> operands);

  // A lane that is computed with its neighbours, but is known to be zero, gives way to a constant.
  Element Resolve(Element element);
  bool IsZero(Element element) const;
  // Adds a result. Its zeros are resolved, but for those in a run of lanes, which is copied whole.
  void AddResult(const Elements& elements);
  // The lanes of a node that are not known to be zero.
  int64_t CountNonzeros(ScalarGraph::Id id) const {
    return graph_.nodes[id].lanes - zero_lanes_[id].count();
  }

 private:
  using Node = ScalarGraph::Node;
  using Operands = llvm::SmallVector<Element, 3>;

  ScalarGraph::Id Add(Node node, llvm::BitVector zero_lanes = {});
  std::optional<Element> Fold(Operation operation, ElementType type, const Operands& operands);
  std::optional<Element> DropIdentity(Opcode opcode, ElementType type, const Operands& operands);
  std::optional<Element> MoveNegationsOut(Opcode opcode, ElementType type, Operands operands);
  std::optional<Element> MergeScales(Opcode opcode, ElementType type, const Operands& operands);
  llvm::BitVector ZeroLanes(Opcode opcode, ElementType type, const Operands& operands,
                            int32_t lanes) const;

  bool IsConstant(Element element) const {
    return graph_[element].kind == ScalarGraph::Kind::kConstant;
  }
  bool Is(Element element, double number) const;

  const bool is_fast_;
  ScalarGraph graph_;
  int32_t origin_ = 0;
  std::vector<llvm::BitVector> zero_lanes_;  // By node. Empty if it has none.
  std::unordered_multimap<size_t, ScalarGraph::Id> known_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_BUILDER_H_

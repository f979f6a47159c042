// A graph of ops on single elements, in which no structural zero is computed. Like ops may be
// packed into one node of several lanes. It is what a scalar-graph instruction computes.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_SCALAR_GRAPH_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_SCALAR_GRAPH_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

struct ScalarGraph {
  using Id = int32_t;

  // One lane of a node. As the operand of a node with lanes, it is the same in each.
  struct Element {
    static constexpr int32_t kEachLane = -1;  // Lane for lane, of a node with as many.

    Id node = 0;
    int32_t lane = 0;

    bool is_whole() const { return lane == kEachLane; }
    auto Fields() const { return std::tie(node, lane); }
    bool operator!=(Element other) const { return Fields() != other.Fields(); }
  };

  enum class Kind : uint8_t {
    kInput,     // The instruction's operand `number`, with a lane for each element.
    kConstant,  // Whose bits are `number`.
    kPack,      // A lane for each operand. It is only read whole.
    kCompute,
  };

  // An elementwise op.
  struct Operation {
    Opcode opcode = Opcode::kCopy;
    Direction direction = Direction::kEq;  // Of a compare.
    bool negates_product = false;          // These two are of a multiply-add.
    bool negates_addend = false;
    auto Fields() const { return std::tie(opcode, direction, negates_product, negates_addend); }
  };

  struct Node {
    Kind kind;
    ElementType type;  // pred, or of 32 or 64 bits.
    int32_t lanes = 1;
    uint64_t number = 0;
    Operation operation = {};
    llvm::SmallVector<Element, 3> operands = {};
    int32_t origin = 0;  // Its place in `origins`.

    bool Computes(Opcode opcode) const {
      return kind == Kind::kCompute && operation.opcode == opcode;
    }
    auto Fields() const { return std::tie(kind, type, lanes, number, operation, operands); }
  };

  // Evenly spaced lanes of one node. Neighbouring lanes of a computed vector may start before its
  // first or go on past its last, as for a shift along a chain, and are zeros there.
  struct Run {
    Id node;
    int32_t first;
    int32_t stride;
  };

  const Node& operator[](Element element) const { return nodes[element.node]; }
  // If a pack is such a run, it can be read where that node lies.
  std::optional<Run> AsRun(const Node& pack) const;
  bool IsConstant(const Node& pack) const;
  bool IsZero(Element element) const;
  // Such an element is stored wherever it is wanted as soon as it is computed, and needs no move.
  bool IsComputedScalar(Element element) const;
  // Whether it is a pack that has to be put together in memory.
  bool IsAssembled(const Node& node) const;
  // Whether `user` can take the operand from a register, if the two are computed together.
  bool StaysInRegister(const Node& user, Element operand) const;
  // Whether the two nodes are the sine and the cosine of one angle.
  bool ShareAngle(Id a, Id b) const;

  std::vector<Node> nodes;  // Operands first. The two that share an angle are neighbours.
  std::vector<std::vector<Element>> results;  // In row-major order.
  std::vector<Origin> origins;                // Of the instructions that it replaces.
};

// The attributes of an instruction that does `operation`.
Attributes AttributesOf(const ScalarGraph::Operation& operation);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_SCALAR_GRAPH_H_

// Orders the nodes of a scalar graph, cuts them into pieces, and finds room for what passes between
// pieces.
#ifndef HLO2CPP_COMPILER_LOWER_SCALAR_GRAPH_PLAN_H_
#define HLO2CPP_COMPILER_LOWER_SCALAR_GRAPH_PLAN_H_

#include <map>
#include <optional>
#include <vector>

#include "compiler/hlo/graph/scalar_graph.h"

namespace hlo2cpp {

struct ScalarGraphPlan {
  // Packs to assemble, or else nodes of one number of lanes: straight-line code, or one loop.
  using Piece = std::vector<ScalarGraph::Id>;

  std::vector<Piece> pieces;
  // By node: where its lanes start in the scratch array of its type, if they are ever in memory. A
  // piece never writes where it reads, so a loop may repeat a trip.
  std::vector<std::optional<int64_t>> slots;
  // By node: how many zeros lie on either side of its slot, for the runs that go past its ends.
  struct Margins {
    int32_t before = 0;
    int32_t after = 0;
  };
  std::vector<Margins> margins;
  std::map<ElementType, int64_t> scratch_sizes;
};

// A scalar that goes to a result or into a pack is stored there at once, and needs no slot for it.
ScalarGraphPlan PlanScalarGraph(const ScalarGraph& graph);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_SCALAR_GRAPH_PLAN_H_

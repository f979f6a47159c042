// Prices a scalar graph, in the ops of cost_model.h.
#ifndef HLO2CPP_COMPILER_COST_SCALAR_GRAPH_COST_H_
#define HLO2CPP_COMPILER_COST_SCALAR_GRAPH_COST_H_

#include "compiler/hlo/graph/scalar_graph.h"

namespace hlo2cpp {

// A graph's loops are a few vectors long, so the lanes that a wider vector wastes are a large part
// of them. They are priced for AVX2, which AVX-512 can only better.
inline int64_t LanesPerShortVector(ElementType type) { return type == ElementType::kF32 ? 8 : 4; }

struct ScalarGraphCost {
  int64_t code_size = 0;  // In ops.
  double flops = 0;
  double ops = 0;  // Of one run, with its loads and stores.
};

ScalarGraphCost CostOf(const ScalarGraph& graph);
// Of storing so many zeros.
double FillCost(int64_t count, ElementType type);

// A run of moves that is this long is a loop of vectors.
inline constexpr int64_t kMinCopiedRun = 4;
// More scattered moves than this go through a table of offsets, which takes twice as long as
// writing each out, but no code.
inline constexpr int64_t kMaxWrittenMoves = 256;

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COST_SCALAR_GRAPH_COST_H_

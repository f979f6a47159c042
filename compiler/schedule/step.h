// A schedule is a list of steps. Each reads arrays from memory and writes others; whatever lies
// between them in the graph is computed inline.
#ifndef HLO2CPP_COMPILER_SCHEDULE_STEP_H_
#define HLO2CPP_COMPILER_SCHEDULE_STEP_H_

#include <vector>

#include "compiler/hlo/graph/value.h"
#include "compiler/index/position.h"

namespace hlo2cpp {

struct Buffer;

struct Read {
  Value value;
  // The element read, in terms of VariablePosition(step.sizes) and of variables of inner loops.
  Index offset;
  bool depends_on_data = false;
};

// `result` starts as `operand` and is updated in place.
struct Tie {
  Value operand;
  Value result;
};

struct Swap {
  const Buffer* current;
  const Buffer* next;
};

struct Step {
  enum class Kind : uint8_t {
    kMap,       // Loops over `sizes` that give one element of each of `ops` an iteration.
    kUnrolled,  // Straight-line code for every element of `ops`, which are tiny. Loads come first.
    kUpdate,    // Loops over the update of a dynamic-update-slice.
    kScatter,
    kScan,
    kProduct,  // The runtime's GEMM. Its one part, if any, is a kMap run on each finished block.
    kConvolution,  // Likewise.
    kRoutine,
    kTiles,  // For each of `tile_count` tiles, that tile of each of `parts`.
    kWhile,
    kConditional,
    kCall,
    kCopy,  // Of `source` to `target`.
  };

  Kind kind = Kind::kMap;
  std::vector<const Instruction*> ops;  // Operands first.
  Dims sizes;
  std::vector<Read> reads;
  std::vector<Value> writes;  // Those of the results of `ops` that anything else needs.
  std::vector<Tie> ties;

  // Estimates for kernels.
  int64_t code_size = 0;       // In ops.
  int64_t branches = 0;        // Conditions that its loops are to be split at.
  double work = 0;             // Ops on single elements.
  bool is_plain_copy = false;  // It is fast only while nothing shares its loops.
  Dims inner_loops;            // The trip counts of its reductions, but for the shortest.

  std::vector<Step> parts;
  int64_t tile_count = 1;
  int64_t tile_bytes = 0;
  std::vector<Value> tile_values;         // Of which only the current tile exists.
  std::vector<std::vector<Step>> bodies;  // One for each callee of a while or conditional.
  const Buffer* source = nullptr;
  const Buffer* target = nullptr;  // Also where a while's condition leaves its answer.
  // What is worked out ahead of the step: a routine's table, or a product's packed weights.
  const Buffer* table = nullptr;
  // The products within a while or a kTiles whose weights are packed once, before it starts.
  std::vector<Step> packed_first;
  // State of a while that takes turns between two buffers, which are swapped after each trip.
  std::vector<Swap> swaps;
  const Buffer* scratch = nullptr;  // What the runtime shares among its workers.

  const Instruction& op() const { return *ops.back(); }
  // Whether each iteration reads just the element at its own position.
  bool IsAtOwnPosition(const Read& read) const {
    return read.value.shape().element_count() == Product(sizes) &&
           read.offset == Flatten(VariablePosition(sizes), sizes);
  }
};

// Variables from here up belong to inner loops and to loaded starts.
inline constexpr VariableId kFirstInnerVariable = 1000;

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_STEP_H_

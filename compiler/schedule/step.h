// A schedule is a list of steps. Each reads arrays from memory and writes others; whatever lies
// between them in the graph is computed inline.
#ifndef HLO2CPP_COMPILER_SCHEDULE_STEP_H_
#define HLO2CPP_COMPILER_SCHEDULE_STEP_H_

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/hlo/graph/value.h"
#include "compiler/index/region.h"

namespace hlo2cpp {

struct Read {
  Value value;
  // The element read, in terms of VariablePosition(step.sizes) and of inner variables.
  Index offset;
  bool depends_on_data = false;
};

// `result` starts as `operand` and is updated in place.
struct Tie {
  Value operand;
  Value result;
};

struct Step;

// A kernel that we generate.
struct LoopStep {
  enum class Form : uint8_t {
    kMap,       // Loops over `sizes` that give one element of each of `ops` an iteration.
    kUnrolled,  // Straight-line code for every element of `ops`, which are few. Loads come first.
    kUpdate,    // Loops over the update of a dynamic-update-slice.
    kScatter,
    kScan,
  };

  Form form = Form::kMap;
  int64_t code_size = 0;         // An estimate, in ops.
  int64_t branches = 0;          // Conditions that its loops are to be split at.
  bool is_transpose = false;     // It is done in register tiles only if nothing shares its loops.
  Extents reduction_trips = {};  // Of each reduction that is too long to unroll.
  bool holds_while = false;
  bool calls_math = false;
  bool uses_position = false;  // As a value or in a condition, and not only to find elements.
};

// A call of the runtime, or of the user's function. Its prologues and its epilogue are maps.
struct RoutineStep {
  std::vector<Step> prologues = {};   // Each computes an operand, block by block as it is needed:
  std::vector<Value> generated = {};  // these.
  std::vector<Step> product = {};     // At most one, which only the first prologue reads.
  std::vector<Step> epilogue = {};    // At most one, run on each finished block of the result.
  bool only_epilogue_reads_result = false;
};

// For each tile, the region of each of `parts`. Of what they write and the step does not, only one
// tile exists.
struct TiledStep {
  TileGrid grid;
  std::vector<Step> parts;
};

// A while, conditional or call. Its computations have schedules of their own.
struct ControlStep {};

// A scalar-graph, which lowering cuts into kernels.
struct ScalarGraphStep {};

struct Step {  // NOLINT(bugprone-exception-escape): moving its variant throws nothing.
  using Kind = std::variant<LoopStep, RoutineStep, TiledStep, ControlStep, ScalarGraphStep>;

  Kind kind;
  std::vector<const Instruction*> ops;  // Operands first.
  Extents sizes;                        // Of its iteration space, if it has one.
  std::vector<Read> reads;
  std::vector<Value> writes;  // Those of the results of `ops` that anything else needs.
  std::vector<Tie> ties;
  double work = 0;                      // An estimate, in ops on single elements.
  std::optional<Region> region = {};    // Of its iteration space, if it is part of a TiledStep.
  std::vector<std::string> notes = {};  // Why it is not fused further.

  const Instruction& op() const { return *ops.back(); }
  template <typename T>
  const T* GetIf() const {
    return std::get_if<T>(&kind);
  }
  const LoopStep& loops() const { return std::get<LoopStep>(kind); }
  LoopStep& loops() { return std::get<LoopStep>(kind); }
  bool Is(LoopStep::Form form) const {
    return GetIf<LoopStep>() != nullptr && loops().form == form;
  }

  // Whether it is a routine whose result is a batch of matrices: a dot or a convolution.
  bool is_product() const { return GetIf<RoutineStep>() != nullptr && !sizes.empty(); }
  // Whether each iteration reads just the element at its own position.
  bool IsAtOwnPosition(const Read& read) const {
    return read.value.shape().element_count() == Product(sizes) &&
           read.offset == Flatten(VariablePosition(sizes), sizes);
  }
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_STEP_H_

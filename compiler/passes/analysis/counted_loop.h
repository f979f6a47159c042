// Recognises a while whose number of trips is a number, or follows from the sizes.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_COUNTED_LOOP_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_COUNTED_LOOP_H_

#include <cstdint>
#include <optional>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// On trip t, counted from 0, the counter is start + t * step. It never wraps, even after the last.
struct CountedLoop {
  size_t counter = 0;  // Its position in the loop's state.
  Extent start = 0;
  int64_t step = 0;
  Extent trip_count = 0;
};

// Takes a while in the simplified flat form. Its condition must compare one integer of the state
// with a constant or a size, that integer must start as one, and the body must add a constant to
// it.
std::optional<CountedLoop> AsCountedLoop(const Instruction& while_op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_COUNTED_LOOP_H_

// The modules that make up one library, and the state that they keep in its instances.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_LIBRARY_FUNCTION_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_LIBRARY_FUNCTION_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Where a function reads one array of the state, writes it, or both. Positions count leaves.
struct StateUse {
  int64_t state;  // Its number in the library.
  std::optional<int64_t> argument;
  std::optional<int64_t> result;
};

struct LibraryFunction {
  Module* module;
  std::string name = {};  // Empty if it is the only one.
  std::vector<StateUse> state = {};
};

// How a state that slides along one dimension is stored. Its storage is longer along that, and
// holds each element twice, so that the state is always one unbroken window of it.
struct Ring {
  int64_t state;
  int64_t cursor;  // The number of a further state, an s32, that says where the window starts.
  int64_t dim;
  int64_t stored_length;
  int64_t first_start;  // Where a window that is written whole must start.
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_LIBRARY_FUNCTION_H_

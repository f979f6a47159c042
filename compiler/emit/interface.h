// The buffers that a model's caller passes, under the names that the caller knows.
#ifndef HLO2CPP_COMPILER_EMIT_INTERFACE_H_
#define HLO2CPP_COMPILER_EMIT_INTERFACE_H_

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "compiler/emit/library_sizes.h"
#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/graph/sparse_matrix.h"

namespace hlo2cpp {

struct InterfaceArray {
  // The shortest name that is unambiguous: "x" for x.1, "state[0][2]" for a leaf of a tuple. A
  // result that XLA named after its op is "result", or "result[i]" among several.
  std::string name;
  // "computation/name", with the name as the module has it.
  std::string qualified_name;
  Shape shape;
  // The keys and indices that lead to it in the user's structures, if the module says: {"params",
  // "w", "0"}. Those of a result start within what the function returns.
  std::vector<std::string> path = {};
  // Of a sparse result, which is a vector of these nonzeros.
  std::shared_ptr<const CompressedColumns> pattern = nullptr;
  std::optional<Tiling> tiling = {};  // If it is known to be one rank's part of a global array.
};

// Of one module.
struct Interface {
  std::string module_name;
  // The leaves of the parameters, then the elided constants.
  std::vector<InterfaceArray> arguments;
  std::vector<InterfaceArray> results;
  std::vector<Alias> aliases;
  std::vector<InterfaceArray> weights = {};  // The former arguments that an instance takes once.
  int64_t ranks = 1;                         // Above 1, each MPI rank runs an instance.
};

// What the callers of a library see.
struct LibraryInterface {
  struct Function {
    std::string name;     // Empty if it is the only one.
    Interface signature;  // Without the state and the weights.
    bool writes_state = false;
  };

  std::vector<Function> functions;
  std::vector<InterfaceArray> weights = {};
  std::vector<InterfaceArray> states = {};
  std::vector<std::shared_ptr<const Literal>> initial_states = {};  // Null for zeros.
  LibrarySizes sizes = {};

  // A function that is not partitioned may stand beside those that are.
  int64_t ranks() const {
    int64_t most = 1;
    for (const Function& function : functions) most = std::max(most, function.signature.ranks);
    return most;
  }
};

// Call it before Optimize, which keeps the order of the buffers but not their names.
Interface DescribeInterface(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_INTERFACE_H_

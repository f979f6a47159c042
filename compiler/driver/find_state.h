// Works out which arguments are state, which result is the next value of each, and how each starts.
// docs/state.md has the rules.
#ifndef HLO2CPP_COMPILER_DRIVER_FIND_STATE_H_
#define HLO2CPP_COMPILER_DRIVER_FIND_STATE_H_

#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/argument_values.h"
#include "compiler/hlo/graph/library_function.h"

namespace hlo2cpp {

struct StateSources {
  std::vector<std::string> names;  // Beside those that the modules mark. Each may end in *.
  std::string initial_file;        // May be empty.
};

struct LibraryState {
  std::vector<InterfaceArray> arrays;
  std::vector<std::shared_ptr<const Literal>> initial;  // Null for zeros.
  // For each module. Arguments are counted as they were before any was fixed or bound.
  std::vector<std::vector<StateUse>> uses;
};

llvm::Expected<LibraryState> FindState(const StateSources& sources,
                                       const SharedArguments& arguments,
                                       const GivenArguments& given);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_FIND_STATE_H_

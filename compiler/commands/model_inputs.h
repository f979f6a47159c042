// The values on which a command runs a model.
#ifndef HLO2CPP_COMPILER_COMMANDS_MODEL_INPUTS_H_
#define HLO2CPP_COMPILER_COMMANDS_MODEL_INPUTS_H_

#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/library.h"
#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

// Of one function.
struct ModelInputs {
  std::string path;  // Empty if the values are random.
  // Its module's arguments, state among them, and then its weights, as Evaluate takes them.
  std::vector<Literal> values;
  std::optional<std::vector<Literal>> results;  // If the file was exported with them.
};

// Where hlo2cpp.export puts a module's example: policy.npz for policy.hlo. Empty for "-".
std::string ExportedPath(llvm::StringRef module_path);

// Reads a path for each function. If there are none, reads the example beside each module, or else
// makes up values, the same each time. A file may leave out the state, which then has its first
// value, and the weights that an earlier one has.
llvm::Expected<std::vector<ModelInputs>> ReadModelInputs(const Library& library,
                                                         llvm::ArrayRef<std::string> paths,
                                                         llvm::ArrayRef<std::string> module_paths);

// The library's, from the functions that take them.
std::vector<const Literal*> WeightsIn(const Library& library, llvm::ArrayRef<ModelInputs> inputs);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_MODEL_INPUTS_H_

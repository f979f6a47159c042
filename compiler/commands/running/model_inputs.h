// The values on which a command runs a model.
#ifndef HLO2CPP_COMPILER_COMMANDS_RUNNING_MODEL_INPUTS_H_
#define HLO2CPP_COMPILER_COMMANDS_RUNNING_MODEL_INPUTS_H_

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
  SizeValues sizes = SizeValues();              // Of all the library's variables.
};

// Where hlo2cpp.export puts a module's example: policy.npz for policy.hlo. Empty for "-".
std::string ExportedPath(llvm::StringRef module_path);

// Whether an exported example that nobody named may be cut or repeated, to have the sizes that
// --size says. It then has no results.
enum class OwnSizes : uint8_t { kRequired, kOptional };

// Reads a path for each function. If there are none, reads the example beside each module, or else
// makes up values, the same each time. A file may leave out the state, which then has its first
// value, and the weights that an earlier one has. The sizes are those of --size, else those that
// the file settles, else the bounds.
llvm::Expected<std::vector<ModelInputs>> ReadModelInputs(const Library& library,
                                                         llvm::ArrayRef<std::string> paths,
                                                         llvm::ArrayRef<std::string> module_paths,
                                                         OwnSizes own_sizes = OwnSizes::kOptional);

// For other sizes: a file's values, cut or repeated, or else new random ones. They have no results.
ModelInputs AtSizes(const ModelInputs& inputs, const Interface& interface, const SizeValues& sizes);

// The library's, from the functions that take them.
std::vector<const Literal*> WeightsIn(const Library& library, llvm::ArrayRef<ModelInputs> inputs);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_RUNNING_MODEL_INPUTS_H_

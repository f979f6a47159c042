// The values on which a command runs a model.
#ifndef HLO2CPP_COMPILER_COMMANDS_MODEL_INPUTS_H_
#define HLO2CPP_COMPILER_COMMANDS_MODEL_INPUTS_H_

#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/compile.h"
#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

struct ModelInputs {
  std::string path;  // Empty if the values are random.
  // The interface's arguments and then its weights, as Evaluate takes them.
  std::vector<Literal> values;
  std::optional<std::vector<Literal>> results;  // If the file was exported with them.
};

// Where hlo2cpp.export puts a module's example: policy.npz for policy.hlo. Empty for "-".
std::string ExportedPath(llvm::StringRef module_path);

// Reads `path`. If that is empty, reads the example beside the module, or else makes up values,
// the same each time.
llvm::Expected<ModelInputs> ReadModelInputs(const Compilation& compilation, const std::string& path,
                                            llvm::StringRef module_path);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_MODEL_INPUTS_H_

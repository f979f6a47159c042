// What only the framework's side knows of a module's interface. The Python package passes it to
// `hlo2cpp convert --labels`, as JSON.
#ifndef HLO2CPP_COMPILER_STABLEHLO_LABELS_H_
#define HLO2CPP_COMPILER_STABLEHLO_LABELS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

struct Label {
  std::string name;  // Empty for a result that goes by its position.
  std::string path;  // As Origin has it.
  // The rest is of arguments.
  std::optional<size_t> result = {};      // The one that may take its buffer.
  std::optional<std::string> state = {};  // If it is state, its first bytes, or none for zeros.
};

// One for each array, in order. There may be none for the results.
struct Labels {
  std::vector<Label> arguments;
  std::vector<Label> results;
};

// `{"arguments": [{"name": "x", "path": "x", "result": 0, "state": "HEX"}], "results": [...]}`
llvm::Expected<Labels> ParseLabels(llvm::StringRef json);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_LABELS_H_

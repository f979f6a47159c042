// Reads what `jax.export.Exported.serialize()` writes: a FlatBuffer round a portable artifact.
#ifndef HLO2CPP_COMPILER_STABLEHLO_BYTECODE_EXPORTED_H_
#define HLO2CPP_COMPILER_STABLEHLO_BYTECODE_EXPORTED_H_

#include <cstddef>
#include <string>
#include <vector>

#include "compiler/stablehlo/tree/tree.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

// One array among the arguments of the Python function.
struct ExportedArgument {
  size_t owner;         // The argument that it is in, counting keyword ones last.
  std::string keyword;  // That argument's name, if it is passed by keyword.
  std::string path;     // Within that argument, such as "['w'][0]".
  Type type;
  bool is_kept = false;  // JAX leaves those that the function does not use out of the module.
};

struct Exported {
  llvm::StringRef bytecode;
  std::vector<std::string> platforms;
  std::vector<ExportedArgument> arguments;
};

// The format has no magic number, so this judges by the layout of the first bytes.
bool IsExported(llvm::StringRef bytes);

llvm::Expected<Exported> ReadExported(llvm::StringRef bytes);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_BYTECODE_EXPORTED_H_

// The ops that a portable artifact may have. VHLO freezes each version of each op of StableHLO.
#ifndef HLO2CPP_COMPILER_STABLEHLO_BYTECODE_OP_VERSIONS_H_
#define HLO2CPP_COMPILER_STABLEHLO_BYTECODE_OP_VERSIONS_H_

#include <optional>
#include <string>

#include "compiler/stablehlo/bytecode/tables.h"
#include "llvm/ADT/SmallVector.h"

namespace hlo2cpp::stablehlo {

struct OpVersion {
  std::string name;  // As the tree has it.
  // The file gives only their values, in this order. It may go on with some that nothing needs.
  llvm::SmallVector<llvm::StringRef> properties;
};

// Nothing for a version or a dialect whose properties are not known.
std::optional<OpVersion> FindOpVersion(const OpName& op);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_BYTECODE_OP_VERSIONS_H_

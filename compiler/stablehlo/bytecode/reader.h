// Reads a portable artifact: MLIR's bytecode, with ops in the VHLO dialect.
#ifndef HLO2CPP_COMPILER_STABLEHLO_BYTECODE_READER_H_
#define HLO2CPP_COMPILER_STABLEHLO_BYTECODE_READER_H_

#include "compiler/stablehlo/tree/tree.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

// `bytecode` lies within `file`, whose offsets the locations give. An op whose version is not known
// keeps the name that it has in the file, for the converter to refuse if it is ever run.
llvm::Error ReadBytecode(llvm::StringRef file, llvm::StringRef bytecode, Tree& tree);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_BYTECODE_READER_H_

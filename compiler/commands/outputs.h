// Writes a command's outputs, over nothing but hlo2cpp's own.
#ifndef HLO2CPP_COMPILER_COMMANDS_OUTPUTS_H_
#define HLO2CPP_COMPILER_COMMANDS_OUTPUTS_H_

#include <string>

#include "compiler/emit/model_files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// The comment by which a later run knows a text as its own. The templates have it too.
std::string GeneratedNotice();

// Each name is a path. Writes nothing if a file is there that hlo2cpp did not write, unless it is
// empty.
llvm::Error WriteOutputs(llvm::ArrayRef<GeneratedFile> files);

// Fails if anything could not be written to the standard output.
llvm::Error FlushReport();

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_OUTPUTS_H_

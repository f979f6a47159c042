// Reads and writes whole files, with errors that name them.
#ifndef HLO2CPP_COMPILER_HOST_FILES_H_
#define HLO2CPP_COMPILER_HOST_FILES_H_

#include <memory>
#include <string>

#include "compiler/emit/model_files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace hlo2cpp {

// For both, "-" is the standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(llvm::StringRef path);
// Undoes gzip, and stops at the limit on the size of a module's text.
llvm::Expected<std::string> ReadModuleFile(const std::string& path);

// An empty folder is the current one.
std::string PathIn(llvm::StringRef folder, llvm::StringRef name);

// Fails if writing one of `outputs` would replace one of `inputs`.
llvm::Error CheckInputsSurvive(llvm::ArrayRef<std::string> inputs,
                               llvm::ArrayRef<std::string> outputs);

// Writes every file under a temporary name before it renames any, so that a full disk or an
// interrupt leaves the earlier files whole and nothing else behind. A file keeps its mode and its
// group, and a symbolic link stays one. A name may have folders of its own.
llvm::Error ReplaceFiles(llvm::StringRef folder, llvm::ArrayRef<GeneratedFile> files);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_FILES_H_

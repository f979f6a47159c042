// Builds generated code with this machine's C++ compiler.
#ifndef HLO2CPP_COMPILER_HOST_HOST_COMPILER_H_
#define HLO2CPP_COMPILER_HOST_HOST_COMPILER_H_

#include <string>

#include "compiler/emit/model_files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

enum class UsesMpi : bool { kNo, kYes };

// The bytes of a shared library for this machine's best target alone, from what GenerateFiles
// returned. The compiler is $CXX, which may carry flags, or else c++. For MPI it is $MPICXX, or
// else mpicxx.
llvm::Expected<std::string> BuildSharedLibrary(llvm::ArrayRef<GeneratedFile> files,
                                               UsesMpi mpi = UsesMpi::kNo);

// Builds that library, and loads it with its symbols kept private. Returns dlopen's handle.
llvm::Expected<void*> LoadSharedLibrary(llvm::ArrayRef<GeneratedFile> files,
                                        UsesMpi mpi = UsesMpi::kNo);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_HOST_COMPILER_H_

// Wraps a model's code in its C and C++ interfaces and the runtime that it needs.
#ifndef HLO2CPP_COMPILER_EMIT_MODEL_FILES_H_
#define HLO2CPP_COMPILER_EMIT_MODEL_FILES_H_

#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "compiler/emit/model_code.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct ModelOptions {
  std::string name = "model";            // The prefix of every symbol, and the C++ namespace.
  std::string source_file = "model.cc";  // Without a folder. The headers are named after it.
  bool keep_denormals = false;
  bool freestanding = false;
};

struct GeneratedFile {
  std::string name;
  std::string text;
};

// Says why the name or the file's name cannot be used, if so.
llvm::Error CheckModelOptions(const ModelOptions& options);

// Of the source, its header and its runtime, in that order. They belong in one folder.
std::vector<std::string> GeneratedFileNames(const ModelOptions& options);

// The memory of an instance with one thread: NAME_ARENA_SIZE(1).
int64_t InstanceBytes(const LibraryInterface& interface, ModelCode code,
                      const ModelOptions& options);

// Those three files.
std::vector<GeneratedFile> GenerateFiles(const LibraryInterface& interface, ModelCode code,
                                         const ModelOptions& options);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_MODEL_FILES_H_

// Reads and writes whole files, with errors that name them.
#ifndef HLO2CPP_COMPILER_HOST_FILES_H_
#define HLO2CPP_COMPILER_HOST_FILES_H_

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "compiler/emit/model_files.h"
#include "compiler/host/interrupts.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace hlo2cpp {

// "-" is the standard input. A pipe or a device is read only until it passes `most_bytes`.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(llvm::StringRef path,
                                                             size_t most_bytes = SIZE_MAX);

// An empty folder is the current one.
std::string PathIn(llvm::StringRef folder, llvm::StringRef name);

// Removes the file or folder at a path when it goes out of scope. An interrupt waits for that.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::string path) : path_(std::move(path)) {}
  ~TemporaryPath();

  const std::string& path() const { return path_; }

 private:
  DeferredInterrupts until_removed_;
  std::string path_;
};

// While it exists, whatever this process and its children create is for its user's eyes alone.
class PrivateCreation {
 public:
  PrivateCreation() : earlier_mask_(umask(S_IRWXG | S_IRWXO)) {}
  ~PrivateCreation() { umask(earlier_mask_); }
  PrivateCreation(const PrivateCreation&) = delete;
  PrivateCreation& operator=(const PrivateCreation&) = delete;

 private:
  mode_t earlier_mask_;
};

// Fails if writing one of `outputs` would replace one of `inputs`.
llvm::Error CheckInputsSurvive(llvm::ArrayRef<std::string> inputs,
                               llvm::ArrayRef<std::string> outputs);

// Writes every file under a temporary name before it renames any, so that a full disk or an
// interrupt leaves the earlier files whole and nothing else behind. A file keeps its mode and its
// group, and a symbolic link stays one. A name may have folders of its own.
llvm::Error ReplaceFiles(llvm::StringRef folder, llvm::ArrayRef<GeneratedFile> files);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_FILES_H_

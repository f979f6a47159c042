// Reads and writes whole files, with errors that name them.
#ifndef HLO2CPP_COMPILER_DRIVER_FILES_H_
#define HLO2CPP_COMPILER_DRIVER_FILES_H_

#include <memory>
#include <string>

#include "compiler/emit/model_files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace hlo2cpp {

// "-" is the standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(llvm::StringRef path);

// An empty folder is the current one.
std::string PathIn(llvm::StringRef folder, llvm::StringRef name);

// Removes whatever is at a path when it goes out of scope, or the process is interrupted.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string path);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// Writes every file under a temporary name before it renames any, so that a full disk or an
// interrupt leaves the earlier files whole and nothing else behind.
llvm::Error ReplaceFiles(llvm::StringRef folder, llvm::ArrayRef<GeneratedFile> files);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_FILES_H_

// Reads the arrays of a file of weights, or of all the shards that an index names.
#ifndef HLO2CPP_COMPILER_DRIVER_CHECKPOINT_H_
#define HLO2CPP_COMPILER_DRIVER_CHECKPOINT_H_

#include <memory>
#include <string>
#include <vector>

#include "compiler/arrays/array_files.h"
#include "llvm/Support/MemoryBuffer.h"

namespace hlo2cpp {

struct Checkpoint {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  std::vector<NamedArray> arrays;
  size_t stored_count = 0;  // The arrays after these are their other names.
};

// `file` has the bytes at `path`.
llvm::Expected<Checkpoint> ReadCheckpoint(const std::string& path,
                                          std::unique_ptr<llvm::MemoryBuffer> file);

// The other files that ReadCheckpoint would read, as far as that can be told without harm.
std::vector<std::string> ShardPaths(const std::string& path);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_CHECKPOINT_H_

#include "compiler/driver/checkpoint.h"

#include <utility>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/host/files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hlo2cpp {
namespace {

std::string Beside(const std::string& index, const std::string& shard) {
  return PathIn(llvm::sys::path::parent_path(index), shard);
}

llvm::Error AddFile(std::unique_ptr<llvm::MemoryBuffer> file, Checkpoint& checkpoint) {
  auto arrays = ListArrays(checkpoint.files.emplace_back(std::move(file))->getBuffer());
  if (arrays) llvm::append_range(checkpoint.arrays, *arrays);
  return arrays.takeError();
}

}  // namespace

llvm::Expected<Checkpoint> ReadCheckpoint(const std::string& path,
                                          std::unique_ptr<llvm::MemoryBuffer> file) {
  auto shards = ListShards(file->getBuffer());
  if (!shards) return shards.takeError();
  Checkpoint checkpoint;
  if (shards->empty()) {
    if (llvm::Error error = AddFile(std::move(file), checkpoint)) return error;
  }
  for (const std::string& name : *shards) {
    auto shard = ReadFile(Beside(path, name));
    if (!shard) return shard.takeError();
    if (llvm::Error error = AddFile(std::move(*shard), checkpoint))
      return ErrorAt({}, "its shard '" + name + "': " + MessageOf(std::move(error)));
  }
  if (checkpoint.arrays.empty()) return ErrorAt({}, "it holds no arrays");
  checkpoint.stored_count = checkpoint.arrays.size();
  for (const auto& each : checkpoint.files)
    llvm::append_range(checkpoint.arrays, ListTiedArrays(each->getBuffer(), checkpoint.arrays));
  return checkpoint;
}

std::vector<std::string> ShardPaths(const std::string& path) {
  if (path == "-" || !llvm::sys::fs::is_regular_file(path)) return {};  // A pipe is read once.
  const auto file = llvm::expectedToOptional(ReadFile(path));
  if (!file) return {};
  auto paths = llvm::expectedToOptional(ListShards((*file)->getBuffer()));
  if (!paths) return {};
  for (std::string& shard : *paths) shard = Beside(path, shard);
  return *paths;
}

}  // namespace hlo2cpp

// Opens a .safetensors file, or all that an index names, and lists their tensors.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_CHECKPOINT_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_CHECKPOINT_H_

#include <algorithm>
#include <cstddef>
#include <new>
#include <string_view>

#include "runtime/checkpoint/safetensors.h"
#include "runtime/message.h"
#include "runtime/system/input_file.h"
#include "runtime/system/pages.h"
#include "runtime/system/paths.h"

namespace hlo2cpp::runtime {

inline constexpr const char* kNoMemoryToLoad = "there is not enough memory";

class Checkpoint {
 public:
  struct Shard {
    std::string_view name;  // Empty for a file that has no index.
    InputFile file;
    std::string_view start;  // As far as its data.
    const char* mapping = nullptr;

    SafetensorsHeader header() const { return {start, file.size()}; }
  };

  explicit Checkpoint(Message& error) : error_(error) {}
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint() {
    for (size_t i = 0; i < shard_count_; ++i) shards_[i].~Shard();
  }

  // Call it once.
  bool Open(const char* path) {
    if (!Check(OpenFile(path, first_))) return false;
    if (!StartsLikeIndex(first_.start)) return ListTensors(&first_, 1);
    return OpenShards(path) && ListTensors(shards_, shard_count_);
  }

  // A tied tensor is here under each of its names.
  const Tensor* tensors() const { return tensors_; }
  size_t tensor_count() const { return tensor_count_; }
  Shard& ShardOf(const Tensor& tensor) { return shard_count_ > 0 ? shards_[tensor.shard] : first_; }

  // Passes on what went wrong, if anything did.
  bool Check(const char* fault, std::string_view shard = {}) {
    if (fault == nullptr) return true;
    if (!shard.empty()) error_ << "its shard '" << shard << "': ";
    error_ << fault;
    return false;
  }

  bool CheckUnchanged() {
    return Check(first_.file.CheckUnchanged()) &&
           std::all_of(shards_, shards_ + shard_count_, [&](const Shard& shard) {
             return Check(shard.file.CheckUnchanged(), shard.name);
           });
  }

 private:
  // Reads all that is not a tensor's data.
  const char* OpenFile(const char* path, Shard& shard) {
    if (const char* fault = shard.file.Open(path)) return fault;
    char first[SafetensorsHeader::kSizeBytes + 1] = {};
    size_t size = std::min(sizeof(first), shard.file.size());
    if (const char* fault = shard.file.Read(0, size, first)) return fault;
    size = StartsLikeIndex({first, size})
               ? shard.file.size()
               : std::max(size, SafetensorsHeader::DataOffset(first, shard.file.size()));
    char* start = pages_.Allocate(size);
    if (start == nullptr) return kNoMemoryToLoad;
    shard.start = {start, size};
    return shard.file.Read(0, size, start);
  }

  bool OpenShards(std::string_view index_path) {
    const std::string_view folder =
        index_path.substr(0, index_path.find_last_of(kPathSeparators) + 1);
    size_t most = 0;
    if (!Check(ForEachShard(first_.start, [&](std::string_view /*name*/) { ++most; })))
      return false;
    char* path = pages_.Allocate(folder.size() + first_.start.size());
    shards_ = pages_.Allocate<Shard>(most);
    if (path == nullptr || shards_ == nullptr) return Check(kNoMemoryToLoad);
    bool are_open = true;
    ForEachShard(first_.start, [&](std::string_view name) {
      const auto has_name = [&](const Shard& shard) { return shard.name == name; };
      if (!are_open || std::any_of(shards_, shards_ + shard_count_, has_name)) return;
      Shard& shard = *new (shards_ + shard_count_++) Shard;
      shard.name = name;
      *std::copy(name.begin(), name.end(), std::copy(folder.begin(), folder.end(), path)) = '\0';
      are_open = Check(OpenFile(path, shard), name);
    });
    return are_open;
  }

  bool ListTensors(const Shard* shards, size_t shard_count) {
    size_t most = 0;
    const auto count = [&](const auto&... /*entry*/) { ++most; };
    for (size_t i = 0; i < shard_count; ++i) {
      if (!Check(shards[i].header().ForEachTensor(count), shards[i].name)) return false;
      shards[i].header().ForEachNote(count);
    }
    tensors_ = pages_.Allocate<Tensor>(most);
    if (tensors_ == nullptr) return Check(kNoMemoryToLoad);
    for (size_t i = 0; i < shard_count; ++i)
      shards[i].header().ForEachTensor([&](const Tensor& tensor) { Add(tensor).shard = i; });
    for (size_t i = 0; i < shard_count; ++i) {
      shards[i].header().ForEachNote([&](std::string_view name, std::string_view stored_name) {
        const Tensor* stored = Named(stored_name);
        if (stored != nullptr && Named(name) == nullptr) Add(*stored).name = name;
      });
    }
    return true;
  }

  Tensor& Add(const Tensor& tensor) { return *new (tensors_ + tensor_count_++) Tensor(tensor); }

  const Tensor* Named(std::string_view name) const {
    for (size_t i = 0; i < tensor_count_; ++i) {
      if (tensors_[i].name == name) return tensors_ + i;
    }
    return nullptr;
  }

  Message& error_;
  Pages pages_;
  Shard first_;  // The only file, or else the index.
  Shard* shards_ = nullptr;
  size_t shard_count_ = 0;
  Tensor* tensors_ = nullptr;
  size_t tensor_count_ = 0;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CHECKPOINT_CHECKPOINT_H_

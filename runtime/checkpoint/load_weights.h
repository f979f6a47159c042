// Brings a model's weights from a checkpoint into memory.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_LOAD_WEIGHTS_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_LOAD_WEIGHTS_H_

#include <algorithm>
#include <cstddef>

#include "runtime/arithmetic.h"
#include "runtime/checkpoint/checkpoint.h"
#include "runtime/checkpoint/exact_conversion.h"
#include "runtime/checkpoint/find_weights.h"
#include "runtime/message.h"
#include "runtime/system/pages.h"

namespace hlo2cpp::runtime {

class WeightLoader {
 public:
  // The weights last as long as `memory`.
  WeightLoader(Pages& memory, Message& error, Contents contents)
      : memory_(memory), error_(error), contents_(contents), checkpoint_(error) {}

  // Call it once. Sets a pointer for each weight, or else says what is wrong. A weight that is
  // mapped lies in the file itself, and any other in a copy.
  template <typename Info>
  bool Load(const char* path, bool may_map, const Info* weights, size_t count,
            const void** pointers) {
    if (!checkpoint_.Open(path)) return false;
    const auto** found = scratch_.Allocate<const Tensor*>(count);
    chunk_ = scratch_.Allocate(kChunkBytes);
    if (found == nullptr || chunk_ == nullptr) return checkpoint_.Check(kNoMemoryToLoad);
    if (!WeightFinder(checkpoint_.tensors(), checkpoint_.tensor_count(), weights, count, error_,
                      contents_)
             .Find(found))
      return false;

    const auto maps = [&](size_t i) {
      return may_map && found[i]->type == weights[i].type && IsAligned(*found[i]);
    };
    const auto copied_bytes = [&](size_t i) {
      return maps(i) ? 0 : RoundUp(weights[i].bytes, Pages::kAlignment);
    };
    size_t bytes = 0;
    for (size_t i = 0; i < count; ++i) bytes += copied_bytes(i);
    char* next = memory_.Allocate(bytes);
    if (next == nullptr) return checkpoint_.Check(kNoMemoryToLoad);
    for (size_t i = 0; i < count; ++i) {
      pointers[i] = maps(i) ? Map(*found[i]) : Copy(*found[i], weights[i].type, next);
      if (pointers[i] == nullptr) return false;
      next += copied_bytes(i);
    }
    return checkpoint_.CheckUnchanged();
  }

 private:
  static constexpr size_t kChunkBytes = 1 << 16;  // Of what is converted at a time.

  // Early writers did not pad the header.
  static bool IsAligned(const Tensor& tensor) {
    if (tensor.bytes == 0) return true;
    size_t element_bytes = tensor.bytes;
    for (size_t i = 0; i < tensor.rank; ++i) element_bytes /= static_cast<size_t>(tensor.dims[i]);
    return tensor.offset % element_bytes == 0;
  }

  const char* Map(const Tensor& tensor) {
    Checkpoint::Shard& shard = checkpoint_.ShardOf(tensor);
    if (shard.mapping == nullptr)
      shard.mapping = memory_.Map(shard.file.descriptor(), shard.file.size());
    if (shard.mapping != nullptr) return shard.mapping + tensor.offset;
    checkpoint_.Check("it cannot be mapped into memory", shard.name);
    return nullptr;
  }

  const char* Copy(const Tensor& tensor, const char* type, char* to) {
    const Checkpoint::Shard& shard = checkpoint_.ShardOf(tensor);
    const auto read = [&](size_t offset, size_t bytes, char* buffer) {
      return checkpoint_.Check(shard.file.Read(tensor.offset + offset, bytes, buffer), shard.name);
    };
    const auto conversion = ExactConversion::Between(tensor.type, type);
    if (!conversion) return read(0, tensor.bytes, to) ? to : nullptr;
    const size_t width = conversion->from_bytes();
    for (size_t done = 0; done < tensor.bytes; done += kChunkBytes) {
      const size_t bytes = std::min(kChunkBytes, tensor.bytes - done);
      if (!read(done, bytes, chunk_)) return nullptr;
      if (!conversion->Convert(chunk_, bytes / width, to + done / width * conversion->to_bytes())) {
        error_ << "the tensor '" << tensor.name << "' is " << tensor.type
               << ", and has a value that does not fit the " << NounFor(contents_) << "'s " << type;
        return nullptr;
      }
    }
    return to;
  }

  Pages& memory_;
  Message& error_;
  Contents contents_;
  Checkpoint checkpoint_;
  Pages scratch_;
  char* chunk_ = nullptr;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CHECKPOINT_LOAD_WEIGHTS_H_

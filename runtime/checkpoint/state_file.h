// Saves an instance's state as a .safetensors file, and loads it.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_STATE_FILE_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_STATE_FILE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/checkpoint/load_weights.h"
#include "runtime/state.h"
#include "runtime/system/replacement_file.h"

namespace hlo2cpp::runtime {

// `header` is the file's, in JSON. Returns what went wrong, or null.
template <size_t kCount>
const char* SaveState(const char* path, std::string_view header, const StateArray (&arrays)[kCount],
                      std::byte* arena) {
  ReplacementFile file(path);
  const uint64_t size = header.size();  // Little-endian, as the data are.
  file.Write(0, &size, sizeof(size));
  file.Write(sizeof(size), header.data(), header.size());
  for (const StateArray& array : arrays) {
    array.ForEachRow(arena, [&](const std::byte* row, size_t position, size_t count) {
      file.Write(sizeof(size) + header.size() + array.file_offset + position, row, count);
    });
  }
  return file.Finish();
}

// `stored` describes the arrays as a file has them. Nothing changes unless the file has just these.
template <typename Info, size_t kCount>
bool LoadState(const char* path, const Info* stored, const StateArray (&arrays)[kCount],
               std::byte* arena, Message& error) {
  Pages memory;
  const void* values[kCount] = {};
  WeightLoader loader(memory, error, Contents::kState);
  if (!loader.Load(path, /*may_map=*/false, stored, kCount, values)) return false;
  for (size_t i = 0; i < kCount; ++i) arrays[i].Write(arena, values[i]);
  return true;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CHECKPOINT_STATE_FILE_H_

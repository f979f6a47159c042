// Saves an instance's state as a .safetensors file, and loads it.
#ifndef HLO2CPP_RUNTIME_CHECKPOINT_STATE_FILE_H_
#define HLO2CPP_RUNTIME_CHECKPOINT_STATE_FILE_H_

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "runtime/checkpoint/load_weights.h"
#include "runtime/state.h"

namespace hlo2cpp::runtime {

// A new file that takes the place of another once it is whole. After the first error, nothing more
// is done.
class ReplacementFile {
 public:
  explicit ReplacementFile(const char* path) {
    // Through a symbolic link, and with the mode that the file has.
    struct stat old = {};
    const bool exists = realpath(path, target_) != nullptr && stat(target_, &old) == 0;
    if (!exists) std::snprintf(target_, sizeof(target_), "%s", path);
    if (exists && !S_ISREG(old.st_mode)) error_ = "it is not a regular file";
    if (std::strlen(path) >= sizeof(target_)) error_ = std::strerror(ENAMETOOLONG);
    for (unsigned number = 0; error_ == nullptr && descriptor_ < 0; ++number) {
      std::snprintf(draft_, sizeof(draft_), "%s.%u.tmp", target_, number);
      descriptor_ = open(draft_, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
      Check(descriptor_ >= 0 || errno == EEXIST);
    }
    if (exists && error_ == nullptr) Check(fchmod(descriptor_, old.st_mode & 0777) == 0);
  }
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;

  void Write(size_t offset, const void* data, size_t count) {
    for (size_t done = 0; error_ == nullptr && done < count;) {
      const ssize_t written =
          pwrite(descriptor_, static_cast<const char*>(data) + done,
                 std::min(count - done, kMostBytesAtOnce), static_cast<off_t>(offset + done));
      Check(written >= 0 || errno == EINTR);
      if (written > 0) done += static_cast<size_t>(written);
    }
  }

  // Call it once. Returns what went wrong, or null.
  const char* Finish() {
    if (descriptor_ < 0) return error_;
    Check(fsync(descriptor_) == 0);
    Check(close(descriptor_) == 0);
    if (error_ == nullptr) Check(std::rename(draft_, target_) == 0);
    if (error_ != nullptr) unlink(draft_);
    return error_;
  }

 private:
  void Check(bool holds) {
    if (!holds && error_ == nullptr) error_ = std::strerror(errno);
  }

  char target_[PATH_MAX];
  char draft_[PATH_MAX + 16];
  int descriptor_ = -1;
  const char* error_ = nullptr;
};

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

// The memory that holds a model's weights from a .safetensors file.
#ifndef HLO2CPP_RUNTIME_WEIGHTS_FILE_H_
#define HLO2CPP_RUNTIME_WEIGHTS_FILE_H_

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "runtime/find_weights.h"
#include "runtime/message.h"
#include "runtime/safetensors.h"

namespace hlo2cpp::runtime {

inline constexpr size_t kMostBytesAtOnce = size_t{1} << 30;  // Some systems refuse 2 GiB.

// An open file that is read at any offset. Each function returns what went wrong, or null.
class InputFile {
 public:
  InputFile() = default;
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  const char* Open(const char* path) {
    descriptor_ = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // A pipe would block.
    if (descriptor_ < 0 || fstat(descriptor_, &opened_) != 0) return std::strerror(errno);
    if (!S_ISREG(opened_.st_mode)) return "it is not a regular file";
    return static_cast<uint64_t>(opened_.st_size) <= SIZE_MAX / 2 ? nullptr : "it is too large";
  }

  const char* Read(size_t offset, size_t count, char* to) const {
    for (size_t done = 0; done < count;) {
      const ssize_t got = pread(descriptor_, to + done, std::min(count - done, kMostBytesAtOnce),
                                static_cast<off_t>(offset + done));
      if (got == 0) return kChanged;
      if (got < 0 && errno != EINTR) return std::strerror(errno);
      if (got > 0) done += static_cast<size_t>(got);
    }
    return nullptr;
  }

  // What was read during a write could be partly old and partly new.
  const char* CheckUnchanged() const {
    struct stat now = {};
    if (fstat(descriptor_, &now) != 0) return std::strerror(errno);
    return now.st_size == opened_.st_size && Modified(now) == Modified(opened_) ? nullptr
                                                                                : kChanged;
  }

  int descriptor() const { return descriptor_; }
  size_t size() const { return static_cast<size_t>(opened_.st_size); }

 private:
  static constexpr const char* kChanged = "it changed while it was being read";

  static std::pair<int64_t, int64_t> Modified(const struct stat& status) {
#if defined(__APPLE__)
    return {status.st_mtimespec.tv_sec, status.st_mtimespec.tv_nsec};
#else
    return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
#endif
  }

  int descriptor_ = -1;
  struct stat opened_ = {};
};

// An image of the file: either a mapping of it, or private pages into which only the header and
// the model's own tensors are read. The pages of other tensors are never touched, and so are free.
class WeightsFile {
 public:
  WeightsFile() = default;
  WeightsFile(WeightsFile&& other) noexcept
      : pages_(std::exchange(other.pages_, nullptr)), bytes_(other.bytes_) {}
  ~WeightsFile() {
    if (pages_ != nullptr) munmap(pages_, bytes_);
  }

  // Call it once. Sets a pointer for each weight, or else says what is wrong.
  template <typename Info>
  bool Load(const char* path, bool may_map, const Info* weights, size_t count,
            const void** pointers, Message& error, const char* noun = "weight") {
    const auto fails = [&](const char* reason) {
      if (reason != nullptr) error << reason;
      return reason != nullptr;
    };
    InputFile file;
    char start[SafetensorsReader::kSizeBytes + 1] = {};
    if (fails(file.Open(path))) return false;
    const size_t start_size = std::min(sizeof(start), file.size());
    if (fails(file.Read(0, start_size, start))) return false;
    const size_t data_offset = SafetensorsReader::DataOffset(start, file.size());

    // Early writers did not pad the header, so only a copy of their data can be aligned.
    const bool maps = may_map && data_offset > 0 && data_offset % sizeof(double) == 0;
    const size_t lead = maps ? 0 : kAlignment - data_offset % kAlignment;
    bytes_ = lead + file.size();
    void* pages = maps ? mmap(nullptr, bytes_, PROT_READ, MAP_PRIVATE, file.descriptor(), 0)
                       : mmap(nullptr, bytes_, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return !fails(std::strerror(errno));
    pages_ = pages;
    char* image = static_cast<char*>(pages) + lead;

    if (!maps && fails(file.Read(0, std::max(data_offset, start_size), image))) return false;
    if (!WeightFinder({image, file.size()}, weights, count, error, noun).Find(pointers))
      return false;
    for (size_t i = 0; i < count && !maps; ++i) {
      const auto offset = static_cast<size_t>(static_cast<const char*>(pointers[i]) - image);
      if (fails(file.Read(offset, weights[i].bytes, image + offset))) return false;
    }
    return !fails(file.CheckUnchanged());
  }

 private:
  static constexpr size_t kAlignment = 64;  // Of the first tensor in a copy: a cache line.

  void* pages_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_WEIGHTS_FILE_H_

// A whole file as read-only memory, whose pages are read when they are first used.
#ifndef HLO2CPP_RUNTIME_MAPPED_FILE_H_
#define HLO2CPP_RUNTIME_MAPPED_FILE_H_

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

namespace hlo2cpp::runtime {

class MappedFile {
 public:
  MappedFile() = default;
  MappedFile(MappedFile&& other) noexcept
      : bytes_(std::exchange(other.bytes_, {})), lead_(other.lead_) {}
  ~MappedFile() { Unmap(); }

  // Call it once. Returns what went wrong, or null.
  const char* Open(const char* path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // A pipe would block.
    if (descriptor < 0) return std::strerror(errno);
    const char* error = Map(descriptor);
    close(descriptor);
    return error;
  }

  // If the byte at `offset` is not aligned for every type, trades the mapping for a copy in which
  // it is. Call it once. Returns what went wrong, or null.
  const char* AlignAt(size_t offset) {
    const size_t lead = (0 - offset) % sizeof(double);
    if (lead == 0) return nullptr;
    const size_t size = bytes_.size();
    void* memory =
        mmap(nullptr, lead + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return std::strerror(errno);
    char* copy = static_cast<char*>(memory) + lead;
    bytes_.copy(copy, size);
    Unmap();
    bytes_ = {copy, size};
    lead_ = lead;
    return nullptr;
  }

  std::string_view bytes() const { return bytes_; }

 private:
  const char* Map(int descriptor) {
    struct stat status = {};
    if (fstat(descriptor, &status) != 0) return std::strerror(errno);
    if (!S_ISREG(status.st_mode)) return "it is not a regular file";
    const auto size = static_cast<size_t>(status.st_size);
    if (static_cast<off_t>(size) != status.st_size) return "it is too large";
    if (size == 0) return nullptr;
    const void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (memory == MAP_FAILED) return std::strerror(errno);
    bytes_ = {static_cast<const char*>(memory), size};
    return nullptr;
  }

  void Unmap() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()) - lead_, lead_ + bytes_.size());
  }

  std::string_view bytes_;
  size_t lead_ = 0;  // Mapped before the bytes.
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_MAPPED_FILE_H_

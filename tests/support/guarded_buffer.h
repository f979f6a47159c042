// Memory that cannot be overrun unnoticed.
#ifndef HLO2CPP_TESTS_SUPPORT_GUARDED_BUFFER_H_
#define HLO2CPP_TESTS_SUPPORT_GUARDED_BUFFER_H_

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace hlo2cpp {

// One end of it touches a page that faults. It starts full of junk, which depends on that end.
class GuardedBuffer {
 public:
  enum class Guard : uint8_t { kBefore, kAfter };

  GuardedBuffer(size_t bytes, Guard guard) {
    const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t usable = (bytes + page - 1) / page * page;
    mapped_bytes_ = usable + 2 * page;
    mapping_ = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) std::abort();
    pages_ = static_cast<uint8_t*>(mapping_) + page;
    usable_bytes_ = usable;
    Protect(PROT_READ | PROT_WRITE);
    std::memset(pages_, guard == Guard::kBefore ? 0x5b : 0xff, usable);
    data_ = guard == Guard::kBefore ? pages_ : pages_ + usable - bytes;
  }
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { munmap(mapping_, mapped_bytes_); }

  uint8_t* data() const { return data_; }
  void MakeReadOnly() { Protect(PROT_READ); }

 private:
  void Protect(int access) {
    if (usable_bytes_ > 0 && mprotect(pages_, usable_bytes_, access) != 0) std::abort();
  }

  void* mapping_;
  size_t mapped_bytes_;
  uint8_t* pages_;
  size_t usable_bytes_;
  uint8_t* data_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_GUARDED_BUFFER_H_

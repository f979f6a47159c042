// Memory that cannot be overrun unnoticed.
#ifndef HLO2CPP_TESTS_SUPPORT_GUARDED_BUFFER_H_
#define HLO2CPP_TESTS_SUPPORT_GUARDED_BUFFER_H_

#if defined(_WIN32)
#include <windows.h>
#elif __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace hlo2cpp {

// One end of it touches a page that faults. It starts full of junk, which depends on that end.
class GuardedBuffer {
 public:
  enum class Guard : uint8_t { kBefore, kAfter };

  GuardedBuffer(size_t bytes, Guard guard) {
    const size_t page = PageBytes();
    const size_t usable = (bytes + page - 1) / page * page;
    usable_bytes_ = usable;
    pages_ = Reserve(usable + 2 * page) + page;
    Protect(/*is_writable=*/true);
    std::memset(pages_, guard == Guard::kBefore ? 0x5b : 0xff, usable);
    data_ = guard == Guard::kBefore ? pages_ : pages_ + usable - bytes;
  }
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer() { Release(pages_ - PageBytes(), usable_bytes_ + 2 * PageBytes()); }

  uint8_t* data() const { return data_; }
  void MakeReadOnly() { Protect(/*is_writable=*/false); }

 private:
#if defined(_WIN32)
  static size_t PageBytes() { return 4096; }
  static uint8_t* Reserve(size_t bytes) {
    void* start = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_NOACCESS);
    if (start == nullptr) std::abort();
    return static_cast<uint8_t*>(start);
  }
  static void Release(uint8_t* start, size_t /*bytes*/) { VirtualFree(start, 0, MEM_RELEASE); }
  void Protect(bool is_writable) {
    DWORD old = 0;
    if (usable_bytes_ > 0 &&
        VirtualProtect(pages_, usable_bytes_, is_writable ? PAGE_READWRITE : PAGE_READONLY, &old) ==
            0)
      std::abort();
  }
#elif __has_include(<sys/mman.h>)
  static size_t PageBytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }
  static uint8_t* Reserve(size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) std::abort();
    return static_cast<uint8_t*>(start);
  }
  static void Release(uint8_t* start, size_t bytes) { munmap(start, bytes); }
  void Protect(bool is_writable) {
    if (usable_bytes_ > 0 &&
        mprotect(pages_, usable_bytes_, PROT_READ | (is_writable ? PROT_WRITE : 0)) != 0)
      std::abort();
  }
#else
  // Bare metal has no page that faults, so only a write to a guard shows, at the end.
  static constexpr uint8_t kUntouched = 0xa7;
  static size_t PageBytes() { return 256; }
  static uint8_t* Reserve(size_t bytes) {
    return static_cast<uint8_t*>(std::memset(new uint8_t[bytes], kUntouched, bytes));
  }
  static void Release(uint8_t* start, size_t bytes) {
    for (const uint8_t* guard : {start, start + bytes - PageBytes()}) {
      if (std::any_of(guard, guard + PageBytes(), [](uint8_t byte) { return byte != kUntouched; }))
        std::abort();
    }
    delete[] start;
  }
  void Protect(bool /*is_writable*/) {}
#endif

  uint8_t* pages_;
  size_t usable_bytes_;
  uint8_t* data_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_GUARDED_BUFFER_H_

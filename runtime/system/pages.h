// Memory straight from the system, which takes it all back at once.
#ifndef HLO2CPP_RUNTIME_SYSTEM_PAGES_H_
#define HLO2CPP_RUNTIME_SYSTEM_PAGES_H_

#if defined(_WIN32)
#include <io.h>
#include <windows.h>
#endif
#if !defined(_WIN32)
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace hlo2cpp::runtime {

// Each function returns null if there is no room.
class Pages {
 public:
  static constexpr size_t kAlignment = 64;

  Pages() = default;
  Pages(Pages&& other) noexcept : last_(std::exchange(other.last_, nullptr)) {}
  ~Pages() {
    while (last_ != nullptr) {
      const Block block = *last_;
      if (block.file != nullptr) UnmapFile(block.file, block.file_bytes);
      UnmapZeros(std::exchange(last_, block.previous), block.bytes);
    }
  }

  // Of zeros, which cost nothing until they are written.
  template <typename T = char>
  T* Allocate(size_t count) {
    constexpr size_t kWidth = sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    if (count > SIZE_MAX / 2 / kWidth) return nullptr;
    const size_t bytes = kAlignment + count * kWidth;
    void* start = MapZeros(bytes);
    if (start == nullptr) return nullptr;
    last_ = new (start) Block{last_, bytes, nullptr, 0};
    return reinterpret_cast<T*>(static_cast<char*>(start) + kAlignment);
  }

  const char* Map(int descriptor, size_t bytes) {
    if (Allocate(0) == nullptr) return nullptr;
    void* file = MapFile(descriptor, bytes);
    if (file == nullptr) return nullptr;
    last_->file = file;
    last_->file_bytes = bytes;
    return static_cast<const char*>(file);
  }

 private:
  // At the start of each allocation. A mapped file has no room for one, and borrows another's.
  struct Block {
    Block* previous;
    size_t bytes;
    void* file;
    size_t file_bytes;
  };

#if defined(_WIN32)
  static void* MapZeros(size_t bytes) {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  }
  static void UnmapZeros(void* start, size_t /*bytes*/) { VirtualFree(start, 0, MEM_RELEASE); }

  static void* MapFile(int descriptor, size_t bytes) {
    const auto file = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
    const HANDLE mapping = CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr);
    if (mapping == nullptr) return nullptr;
    void* view = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, bytes);
    CloseHandle(mapping);
    return view;
  }
  static void UnmapFile(void* start, size_t /*bytes*/) { UnmapViewOfFile(start); }
#else
  static void* MapZeros(size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start != MAP_FAILED ? start : nullptr;
  }
  static void UnmapZeros(void* start, size_t bytes) { munmap(start, bytes); }

  static void* MapFile(int descriptor, size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return start != MAP_FAILED ? start : nullptr;
  }
  static void UnmapFile(void* start, size_t bytes) { munmap(start, bytes); }
#endif

  Block* last_ = nullptr;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_PAGES_H_

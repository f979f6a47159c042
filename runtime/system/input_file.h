// Reads parts of a file, and notices if it changes meanwhile.
#ifndef HLO2CPP_RUNTIME_SYSTEM_INPUT_FILE_H_
#define HLO2CPP_RUNTIME_SYSTEM_INPUT_FILE_H_

#if defined(_WIN32)
#include <io.h>
#include <share.h>
#include <windows.h>
#endif
#if !defined(_WIN32)
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <utility>

#include "runtime/system/paths.h"

namespace hlo2cpp::runtime {

// Each function returns what went wrong, or null.
#if defined(_WIN32)

class InputFile {
 public:
  InputFile() = default;
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() {
    if (descriptor_ >= 0) _close(descriptor_);
  }

  const char* Open(const char* path) {
    WidePath wide;
    if (const char* fault = wide.Set(path)) return fault;
    const int error =
        _wsopen_s(&descriptor_, wide.text, _O_RDONLY | _O_BINARY | _O_NOINHERIT, _SH_DENYWR, 0);
    if (error != 0) return std::strerror(error);
    if (GetFileType(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor_))) != FILE_TYPE_DISK)
      return "it is not a regular file";
    size_ = _filelengthi64(descriptor_);
    if (size_ < 0) return std::strerror(errno);
    return static_cast<uint64_t>(size_) <= SIZE_MAX / 2 ? nullptr : "it is too large";
  }

  const char* Read(size_t offset, size_t count, char* to) const {
    if (_lseeki64(descriptor_, static_cast<int64_t>(offset), SEEK_SET) < 0)
      return std::strerror(errno);
    for (size_t done = 0; done < count;) {
      const int got = _read(descriptor_, to + done,
                            static_cast<unsigned>(std::min(count - done, kMostBytesAtOnce)));
      if (got <= 0) return got == 0 ? "it ends too soon" : std::strerror(errno);
      done += static_cast<size_t>(got);
    }
    return nullptr;
  }

  // Nobody can write to it while it is open.
  const char* CheckUnchanged() const { return nullptr; }

  int descriptor() const { return descriptor_; }
  size_t size() const { return static_cast<size_t>(size_); }

 private:
  int descriptor_ = -1;
  int64_t size_ = 0;
};

#else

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

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_INPUT_FILE_H_

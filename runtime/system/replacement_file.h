// A new file that takes the place of another once it is whole. After the first error, nothing more
// is done.
#ifndef HLO2CPP_RUNTIME_SYSTEM_REPLACEMENT_FILE_H_
#define HLO2CPP_RUNTIME_SYSTEM_REPLACEMENT_FILE_H_

#if defined(_WIN32)
#include <io.h>
#include <share.h>
#include <windows.h>
#endif
#if !defined(_WIN32)
#include <unistd.h>
#endif

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/system/paths.h"

namespace hlo2cpp::runtime {

#if defined(_WIN32)

class ReplacementFile {
 public:
  explicit ReplacementFile(const char* path) : error_(target_.Set(path)) {
    for (unsigned number = 0; error_ == nullptr && descriptor_ < 0; ++number) {
      char name[WidePath::kLength];
      const int length = std::snprintf(name, sizeof(name), "%s.%u.tmp", path, number);
      error_ = length < WidePath::kLength ? draft_.Set(name) : "its path is too long";
      if (error_ != nullptr) return;
      const int error = _wsopen_s(&descriptor_, draft_.text,
                                  _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                                  _SH_DENYRW, _S_IREAD | _S_IWRITE);
      Check(error == 0 || error == EEXIST);
    }
  }
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;

  void Write(size_t offset, const void* data, size_t count) {
    if (error_ == nullptr)
      Check(_lseeki64(descriptor_, static_cast<int64_t>(offset), SEEK_SET) >= 0);
    for (size_t done = 0; error_ == nullptr && done < count;) {
      const int written = _write(descriptor_, static_cast<const char*>(data) + done,
                                 static_cast<unsigned>(std::min(count - done, kMostBytesAtOnce)));
      Check(written > 0);
      done += static_cast<size_t>(written);
    }
  }

  // Call it once. Returns what went wrong, or null.
  const char* Finish() {
    if (descriptor_ < 0) return error_;
    Check(_commit(descriptor_) == 0);
    Check(_close(descriptor_) == 0);
    if (error_ == nullptr && MoveFileExW(draft_.text, target_.text, MOVEFILE_REPLACE_EXISTING) == 0)
      error_ = "it is in use, read-only or not a regular file";
    if (error_ != nullptr) DeleteFileW(draft_.text);
    return error_;
  }

 private:
  void Check(bool holds) {
    if (!holds && error_ == nullptr) error_ = std::strerror(errno);
  }

  WidePath target_;
  WidePath draft_;
  int descriptor_ = -1;
  const char* error_;
};

#else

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

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_REPLACEMENT_FILE_H_

// How the system takes the paths of files, which callers give in UTF-8.
#ifndef HLO2CPP_RUNTIME_SYSTEM_PATHS_H_
#define HLO2CPP_RUNTIME_SYSTEM_PATHS_H_

#if defined(_WIN32)
#include <windows.h>
#endif

#include <cstddef>

namespace hlo2cpp::runtime {

inline constexpr size_t kMostBytesAtOnce = size_t{1} << 30;  // Some systems refuse 2 GiB.

#if defined(_WIN32)

inline constexpr const char* kPathSeparators = "/\\:";

// Windows would read narrow characters in the user's code page.
struct WidePath {
  static constexpr int kLength = 4096;

  // Returns what went wrong, or null.
  const char* Set(const char* path) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, text, kLength) != 0)
      return nullptr;
    return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? "its path is too long"
                                                       : "its path is not UTF-8";
  }

  wchar_t text[kLength];
};

#else

inline constexpr const char* kPathSeparators = "/";

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_PATHS_H_

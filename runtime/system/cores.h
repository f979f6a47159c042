// How many threads can make progress at once.
#ifndef HLO2CPP_RUNTIME_SYSTEM_CORES_H_
#define HLO2CPP_RUNTIME_SYSTEM_CORES_H_

#if defined(_WIN32)
#include <windows.h>
#endif
#if !defined(_WIN32) && !defined(HLO2CPP_NO_THREADS)
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/system/compiler.h"

namespace hlo2cpp::runtime {

#if defined(HLO2CPP_NO_THREADS)

inline size_t AvailableCores() { return 1; }

#elif defined(_WIN32)

inline size_t AvailableCores() {
  DWORD_PTR allowed = 0, all = 0;
  // The mask is empty if the process has threads in several groups of cores.
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) != 0 && allowed != 0)
    return static_cast<size_t>(CountSetBits(allowed));
  const DWORD active = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return active > 0 ? active : 1;
}

#else

// Linux's limits on the processor time of a control group, such as a container.
class CpuQuota {
 public:
  // In cores, rounded up; SIZE_MAX if there is none. `membership` has a line "ID:CONTROLLERS:GROUP"
  // for each hierarchy, where version 2 names no controller.
  static size_t Cores(const char* membership = "/proc/self/cgroup",
                      const char* mount = "/sys/fs/cgroup") {
    char lines[4096];
    Read(membership, lines, sizeof(lines));
    size_t cores = SIZE_MAX;
    char* rest = lines;
    while (char* line = strsep(&rest, "\n")) {
      strsep(&line, ":");
      char* controllers = strsep(&line, ":");
      if (line == nullptr) continue;
      const bool is_version_2 = controllers[0] == '\0';
      if (!is_version_2 && !HasCpu(controllers)) continue;
      // The limits of a group's ancestors bind it too.
      for (char* end = line + std::strlen(line); end != nullptr; end = std::strrchr(line, '/')) {
        *end = '\0';
        const size_t limit = OfGroup(mount, line, is_version_2);
        if (limit < cores) cores = limit;
      }
    }
    return cores;
  }

 private:
  static bool HasCpu(char* controllers) {
    while (const char* name = strsep(&controllers, ",")) {
      if (std::strcmp(name, "cpu") == 0) return true;
    }
    return false;
  }

  static size_t OfGroup(const char* mount, const char* group, bool is_version_2) {
    char text[64];
    const auto read = [&](const char* file) {
      char path[1024];
      const int length = std::snprintf(path, sizeof(path), "%s%s%s/%s", mount,
                                       is_version_2 ? "" : "/cpu", group, file);
      Read(static_cast<size_t>(length) < sizeof(path) ? path : "", text, sizeof(text));
      return text;
    };
    // Version 2 has "QUOTA PERIOD" in one file. No limit is "max" there, and -1 in version 1.
    char* after = nullptr;
    const int64_t quota =
        std::strtoll(read(is_version_2 ? "cpu.max" : "cpu.cfs_quota_us"), &after, 10);
    if (quota <= 0) return SIZE_MAX;
    const int64_t period =
        std::strtoll(is_version_2 ? after : read("cpu.cfs_period_us"), nullptr, 10);
    return period > 0 ? static_cast<size_t>((quota - 1) / period + 1) : SIZE_MAX;
  }

  // Leaves a C string, which is empty on failure. Unlike a FILE, this allocates nothing.
  static void Read(const char* path, char* text, size_t capacity) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t size = descriptor >= 0 ? read(descriptor, text, capacity - 1) : 0;
    text[size > 0 ? size : 0] = '\0';
    if (descriptor >= 0) close(descriptor);
  }
};

// The cores that this thread may run on, and has the quota to keep busy.
inline size_t AvailableCores() {
  const auto online = sysconf(_SC_NPROCESSORS_ONLN);
  size_t cores = online > 0 ? static_cast<size_t>(online) : 1;
#if defined(__linux__)
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) cores = CPU_COUNT(&allowed);
  const size_t quota = CpuQuota::Cores();
  if (quota < cores) cores = quota;
#endif
  return cores;
}

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_CORES_H_

// A clock that never goes back. <chrono> is slow to compile.
#ifndef HLO2CPP_RUNTIME_SYSTEM_CLOCK_H_
#define HLO2CPP_RUNTIME_SYSTEM_CLOCK_H_

#if defined(_WIN32)
#include <windows.h>
#endif

#include <cstdint>
#include <ctime>

namespace hlo2cpp::runtime {

inline int64_t Nanoseconds() {
  constexpr int64_t kInASecond = 1'000'000'000;
#if defined(_WIN32)
  LARGE_INTEGER ticks, rate;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&rate);
  return ticks.QuadPart / rate.QuadPart * kInASecond +
         ticks.QuadPart % rate.QuadPart * kInASecond / rate.QuadPart;
#else
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return int64_t{now.tv_sec} * kInASecond + now.tv_nsec;
#endif
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_CLOCK_H_

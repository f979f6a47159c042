// Times calls that are too short for Python to time one by one.
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace {

template <typename Call>
double SecondsEach(int64_t count, Call call) {
  const auto start = std::chrono::steady_clock::now();
  for (int64_t i = 0; i < count; ++i) call();
  const std::chrono::duration<double> all = std::chrono::steady_clock::now() - start;
  return all.count() / static_cast<double>(count);
}

}  // namespace

// Both functions have one argument and one result.

extern "C" double TimeGenerated(int64_t count, const void* argument, void* result,
                                int (*run)(void*, const void* const*, size_t, void* const*, size_t),
                                void* instance) {
  return SecondsEach(count, [&] { run(instance, &argument, 1, &result, 1); });
}

// Code from SX keeps its work in local variables.
extern "C" double TimeCasadi(int64_t count, const double* argument, double* result,
                             int (*run)(const double**, double**, int64_t*, double*, int)) {
  return SecondsEach(count, [&] { run(&argument, &result, nullptr, nullptr, 0); });
}

// Prints a Profiler's records as a table, slowest kernel first.
#ifndef HLO2CPP_RUNTIME_PROFILE_REPORT_H_
#define HLO2CPP_RUNTIME_PROFILE_REPORT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

namespace hlo2cpp::runtime {
namespace profile_report {

constexpr double kLeastShareListed = 0.001;

inline void PrintTime(double seconds, std::FILE* out) {
  const char* const units[] = {"s", "ms", "us", "ns"};
  size_t unit = 0;
  for (; unit < 3 && seconds < 1; ++unit) seconds *= 1000;
  std::fprintf(out, "%6.1f %-2s", seconds, units[unit]);
}

inline void PrintRate(double amount, double seconds, std::FILE* out) {
  if (amount > 0 && seconds > 0) {
    std::fprintf(out, " %8.1f", amount / seconds / 1e9);
  } else {
    std::fprintf(out, " %8s", "-");
  }
}

// A long list is cut after a whole item.
inline void PrintList(const char* label, const char* list, std::FILE* out) {
  constexpr size_t kWidth = 48;
  size_t length = std::strlen(list);
  if (length == 0) return;
  const bool is_cut = length > kWidth;
  if (is_cut) length = kWidth + std::strcspn(list + kWidth, " ,");
  std::fprintf(out, "%s%.*s%s", label, static_cast<int>(length), list,
               list[length] != '\0' ? " ..." : "");
}

template <typename Record>
void PrintRow(const Record& record, size_t number, double runs, double share, std::FILE* out) {
  const auto calls = static_cast<double>(record.calls);
  PrintTime(record.seconds / runs, out);
  std::fprintf(out, " %5.1f%% %8.6g", 100 * share, calls / runs);
  PrintRate(record.flops * calls, record.seconds, out);
  PrintRate(record.bytes * calls, record.seconds, out);
  std::fprintf(out, "  #%zu %s %s", number, record.kind, record.shape);
  PrintList(": ", record.ops, out);
  if (*record.hlo_lines != '\0') std::fprintf(out, "\n%45s", "");
  PrintList("", record.source_lines, out);
  PrintList(*record.source_lines != '\0' ? "; HLO " : "HLO ", record.hlo_lines, out);
  std::fputc('\n', out);
}

}  // namespace profile_report

template <typename Record>
void PrintProfile(const char* model, const Record* records, size_t count, uint64_t run_count,
                  std::FILE* out) {
  using namespace profile_report;
  std::vector<const Record*> called;
  double total = 0;
  for (size_t i = 0; i < count; ++i) {
    if (records[i].calls > 0) called.push_back(records + i);
    total += records[i].seconds;
  }
  std::stable_sort(called.begin(), called.end(),
                   [](const Record* a, const Record* b) { return a->seconds > b->seconds; });
  const auto runs = static_cast<double>(run_count);
  std::fprintf(out, "Profile of %s: %.0f run%s\n", model, runs, run_count == 1 ? "" : "s");
  if (called.empty()) return;

  std::fputs(" time/run  share    calls  GFLOP/s     GB/s  kernel\n", out);
  size_t unlisted = 0;
  for (const Record* record : called) {
    const double share = total > 0 ? record->seconds / total : 0;
    if (share < kLeastShareListed && total > 0) {
      ++unlisted;
    } else {
      PrintRow(*record, static_cast<size_t>(record - records), runs, share, out);
    }
  }
  PrintTime(total / runs, out);
  std::fputs(" in all", out);
  if (unlisted > 0) std::fprintf(out, ", with %zu more under 0.1%% each", unlisted);
  std::fputc('\n', out);
  std::fflush(out);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_PROFILE_REPORT_H_

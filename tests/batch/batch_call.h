// One run of a member of a batch, between guard pages. This needs only the standard library, so it
// also builds for the processors on which remote_main.cc runs.
#ifndef HLO2CPP_TESTS_BATCH_BATCH_CALL_H_
#define HLO2CPP_TESTS_BATCH_BATCH_CALL_H_

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <istream>
#include <ostream>
#include <string>
#include <vector>

#include "tests/support/guarded_buffer.h"

namespace hlo2cpp {

struct BatchCall {
  struct Result {
    std::string bytes;
    int shared_argument = -1;  // The one whose buffer it takes.
  };

  int member = 0;
  int threads = 1;
  bool guards_after = true;
  size_t memory_bytes = 0;
  std::vector<std::string> arguments;
  std::vector<Result> results;  // Of the right sizes before the run, and filled by it.
  std::string target;           // Highway's name for the one that ran.
};

// `run_batch(args, results)` returns the batch's status.
template <typename RunBatch>
void Perform(BatchCall& call, const RunBatch& run_batch) {
  using Guard = GuardedBuffer::Guard;
  const Guard guard = call.guards_after ? Guard::kAfter : Guard::kBefore;
  std::deque<GuardedBuffer> buffers;
  std::vector<uint8_t*> arguments, results;
  for (const std::string& argument : call.arguments) {
    const auto takes_it = [&](const BatchCall::Result& result) {
      return result.shared_argument == static_cast<int>(arguments.size());
    };
    GuardedBuffer& buffer = buffers.emplace_back(argument.size(), guard);
    std::copy(argument.begin(), argument.end(), buffer.data());
    if (std::none_of(call.results.begin(), call.results.end(), takes_it)) buffer.MakeReadOnly();
    arguments.push_back(buffer.data());
  }
  for (const BatchCall::Result& result : call.results) {
    results.push_back(result.shared_argument >= 0
                          ? arguments[result.shared_argument]
                          : buffers.emplace_back(result.bytes.size(), guard).data());
  }
  // Neither list may be null, which the batch would refuse.
  arguments.push_back(nullptr);
  results.push_back(nullptr);
  // Misaligned by a byte, so that the instance's padding leaves no room at the end.
  const GuardedBuffer memory(call.memory_bytes - 1, Guard::kAfter);

  const void* batch_arguments[] = {&call.member, &call.threads, arguments.data()};
  const char* target = nullptr;
  void* batch_results[] = {memory.data(), results.data(), &target};
  if (run_batch(batch_arguments, batch_results) != 0) std::abort();
  call.target = target;
  for (size_t i = 0; i < call.results.size(); ++i) {
    std::string& bytes = call.results[i].bytes;
    std::copy_n(results[i], bytes.size(), bytes.begin());
  }
}

inline std::ostream& operator<<(std::ostream& out, const BatchCall& call) {
  const auto write = [&](const std::string& bytes) { out << ' ' << bytes.size() << ':' << bytes; };
  out << call.member << ' ' << call.threads << ' ' << call.guards_after << ' ' << call.memory_bytes
      << ' ' << call.arguments.size() << ' ' << call.results.size();
  write(call.target);
  for (const std::string& argument : call.arguments) write(argument);
  for (const BatchCall::Result& result : call.results) {
    out << ' ' << result.shared_argument;
    write(result.bytes);
  }
  return out;
}

inline std::istream& operator>>(std::istream& in, BatchCall& call) {
  const auto read = [&](std::string& bytes) {
    size_t size = 0;
    (in >> size).ignore();
    bytes.resize(size);
    in.read(bytes.data(), static_cast<std::streamsize>(size));
  };
  size_t argument_count = 0, result_count = 0;
  in >> call.member >> call.threads >> call.guards_after >> call.memory_bytes >> argument_count >>
      result_count;
  read(call.target);
  call.arguments.resize(argument_count);
  call.results.resize(result_count);
  for (std::string& argument : call.arguments) read(argument);
  for (BatchCall::Result& result : call.results) {
    in >> result.shared_argument;
    read(result.bytes);
  }
  return in;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_BATCH_BATCH_CALL_H_

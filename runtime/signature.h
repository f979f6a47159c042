// What a function of a model takes, and the words for how a call of it went wrong.
#ifndef HLO2CPP_RUNTIME_SIGNATURE_H_
#define HLO2CPP_RUNTIME_SIGNATURE_H_

#include <cstddef>

#include "runtime/message.h"
#include "runtime/overlap_check.h"

namespace hlo2cpp::runtime {

// The position of the first buffer that is null and should not be, or else `count`.
template <typename Info>
size_t FirstMissing(const void* const* buffers, const Info* arrays, size_t count) {
  size_t i = 0;
  while (buffers != nullptr && i < count && (buffers[i] != nullptr || arrays[i].bytes == 0)) ++i;
  return i;
}

// `Info` is the C interface's NAME_array_info.
template <typename Info>
struct Signature {
  const Info* arrays;  // The arguments, then the results.
  size_t num_args;
  size_t num_results;
  const Info* weights;

  // Buffers are numbered as OverlapCheck has them.
  void Name(size_t buffer, Message& message) const {
    const size_t instance = num_args + num_results;
    if (buffer == instance) {
      message << "the instance's own memory";
      return;
    }
    const Info& array = buffer < instance ? arrays[buffer] : weights[buffer - instance - 1];
    message << (buffer < num_args   ? "the argument '"
                : buffer < instance ? "the result '"
                                    : "the weight '")
            << array.name << "' (";
    message.Shape(array) << ")";
  }

  void ExplainCounts(size_t given_args, size_t given_results, Message& message) const {
    (message << "the function takes ").Count(num_args, "argument") << " and ";
    message.Count(num_results, "result")
        << ", but was given " << given_args << " and " << given_results;
  }

  void ExplainNull(size_t buffer, Message& message) const {
    Name(buffer, message);
    message << " is null";
  }

  void ExplainOverlap(Overlap overlap, Message& message) const {
    Name(overlap.first, message);
    message << " overlaps ";
    Name(overlap.second, message);
  }
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SIGNATURE_H_

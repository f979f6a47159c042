// The part of model.cc that depends on what the module computes.
#ifndef HLO2CPP_COMPILER_EMIT_MODEL_CODE_H_
#define HLO2CPP_COMPILER_EMIT_MODEL_CODE_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/library_function.h"
#include "compiler/ir/buffer.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {

// Where an array of the state lies in the arena.
struct StatePlace {
  int64_t offset;
  std::optional<Ring> ring = {};
  int64_t cursor_offset = 0;  // If it has a ring.
};

// The functions go in a namespace where `rt` names the runtime and `hn` Highway's ops.
struct ModelCode {
  // Read-only data, compiled once, which names nothing from `rt` or `hn`. Arrays that nobody would
  // read are only declared in the first, and the second ends the file.
  std::string constants;
  std::string bulk_data;
  bool omits_bulk_data = false;
  int64_t constant_bytes = 0;  // Of both.
  // Functions, compiled for each target. They include
  //   void Prepare(const rt::Context& context);  // Only if `has_prepare`; once, before any run.
  //   void Run(const rt::Context& context, const void* const* args, void* const* results);
  std::string functions;
  bool has_prepare = false;
  std::vector<std::string> runs = {"Run"};  // For each of the library's functions.
  std::vector<StatePlace> states;
  // What the functions need, such as "runtime/ops-inl.h".
  std::set<std::string> runtime_headers;
  // Both are multiples of 64. An instance's memory is the arena, then each worker's scratch.
  int64_t arena_bytes = 0;
  int64_t worker_scratch_bytes = 0;
  // Whether more than one worker can be of use.
  bool is_parallel = false;
  // Where in the arena the pointers lie that the functions read as context.weights.
  int64_t weights_offset = 0;
  // The C functions of the user's that the functions call.
  std::set<std::string> user_functions;
  // If set, the functions call ProfilerOf(context), which lies at `profiler_offset` in the arena.
  bool is_profiled = false;
  int64_t profiler_offset = 0;
  std::string profile_rows;  // An initializer of NAME_kernel_profile for each kernel.
  size_t kernel_count = 0;
  // The functions know these by their numbers, and call RanksOf(context) to use them.
  std::vector<std::shared_ptr<const Route>> routes;

  // Grows the arena, and returns the offset of the new part.
  int64_t Reserve(size_t bytes) {
    return std::exchange(arena_bytes,
                         arena_bytes + static_cast<int64_t>(llvm::alignTo(bytes, ir::kAlignment)));
  }
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_MODEL_CODE_H_

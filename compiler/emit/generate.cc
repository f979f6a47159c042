#include "compiler/emit/generate.h"

#include <algorithm>

#include "compiler/emit/function_printer.h"
#include "compiler/schedule/schedule.h"
#include "runtime/profiler.h"

namespace hlo2cpp {
namespace {

void MakeRoomForProfiler(ModelCode& code) {
  const size_t bytes =
      runtime::kProfilerBytes + code.profile_rows.size() * runtime::kProfilerBytesPerKernel;
  code.profiler_offset = code.arena_bytes;
  code.arena_bytes += RoundUp(static_cast<int64_t>(bytes), kAlignment);
  // The worker that times tiles is known by the address of its scratch.
  code.worker_scratch_bytes = std::max(code.worker_scratch_bytes, kAlignment);
  code.runtime_headers.insert({"runtime/profiler.h", "runtime/profile_report.h"});
}

}  // namespace

ModelCode GenerateCode(Module& module, const DumpFunction& dump, const CodeOptions& options) {
  const Program program = Schedule(module);
  if (dump) dump("schedule", Print(program));
  ModelCode code;
  code.arena_bytes = program.arena_bytes;
  code.worker_scratch_bytes = program.worker_scratch_bytes;
  code.runtime_headers = {"runtime/element_types.h"};
  code.is_profiled = options.profile;
  Definitions definitions(code);
  PrintFunctions(program, definitions, code);
  if (code.is_profiled) MakeRoomForProfiler(code);
  if (dump) dump("loops", definitions.loop_ir());
  return code;
}

}  // namespace hlo2cpp

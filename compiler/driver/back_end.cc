#include "compiler/driver/back_end.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/emit/function_printer.h"
#include "compiler/schedule/derive_weights.h"
#include "compiler/schedule/schedule.h"
#include "runtime/profiler.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kMaxPointerBytes = 8;

void MakeRoomForProfiler(ModelCode& code) {
  const size_t bytes =
      runtime::kProfilerBytes + code.kernels.size() * runtime::kProfilerBytesPerKernel;
  code.profiler_offset = code.Reserve(static_cast<int64_t>(bytes));
  // The worker that times tiles is known by the address of its scratch.
  code.worker_scratch_bytes = std::max(code.worker_scratch_bytes, kAlignment);
  code.runtime_headers.insert({"runtime/profiler.h", "runtime/profile_report.h"});
}

// The derivation works in the memory that runs use later. Its results lie beyond that.
void MakeRoomForDerivation(Derivation& derivation, ModelCode& code) {
  const Program& program = derivation.program;
  code.arena_bytes = std::max(code.arena_bytes, program.arena_bytes);
  code.worker_scratch_bytes = std::max(code.worker_scratch_bytes, program.worker_scratch_bytes);
  for (const Buffer* result : program.functions.back().results) {
    derivation.offsets.push_back(code.Reserve(result->byte_count()));
  }
}

}  // namespace

ModelCode GenerateCode(Module& module, const DumpFunction& dump, const CodeOptions& options) {
  ChooseRuntimeForms(module);
  const int64_t given_weights = WeightCount(module);
  std::optional<Module> deriver =
      options.derive_weights ? SplitOffDerivedWeights(module) : std::nullopt;
  const Program program = Schedule(module);
  if (dump) dump("schedule", Print(program));

  ModelCode code;
  code.arena_bytes = program.arena_bytes;
  code.worker_scratch_bytes = program.worker_scratch_bytes;
  code.runtime_headers = {"runtime/element_types.h"};
  code.is_profiled = options.profile;
  code.is_probed = options.probe;
  std::optional<Derivation> derivation;
  if (deriver) {
    code.deriver = std::make_shared<const Module>(std::move(*deriver));
    derivation = {Schedule(*code.deriver), given_weights, {}};
    if (dump) dump("derivation-schedule", Print(derivation->program));
    MakeRoomForDerivation(*derivation, code);
  }
  code.weights_offset = code.Reserve(WeightCount(module) * kMaxPointerBytes);

  Definitions definitions(code);
  PrintFunctions(program, derivation, definitions, code);
  if (code.is_profiled) MakeRoomForProfiler(code);
  if (dump) dump("loops", definitions.loop_ir());
  return code;
}

}  // namespace hlo2cpp

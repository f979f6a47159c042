#include "compiler/emit/program_printer.h"

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/emit/code/function_printer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "runtime/profiler.h"

namespace hlo2cpp {
namespace {

constexpr size_t kMaxPointerBytes = 8;

std::string ProfileRow(const ir::KernelRecord& kernel) {
  return llvm::formatv("    /* {0} */ {{{1}, {2}, {3}, {4}, {5}, {6:f1}, {7:f1}, 0, 0},",
                       std::to_string(kernel.number), Quoted(kernel.kind), Quoted(kernel.shape),
                       Quoted(kernel.names), Quoted(kernel.hlo_lines),
                       Quoted(CommentSafe(kernel.source_lines)), kernel.flops, kernel.bytes);
}

void AddProfiler(const ir::Program& program, ModelCode& code) {
  std::vector<std::string> rows;
  for (const ir::KernelRecord& kernel : program.kernels) rows.push_back(ProfileRow(kernel));
  code.profile_rows = llvm::join(rows, "\n");
  code.profiler_offset =
      code.Reserve(runtime::kProfilerBytes + rows.size() * runtime::kProfilerBytesPerKernel);
  // The worker that times tiles is known by the address of its scratch.
  code.worker_scratch_bytes = std::max(code.worker_scratch_bytes, ir::kAlignment);
  code.runtime_headers.insert({"runtime/profiler.h", "runtime/profile_report.h"});
}

// The cursors of rings come last among the program's states, and are none of the user's.
std::vector<StatePlace> PlacesOfState(const ir::Program& program) {
  std::vector<StatePlace> places;
  for (const ir::Buffer* state : program.states) places.push_back({state->number});
  for (const Ring& ring : program.rings)
    places[ring.state] = {places[ring.state].offset, ring, places[ring.cursor].offset};
  places.resize(places.size() - program.rings.size());
  return places;
}

}  // namespace

ModelCode PrintProgram(const ir::Program& program, BulkData bulk_data) {
  assert(program.is_planned);
  ModelCode code;
  code.omits_bulk_data = bulk_data == BulkData::kOmitted;
  code.runtime_headers = {"runtime/element_types.h"};
  code.arena_bytes = program.arena_bytes;
  code.worker_scratch_bytes = program.worker_bytes;
  code.kernel_count = program.kernels.size();
  const auto is_weight = [](const ir::Buffer* input) {
    return input->storage == ir::Buffer::Storage::kWeight;
  };
  code.weights_offset = code.Reserve(llvm::count_if(program.inputs, is_weight) * kMaxPointerBytes);
  Definitions definitions(code);
  const CallingConventions conventions(program);
  for (const auto& function : program.functions) {
    PrintFunction(*function, conventions, definitions);
    code.has_prepare |= function->role == ir::Function::Role::kPrepare;
  }
  code.runs.clear();
  for (const ir::Function* run : program.runs()) code.runs.push_back(definitions.Of(*run));
  code.states = PlacesOfState(program);
  if (code.is_profiled) AddProfiler(program, code);
  return code;
}

}  // namespace hlo2cpp

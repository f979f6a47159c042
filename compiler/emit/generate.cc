#include "compiler/emit/generate.h"

#include "compiler/emit/function_printer.h"
#include "compiler/schedule/schedule.h"

namespace hlo2cpp {

ModelCode GenerateCode(Module& module, const DumpFunction& dump) {
  const Program program = Schedule(module);
  if (dump) dump("schedule", Print(program));
  ModelCode code;
  code.arena_bytes = program.arena_bytes;
  code.worker_scratch_bytes = program.worker_scratch_bytes;
  code.runtime_headers = {"runtime/element_types.h"};
  Definitions definitions(code);
  PrintFunctions(program, definitions, code);
  if (dump) dump("loops", definitions.loop_ir());
  return code;
}

}  // namespace hlo2cpp

#include "compiler/commands/inspect_command.h"

#include <utility>

#include "compiler/commands/graph_drawing.h"
#include "compiler/commands/report_format.h"
#include "compiler/commands/reporter.h"
#include "compiler/commands/run_cost.h"
#include "compiler/cost/machine.h"
#include "compiler/emit/program_printer.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using Rows = std::vector<std::vector<std::string>>;

void PrintSignature(const Interface& interface) {
  Rows rows;
  const auto add = [&](const char* role, const std::vector<InterfaceArray>& arrays) {
    for (const InterfaceArray& array : arrays)
      rows.push_back({role, array.name, array.shape.ToString()});
  };
  add("argument", interface.arguments);
  add("weight", interface.weights);
  const size_t first_result = rows.size();
  add("result", interface.results);
  for (const Alias& alias : interface.aliases) {
    rows[first_result + alias.result].push_back("may share " +
                                                interface.arguments[alias.argument].name);
  }
  llvm::outs() << "Module " << Printable(interface.module_name) << ":\n";
  PrintTable(rows);
}

void PrintText(const Interface& interface, const ir::Program& program, const RunCost& cost) {
  const ModelCode code = PrintProgram(program);
  PrintSignature(interface);
  llvm::outs() << (program.kernel_calls_are_exact
                       ? "\nOne run:\n"
                       : "\nOne run, counting every branch, and one trip of each loop "
                         "whose trips are unknown:\n");
  PrintTable({{"arithmetic", WithUnit(cost.flops, "FLOP")},
              {"moved", WithUnit(cost.unfused_bytes, "B") + " before fusion, " +
                            WithUnit(cost.bytes, "B") + " after"},
              {"time", WithUnit(cost.cycles / kCyclesPerSecond, "s") + " on one nominal core"},
              {"arena", WithUnit(static_cast<double>(code.arena_bytes), "B") + ", and " +
                            WithUnit(static_cast<double>(code.worker_scratch_bytes), "B") +
                            " for each thread"},
              {"threads", code.is_parallel ? "can use several" : "uses one"}});
  Rows rows = {{"calls", "each", "moves", "takes", "kernel"}};
  for (const ir::KernelRecord& kernel : program.kernels) {
    rows.push_back({llvm::formatv("{0:f0}", kernel.calls), WithUnit(kernel.flops, "FLOP"),
                    WithUnit(kernel.bytes, "B"), WithUnit(kernel.cycles / kCyclesPerSecond, "s"),
                    "#" + std::to_string(kernel.number) + " " + Describe(kernel)});
  }
  llvm::outs() << "\nKernels:\n";
  PrintTable(rows);
  rows.clear();
  for (const ir::KernelRecord& kernel : program.kernels) {
    for (const std::string& note : kernel.notes)
      rows.push_back({"#" + std::to_string(kernel.number), note});
  }
  if (!rows.empty()) llvm::outs() << "\nWhy:\n";
  PrintTable(rows);
}

llvm::json::Array ToJson(const std::vector<InterfaceArray>& arrays) {
  llvm::json::Array json;
  for (const InterfaceArray& array : arrays) json.push_back(ToJson(array));
  return json;
}

llvm::json::Object ToJson(const Interface& interface, const ir::Program& program,
                          const RunCost& cost) {
  const ModelCode code = PrintProgram(program);
  llvm::json::Array results = ToJson(interface.results);
  for (const Alias& alias : interface.aliases)
    (*results[alias.result].getAsObject())["alias"] = alias.argument;
  llvm::json::Array kernels;
  for (const ir::KernelRecord& kernel : program.kernels) {
    llvm::json::Object json = hlo2cpp::ToJson(kernel);
    json["calls"] = JsonNumber(kernel.calls);
    llvm::json::Array notes;
    for (const std::string& note : kernel.notes) notes.push_back(JsonText(note));
    json["notes"] = std::move(notes);
    kernels.push_back(std::move(json));
  }
  return llvm::json::Object{{"module", JsonText(interface.module_name)},
                            {"args", ToJson(interface.arguments)},
                            {"weights", ToJson(interface.weights)},
                            {"results", std::move(results)},
                            {"flops", JsonNumber(cost.flops)},
                            {"bytes", JsonNumber(cost.bytes)},
                            {"unfused_bytes", JsonNumber(cost.unfused_bytes)},
                            {"counts_are_exact", program.kernel_calls_are_exact},
                            {"arena_bytes", code.arena_bytes},
                            {"thread_bytes", code.worker_scratch_bytes},
                            {"parallel", code.is_parallel},
                            {"kernels", std::move(kernels)}};
}

}  // namespace

llvm::Error InspectCommand::Execute(Compilation& compilation) const {
  const ir::Program program = compilation.BuildProgram();
  const Interface& interface = compilation.interface();
  if (dot) {
    DrawGraph(compilation.module(), interface, program.kernels, llvm::outs());
  } else {
    const RunCost cost = CostOfRun(program);
    json ? PrintJson(ToJson(interface, program, cost)) : PrintText(interface, program, cost);
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp

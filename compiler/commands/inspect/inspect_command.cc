#include "compiler/commands/inspect/inspect_command.h"

#include <utility>

#include "compiler/commands/inspect/footprint.h"
#include "compiler/commands/inspect/graph_drawing.h"
#include "compiler/commands/inspect/pattern_drawing.h"
#include "compiler/commands/inspect/run_cost.h"
#include "compiler/commands/inspect/traffic.h"
#include "compiler/commands/report_format.h"
#include "compiler/commands/reporter.h"
#include "compiler/commands/running/trial_sizes.h"
#include "compiler/cost/machine.h"
#include "compiler/emit/program_printer.h"
#include "compiler/emit/rank_text.h"
#include "compiler/hlo/graph/sizes.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// A function of a library, as it was compiled.
struct Subject {
  Subject(const Library& whole, size_t function, const ir::Program& all, const ModelCode& printed)
      : interface(whole.interface().functions[function].signature),
        weights(whole.functions()[function].interface().weights),
        library(whole.interface()),
        state(whole.StateOf(function)),
        kernels(all.KernelsOf(function)),
        cost(CostOfRun(kernels)),
        program(all),
        code(printed) {}

  const Interface& interface;
  const std::vector<InterfaceArray>& weights;
  const LibraryInterface& library;
  llvm::ArrayRef<StateUse> state;
  std::deque<ir::KernelRecord> kernels;
  RunCost cost;
  const ir::Program& program;
  const ModelCode& code;
  // Only if --fast-math is not given, and would remove most of the arithmetic.
  std::optional<double> fast_math_flops;
  std::optional<Footprint> footprint;  // Only with --freestanding.
  SizeValues sizes;
  std::optional<RunCost> cost_at_sizes;  // Only if --size has chosen any.
};

void PrintSignature(const Subject& subject) {
  const Interface& interface = subject.interface;
  const LibrarySizes& sizes = subject.library.sizes;
  Rows rows;
  const auto add = [&](const char* role, const std::vector<InterfaceArray>& arrays) {
    for (const InterfaceArray& array : arrays) {
      std::string shape = sizes.Describe(array.shape);
      if (!array.shape.is_static()) shape += " = " + AtSizes(array.shape, subject.sizes).ToString();
      if (interface.ranks > 1) shape += ", " + DescribeShard(array);
      rows.push_back({role, array.name, std::move(shape)});
    }
  };
  for (const auto& [name, extent] : sizes.variables)
    rows.push_back({"size", name, llvm::formatv("from {0} to {1}", extent.min(), extent.max())});
  add("argument", interface.arguments);
  add("weight", subject.weights);
  for (const auto& [number, argument, result] : subject.state) {
    add("state", {subject.library.states[number]});
    rows.back().push_back(std::string(!result     ? "read"
                                      : !argument ? "written"
                                                  : "updated") +
                          (subject.code.states[number].ring ? ", in a ring" : ""));
  }
  const size_t first_result = rows.size();
  add("result", interface.results);
  for (const Alias& alias : interface.aliases) {
    rows[first_result + alias.result].push_back("may share " +
                                                interface.arguments[alias.argument].name);
  }
  llvm::outs() << "Module " << Printable(interface.module_name) << AtClause(subject.sizes, sizes)
               << ":\n";
  PrintTable(rows);
  for (const SizeAssertion& assertion : sizes.assertions)
    llvm::outs() << "  It must hold that " << Printable(sizes.Describe(assertion)) << ".\n";
  for (const InterfaceArray& result : interface.results) {
    if (!result.pattern) continue;
    llvm::outs() << llvm::formatv("\nThe {0} nonzeros of {1}, which is {2} by {3}:\n",
                                  result.pattern->nonzeros(), Printable(result.name),
                                  result.pattern->rows, result.pattern->columns);
    for (const std::string& line : DrawPattern(*result.pattern))
      llvm::outs() << "  " << line << '\n';
  }
}

void PrintText(const Subject& subject) {
  const ModelCode& code = subject.code;
  const RunCost& cost = subject.cost;
  PrintSignature(subject);
  const LibrarySizes& sizes = subject.library.sizes;
  if (const std::optional<RunCost>& smaller = subject.cost_at_sizes) {
    llvm::outs() << "\nOne run" << AtClause(subject.sizes, sizes) << ", as if built for that:\n";
    PrintTable(
        {{"arithmetic", WithUnit(smaller->flops, "FLOP")},
         {"moved", WithUnit(smaller->bytes, "B")},
         {"time", WithUnit(smaller->cycles / kCyclesPerSecond, "s") + " on one nominal core"}});
  }
  llvm::outs() << "\nOne run" << (sizes.empty() ? "" : " at the bounds")
               << (subject.program.kernel_calls_are_exact
                       ? ":\n"
                       : ", counting every branch, and one trip of each loop "
                         "whose trips are unknown:\n");
  PrintTable(
      {{"arithmetic", WithUnit(cost.flops, "FLOP")},
       {"moved", WithUnit(cost.unfused_bytes, "B") + " before fusion, " +
                     WithUnit(cost.bytes, "B") + " after"},
       {"time", WithUnit(cost.cycles / kCyclesPerSecond, "s") + " on one nominal core"},
       {"arena", WithUnit(static_cast<double>(code.arena_bytes), "B") + ", and " +
                     WithUnit(static_cast<double>(code.worker_scratch_bytes), "B") +
                     " for each thread"},
       {"threads", code.is_parallel && !subject.footprint ? "can use several" : "uses one"}});
  if (subject.footprint) Print(*subject.footprint);
  if (subject.fast_math_flops) {
    llvm::outs() << "\nHint: most of this arithmetic is on zeros. With --fast-math, a run would do "
                 << WithUnit(*subject.fast_math_flops, "FLOP") << ".\n";
  }
  if (subject.interface.ranks > 1) PrintTraffic(subject.kernels, subject.interface.ranks);
  Rows rows = {{"calls", "each", "moves", "takes", "kernel"}};
  for (const ir::KernelRecord& kernel : subject.kernels) {
    rows.push_back({llvm::formatv("{0:f0}", kernel.calls), WithUnit(kernel.flops, "FLOP"),
                    WithUnit(kernel.bytes, "B"), WithUnit(kernel.cycles / kCyclesPerSecond, "s"),
                    "#" + std::to_string(kernel.number) + " " + Describe(kernel)});
  }
  llvm::outs() << "\nKernels:\n";
  PrintTable(rows);
  rows.clear();
  for (const ir::KernelRecord& kernel : subject.kernels) {
    for (const std::string& note : kernel.notes)
      rows.push_back({"#" + std::to_string(kernel.number), note});
  }
  if (!rows.empty()) llvm::outs() << "\nWhy:\n";
  PrintTable(rows);
}

llvm::json::Array ToJson(const std::vector<InterfaceArray>& arrays, const LibrarySizes& sizes) {
  llvm::json::Array json;
  for (const InterfaceArray& array : arrays) json.push_back(ToJson(array, sizes));
  return json;
}

void AddSizes(const Subject& subject, llvm::json::Object& report) {
  const LibrarySizes& sizes = subject.library.sizes;
  llvm::json::Array variables, assertions;
  for (const auto& [name, extent] : sizes.variables)
    variables.push_back(llvm::json::Object{
        {"name", JsonText(name)}, {"least", extent.min()}, {"bound", extent.max()}});
  for (const SizeAssertion& assertion : sizes.assertions)
    assertions.push_back(JsonText(sizes.Describe(assertion)));
  report["variables"] = std::move(variables);
  report["assertions"] = std::move(assertions);
  if (!subject.cost_at_sizes) return;
  report["at_sizes"] = llvm::json::Object{{"sizes", ToJson(subject.sizes, sizes)},
                                          {"flops", JsonNumber(subject.cost_at_sizes->flops)},
                                          {"bytes", JsonNumber(subject.cost_at_sizes->bytes)}};
}

llvm::json::Object ToJson(const Subject& subject) {
  const LibrarySizes& sizes = subject.library.sizes;
  const Interface& interface = subject.interface;
  const ModelCode& code = subject.code;
  const RunCost& cost = subject.cost;
  llvm::json::Array state;
  for (const auto& [number, argument, result] : subject.state) {
    llvm::json::Object json = ToJson(subject.library.states[number]);
    json["read"] = argument.has_value();
    json["written"] = result.has_value();
    json["ring"] = code.states[number].ring.has_value();
    state.push_back(std::move(json));
  }
  llvm::json::Array results = ToJson(interface.results, sizes);
  for (const Alias& alias : interface.aliases)
    (*results[alias.result].getAsObject())["alias"] = alias.argument;
  for (auto [json, result] : llvm::zip(results, interface.results)) {
    if (const CompressedColumns* matrix = result.pattern.get()) {
      (*json.getAsObject())["pattern"] =
          llvm::json::Object{{"rows", matrix->rows},
                             {"columns", matrix->columns},
                             {"column_starts", llvm::json::Array(matrix->column_starts)},
                             {"row_indices", llvm::json::Array(matrix->row_indices)}};
    }
  }
  llvm::json::Array kernels;
  for (const ir::KernelRecord& kernel : subject.kernels) {
    llvm::json::Object json = hlo2cpp::ToJson(kernel);
    json["calls"] = JsonNumber(kernel.calls);
    llvm::json::Array notes;
    for (const std::string& note : kernel.notes) notes.push_back(JsonText(note));
    json["notes"] = std::move(notes);
    kernels.push_back(std::move(json));
  }
  llvm::json::Object report{
      {"module", JsonText(interface.module_name)},
      {"args", ToJson(interface.arguments, sizes)},
      {"weights", ToJson(subject.weights, sizes)},
      {"state", std::move(state)},
      {"results", std::move(results)},
      {"flops", JsonNumber(cost.flops)},
      {"fast_math_flops", subject.fast_math_flops ? JsonNumber(*subject.fast_math_flops) : nullptr},
      {"bytes", JsonNumber(cost.bytes)},
      {"unfused_bytes", JsonNumber(cost.unfused_bytes)},
      {"counts_are_exact", subject.program.kernel_calls_are_exact},
      {"arena_bytes", code.arena_bytes},
      {"thread_bytes", code.worker_scratch_bytes},
      {"parallel", code.is_parallel && !subject.footprint},
      {"kernels", std::move(kernels)}};
  if (subject.footprint) AddTo(report, *subject.footprint);
  if (interface.ranks > 1) report["traffic"] = TrafficToJson(subject.kernels, interface.ranks);
  if (!sizes.empty()) AddSizes(subject, report);
  return report;
}

}  // namespace

llvm::Error InspectCommand::Execute(Library& library) const {
  const CompileOptions& options = library.options();
  const SizeValues pinned = PinnedSizes(library);
  llvm::Expected<SizeValues> sizes = PinnedOrBounds(library.interface().sizes, pinned);
  if (!sizes) return sizes.takeError();
  std::vector<RunCost> at_sizes, under_fast_math;
  if (!pinned.empty() && !dot) {
    // Kernels count their work for the bounds, so this builds for the sizes instead.
    const auto fix_sizes = [&](Module& module) { module = AtSizes(module, *sizes); };
    if (llvm::Error error = CostsAfter(library, fix_sizes).moveInto(at_sizes)) return error;
  }
  if (!options.fast_math && !dot) {  // It is only for a hint, so it may fail.
    const auto make_fast = [](Module& module) { module.arithmetic = Arithmetic::kFast; };
    llvm::consumeError(CostsAfter(library, make_fast).moveInto(under_fast_math));
  }
  const ir::Program program = library.BuildProgram();
  const ModelCode code = PrintProgram(program, BulkData::kOmitted);

  FunctionReports reports(json);
  for (size_t i = 0; i < library.functions().size(); ++i) {
    const Compilation& function = library.functions()[i];
    Subject subject(library, i, program, code);
    subject.sizes = *sizes;
    if (options.model.freestanding) subject.footprint = FootprintOf(library, i, program, code);
    if (!at_sizes.empty()) subject.cost_at_sizes = at_sizes[i];
    if (!under_fast_math.empty() && 2 * under_fast_math[i].flops < subject.cost.flops)
      subject.fast_math_flops = under_fast_math[i].flops;
    if (dot) {
      DrawGraph(function.module(), function.interface(), subject.kernels, llvm::outs());
    } else {
      reports.Add(
          function.name(), [&] { PrintText(subject); }, [&] { return ToJson(subject); });
    }
  }
  reports.Finish();
  return llvm::Error::success();
}

}  // namespace hlo2cpp

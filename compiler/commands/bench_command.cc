#include "compiler/commands/bench_command.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <numeric>
#include <utility>

#include "compiler/commands/report_format.h"
#include "compiler/commands/reporter.h"
#include "compiler/commands/running/loaded_model.h"
#include "compiler/commands/running/model_inputs.h"
#include "compiler/host/mpi_world.h"
#include "runtime/profile_report.h"

namespace hlo2cpp {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::vector<double>;

constexpr double kWarmUpSeconds = 0.1, kMeasuredSeconds = 1;
constexpr size_t kFewestRuns = 5, kMostRuns = 1'000'000;

// Runs `fewest` times, and then on until `seconds` have passed or it has run `most` times.
llvm::Expected<Seconds> Time(LoadedModel& model, size_t fewest, size_t most, double seconds) {
  Seconds times;
  while (times.size() < most && (times.size() < fewest || seconds > 0)) {
    const Clock::time_point start = Clock::now();
    if (llvm::Error error = model.Run()) return error;
    const std::chrono::duration<double> time = Clock::now() - start;
    // The slowest rank's, so that all stop together.
    const MpiWorld* world = MpiWorld::Get();
    seconds -= times.emplace_back(world != nullptr ? world->Largest(time.count()) : time.count());
  }
  return times;
}

llvm::Error WarmUp(LoadedModel& model, size_t function, const ModelInputs& inputs) {
  if (llvm::Error error = model.Select(function, inputs)) return error;
  return Time(model, 1, kMostRuns, kWarmUpSeconds).takeError();
}

// Of each function.
llvm::Expected<std::vector<Seconds>> MeasureLatency(Library& library,
                                                    llvm::ArrayRef<ModelInputs> inputs,
                                                    const BenchCommand& command) {
  llvm::Expected<LoadedModel> model =
      LoadedModel::Build(library, library.BuildProgram(), inputs, command.threads);
  if (!model) return model.takeError();
  std::vector<Seconds> all;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (llvm::Error error = WarmUp(*model, i, inputs[i])) return error;
    llvm::Expected<Seconds> times = command.runs > 0
                                        ? Time(*model, command.runs, command.runs, 0)
                                        : Time(*model, kFewestRuns, kMostRuns, kMeasuredSeconds);
    if (!times) return times.takeError();
    all.push_back(std::move(*times));
  }
  return all;
}

struct Statistic {
  const char* name;
  double seconds;
};

std::vector<Statistic> Statistics(Seconds times) {
  std::sort(times.begin(), times.end());
  const auto percentile = [&](size_t percent) { return times[(times.size() * percent - 1) / 100]; };
  const double mean =
      std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
  return {{"min", times.front()},  {"p50", percentile(50)}, {"p90", percentile(90)},
          {"p99", percentile(99)}, {"max", times.back()},   {"mean", mean}};
}

struct Measurements {
  const ModelInputs& inputs;
  const LibrarySizes& sizes;
  int threads;
  Seconds times;
  std::deque<ir::KernelRecord> kernels;
  std::vector<KernelProfile> profile;  // Of as many runs.
};

void PrintText(const Measurements& measured, const std::string& module_name) {
  const std::string& path = measured.inputs.path;
  if (const MpiWorld* world = MpiWorld::Get())
    llvm::outs() << "Each run's time is the slowest of " << world->size()
                 << " ranks'. The kernels are rank 0's.\n";
  llvm::outs() << "Latency of " << measured.times.size() << " runs with --threads "
               << measured.threads << ", on " << (path.empty() ? "random inputs" : Printable(path))
               << AtClause(measured.inputs.sizes, measured.sizes) << ":\n";
  std::vector<std::vector<std::string>> rows(2);
  for (const auto [name, seconds] : Statistics(measured.times)) {
    rows[0].emplace_back(name);
    rows[1].push_back(WithUnit(seconds, "s"));
  }
  PrintTable(rows);
  (llvm::outs() << '\n').flush();
  runtime::PrintProfile(Printable(module_name).c_str(), measured.profile.data(),
                        measured.profile.size(), measured.times.size(), stdout);
  std::fflush(stdout);
}

llvm::json::Object ToJson(const Measurements& measured) {
  llvm::json::Object latency;
  for (const auto [name, seconds] : Statistics(measured.times)) latency[name] = seconds;
  const auto runs = static_cast<double>(measured.times.size());
  llvm::json::Array kernels;
  for (const auto [record, profile] : llvm::zip(measured.kernels, measured.profile)) {
    llvm::json::Object json = hlo2cpp::ToJson(record);
    json["calls"] = static_cast<double>(profile.calls) / runs;
    json["seconds"] = profile.seconds / runs;
    // The counts are for the bounds.
    if (!(measured.inputs.sizes == measured.sizes.Bounds()))
      json["flops"] = json["bytes"] = json["expected_seconds"] = nullptr;
    kernels.push_back(std::move(json));
  }
  llvm::json::Object report{
      {"inputs", measured.inputs.path.empty() ? nullptr : JsonText(measured.inputs.path)},
      {"threads", measured.threads},
      {"runs", runs},
      {"seconds", std::move(latency)},
      {"kernels", std::move(kernels)}};
  if (const MpiWorld* world = MpiWorld::Get()) report["ranks"] = world->size();
  if (!measured.sizes.empty())
    report["sizes"] = hlo2cpp::ToJson(measured.inputs.sizes, measured.sizes);
  return report;
}

}  // namespace

llvm::Error BenchCommand::Execute(Library& library) const {
  llvm::Expected<std::vector<ModelInputs>> given = ReadModelInputs(library, inputs, modules);
  if (!given) return given.takeError();
  llvm::Expected<std::vector<Seconds>> times = MeasureLatency(library, *given, *this);
  if (!times) return times.takeError();

  // A second build, since reading the clock after each kernel would add to the latency.
  llvm::Expected<Library> profiled = library.Recompile();
  if (!profiled) return profiled.takeError();
  const ir::Program program = profiled->BuildProgram({/*profile=*/true});
  llvm::Expected<LoadedModel> model = LoadedModel::Build(*profiled, program, *given, threads);
  if (!model) return model.takeError();
  FunctionReports reports(json);
  for (size_t i = 0; i < given->size(); ++i) {
    Measurements measured = {(*given)[i], library.interface().sizes, threads,
                             (*times)[i], program.KernelsOf(i),      {}};
    const size_t count = measured.times.size();
    if (llvm::Error error = WarmUp(*model, i, (*given)[i])) return error;
    model->ResetProfile();
    if (llvm::Error error = Time(*model, count, count, 0).takeError()) return error;
    if (MpiWorld::Get() != nullptr && MpiWorld::Get()->rank() != 0) continue;
    const std::vector<KernelProfile> profile = model->Profile();
    for (const ir::KernelRecord& kernel : program.kernels) {
      if (kernel.function == i) measured.profile.push_back(profile[kernel.number]);
    }
    const Compilation& function = library.functions()[i];
    reports.Add(
        function.name(), [&] { PrintText(measured, function.interface().module_name); },
        [&] { return ToJson(measured); });
  }
  if (MpiWorld::Get() == nullptr || MpiWorld::Get()->rank() == 0) reports.Finish();
  return llvm::Error::success();
}

}  // namespace hlo2cpp

#include "compiler/commands/verify_command.h"

#include <algorithm>
#include <utility>

#include "compiler/commands/divergence.h"
#include "compiler/commands/loaded_model.h"
#include "compiler/commands/model_inputs.h"
#include "compiler/commands/report_format.h"
#include "compiler/commands/reporter.h"
#include "compiler/commands/rounding_noise.h"
#include "compiler/commands/tolerances.h"
#include "compiler/commands/trial_sizes.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/host/mpi_world.h"
#include "compiler/host/terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using Literals = std::vector<Literal>;

struct Verdict {
  std::string inputs;  // Their file, if they have one.
  SizeValues sizes;
  bool is_against_file = false;
  std::vector<InterfaceArray> results;
  // These three have an entry for each result.
  std::vector<Allowance> allowances;
  std::vector<Difference> differences;
  std::vector<bool> is_unchecked;  // It matches, but only by being NaN throughout.
  std::string explanation;         // Of a failure.
  Divergence divergence;

  size_t wrong_results() const {
    return llvm::count_if(differences, [](const Difference& each) { return each.mismatches > 0; });
  }
  size_t unchecked_results() const { return llvm::count(is_unchecked, true); }
  bool is_ok() const { return wrong_results() + unchecked_results() == 0; }
};

llvm::Expected<Literals> Interpret(const Module& module, const Literals& inputs) {
  const Progress progress("interpreting");
  const MpiWorld* world = MpiWorld::Get();
  if (world == nullptr) return Evaluate(module, inputs);
  const Peers peers{world->rank(), [&](auto... arguments) { world->Exchange(arguments...); }};
  return Evaluate(module, inputs, nullptr, &peers);
}

void Judge(const Literals& got, const Literals& expected, Verdict& verdict) {
  verdict.differences.clear();
  verdict.is_unchecked.clear();
  for (const auto [value, reference, allowance] : llvm::zip(got, expected, verdict.allowances)) {
    const Difference& difference =
        verdict.differences.emplace_back(Compare(value, reference, allowance));
    verdict.is_unchecked.push_back(difference.mismatches == 0 && IsAllNan(reference));
  }
}

// It takes several runs of the interpreter, so it waits until a float is beyond its tolerance. A
// module that cannot be interpreted is allowed no noise.
void AllowForNoise(const Module& module, const Literals& inputs, Verdict& verdict) {
  std::vector<size_t> doubtful;
  for (size_t i = 0; i < verdict.results.size(); ++i) {
    const bool is_float = IsFloat(RealType(verdict.results[i].shape.type()));
    if (is_float && verdict.differences[i].mismatches > 0) doubtful.push_back(i);
  }
  if (doubtful.empty()) return;
  const Progress progress("measuring the rounding noise");
  const auto noise = llvm::expectedToOptional(MeasureRoundingNoise(module, inputs));
  if (!noise) return;
  for (const size_t i : doubtful) {
    verdict.allowances[i].noise = ErrorsExplained(*noise, i, verdict.allowances[i].tolerance);
  }
}

double LargestNoise(const Allowance& allowance) {
  const std::vector<double>& noise = allowance.noise;
  return noise.empty() ? 0 : *std::max_element(noise.begin(), noise.end());
}

std::string Describe(const Divergence& divergence) {
  if (!divergence.pass.empty())
    return "The graph first diverges in the pass " + divergence.pass + ".";
  const std::string stage = divergence.stage.empty()
                                ? ""
                                : "The IR first diverges in the stage " + divergence.stage + ".\n";
  if (!divergence.kernel)
    return stage + "No kernel that was checked diverges by more than the tolerance.";
  const DivergentKernel& kernel = *divergence.kernel;
  std::string text =
      llvm::formatv("The first kernel that diverges is #{0} {1}.\nIn '{2}', on call {3}, {4}.",
                    kernel.record.number, hlo2cpp::Describe(kernel.record), kernel.value,
                    kernel.call, Describe(kernel.difference, kernel.shape));
  if (kernel.first_number < kernel.record.number) {
    text += llvm::formatv(
        "\nThe kernels from #{0} on run with it tile by tile, so the cause may be there.",
        kernel.first_number);
  }
  return stage + text;
}

// Fills in the verdict's divergence, and returns the explanation.
llvm::Expected<std::string> Explain(const VerifyCommand& command, const Compilation& original,
                                    const ModelInputs& inputs, const Literals& got,
                                    Literals reference, Verdict& verdict) {
  if (original.interface().ranks > 1)
    return "The search for the cause needs a module that runs alone, so it was not made.";
  if (verdict.is_against_file) {
    llvm::Expected<Literals> interpreted =
        Interpret(AtSizes(original.module(), inputs.sizes), inputs.values);
    if (!interpreted) return interpreted.takeError();
    reference = std::move(*interpreted);
    if (AllMatch(got, reference, verdict.allowances)) {
      return "The interpreter agrees with the compiled code, so the file's results may be stale, "
             "or rounded otherwise.";
    }
  }
  llvm::Expected<Divergence> divergence = FindDivergence(
      original, inputs, reference, verdict.allowances, command.tolerance, command.threads);
  if (!divergence) return divergence.takeError();
  verdict.divergence = std::move(*divergence);
  return Describe(verdict.divergence);
}

std::string Brief(double number) { return llvm::formatv("{0}", llvm::format("%.2g", number)); }

std::vector<std::string> RowOf(const Verdict& verdict, size_t i) {
  const Shape& shape = verdict.results[i].shape;
  const Difference& difference = verdict.differences[i];
  const Allowance& allowance = verdict.allowances[i];
  std::vector<std::string> row = {
      verdict.results[i].name, shape.ToString(), Brief(difference.absolute),
      Brief(difference.relative),
      IsFloat(RealType(shape.type())) ? Brief(allowance.tolerance) : "exact"};
  if (difference.mismatches > 0) {
    row.push_back(Describe(difference, shape));
  } else if (verdict.is_unchecked[i]) {
    row.emplace_back("every element is NaN");
  } else if (!allowance.noise.empty()) {
    row.push_back("within its rounding noise, of up to " + Brief(LargestNoise(allowance)));
  }
  return row;
}

void PrintErrors(const Verdict& verdict, const LibrarySizes& sizes) {
  llvm::raw_ostream& out = llvm::outs();
  const std::string inputs = verdict.inputs.empty() ? "random inputs" : Printable(verdict.inputs);
  out << (verdict.is_against_file ? "Against the results in " : "Against the interpreter, on ")
      << inputs << AtClause(verdict.sizes, sizes) << ":\n";
  std::vector<std::vector<std::string>> rows = {
      {"result", "shape", "largest error", "relative", "tolerance"}};
  for (size_t i = 0; i < verdict.results.size(); ++i) rows.push_back(RowOf(verdict, i));
  PrintTable(rows);
}

// Only the last verdict can be a failure.
void PrintText(llvm::ArrayRef<Verdict> verdicts, const LibrarySizes& sizes) {
  llvm::raw_ostream& out = llvm::outs();
  if (const MpiWorld* world = MpiWorld::Get())
    out << "All " << world->size() << " ranks were checked. This is rank " << world->rank()
        << ".\n";
  for (const Verdict& verdict : verdicts) PrintErrors(verdict, sizes);
  if (verdicts.back().is_ok()) {
    Highlighted(out, llvm::raw_ostream::GREEN) << "All results match.";
    out << '\n';
    return;
  }
  for (const llvm::StringRef line : llvm::split(verdicts.back().explanation, '\n'))
    out << Printable(line) << '\n';
}

llvm::json::Object ToJson(const Difference& difference) {
  llvm::json::Object json{{"absolute", JsonNumber(difference.absolute)},
                          {"relative", JsonNumber(difference.relative)},
                          {"mismatches", difference.mismatches}};
  if (difference.got.empty()) return json;
  json["worst"] = llvm::json::Object{{"position", llvm::json::Array(difference.worst_position)},
                                     {"got", difference.got},
                                     {"expected", difference.expected}};
  return json;
}

llvm::json::Object ToJson(const Verdict& verdict) {
  llvm::json::Array results;
  double largest_tolerance = 0;
  for (size_t i = 0; i < verdict.results.size(); ++i) {
    const Allowance& allowance = verdict.allowances[i];
    largest_tolerance = std::max(largest_tolerance, allowance.tolerance);
    llvm::json::Object json = ToJson(verdict.results[i]);
    json["error"] = ToJson(verdict.differences[i]);
    json["tolerance"] = JsonNumber(allowance.tolerance);
    if (!allowance.noise.empty()) json["noise"] = JsonNumber(LargestNoise(allowance));
    if (verdict.is_unchecked[i]) json["all_nan"] = true;
    results.push_back(std::move(json));
  }
  llvm::json::Object report{{"ok", verdict.is_ok()},
                            {"inputs", verdict.inputs.empty() ? nullptr : JsonText(verdict.inputs)},
                            {"reference", verdict.is_against_file ? "file" : "interpreter"},
                            {"tolerance", JsonNumber(largest_tolerance)},
                            {"results", std::move(results)}};
  if (const MpiWorld* world = MpiWorld::Get()) {
    report["rank"] = world->rank();
    report["ranks"] = world->size();
  }
  if (!verdict.is_ok()) report["explanation"] = JsonText(verdict.explanation);
  if (!verdict.divergence.pass.empty()) report["pass"] = verdict.divergence.pass;
  if (!verdict.divergence.stage.empty()) report["stage"] = verdict.divergence.stage;
  if (const auto& kernel = verdict.divergence.kernel) {
    llvm::json::Object json = hlo2cpp::ToJson(kernel->record);
    json["call"] = kernel->call;
    json["error"] = ToJson(kernel->difference);
    report["kernel"] = std::move(json);
  }
  return report;
}

// The last verdict is the one that failed, if any did.
llvm::json::Object ToJson(llvm::ArrayRef<Verdict> verdicts, const LibrarySizes& sizes) {
  llvm::json::Object report = ToJson(verdicts.back().is_ok() ? verdicts.front() : verdicts.back());
  if (sizes.empty()) return report;
  llvm::json::Array trials;
  for (const Verdict& verdict : verdicts) {
    llvm::json::Object trial = ToJson(verdict);
    trial["sizes"] = ToJson(verdict.sizes, sizes);
    trials.push_back(std::move(trial));
  }
  report["trials"] = std::move(trials);
  return report;
}

llvm::Expected<Verdict> Verify(const VerifyCommand& command, const Compilation& compilation,
                               const ModelInputs& given, Literals got) {
  Verdict verdict;
  verdict.inputs = given.path;
  verdict.sizes = given.sizes;
  verdict.is_against_file = given.results && !command.use_interpreter;
  // The interpreter needs every rank or none.
  if (const MpiWorld* world = MpiWorld::Get())
    verdict.is_against_file = world->Largest(verdict.is_against_file ? 0 : 1) == 0;
  // Whole arrays are compared, which checks a sparse result's pattern too.
  Compilation original = compilation.Restart();
  original.MakeSparse({});
  const Module module = AtSizes(original.module(), given.sizes);
  verdict.results = original.interface().results;
  for (InterfaceArray& result : verdict.results) result.shape = AtSizes(result.shape, given.sizes);
  for (auto [value, result, whole] :
       llvm::zip(got, compilation.interface().results, verdict.results)) {
    if (result.pattern) value = WithZeros(value, *result.pattern, whole.shape);
  }
  const Tolerances tolerances(module, command.tolerance);
  for (size_t i = 0; i < verdict.results.size(); ++i) {
    verdict.allowances.push_back({tolerances.OfResult(i)});
  }

  llvm::Expected<Literals> expected =
      verdict.is_against_file ? *given.results : Interpret(module, given.values);
  if (!expected) return expected.takeError();
  Judge(got, *expected, verdict);
  if (verdict.wrong_results() > 0) {
    AllowForNoise(module, given.values, verdict);
    Judge(got, *expected, verdict);
  }
  if (verdict.wrong_results() > 0) {
    llvm::Expected<std::string> explanation =
        Explain(command, original, given, got, std::move(*expected), verdict);
    verdict.explanation = explanation
                              ? *explanation
                              : "The cause is unknown: " + MessageOf(explanation.takeError()) + ".";
  } else if (verdict.unchecked_results() > 0) {
    verdict.explanation =
        "Wrong code would give NaN too. Use --inputs to give arguments for which it has values.";
  }
  return verdict;
}

// A file's own sizes come first. A function that no size affects is tried once.
std::vector<ModelInputs> TrialsOf(const Library& library, const Compilation& function,
                                  const ModelInputs& given) {
  const LibrarySizes& sizes = library.interface().sizes;
  SizeValues pinned = PinnedSizes(library);
  for (const auto& [name, extent] : sizes.variables) {
    if (!llvm::is_contained(function.size_names(), name))
      pinned.try_emplace(extent.variable_name(), extent.Evaluate(given.sizes));
  }
  std::vector<ModelInputs> trials;
  if (!given.path.empty()) trials.push_back(given);
  for (const SizeValues& values : SizesToTry(sizes, pinned)) {
    if (!(values == given.sizes)) trials.push_back(AtSizes(given, function.interface(), values));
  }
  if (given.path.empty()) trials.push_back(given);
  return trials;
}

// Whether this process speaks for all: the first rank that has failed, or else rank 0.
bool IsReporter(bool has_failed) {
  const MpiWorld* world = MpiWorld::Get();
  if (world == nullptr) return true;
  const double first = -world->Largest(-(has_failed ? world->rank() : world->size()));
  return world->rank() == static_cast<int>(first) % world->size();
}

}  // namespace

llvm::Error VerifyCommand::Execute(Library& library) const {
  llvm::Expected<std::vector<ModelInputs>> given = ReadModelInputs(library, inputs, modules);
  if (!given) return given.takeError();
  llvm::Expected<LoadedModel> model =
      LoadedModel::Build(library, library.BuildProgram(), *given, threads);
  if (!model) return model.takeError();
  std::vector<std::vector<Verdict>> all;
  size_t results = 0, wrong = 0, unchecked = 0;
  for (size_t i = 0; i < given->size(); ++i) {
    const Compilation& function = library.functions()[i];
    std::vector<Verdict>& verdicts = all.emplace_back();
    for (const ModelInputs& trial : TrialsOf(library, function, (*given)[i])) {
      llvm::Expected<Literals> got = model->Call(i, trial);
      if (!got) return got.takeError();
      llvm::Expected<Verdict> verdict = Verify(*this, function, trial, std::move(*got));
      if (!verdict) return verdict.takeError();
      if (!verdicts.emplace_back(std::move(*verdict)).is_ok()) break;
    }
    results += verdicts.back().results.size();
    wrong += verdicts.back().wrong_results();
    unchecked += verdicts.back().unchecked_results();
  }
  if (!IsReporter(wrong + unchecked > 0)) return llvm::Error::success();
  FunctionReports reports(json);
  for (size_t i = 0; i < all.size(); ++i) {
    const Compilation& function = library.functions()[i];
    reports.Add(
        function.name(), [&] { PrintText(all[i], function.sizes()); },
        [&] { return ToJson(all[i], function.sizes()); });
  }
  reports.Finish();
  if (wrong + unchecked == 0) return llvm::Error::success();
  return ErrorAt({}, llvm::Twine(wrong > 0 ? wrong : unchecked) + " of " + llvm::Twine(results) +
                         " results " + (wrong > 0 ? "did not match" : "held nothing but NaN"));
}

}  // namespace hlo2cpp

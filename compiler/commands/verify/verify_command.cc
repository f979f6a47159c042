#include "compiler/commands/verify/verify_command.h"

#include <algorithm>
#include <utility>

#include "compiler/commands/report_format.h"
#include "compiler/commands/running/loaded_model.h"
#include "compiler/commands/running/model_inputs.h"
#include "compiler/commands/running/trial_sizes.h"
#include "compiler/commands/verify/divergence.h"
#include "compiler/commands/verify/rounding_noise.h"
#include "compiler/commands/verify/tolerances.h"
#include "compiler/commands/verify/verdict.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/host/mpi_world.h"
#include "compiler/host/terminal.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Literals = std::vector<Literal>;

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

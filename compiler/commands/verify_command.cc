#include "compiler/commands/verify_command.h"

#include <utility>

#include "compiler/commands/divergence.h"
#include "compiler/commands/loaded_model.h"
#include "compiler/commands/model_inputs.h"
#include "compiler/commands/report_format.h"
#include "compiler/commands/reporter.h"
#include "compiler/eval/evaluator.h"
#include "compiler/host/terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using Literals = std::vector<Literal>;

struct Verdict {
  std::string inputs;  // Their file, if they have one.
  bool is_against_file = false;
  double tolerance = 0;
  std::vector<InterfaceArray> results;
  std::vector<Difference> differences;
  size_t wrong_results = 0;
  std::string explanation;  // Of a mismatch.
  Divergence divergence;
};

llvm::Expected<Literals> Interpret(const Compilation& compilation, const Literals& inputs) {
  const Progress progress("interpreting");
  return Evaluate(compilation.Restart().module(), inputs);
}

std::string Describe(const Divergence& divergence) {
  if (!divergence.pass.empty())
    return "The graph first diverges in the pass " + divergence.pass + ".";
  if (!divergence.kernel) return "No kernel that was checked diverges by more than the tolerance.";
  const DivergentKernel& kernel = *divergence.kernel;
  std::string text =
      llvm::formatv("The first kernel that diverges is #{0} {1}.\nIn '{2}', on call {3}, {4}.",
                    kernel.number, Describe(kernel.record), kernel.value, kernel.call,
                    Describe(kernel.difference, kernel.shape));
  if (kernel.first_number < kernel.number) {
    text += llvm::formatv(
        "\nThe kernels from #{0} on run with it tile by tile, so the cause may be there.",
        kernel.first_number);
  }
  return text;
}

// Fills in the verdict's divergence, and returns the explanation.
llvm::Expected<std::string> Explain(const Compilation& compilation, const Literals& inputs,
                                    const Literals& got, Literals reference, int threads,
                                    Verdict& verdict) {
  if (verdict.is_against_file) {
    llvm::Expected<Literals> interpreted = Interpret(compilation, inputs);
    if (!interpreted) return interpreted.takeError();
    reference = std::move(*interpreted);
    if (AllMatch(got, reference, verdict.tolerance)) {
      return "The interpreter agrees with the compiled code, so the file's results may be stale, "
             "or rounded otherwise.";
    }
  }
  llvm::Expected<Divergence> divergence =
      FindDivergence(compilation, inputs, reference, verdict.tolerance, threads);
  if (!divergence) return divergence.takeError();
  verdict.divergence = std::move(*divergence);
  return Describe(verdict.divergence);
}

std::string Brief(double number) { return llvm::formatv("{0}", llvm::format("%.2g", number)); }

void PrintText(const Verdict& verdict) {
  llvm::raw_ostream& out = llvm::outs();
  const std::string inputs = verdict.inputs.empty() ? "random inputs" : Printable(verdict.inputs);
  out << (verdict.is_against_file ? "Against the results in " : "Against the interpreter, on ")
      << inputs << ", with a tolerance of " << Brief(verdict.tolerance) << ":\n";
  std::vector<std::vector<std::string>> rows = {{"result", "shape", "largest error", "relative"}};
  for (const auto [result, difference] : llvm::zip(verdict.results, verdict.differences)) {
    rows.push_back({result.name, result.shape.ToString(), Brief(difference.absolute),
                    Brief(difference.relative)});
    if (difference.mismatches > 0) rows.back().push_back(Describe(difference, result.shape));
  }
  PrintTable(rows);
  if (verdict.wrong_results == 0) {
    out << Coloured(out, Colour::kGreen, "All results match.") << '\n';
    return;
  }
  for (const llvm::StringRef line : llvm::split(verdict.explanation, '\n'))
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
  for (const auto [result, difference] : llvm::zip(verdict.results, verdict.differences)) {
    llvm::json::Object json = ToJson(result);
    json["error"] = ToJson(difference);
    results.push_back(std::move(json));
  }
  llvm::json::Object report{{"ok", verdict.wrong_results == 0},
                            {"inputs", verdict.inputs.empty() ? nullptr : JsonText(verdict.inputs)},
                            {"reference", verdict.is_against_file ? "file" : "interpreter"},
                            {"tolerance", JsonNumber(verdict.tolerance)},
                            {"results", std::move(results)}};
  if (verdict.wrong_results > 0) report["explanation"] = JsonText(verdict.explanation);
  if (!verdict.divergence.pass.empty()) report["pass"] = verdict.divergence.pass;
  if (const auto& kernel = verdict.divergence.kernel) {
    llvm::json::Object json = ToJson(kernel->record, kernel->number);
    json["call"] = kernel->call;
    json["error"] = ToJson(kernel->difference);
    report["kernel"] = std::move(json);
  }
  return report;
}

}  // namespace

llvm::Error VerifyCommand::Execute(Compilation& compilation) const {
  llvm::Expected<ModelInputs> given = ReadModelInputs(compilation, inputs, module);
  if (!given) return given.takeError();
  Verdict verdict;
  verdict.inputs = given->path;
  verdict.is_against_file = given->results && !use_interpreter;
  verdict.tolerance = tolerance.value_or(DefaultTolerance(compilation.module()));
  verdict.results = compilation.interface().results;

  llvm::Expected<Literals> expected =
      verdict.is_against_file ? std::move(*given->results) : Interpret(compilation, given->values);
  if (!expected) return expected.takeError();
  llvm::Expected<Literals> got = BuildAndRun(compilation, given->values, threads);
  if (!got) return got.takeError();
  for (const auto [value, reference] : llvm::zip(*got, *expected)) {
    verdict.differences.push_back(Compare(value, reference, verdict.tolerance));
    if (verdict.differences.back().mismatches > 0) ++verdict.wrong_results;
  }
  if (verdict.wrong_results > 0) {
    llvm::Expected<std::string> explanation =
        Explain(compilation, given->values, *got, std::move(*expected), threads, verdict);
    verdict.explanation = explanation
                              ? *explanation
                              : "The cause is unknown: " + MessageOf(explanation.takeError()) + ".";
  }
  json ? PrintJson(ToJson(verdict)) : PrintText(verdict);
  if (verdict.wrong_results == 0) return llvm::Error::success();
  return ErrorAt({}, llvm::Twine(verdict.wrong_results) + " of " +
                         llvm::Twine(verdict.results.size()) + " results did not match");
}

}  // namespace hlo2cpp

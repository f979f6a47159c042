#include "compiler/commands/verify/verdict.h"

#include <algorithm>

#include "compiler/commands/report_format.h"
#include "compiler/commands/reporter.h"
#include "compiler/host/mpi_world.h"
#include "compiler/host/terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

double LargestNoise(const Allowance& allowance) {
  const std::vector<double>& noise = allowance.noise;
  return noise.empty() ? 0 : *std::max_element(noise.begin(), noise.end());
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

}  // namespace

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

}  // namespace hlo2cpp

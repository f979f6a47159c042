#include "compiler/commands/report_format.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/commands/reporter.h"
#include "compiler/cost/machine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

// Cuts after a whole item.
std::string Abridged(llvm::StringRef list) {
  constexpr size_t kWidth = 48;
  const size_t end = list.find_first_of(" ,", kWidth);
  return end == llvm::StringRef::npos ? list.str() : list.take_front(end).str() + " ...";
}

}  // namespace

std::string WithUnit(double amount, llvm::StringRef unit) {
  constexpr const char* kPrefixes[] = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
  size_t prefix = 3;
  for (; amount >= 999.5 && prefix + 1 < std::size(kPrefixes); ++prefix) amount /= 1000;
  for (; amount > 0 && amount < 0.9995 && prefix > 0; --prefix) amount *= 1000;
  return llvm::formatv("{0} {1}{2}", llvm::format("%.3g", amount), kPrefixes[prefix], unit);
}

std::string Describe(const ir::KernelRecord& kernel) {
  std::string text = kernel.kind + " " + kernel.shape + ": " + Abridged(kernel.names);
  if (kernel.hlo_lines.empty()) return text;
  const std::string source =
      kernel.source_lines.empty() ? "" : Abridged(kernel.source_lines) + "; ";
  return text + " (" + source + "HLO " + Abridged(kernel.hlo_lines) + ")";
}

std::string AtClause(const SizeValues& values, const LibrarySizes& sizes) {
  return sizes.empty() ? "" : ", at " + sizes.Describe(values);
}

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      llvm::outs() << "  "
                   << llvm::left_justify(Printable(row[i]), i + 1 < row.size() ? widths[i] : 0);
    }
    llvm::outs() << '\n';
  }
}

llvm::json::Value JsonNumber(double number) {
  return std::isfinite(number) ? llvm::json::Value(number) : nullptr;
}

llvm::json::Value JsonText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

llvm::json::Array ToJson(const Extents& dims, const LibrarySizes& sizes) {
  llvm::json::Array json;
  for (const Extent dim : dims)
    json.push_back(dim.is_static() ? llvm::json::Value(dim.value())
                                   : JsonText(sizes.Describe(dim)));
  return json;
}

llvm::json::Object ToJson(const SizeValues& values, const LibrarySizes& sizes) {
  llvm::json::Object json;
  for (const auto& [name, extent] : sizes.variables) json[name] = extent.Evaluate(values);
  return json;
}

llvm::json::Object ToJson(const InterfaceArray& array, const LibrarySizes& sizes) {
  return llvm::json::Object{{"name", JsonText(array.name)},
                            {"type", Name(array.shape.type())},
                            {"dims", ToJson(array.shape.dims(), sizes)}};
}

llvm::json::Object ToJson(const ir::KernelRecord& kernel) {
  return llvm::json::Object{{"number", static_cast<int64_t>(kernel.number)},
                            {"kind", kernel.kind},
                            {"shape", kernel.shape},
                            {"ops", JsonText(kernel.names)},
                            {"hlo_lines", kernel.hlo_lines},
                            {"source_lines", JsonText(kernel.source_lines)},
                            {"flops", JsonNumber(kernel.flops)},
                            {"bytes", JsonNumber(kernel.bytes)},
                            {"expected_seconds", JsonNumber(kernel.cycles / kCyclesPerSecond)}};
}

void FunctionReports::Add(const std::string& function, llvm::function_ref<void()> print_text,
                          llvm::function_ref<llvm::json::Object()> to_json) {
  const bool is_first = std::exchange(is_first_, false);
  if (!is_json_) {
    if (!function.empty()) llvm::outs() << (is_first ? "" : "\n") << "== " << function << " ==\n";
    print_text();
  } else if (function.empty()) {
    json_ = to_json();
  } else {
    if (is_first) json_["functions"] = llvm::json::Object();
    (*json_.getObject("functions"))[function] = to_json();
  }
}

void FunctionReports::Finish() {
  if (is_json_) llvm::outs() << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(json_)));
}

}  // namespace hlo2cpp

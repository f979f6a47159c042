#include "compiler/emit/kernel_records.h"

#include <climits>
#include <map>
#include <set>
#include <utility>

#include "compiler/emit/identifiers.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/schedule/program.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

// "3,7-9"
std::string Ranges(const std::set<int>& lines) {
  std::string text;
  for (const int line : lines) {
    if (lines.count(line - 1) == 0) {
      text += (text.empty() ? "" : ",") + std::to_string(line);
    } else if (lines.count(line + 1) == 0) {
      text += "-" + std::to_string(line);
    }
  }
  return text;
}

std::string HloLines(llvm::ArrayRef<const Instruction*> ops) {
  std::set<int> lines;
  for (const Instruction* op : ops) lines.insert(op->origin.location.line);
  lines.erase(0);
  return Ranges(lines);
}

// "layers.py:3,7-9 model.py:12"
std::string SourceLines(llvm::ArrayRef<const Instruction*> ops) {
  std::map<llvm::StringRef, std::set<int>> files;
  for (const Instruction* op : ops) {
    const auto [file, number] = llvm::StringRef(op->origin.source).rsplit(':');
    if (int line = 0; !number.getAsInteger(10, line) && line < INT_MAX) files[file].insert(line);
  }
  std::vector<std::string> places;
  places.reserve(files.size());
  for (const auto& [file, lines] : files) places.push_back(CommentSafe(file) + ":" + Ranges(lines));
  return llvm::join(places, " ");
}

std::string Names(llvm::ArrayRef<const Instruction*> ops) {
  llvm::SetVector<llvm::StringRef> names;
  for (const Instruction* op : ops) names.insert(op->name());
  return llvm::join(names, " ");
}

llvm::StringRef KindOf(const Step& step) {
  switch (step.kind) {
    case Step::Kind::kUnrolled:
      return "scalars";
    case Step::Kind::kCopy:
      return "copy";
    case Step::Kind::kProduct:
    case Step::Kind::kConvolution:
    case Step::Kind::kRoutine:
    case Step::Kind::kScatter:
      return Name(step.op().opcode);
    default:
      return "loops";
  }
}

KernelRecord Record(llvm::StringRef kind, const Shape& shape, std::string names,
                    StepSummary summary, const Computation& computation) {
  return {kind.str(),
          shape.ToString(),
          std::move(names),
          HloLines(summary.ops),
          SourceLines(summary.ops),
          std::move(summary),
          &computation};
}

}  // namespace

KernelRecord RecordOf(const Step& step, const Computation& computation) {
  const StepSummary summary = Summarize(step);
  if (step.kind == Step::Kind::kCopy) {
    return Record(KindOf(step), Shape(step.target->type, step.target->element_count),
                  step.source->name, summary, computation);
  }
  return Record(KindOf(step), step.writes.back().shape(), Names(summary.ops), summary, computation);
}

KernelRecord RecordOfPacking(const Step& product, const Computation& computation) {
  const Value weights = product.reads[1].value;
  const StepSummary summary{{}, 0, 2 * static_cast<double>(product.table->byte_count())};
  KernelRecord record = Record("packing", weights.shape(), NameOf(weights), summary, computation);
  record.hlo_lines = HloLines(product.ops);
  record.source_lines = SourceLines(product.ops);
  return record;
}

std::string ScopesOf(const Step& step) {
  const StepSummary summary = Summarize(step);
  llvm::SetVector<llvm::StringRef> scopes;
  for (const Instruction* op : llvm::reverse(summary.ops)) {
    // A splat is shared by all the layers that need its value.
    if (!op->origin.scope.empty() && SplatValue(*op) == nullptr) scopes.insert(op->origin.scope);
  }
  return llvm::join(scopes, ", ");
}

std::string ProfileRows(llvm::ArrayRef<KernelRecord> kernels) {
  std::vector<std::string> rows;
  for (const KernelRecord& kernel : kernels) {
    rows.push_back(llvm::formatv("    /* {0} */ {{{1}, {2}, {3}, {4}, {5}, {6:f1}, {7:f1}, 0, 0},",
                                 std::to_string(rows.size()), Quoted(kernel.kind),
                                 Quoted(kernel.shape), Quoted(kernel.names),
                                 Quoted(kernel.hlo_lines), Quoted(kernel.source_lines),
                                 kernel.summary.flops, kernel.summary.bytes));
  }
  return llvm::join(rows, "\n");
}

}  // namespace hlo2cpp

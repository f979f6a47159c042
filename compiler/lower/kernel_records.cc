#include "compiler/lower/kernel_records.h"

#include <climits>
#include <map>
#include <set>
#include <utility>

#include "compiler/hlo/graph/scalar_graph.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/routines/transfers.h"
#include "compiler/schedule/step_cost.h"
#include "compiler/schedule/step_summary.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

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

using Origins = std::vector<const Origin*>;

// A scalar graph stands for all that it has replaced.
Origins OriginsOf(llvm::ArrayRef<const Instruction*> ops) {
  Origins origins;
  for (const Instruction* op : ops) {
    origins.push_back(&op->origin);
    if (const auto* code = op->GetIf<ScalarCode>())
      llvm::append_range(origins, llvm::make_pointer_range(code->graph->origins));
  }
  return origins;
}

std::set<int> HloLines(llvm::ArrayRef<const Origin*> origins) {
  std::set<int> lines;
  for (const Origin* origin : origins) lines.insert(origin->location.line);
  lines.erase(0);
  return lines;
}

// "layers.py:3,7-9 model.py:12"
std::string SourceLines(llvm::ArrayRef<const Origin*> origins) {
  std::map<llvm::StringRef, std::set<int>> files;
  for (const Origin* origin : origins) {
    const auto [file, number] = llvm::StringRef(origin->source).rsplit(':');
    if (int line = 0; !number.getAsInteger(10, line) && line < INT_MAX) files[file].insert(line);
  }
  std::vector<std::string> places;
  places.reserve(files.size());
  for (const auto& [file, lines] : files) places.push_back(file.str() + ":" + Ranges(lines));
  return llvm::join(places, " ");
}

// "model.py:7; HLO 9-13"
std::string Provenance(llvm::ArrayRef<const Origin*> origins, const std::string& lines) {
  const std::string source = SourceLines(origins);
  return lines.empty() ? "" : (source.empty() ? "" : source + "; ") + "HLO " + lines;
}

std::string Names(llvm::ArrayRef<const Instruction*> ops) {
  llvm::SetVector<llvm::StringRef> names;
  for (const Instruction* op : ops) names.insert(op->name());
  return llvm::join(names, " ");
}

std::string Scopes(llvm::ArrayRef<const Instruction*> ops) {
  llvm::SetVector<llvm::StringRef> scopes;
  for (const Instruction* op : llvm::reverse(ops)) {
    // A splat is shared by all the layers that need its value.
    if (!op->origin.scope.empty() && SplatValue(*op) == nullptr) scopes.insert(op->origin.scope);
  }
  return llvm::join(scopes, ", ");
}

llvm::StringRef KindOf(const Step& step) {
  if (step.Is(LoopStep::Form::kUnrolled)) return "scalars";
  if (step.GetIf<ScalarGraphStep>() != nullptr) return "nonzeros";
  if (step.op().Is(Opcode::kPack)) return "packing";
  if (RouteOf(step.op()) != nullptr) return step.op().Get<CustomCall>().target;
  const bool is_one_op = step.GetIf<RoutineStep>() != nullptr || step.Is(LoopStep::Form::kScatter);
  return is_one_op ? Name(step.op().opcode) : "loops";
}

bool IsLeftInMemory(const Step& step, Value value, const Buffer& buffer) {
  const auto* routine = step.GetIf<RoutineStep>();
  if (routine != nullptr && routine->only_epilogue_reads_result && value.op == &step.op())
    return false;
  return buffer.storage != Buffer::Storage::kWorker && !IsOpaque(value);
}

using CallCounts = llvm::DenseMap<const ir::Function*, double>;

void CountCallsIn(const ir::Block& block, double times, CallCounts& counts, ir::Program& program) {
  for (const auto& op : block) {
    if (op->record != nullptr) program.kernels[op->record->number].calls = times;
    if (const auto* call = op->GetIf<ir::Call>()) counts[call->callee] += times;
    const auto* loop = op->GetIf<ir::While>();
    if (op->Is<ir::If>() || (loop != nullptr && !loop->trips))
      program.kernel_calls_are_exact = false;
    const auto trips =
        static_cast<double>(loop != nullptr ? loop->trips.value_or(1).at_bounds() : 1);
    for (const ir::Block& inner : op->blocks) CountCallsIn(inner, times * trips, counts, program);
  }
}

}  // namespace

void CountCalls(ir::Program& program) {
  CallCounts counts;
  for (const ir::Function* run : program.runs()) counts[run] = 1;
  for (const auto& function : llvm::reverse(program.functions)) {
    if (!function->is_kernel() && counts.count(function.get()) != 0)
      CountCallsIn(function->body, counts[function.get()], counts, program);
  }
}

ir::Formula FormulaOf(const Step& step, llvm::ArrayRef<const Instruction*> roots) {
  ir::Formula formula;
  for (const Read& read : step.reads) formula.stored[read.value] = nullptr;
  for (const Tie& tie : step.ties) formula.stored[tie.operand] = nullptr;
  llvm::DenseSet<const Instruction*> seen;
  std::vector<std::pair<const Instruction*, size_t>> path;  // With the next operand of each.
  for (const Instruction* root : roots) {
    if (seen.insert(root).second) path.emplace_back(root, 0);
    while (!path.empty()) {
      auto& [op, next] = path.back();
      if (next == op->operands.size()) {
        formula.ops.push_back(op);
        path.pop_back();
        continue;
      }
      const Value value = ValueOf(op->operand(next++));
      if (formula.stored.count(value) == 0 && seen.insert(value.op).second)
        path.emplace_back(value.op, 0);
    }
  }
  for (Value value : step.writes) formula.stored[value] = nullptr;
  std::vector<const Instruction*> own = formula.ops;
  llvm::erase_if(own, [](const Instruction* op) { return SplatValue(*op) != nullptr; });
  const Origins origins = OriginsOf(own);
  formula.provenance = Provenance(origins, Ranges(HloLines(origins)));
  return formula;
}

std::string BriefProvenance(llvm::ArrayRef<const Origin*> origins) {
  const std::set<int> lines = HloLines(origins);
  if (lines.size() <= 1) return Provenance(origins, Ranges(lines));
  return Provenance(
      origins, "within " + std::to_string(*lines.begin()) + "-" + std::to_string(*lines.rbegin()));
}

ir::KernelRecord RecordOf(const Step& step, const Computation& computation,
                          const LoweringContext& context) {
  const auto [ops, flops, bytes] = Summarize(step);
  const Shape& shape =
      step.op().Is(Opcode::kPack)
          ? step.op().operand(0)->shape
          : (step.op().Is(Opcode::kSoftmaxDot) ? step.writes.front() : step.writes.back()).shape();
  ir::KernelRecord record{0,
                          KindOf(step).str(),
                          shape.ToString(),
                          Names(ops),
                          Ranges(HloLines(OriginsOf(ops))),
                          SourceLines(OriginsOf(ops)),
                          flops,
                          bytes,
                          Scopes(ops),
                          &computation,
                          ops,
                          {},
                          0,
                          CyclesOf(step, context.machine),
                          step.notes};
  for (Value value : step.writes) {
    const Buffer* buffer = context.BufferOf(value);
    if (IsLeftInMemory(step, value, *buffer)) record.outputs.emplace_back(value, buffer);
  }
  return record;
}

ir::KernelRecord RecordOf(BufferCopy copy, const Computation& computation) {
  const Shape shape(copy.target->type, {copy.target->element_count()});
  return {0,
          "copy",
          shape.ToString(),
          copy.source->name,
          "",
          "",
          0,
          2 * static_cast<double>(shape.byte_count().max()),
          "",
          &computation,
          {},
          {}};
}

}  // namespace hlo2cpp

#include "compiler/schedule/print.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {

llvm::StringRef NameOfKind(const Step& step) {
  constexpr llvm::StringLiteral kForms[] = {"map", "unrolled", "update", "scatter", "scan"};
  if (const auto* loops = step.GetIf<LoopStep>()) return kForms[static_cast<size_t>(loops->form)];
  return step.GetIf<TiledStep>() != nullptr ? "tiles" : Name(step.op().opcode);
}

namespace {

// "map [71,67] y <- x bias"
void PrintSteps(llvm::ArrayRef<Step> steps, llvm::StringRef role, unsigned indent,
                llvm::raw_ostream& out) {
  for (const Step& step : steps) {
    const auto* tiled = step.GetIf<TiledStep>();
    out.indent(indent) << role << NameOfKind(step) << " [";
    llvm::interleave(
        tiled != nullptr ? Extents{tiled->grid.slabs, tiled->grid.rows} : step.sizes, out,
        [&](Extent size) { out << size.ToString(); }, ",");
    out << ']';
    if (tiled != nullptr) out << " of " << tiled->grid.tile_rows << " rows";
    if (step.region && step.region->halo().max() > 0)
      out << " halo=" << step.region->halo().ToString();
    for (Value value : step.writes) out << ' ' << NameOf(value);
    out << " <-";
    llvm::SetVector<Value> reads;
    for (const Tie& tie : step.ties) reads.insert(tie.operand);
    for (const Read& read : step.reads) reads.insert(read.value);
    for (Value value : reads) out << ' ' << NameOf(value);
    out << '\n';
    for (const std::string& note : step.notes) {
      if (role.empty()) out.indent(indent + 4) << "// " << note << '\n';
    }
    if (tiled != nullptr) PrintSteps(tiled->parts, "", indent + 2, out);
    if (const auto* routine = step.GetIf<RoutineStep>()) {
      PrintSteps(routine->product, "product: ", indent + 2, out);
      PrintSteps(routine->prologues, "prologue: ", indent + 2, out);
      PrintSteps(routine->epilogue, "epilogue: ", indent + 2, out);
    }
  }
}

}  // namespace

std::string Print(const Module& module, const Schedule& schedule) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto& computation : module.computations) {
    const auto steps = schedule.find(computation.get());
    if (steps == schedule.end()) continue;
    out << computation->name << ":\n";
    PrintSteps(steps->second, "", 2, out);
  }
  return text;
}

}  // namespace hlo2cpp

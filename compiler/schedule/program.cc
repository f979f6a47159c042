#include "compiler/schedule/program.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {
namespace {

class ProgramPrinter {
 public:
  ProgramPrinter(const Program& program, llvm::raw_ostream& out) : program_(program), out_(out) {}

  void PrintSteps(llvm::ArrayRef<Step> steps, unsigned indent) {
    constexpr const char* kKinds[] = {"map",         "unrolled",    "update",  "scatter", "scan",
                                      "product",     "convolution", "routine", "tiles",   "while",
                                      "conditional", "call",        "copy"};
    for (const Step& step : steps) {
      out_.indent(indent) << kKinds[static_cast<size_t>(step.kind)];
      if (step.kind == Step::Kind::kCopy) {
        out_ << ' ' << Describe(*step.target) << " <- " << Describe(*step.source) << '\n';
        continue;
      }
      out_ << " [";
      if (step.kind == Step::Kind::kTiles) {
        out_ << step.tile_count;
      } else {
        llvm::interleave(step.sizes, out_, ",");
      }
      out_ << ']';
      for (Value value : step.writes) out_ << ' ' << Describe(value);
      out_ << " <-";
      llvm::SetVector<Value> reads;
      for (const Read& read : step.reads) reads.insert(read.value);
      for (Value value : reads) out_ << ' ' << value.op->name();
      out_ << '\n';
      PrintSteps(step.parts, indent + 2);
      for (size_t i = 0; i < step.bodies.size(); ++i) {
        out_.indent(indent + 2) << step.op().callees[i]->name << ":\n";
        PrintSteps(step.bodies[i], indent + 4);
      }
      for (const Swap& swap : step.swaps) {
        out_.indent(indent + 4) << "swap " << Describe(*swap.current) << ' ' << Describe(*swap.next)
                                << '\n';
      }
    }
  }

 private:
  static std::string Describe(const Buffer& buffer) {
    constexpr const char* kKinds[] = {"argument", "result", "parameter", "constant",
                                      "weight",   "local",  "arena",     "tile"};
    return std::string(kKinds[static_cast<size_t>(buffer.kind)]) + ":" +
           std::to_string(buffer.number);
  }

  std::string Describe(Value value) const {
    return value.op->name() + "@" + Describe(*program_.buffer_of.lookup(value));
  }

  const Program& program_;
  llvm::raw_ostream& out_;
};

}  // namespace

std::string Print(const Program& program) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "arena: " << program.arena_bytes << " bytes, and " << program.worker_scratch_bytes
      << " for each worker\n";
  for (const Function& function : program.functions) {
    out << '\n' << function.computation->name << ":\n";
    ProgramPrinter(program, out).PrintSteps(function.steps, 2);
  }
  return out.str();
}

}  // namespace hlo2cpp

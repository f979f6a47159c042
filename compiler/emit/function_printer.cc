#include "compiler/emit/function_printer.h"

#include <vector>

#include "compiler/emit/call_printer.h"
#include "compiler/emit/kernel_records.h"
#include "compiler/emit/user_call_printer.h"
#include "compiler/loops/kernels.h"
#include "compiler/routines/user_call.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;
using Strings = std::vector<std::string>;

constexpr const char* kContext = "[[maybe_unused]] const rt::Context& context";
constexpr const char* kArguments = "[[maybe_unused]] const void* const* args";

enum class Stage : uint8_t { kDerive, kRun };

struct Shared {
  Shared(Stage when, const Program& printed, Definitions& defined, ModelCode& output)
      : stage(when), program(printed), definitions(defined), code(output) {}

  Stage stage;
  const Program& program;
  Definitions& definitions;
  ModelCode& code;
  llvm::DenseMap<const Computation*, std::string> function_names;
};

class FunctionPrinter {
 public:
  explicit FunctionPrinter(Shared& shared)
      : shared_(shared),
        code_(shared.code),
        pointers_(out_, shared.definitions),
        calls_(shared.program, shared.definitions, shared.code, out_, pointers_) {}

  void Print(const Function& function, bool is_entry) {
    Strings parameters = {kContext, kArguments};
    std::string name = shared_.stage == Stage::kRun ? "Run" : "DeriveWeights";
    if (is_entry) {
      parameters.emplace_back("[[maybe_unused]] void* const* results");
    } else {
      name = shared_.function_names[function.computation] =
          shared_.definitions.NewName("Call", function.computation->name);
      for (const Buffer* buffer : function.parameters)
        parameters.push_back("[[maybe_unused]] " + pointers_.Parameter(*buffer, false));
      for (const Buffer* buffer : function.results)
        parameters.push_back("[[maybe_unused]] " + pointers_.Parameter(*buffer, true));
    }
    pointers_.Open(CallText((is_entry ? "void " : "HWY_NOINLINE void ") + name, parameters));
    if (is_entry && shared_.stage == Stage::kRun && code_.is_profiled)
      out_.Line("ProfilerOf(context).StartRun();");
    if (is_entry && shared_.stage == Stage::kDerive) PrintPreparations();
    PrintSteps(function.steps, *function.computation);
    pointers_.Close();
    code_.functions += out_.text() + (is_entry && shared_.stage == Stage::kRun ? "" : "\n");
  }

  void PrintPrepare(const std::optional<Derivation>& derivation) {
    out_.Line("");
    pointers_.Open("void Prepare(const rt::Context& context)");
    if (derivation) PrintDerivationCall(*derivation);
    PrintPreparations();
    pointers_.Close();
    code_.functions += out_.text();
  }

 private:
  const Buffer& BufferOf(Value value) const { return *shared_.program.buffer_of.lookup(value); }
  std::string Pointer(Value value) { return pointers_.Of(BufferOf(value)); }

  void PrintPreparations() {
    for (const Step& step : shared_.program.prepared) calls_.PrintPreparation(step);
  }

  void PrintDerivationCall(const Derivation& derivation) {
    Strings results;
    for (const int64_t offset : derivation.offsets) {
      results.push_back(OffsetText("context.arena", std::to_string(offset)));
    }
    out_.Line("void* const results[] = {" + llvm::join(results, ", ") + "};");
    out_.Line("DeriveWeights(context, /*args=*/nullptr, results);");
    out_.Line("std::memcpy(" +
              OffsetText("context.weights", std::to_string(derivation.first_weight)) +
              ", results, sizeof(results));");
  }

  void PrintSteps(llvm::ArrayRef<Step> steps, const Computation& computation) {
    for (const Step& step : steps) {
      for (const Step& product : step.packed_first) {
        calls_.PrintPreparation(product);
        if (shared_.stage != Stage::kRun) continue;
        code_.kernels.push_back(RecordOfPacking(product, computation));
        PrintFinish(1);
      }
      const bool holds_steps =
          !step.bodies.empty() || step.kind == Kind::kTiles || step.kind == Kind::kCall;
      if (!holds_steps) PrintScopes(step);
      switch (step.kind) {
        case Kind::kProduct:
          calls_.PrintProduct(step, nullptr);
          break;
        case Kind::kConvolution:
          calls_.PrintConvolution(step);
          break;
        case Kind::kRoutine:
          IsUserCall(step.op()) ? PrintUserCall(step) : calls_.PrintRoutine(step);
          break;
        case Kind::kTiles:
          PrintTiles(step, computation);
          break;
        case Kind::kWhile:
          PrintWhile(step);
          break;
        case Kind::kConditional:
          PrintConditional(step);
          break;
        case Kind::kCall:
          PrintCall(step);
          break;
        case Kind::kCopy:
          calls_.PrintCopy(*step.source, *step.target);
          break;
        default:
          calls_.PrintKernel(step, 1);
      }
      if (holds_steps || shared_.stage != Stage::kRun) continue;
      code_.kernels.push_back(RecordOf(step, computation));
      PrintFinish(1);
      PrintProbes(step, step);
    }
  }

  // Says which of the user's layers a step belongs to, where that changes.
  void PrintScopes(const Step& step) {
    const std::string scopes = ScopesOf(step);
    if (!scopes.empty() && scopes != last_scopes_) out_.Line("// " + CommentSafe(scopes));
    last_scopes_ = scopes;
  }

  // Of the last `count` kernels.
  void PrintFinish(size_t count) {
    if (!code_.is_profiled) return;
    const std::string more = count > 1 ? ", /*count=*/" + std::to_string(count) : "";
    out_.Line("ProfilerOf(context).Finish(" + std::to_string(code_.kernels.size() - count) + more +
              ");");
  }

  // `kernels`, the last that were recorded, are `step` itself or else its parts.
  void PrintProbes(const Step& step, llvm::ArrayRef<Step> kernels) {
    if (!code_.is_probed) return;
    code_.runtime_headers.insert("runtime/probe.h");
    const size_t first = code_.kernels.size() - kernels.size();
    for (size_t i = 0; i < kernels.size(); ++i) {
      for (Value value : kernels[i].writes) {
        if (!llvm::is_contained(step.writes, value) ||
            llvm::is_contained(step.tile_values, value)) {
          continue;
        }
        out_.Line(CallText("rt::Probe",
                           {"context", std::to_string(code_.probes.size()), Pointer(value)}) +
                  ";");
        code_.probes.push_back({value, first + i, first});
      }
    }
  }

  void DeclareLocals(const Step& step) {
    for (const Read& read : step.reads) pointers_.DeclareIfLocal(BufferOf(read.value));
    for (Value value : step.writes) pointers_.DeclareIfLocal(BufferOf(value));
  }

  void PrintTiles(const Step& step, const Computation& computation) {
    DeclareLocals(step);
    const bool is_parallel = TaskCount(step) > 1;
    code_.is_parallel |= is_parallel;
    pointers_.Open(
        llvm::Twine(is_parallel ? "context.workers" : "rt::Workers(context.workers.scratch())") +
        ".Run(" + std::to_string(step.tile_count) +
        ", [&]([[maybe_unused]] int64_t tile, [[maybe_unused]] std::byte* scratch)");
    for (const Step& part : step.parts) {
      PrintScopes(part);
      if (part.kind == Kind::kProduct) {
        calls_.PrintProduct(part, &step);
      } else {
        calls_.PrintKernel(part, step.tile_count);
      }
      if (shared_.stage != Stage::kRun) continue;
      if (code_.is_profiled) {
        out_.Line("if (scratch == context.workers.scratch()) ProfilerOf(context).Charge(" +
                  std::to_string(code_.kernels.size()) + ");");
      }
      code_.kernels.push_back(RecordOf(part, computation));
    }
    pointers_.Close("});");
    if (shared_.stage != Stage::kRun) return;
    PrintFinish(step.parts.size());
    PrintProbes(step, step.parts);
  }

  void PrintWhile(const Step& step) {
    DeclareLocals(step);
    const bool was_in_loop = calls_.SetInLoop(true);
    Strings turns;
    for (const Swap& swap : step.swaps) turns.push_back(PrintTurns(swap));
    pointers_.Open("while (true)");
    PrintSteps(step.bodies[0], *step.op().callees[0]);
    out_.Line("if (" + pointers_.Of(*step.target) + "[0] == 0) break;");
    PrintSteps(step.bodies[1], *step.op().callees[1]);
    for (const std::string& each : turns) out_.Line(each + ".Swap();");
    pointers_.Close();
    for (const std::string& each : turns) out_.Line(each + ".Finish();");
    calls_.SetInLoop(was_in_loop);
  }

  // Declares what swaps the two pointers, and returns its name.
  std::string PrintTurns(const Swap& swap) {
    code_.runtime_headers.insert("runtime/ops/copy.h");
    const std::string current = pointers_.Of(*swap.current);
    const std::string next = pointers_.Of(*swap.next);
    std::string name = pointers_.NewName(current + "_turns");
    out_.Line(CallText("rt::DoubleBuffer " + name,
                       {current, next, std::to_string(swap.next->part_count())}) +
              ";");
    return name;
  }

  void PrintConditional(const Step& step) {
    DeclareLocals(step);
    const std::string selector = Pointer(ValueOf(step.op().operand(0))) + "[0]";
    const bool is_pred = step.op().operand(0)->type() == ElementType::kPred;
    for (size_t branch = 0; branch < step.bodies.size(); ++branch) {
      const std::string test =
          "if (" + selector + (is_pred ? " != 0)" : " == " + std::to_string(branch) + ")");
      if (branch == 0) {
        pointers_.Open(step.bodies.size() > 1 ? test : "");
      } else {
        pointers_.Reopen(branch + 1 < step.bodies.size() ? "else " + test : "else");
      }
      PrintSteps(step.bodies[branch], *step.op().callees[branch]);
    }
    pointers_.Close();
  }

  void PrintCall(const Step& step) {
    Strings arguments = {"context", "args"};
    for (const Read& read : step.reads) arguments.push_back(Pointer(read.value));
    for (Value value : step.writes) arguments.push_back(Pointer(value));
    out_.Line(CallText(shared_.function_names[step.op().callees[0]], arguments) + ";");
    if (!code_.user_functions.empty()) out_.Line("if (context.user_calls->has_failed) return;");
  }

  void PrintUserCall(const Step& step) {
    out_.Line("if (!" + UserCallText(shared_.program, step, shared_.definitions, pointers_, code_) +
              ") return;");
    if (IsUserCallWithEffects(step.op())) {
      const std::string before = Pointer(step.reads.back().value);
      out_.Line(CallText("rt::PassEffectToken", {before, Pointer(step.writes.back())}) + ";");
    }
  }

  Shared& shared_;
  ModelCode& code_;
  CodeWriter out_;
  Pointers pointers_;
  CallPrinter calls_;
  std::string last_scopes_;
};

void PrintProgram(Shared shared) {
  for (const Function& function : shared.program.functions) {
    FunctionPrinter(shared).Print(function, &function == &shared.program.functions.back());
  }
}

}  // namespace

void PrintFunctions(const Program& program, const std::optional<Derivation>& derivation,
                    Definitions& definitions, ModelCode& code) {
  if (derivation) PrintProgram({Stage::kDerive, derivation->program, definitions, code});
  Shared shared{Stage::kRun, program, definitions, code};
  PrintProgram(shared);
  code.has_prepare = derivation || !program.prepared.empty();
  if (code.has_prepare) FunctionPrinter(shared).PrintPrepare(derivation);
}

}  // namespace hlo2cpp

#include "compiler/commands/verify/divergence.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "compiler/commands/running/loaded_model.h"
#include "compiler/commands/verify/tolerances.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/host/terminal.h"
#include "compiler/ir/interpreter/interpreter.h"
#include "llvm/ADT/DenseMap.h"
#include "runtime/probe.h"

namespace hlo2cpp {
namespace {

// Of the interpreter's arrays, from the first on. What comes after them goes unchecked.
constexpr int64_t kMostTracedBytes = int64_t{2} << 30;

// Keeps what the interpreter computes for each probed value, each time, and then checks the probes.
class Trace {
 public:
  Trace(const ir::Program& program, Tolerances tolerances)
      : program_(program), tolerances_(std::move(tolerances)) {
    for (const ir::ProbedValue& probe : program.probes) histories_[probe.value];
  }

  // `op` is of the module that the program was built from.
  void Record(const Instruction& op, SharedArrays operands, SharedArrays result) {
    for (size_t i = 0; i < result.size() && bytes_ < kMostTracedBytes; ++i) {
      const auto history = histories_.find({&op, static_cast<int>(i)});
      if (history == histories_.end()) continue;
      const bool is_update = op.Is(Opcode::kDynamicUpdateSlice);
      history->second.push_back({result[i], is_update ? operands[0] : nullptr});
      bytes_ += static_cast<int64_t>(sizeof(Literal)) + result[i]->shape().byte_count().value();
    }
  }

  runtime::ProbeReceiver Receiver() {
    return {[](void* trace, size_t probe, const void* array) {
              static_cast<Trace*>(trace)->Check(probe, static_cast<const uint8_t*>(array));
            },
            this};
  }

  const std::optional<DivergentKernel>& first_divergence() const { return first_divergence_; }

 private:
  struct Entry {
    std::shared_ptr<const Literal> value;
    std::shared_ptr<const Literal> before_update;
  };

  // A loop that fills an array leaves the rest of it unset meanwhile.
  static void IgnoreUnchanged(const Entry& entry, Literal& got) {
    const size_t width = ByteWidth(got.type());
    for (int64_t i = 0, size = got.size(); i < size; ++i) {
      if (entry.value->bytes().slice(i * width, width) ==
          entry.before_update->bytes().slice(i * width, width)) {
        got.CopyElement(i, *entry.value, i);
      }
    }
  }

  void Check(size_t number, const uint8_t* array) {
    const ir::ProbedValue& probe = program_.probes[number];
    const std::vector<Entry>& history = histories_[probe.value];
    const size_t call = calls_[number]++;
    if (first_divergence_ || call >= history.size()) return;
    Literal got(history[call].value->shape());
    std::copy_n(array, got.bytes().size(), got.mutable_bytes().begin());
    if (history[call].before_update != nullptr) IgnoreUnchanged(history[call], got);
    const Allowance allowance = {tolerances_.Of(*probe.value.op, probe.value.result)};
    Difference difference = Compare(got, *history[call].value, allowance);
    if (difference.mismatches == 0) return;
    ir::KernelRecord record = program_.kernels[probe.kernel];
    record.ops.clear();
    record.outputs.clear();
    record.computation = nullptr;
    first_divergence_ = {probe.first_kernel,  std::move(record), static_cast<int64_t>(call) + 1,
                         NameOf(probe.value), got.shape(),       std::move(difference)};
  }

  const ir::Program& program_;
  const Tolerances tolerances_;
  llvm::DenseMap<Value, std::vector<Entry>> histories_;
  llvm::DenseMap<size_t, size_t> calls_;
  int64_t bytes_ = 0;
  std::optional<DivergentKernel> first_divergence_;
};

// Evaluates the module from which `program` was built. The trace refers to `inputs`, which gain
// the derived weights.
llvm::Expected<std::vector<Literal>> RecordTrace(const Module& module, const ir::Program& program,
                                                 const SizeValues& sizes,
                                                 std::vector<Literal>& inputs, Trace& trace) {
  const Progress progress("interpreting each kernel");
  if (program.constant_work != nullptr) {
    const size_t count = program.constant_work->elided_constants.size();
    auto derived =
        Evaluate(*program.constant_work, llvm::ArrayRef<Literal>(inputs).take_back(count));
    if (!derived) return derived;
    llvm::append_range(inputs, *derived);
  }
  const Module fixed = AtSizes(module, sizes);
  llvm::DenseMap<const Instruction*, const Instruction*> originals;
  for (const auto [copy, original] : llvm::zip(fixed.computations, module.computations)) {
    for (const auto [op, its_original] : llvm::zip(copy->instructions, original->instructions))
      originals[op.get()] = its_original.get();
  }
  return Evaluate(fixed, inputs,
                  [&](const Instruction& op, SharedArrays operands, SharedArrays result) {
                    trace.Record(*originals.lookup(&op), operands, result);
                  });
}

// Empty if there is none.
std::string FirstDivergentPass(Compilation compilation, const ModelInputs& inputs,
                               llvm::ArrayRef<Literal> reference,
                               llvm::ArrayRef<Allowance> allowances) {
  const Progress progress("interpreting the graph after each pass");
  std::string first;
  PassOptions passes;
  passes.after_pass = [&](llvm::StringRef pass, const Module& module) {
    if (!first.empty()) return;
    const auto results =
        llvm::expectedToOptional(Evaluate(AtSizes(module, inputs.sizes), inputs.values));
    if (results && !AllMatch(*results, reference, allowances)) first = pass.str();
  };
  Diagnostics warnings;
  llvm::cantFail(compilation.Optimize(warnings, passes));
  return first;
}

bool Matches(const ir::Program& program, const ModelInputs& inputs,
             llvm::ArrayRef<Literal> reference, llvm::ArrayRef<Allowance> allowances) {
  const Progress progress("interpreting the IR");
  ir::InterpreterOptions options;
  options.sizes = inputs.sizes;
  const auto results = llvm::expectedToOptional(ir::Interpret(program, inputs.values, options));
  return results && AllMatch(*results, reference, allowances);
}

std::string FirstDivergentStage(Compilation compilation, const ModelInputs& inputs,
                                llvm::ArrayRef<Literal> reference,
                                llvm::ArrayRef<Allowance> allowances) {
  Diagnostics warnings;
  llvm::cantFail(compilation.Optimize(warnings));
  std::string first;
  Library(std::move(compilation))
      .BuildProgram({}, [&](llvm::StringRef stage, const ir::Program& program) {
        if (first.empty() && !Matches(program, inputs, reference, allowances)) first = stage.str();
      });
  return first;
}

}  // namespace

llvm::Expected<Divergence> FindDivergence(const Compilation& compilation, const ModelInputs& inputs,
                                          llvm::ArrayRef<Literal> reference,
                                          llvm::ArrayRef<Allowance> allowances,
                                          std::optional<double> chosen_tolerance, int threads) {
  Library library(compilation.Restart());
  Compilation& probed = library.functions().front();
  Diagnostics warnings;
  if (llvm::Error error = probed.Optimize(warnings)) return error;
  const ir::Program program = library.BuildProgram({/*profile=*/false, /*probe=*/true});

  Trace trace(program, Tolerances(probed.module(), chosen_tolerance));
  std::vector<Literal> all_inputs = inputs.values;
  llvm::Expected<std::vector<Literal>> optimized =
      RecordTrace(probed.module(), program, inputs.sizes, all_inputs, trace);
  if (!optimized) return optimized.takeError();
  if (!AllMatch(*optimized, reference, allowances)) {
    std::string pass = FirstDivergentPass(compilation.Restart(), inputs, reference, allowances);
    if (!pass.empty()) return Divergence{std::move(pass), "", std::nullopt};
  }

  runtime::ProbeReceiver receiver = trace.Receiver();
  llvm::Expected<LoadedModel> model =
      LoadedModel::Build(library, program, inputs, threads, &receiver);
  if (!model) return model.takeError();
  if (llvm::Error error = model->Call(0, inputs).takeError()) return error;
  std::string stage;
  if (!Matches(program, inputs, reference, allowances))
    stage = FirstDivergentStage(compilation.Restart(), inputs, reference, allowances);
  return Divergence{"", std::move(stage), trace.first_divergence()};
}

}  // namespace hlo2cpp

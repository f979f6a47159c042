// A whole library in the IR: its functions, and the memory that they use.
#ifndef HLO2CPP_COMPILER_IR_PROGRAM_H_
#define HLO2CPP_COMPILER_IR_PROGRAM_H_

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "compiler/hlo/graph/library_function.h"
#include "compiler/ir/op.h"
#include "llvm/ADT/MapVector.h"

namespace hlo2cpp::ir {

// What a kernel computes, in the terms of the graph. It is for the kernel's comment.
struct Formula {
  std::vector<const Instruction*> ops;  // Operands first.
  // The values that are in memory, and the kernel's parameter for each, if it has needed one.
  llvm::MapVector<Value, const Buffer*> stored;
  std::string provenance;  // "model.py:7; HLO 9-13"
};

struct Function {
  enum class Role : uint8_t {
    kKernel,      // Loops and values, on nothing but its parameters.
    kSubroutine,  // Statements that are repeated, or an HLO `call` that was not inlined.
    kPrepare,     // Runs once, when an instance is made.
    kRun,
  };

  bool is_kernel() const { return role == Role::kKernel; }
  bool is_entry() const { return role >= Role::kPrepare; }
  bool returns_pred() const { return !body.empty() && body.back()->Is<Yield>(); }
  // Declares a variable, and returns it as an index.
  Index AddIndexParameter(std::string parameter_name, Bounds range) {
    index_parameters.push_back({next_variable, std::move(parameter_name)});
    return Index::Variable(next_variable++, range);
  }

  Role role = Role::kKernel;
  std::string verb;  // "Fused" and "relu" give FusedRelu. Printers make names unique.
  std::string name;
  Formula formula;
  std::string scope;  // That all of a subroutine's statements are in, in its first call.
  std::vector<Binding> index_parameters;
  std::vector<Buffer*> parameters;
  Block body;
  int64_t wanted_tasks = 1;  // How many tasks for threads a kernel's work is worth.
  ThreadThreshold threshold;
  bool is_inline = false;
  bool hints_interleaving = false;
  std::vector<std::string> notes;  // Why any of its loops is not vectorised.
  VariableId next_variable = 0;
};

// A place where the code shows an array that has just been written (runtime/probe.h).
struct ProbedValue {
  Value value;
  size_t kernel;
  // The kernels from this one up ran together, tile by tile, so what passed between them is unseen.
  size_t first_kernel;
};

// It refers to the modules that it was lowered from.
struct Program {
  Buffer* Add(Buffer buffer) { return &buffers.emplace_back(std::move(buffer)); }
  Buffer* AddWritable(Buffer::Storage storage, std::string name, const Shape& shape) {
    Buffer* buffer = Add(Buffer::Of(storage, std::move(name), shape));
    buffer->is_written = true;
    return buffer;
  }
  Function& AddKernel(std::string verb, std::string name) {
    Function& kernel = *functions.emplace_back(std::make_unique<Function>());
    kernel.verb = std::move(verb);
    kernel.name = std::move(name);
    return kernel;
  }
  // One for each of the library's functions, in order.
  llvm::SmallVector<Function*, 1> runs() const {
    llvm::SmallVector<Function*, 1> found;
    for (const auto& function : functions) {
      if (function->role == Function::Role::kRun) found.push_back(function.get());
    }
    return found;
  }

  // Numbered from 0, as reports on one function have them.
  std::deque<KernelRecord> KernelsOf(size_t run) const {
    std::deque<KernelRecord> found;
    for (const KernelRecord& kernel : kernels) {
      if (kernel.function == run) found.push_back(kernel);
    }
    for (size_t i = 0; i < found.size(); ++i) found[i].number = i;
    return found;
  }

  // Callees come before their callers. Prepare, if there is one, comes before all that the runs
  // call, other than kernels that they share. A run is last.
  std::vector<std::unique_ptr<Function>> functions;
  std::deque<Buffer> buffers;
  std::deque<Literal> tables;  // The constants that no module has.
  std::deque<Routine> routines;
  std::deque<KernelRecord> kernels;  // Of the runs, by number.
  // If not, they count one trip of each loop whose trips are unknown, and every branch.
  bool kernel_calls_are_exact = true;
  std::vector<ProbedValue> probes;
  // What the caller gives and gets, in the order of Evaluate.
  std::vector<const Buffer*> inputs;
  std::vector<const Buffer*> results;
  std::vector<Shape> result_shapes;
  std::vector<const Buffer*> states;  // By number.
  std::vector<Ring> rings;
  // What Prepare computes: further weights, from those that are given.
  std::unique_ptr<const Module> constant_work;

  bool is_planned = false;
  // Multiples of kAlignment. An instance's memory is the arena, then each worker's scratch.
  int64_t arena_bytes = 0;
  int64_t worker_bytes = 0;
};

// In the order in which they are written.
inline void ForEachCall(const Program& program, llvm::function_ref<void(Call&)> visit) {
  for (const auto& function : program.functions) {
    if (function->is_kernel()) continue;
    Walk(function->body, [&](Op& op) {
      if (auto* call = op.GetIf<Call>()) visit(*call);
    });
  }
}

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_PROGRAM_H_

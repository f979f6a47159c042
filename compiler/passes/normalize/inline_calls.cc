#include "compiler/passes/normalize/inline_calls.h"

#include <optional>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/builder.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"

namespace hlo2cpp {
namespace {

// Everything is inlined if that gives at most kBaseBudget + kGrowthBudget * n instructions from n.
constexpr int64_t kBaseBudget = 20'000;
constexpr int64_t kGrowthBudget = 32;
// Failing that, this is the largest computation that is copied for each of several callers.
constexpr int64_t kSmallCallee = 24;

using ComputationSet = llvm::DenseSet<const Computation*>;

// The computations that stay functions if those with several callers are copied only up to
// `largest_copy` instructions, and the size of the entry that results.
std::pair<ComputationSet, int64_t> PlanFunctions(const Module& module, int64_t largest_copy) {
  llvm::DenseMap<const Computation*, int64_t> callers;
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      if (!IsControlFlow(*instruction)) continue;
      for (const Computation* callee : instruction->callees) ++callers[callee];
    }
  }
  ComputationSet functions;
  llvm::DenseMap<const Computation*, int64_t> sizes;
  for (const auto& computation : module.computations) {
    auto size = static_cast<int64_t>(computation->instructions.size());
    for (const auto& instruction : computation->instructions) {
      if (!IsControlFlow(*instruction)) continue;
      for (const Computation* callee : instruction->callees) {
        if (!functions.contains(callee)) size += sizes.lookup(callee);
      }
    }
    sizes[computation.get()] = size;
    if (size > largest_copy && callers.lookup(computation.get()) > 1) {
      functions.insert(computation.get());
    }
  }
  return {std::move(functions), sizes.lookup(module.entry)};
}

ComputationSet ChooseFunctions(const Module& module) {
  int64_t budget = kBaseBudget;
  for (const auto& computation : module.computations) {
    budget += kGrowthBudget * static_cast<int64_t>(computation->instructions.size());
  }
  const auto [functions, size] = PlanFunctions(module, budget);
  if (functions.empty() && size <= budget) return {};
  return PlanFunctions(module, kSmallCallee).first;
}

// JAX gives the scopes in a callee from the call on, and XLA's dumps give them whole.
std::string NestedScope(const std::string& outer, const std::string& inner) {
  constexpr size_t kLongEnough = 255;
  if (inner.empty() || outer.size() >= kLongEnough) return outer;
  return StartsWith(inner, outer) ? inner : outer + "/" + inner;
}

// The name of the function that a call is of, unless that is one of the framework's own.
std::optional<std::string> FunctionCalledBy(const Instruction& call) {
  const std::string name = Stem(call.callees[0]->name);
  const bool is_internal = !call.Is(Opcode::kCall) || StartsWith(name, "_") || name == "None" ||
                           name == "main" || EndsWith(name, "call");
  return is_internal ? std::nullopt : std::optional(name);
}

// Copies the module from the entry down, so each instruction of the result is made once.
class Inliner {
 public:
  explicit Inliner(Module& module) : module_(module), functions_(ChooseFunctions(module)) {}

  void Run() {
    module_.entry = Schedule(*module_.entry, Role::kFunction, /*applied=*/false);
    while (!jobs_.empty()) {
      const Job job = jobs_.back();
      jobs_.pop_back();
      Fill(job);
    }
  }

 private:
  enum class Role : uint8_t { kFunction, kRegion };  // A region belongs to one while or branch.

  struct Job {
    const Computation* source;
    Computation* copy;
    Role role;
    bool applied;  // Whether it is part of a reducer or the like.
  };

  // A computation that is being copied, and how far that has come.
  struct Frame {
    const Computation* source;
    ValueMap values;
    size_t next = 0;
    std::string scope = {};  // Of the call.
    std::string function = {};
  };

  Computation* Schedule(const Computation& source, Role role, bool applied) {
    Computation* copy = module_.computations.emplace_back(std::make_unique<Computation>()).get();
    copy->name = source.name;
    copy->location = source.location;
    jobs_.push_back({&source, copy, role, applied});
    return copy;
  }

  Computation* SharedCopy(const Computation& source, bool applied) {
    Computation*& copy = (applied ? applied_copies_ : function_copies_)[&source];
    if (copy == nullptr) copy = Schedule(source, Role::kFunction, applied);
    return copy;
  }

  bool StaysFunction(const Computation& callee, bool applied) const {
    return !applied && functions_.contains(&callee);
  }

  Instruction* Call(Builder& builder, const Computation& callee, Builder::Operands arguments) {
    return builder.Add(Opcode::kCall, callee.root->shape, arguments, {},
                       SharedCopy(callee, /*applied=*/false));
  }

  static Frame Enter(const Computation& callee, Builder::Operands arguments) {
    Frame frame{&callee, ValueMap(), 0};
    for (const auto [parameter, argument] : llvm::zip(callee.parameters, arguments)) {
      frame.values[parameter] = argument;
    }
    return frame;
  }

  void Fill(const Job& job) {
    Builder builder(*job.copy);
    for (const Instruction* parameter : job.source->parameters) {
      builder.set_origin(parameter->origin);
      builder.Parameter(parameter->shape);
    }
    if (job.role == Role::kRegion && StaysFunction(*job.source, job.applied)) {
      builder.set_origin(job.source->root->origin);
      job.copy->root = Call(builder, *job.source, job.copy->parameters);
    } else {
      job.copy->root = CopyBody(builder, job);
    }
  }

  Instruction* CopyBody(Builder& builder, const Job& job) {
    std::vector<Frame> frames;
    frames.push_back(Enter(*job.source, job.copy->parameters));
    while (true) {
      Frame& frame = frames.back();
      if (frame.next == frame.source->instructions.size()) {
        Instruction* result = frame.values.lookup(frame.source->root);
        frames.pop_back();
        if (frames.empty()) return result;
        Frame& caller = frames.back();
        const Instruction& call = *caller.source->instructions[caller.next - 1];
        caller.values[&call] = result;
        continue;
      }
      const Instruction& original = *frame.source->instructions[frame.next++];
      if (original.Is(Opcode::kParameter)) continue;
      const auto operands = MappedOperands(original, frame.values);
      if (!original.Is(Opcode::kCall) && !original.Is(Opcode::kFusion)) {
        Instruction* copy = CopyInstruction(builder, original, operands, job.applied);
        copy->origin.scope = NestedScope(frame.scope, original.origin.scope);
        if (copy->origin.function.empty()) copy->origin.function = frame.function;
        frame.values[&original] = copy;
      } else if (StaysFunction(*original.callees[0], job.applied)) {
        builder.set_origin(original.origin);
        frame.values[&original] = Call(builder, *original.callees[0], operands);
      } else {
        Frame inner = Enter(*original.callees[0], operands);
        inner.scope = NestedScope(frame.scope, original.origin.scope);
        inner.function = FunctionCalledBy(original).value_or(frame.function);
        frames.push_back(std::move(inner));
      }
    }
  }

  Instruction* CopyInstruction(Builder& builder, const Instruction& original,
                               Builder::Operands operands, bool applied) {
    Instruction* copy = builder.Clone(original, operands);
    for (Computation*& callee : copy->callees) {
      callee = IsControlFlow(original) ? Schedule(*callee, Role::kRegion, applied)
                                       : SharedCopy(*callee, /*applied=*/true);
    }
    return copy;
  }

  Module& module_;
  const ComputationSet functions_;
  llvm::DenseMap<const Computation*, Computation*> function_copies_;
  llvm::DenseMap<const Computation*, Computation*> applied_copies_;
  std::vector<Job> jobs_;
};

}  // namespace

bool InlineCalls(Module& module) {
  RemoveDeadCode(module);  // Dead callers would count against the budget.
  Inliner(module).Run();
  return RemoveUnusedComputations(module);
}

}  // namespace hlo2cpp

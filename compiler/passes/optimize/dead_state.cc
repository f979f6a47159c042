#include "compiler/passes/optimize/dead_state.h"

#include <deque>
#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"

namespace hlo2cpp {
namespace {

// What must change together: the callees of one while or conditional, or a function and its calls.
struct Signature {
  explicit Signature(const Instruction& caller)
      : is_loop(caller.Is(Opcode::kWhile)),
        callees(caller.callees.begin(), caller.callees.end()),
        live_arguments(Arguments(caller).size()),
        live_results(caller.shape.elements().size()) {}

  // All but a loop's condition.
  llvm::ArrayRef<Computation*> Producers() const {
    return llvm::ArrayRef<Computation*>(callees).drop_front(is_loop ? 1 : 0);
  }

  bool is_loop;
  std::vector<Computation*> callees;
  std::vector<Instruction*> live_callers;
  std::vector<bool> live_arguments;
  std::vector<bool> live_results;
};

// Keeps the elements from `first` on for which `live` holds.
template <typename List>
void KeepLive(List& list, const std::vector<bool>& live, size_t first = 0) {
  size_t kept = first;
  for (size_t i = 0; i < live.size(); ++i) {
    if (live[i]) list[kept++] = list[first + i];
  }
  list.resize(kept);
}

class Liveness {
 public:
  explicit Liveness(const Module& module) {
    MarkWhole(*module.entry);
    while (!worklist_.empty()) {
      Instruction* instruction = worklist_.back();
      worklist_.pop_back();
      Visit(*instruction);
    }
  }

  bool Prune(Module& module) {
    for (Signature& signature : signatures_) PruneSignature(signature);
    bool changed = false;
    for (const auto& computation : module.computations) {
      const size_t before = computation->instructions.size();
      llvm::erase_if(computation->instructions,
                     [&](const auto& instruction) { return !live_.contains(instruction.get()); });
      changed |= computation->instructions.size() != before;
    }
    return changed || llvm::any_of(signatures_, [](const Signature& signature) {
             return llvm::is_contained(signature.live_results, false);
           });
  }

 private:
  void Mark(Instruction* instruction) {
    if (live_.insert(instruction).second) worklist_.push_back(instruction);
  }

  void MarkWhole(const Computation& computation) {
    Mark(computation.root);
    for (Instruction* parameter : computation.parameters) Mark(parameter);
  }

  Signature& SignatureOf(const Instruction& caller) {
    Signature*& signature = by_first_callee_[caller.callees[0]];
    if (signature != nullptr) return *signature;
    signature = &signatures_.emplace_back(caller);
    for (const Computation* callee : caller.callees) {
      for (const Instruction* parameter : callee->parameters) by_parameter_[parameter] = signature;
    }
    for (const Computation* callee : signature->Producers()) live_.insert(callee->root);
    if (signature->is_loop) Mark(caller.callees[0]->root);
    return *signature;
  }

  void MarkArgument(Signature& signature, size_t i) {
    if (signature.live_arguments[i]) return;
    signature.live_arguments[i] = true;
    for (const Instruction* caller : signature.live_callers) Mark(Arguments(*caller)[i]);
    for (const Computation* callee : signature.callees) Mark(callee->parameters[i]);
    if (signature.is_loop) MarkResult(signature, i);
  }

  void MarkResult(Signature& signature, size_t i) {
    if (signature.live_results[i]) return;
    signature.live_results[i] = true;
    for (const Computation* callee : signature.Producers()) Mark(callee->root->operand(i));
    if (signature.is_loop) MarkArgument(signature, i);
  }

  void VisitCaller(Instruction& caller) {
    Signature& signature = SignatureOf(caller);
    signature.live_callers.push_back(&caller);
    if (caller.Is(Opcode::kConditional)) Mark(caller.operand(0));
    for (size_t i = 0; i < signature.live_arguments.size(); ++i) {
      if (signature.live_arguments[i]) Mark(Arguments(caller)[i]);
    }
  }

  void Visit(Instruction& instruction) {
    if (IsControlFlow(instruction)) return VisitCaller(instruction);
    if (Signature* signature = by_parameter_.lookup(&instruction)) {
      return MarkArgument(*signature, instruction.Get<ParameterNumber>().number);
    }
    for (Instruction* operand : instruction.operands) Mark(operand);
    for (const Computation* callee : instruction.callees) MarkWhole(*callee);
    if (instruction.Is(Opcode::kGetTupleElement) && IsControlFlow(*instruction.operand(0))) {
      Signature& signature = SignatureOf(*instruction.operand(0));
      readers_[&signature].push_back(&instruction);
      MarkResult(signature, instruction.Get<TupleIndex>().index);
    }
  }

  void PruneSignature(Signature& signature) {
    for (Computation* callee : signature.callees) {
      KeepLive(callee->parameters, signature.live_arguments);
      int64_t number = 0;
      for (Instruction* parameter : callee->parameters) {
        parameter->attributes = ParameterNumber{number++};
      }
    }
    for (Computation* callee : signature.Producers()) {
      KeepLive(callee->root->operands, signature.live_results);
      callee->root->shape = TupleShapeOf(callee->root->operands);
    }
    for (Instruction* caller : signature.live_callers) {
      KeepLive(caller->operands, signature.live_arguments, caller->Is(Opcode::kConditional));
      caller->shape = signature.callees.back()->root->shape;
    }
    std::vector<int64_t> live_before = {0};
    for (const bool live : signature.live_results) live_before.push_back(live_before.back() + live);
    for (Instruction* reader : readers_[&signature]) {
      reader->attributes = TupleIndex{live_before[reader->Get<TupleIndex>().index]};
    }
  }

  llvm::DenseSet<const Instruction*> live_;
  std::vector<Instruction*> worklist_;
  std::deque<Signature> signatures_;
  llvm::DenseMap<const Computation*, Signature*> by_first_callee_;
  llvm::DenseMap<const Instruction*, Signature*> by_parameter_;
  llvm::DenseMap<const Signature*, std::vector<Instruction*>> readers_;
};

}  // namespace

bool RemoveDeadState(Module& module) {
  const bool changed = Liveness(module).Prune(module);
  return RemoveUnusedComputations(module) || changed;
}

}  // namespace hlo2cpp

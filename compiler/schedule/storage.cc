#include "compiler/schedule/storage.h"

#include <utility>

#include "compiler/schedule/limits.h"
#include "compiler/schedule/op_roles.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;
using Buffers = std::vector<const Buffer*>;

// Where a computation finds its parameters and leaves its results. It may write the latter only.
struct Frame {
  Buffers parameters;
  Buffers results;
  Step* loop = nullptr;     // Whose body it is.
  Buffers invariants = {};  // The state that the body never changes.
};

struct Shared {
  Program& program;
  MemoryPlan& memory;
  StepSource steps_of;
  Buffers elided_constants;
};

class Assigner {
 public:
  Assigner(Shared& shared, const Computation& computation, Frame frame)
      : shared_(shared),
        buffer_of_(shared.program.buffer_of),
        computation_(computation),
        frame_(std::move(frame)) {}

  std::vector<Step> Run() {
    std::vector<Step> steps = shared_.steps_of(computation_, BindSources());
    FindLastUses(steps);
    FindDestinations(steps);
    for (now_ = 0; now_ < steps.size(); ++now_) Assign(std::move(steps[now_]));
    CopyResults();
    return std::move(assigned_);
  }

 private:
  // Returns which results may be where a parameter is.
  std::vector<Alias> BindSources() {
    for (const auto& op : computation_.instructions) {
      if (op->literal() != nullptr) buffer_of_[{op.get()}] = shared_.memory.ConstantOf(*op);
      if (const auto* elided = op->GetIf<ElidedConstant>()) {
        buffer_of_[{op.get()}] = shared_.elided_constants[elided->number];
      }
    }
    llvm::DenseMap<const Buffer*, int64_t> result_numbers;
    for (size_t i = 0; i < frame_.results.size(); ++i) {
      result_numbers[frame_.results[i]] = static_cast<int64_t>(i);
      writable_.insert(frame_.results[i]);
    }
    std::vector<Alias> aliases;
    for (size_t i = 0; i < frame_.parameters.size(); ++i) {
      const Buffer* buffer = frame_.parameters[i];
      const Value parameter{computation_.parameters[i]};
      buffer_of_[parameter] = buffer;
      for (const Buffer* same : {buffer, buffer->alias}) {
        if (result_numbers.count(same) == 0) continue;
        occupants_[same] = parameter;
        aliases.push_back({result_numbers[same], static_cast<int64_t>(i)});
      }
    }
    return aliases;
  }

  void FindLastUses(llvm::ArrayRef<Step> steps) {
    for (size_t i = 0; i < steps.size(); ++i) {
      for (Value value : steps[i].writes) last_uses_[value] = i;
      for (const Read& read : steps[i].reads) last_uses_[read.value] = i;
      for (const Tie& tie : steps[i].ties) last_uses_[tie.operand] = i;
    }
    for (const Instruction* result : ResultsOf(computation_))
      last_uses_[ValueOf(result)] = steps.size();
  }

  // A value had best be where the result that it becomes, through any updates in place, must be.
  void FindDestinations(llvm::ArrayRef<Step> steps) {
    for (const auto [result, buffer] : llvm::zip(ResultsOf(computation_), frame_.results)) {
      destinations_.try_emplace(ValueOf(result), buffer);
    }
    for (size_t i = steps.size(); i-- > 0;) {
      for (const Tie& tie : steps[i].ties) {
        const Buffer* destination = destinations_.lookup(tie.result);
        if (destination == nullptr) continue;
        if (steps[i].kind == Kind::kWhile && destination->kind != Buffer::Kind::kLocal &&
            destination->byte_count() <= kMaxLocalBytes) {
          destinations_.erase(tie.result);  // Only a local can stay in registers.
        } else if (last_uses_[tie.operand] == i) {
          destinations_.try_emplace(tie.operand, destination);
        }
      }
    }
  }

  // Whether `step` may write `result` over `old`.
  bool CanOverwrite(const Step& step, Value old, Value result) const {
    const auto last_use = last_uses_.find(old);
    if (last_use == last_uses_.end() || last_use->second < now_) return true;
    if (last_use->second > now_ || llvm::is_contained(step.writes, old)) return false;
    const auto tie = llvm::find_if(step.ties, [&](const Tie& each) { return each.operand == old; });
    if (tie != step.ties.end() && tie->result != result) return false;
    return step.kind == Kind::kUnrolled || llvm::none_of(step.reads, [&](const Read& read) {
             return read.value == old && !(step.kind == Kind::kMap && step.IsAtOwnPosition(read) &&
                                           old.shape().type() == result.shape().type());
           });
  }

  const Buffer* FreshBuffer(const Step& step, Value value, bool is_copied_into) {
    if (const Buffer* destination = destinations_.lookup(value)) {
      const Value old = occupants_.lookup(destination);
      // A copy comes before the step, so it must not disturb what the step reads.
      const bool is_read = is_copied_into && llvm::any_of(step.reads, [&](const Read& read) {
                             return read.value == old;
                           });
      if (!is_read && (old.op == nullptr || CanOverwrite(step, old, value))) return destination;
    }
    const Buffer* buffer = shared_.memory.AddTemporary(NameOf(value), value.shape());
    writable_.insert(buffer);
    return buffer;
  }

  void Put(Value value, const Buffer* buffer) {
    buffer_of_[value] = buffer;
    occupants_[buffer] = value;
  }

  void AssignTie(const Step& step, const Tie& tie) {
    const Buffer* source = buffer_of_[tie.operand];
    if (writable_.contains(source) && CanOverwrite(step, tie.operand, tie.result))
      return Put(tie.result, source);
    Put(tie.result, FreshBuffer(step, tie.result, /*is_copied_into=*/true));
    Copy(source, buffer_of_[tie.result]);
  }

  void Assign(Step step) {
    for (const Tie& tie : step.ties) AssignTie(step, tie);
    for (Value value : llvm::reverse(step.writes)) {
      if (buffer_of_.count(value) != 0) continue;
      // An epilogue replaces a product that nothing else needs, block by block.
      const Value finished = step.writes.back();
      if (llvm::is_contained(step.tile_values, value) &&
          value.shape().type() == finished.shape().type()) {
        buffer_of_[value] = buffer_of_.lookup(finished);
      } else {
        Put(value, FreshBuffer(step, value, /*is_copied_into=*/false));
      }
    }
    shared_.memory.Equip(step, frame_.loop, [&](const Buffer* buffer) {
      return llvm::is_contained(frame_.invariants, buffer);
    });
    if (step.kind == Kind::kWhile) AssignWhile(step);
    if (step.kind == Kind::kConditional) AssignConditional(step);
    assigned_.push_back(std::move(step));
  }

  void AssignWhile(Step& step) {
    const Instruction& loop = step.op();
    Buffers state;
    Buffers invariants;
    for (int i = 0; i < ResultCount(loop); ++i) {
      if (IsPassedThrough(loop, i))
        invariants.push_back(buffer_of_.lookup(ValueOf(loop.operand(i))));
      state.push_back(
          buffer_of_.lookup(IsPassedThrough(loop, i) ? ValueOf(loop.operand(i)) : Value{&loop, i}));
    }
    step.target = shared_.memory.Add(Buffer::Kind::kLocal, "go_on", Shape(ElementType::kPred));
    step.bodies.push_back(Assigner(shared_, *loop.callees[0], {state, {step.target}}).Run());
    step.bodies.push_back(
        Assigner(shared_, *loop.callees[1], {state, state, &step, invariants}).Run());
  }

  void AssignConditional(Step& step) {
    const Instruction& conditional = step.op();
    llvm::SmallDenseMap<Value, Value> tied;
    for (const Tie& tie : step.ties) tied[tie.operand] = tie.result;
    Frame frame;
    for (const Instruction* operand : llvm::drop_begin(conditional.operands)) {
      const Value value = ValueOf(operand);
      frame.parameters.push_back(buffer_of_.lookup(tied.count(value) != 0 ? tied[value] : value));
      tied.erase(value);
    }
    for (Value value : step.writes) frame.results.push_back(buffer_of_.lookup(value));
    for (const Computation* branch : conditional.callees)
      step.bodies.push_back(Assigner(shared_, *branch, frame).Run());
  }

  // The copies happen as if at once, so a source that another copy overwrites is saved first.
  void CopyResults() {
    std::vector<std::pair<const Buffer*, const Buffer*>> copies;
    llvm::DenseSet<const Buffer*> targets;
    for (const auto [result, target] : llvm::zip(ResultsOf(computation_), frame_.results)) {
      const Buffer* source = buffer_of_.lookup(ValueOf(result));
      if (source == target) continue;
      copies.emplace_back(source, target);
      if (!source->MayOverlap(*target)) targets.insert(target);
    }
    llvm::erase_if(copies, [&](const auto& copy) { return TrySwap(*copy.first, *copy.second); });
    for (auto& [source, target] : copies) {
      if (!targets.contains(source) && !targets.contains(source->alias)) continue;
      const Buffer* saved =
          shared_.memory.AddTemporary(source->name, Shape(source->type, source->element_count));
      Copy(std::exchange(source, saved), saved);
    }
    for (const auto& [source, target] : copies) Copy(source, target);
  }

  // A loop's body need not copy a temporary of its own to the state: they can trade places.
  bool TrySwap(const Buffer& source, const Buffer& state) {
    if (frame_.loop == nullptr || source.kind != Buffer::Kind::kArena ||
        state.kind == Buffer::Kind::kLocal || source.byte_count() < kMinSwappedBytes ||
        !writable_.contains(&source) || llvm::is_contained(frame_.results, &source) ||
        llvm::any_of(frame_.loop->swaps, [&](const Swap& swap) { return swap.next == &source; })) {
      return false;
    }
    frame_.loop->swaps.push_back({&state, &source});
    return true;
  }

  void Copy(const Buffer* source, const Buffer* target) {
    if (target->element_count == 0) return;
    Step& copy = assigned_.emplace_back();
    copy.kind = Kind::kCopy;
    copy.source = source;
    copy.target = target;
  }

  Shared& shared_;
  llvm::DenseMap<Value, const Buffer*>& buffer_of_;
  const Computation& computation_;
  const Frame frame_;
  llvm::DenseMap<Value, size_t> last_uses_;
  llvm::DenseMap<Value, const Buffer*> destinations_;
  llvm::DenseMap<const Buffer*, Value> occupants_;
  llvm::DenseSet<const Buffer*> writable_;
  std::vector<Step> assigned_;
  size_t now_ = 0;
};

Frame FrameOf(const Module& module, const Computation& computation, MemoryPlan& memory) {
  const bool is_entry = &computation == module.entry;
  std::vector<Buffer*> parameters;
  std::vector<Buffer*> results;
  for (const Instruction* parameter : computation.parameters) {
    parameters.push_back(memory.Add(is_entry ? Buffer::Kind::kArgument : Buffer::Kind::kParameter,
                                    parameter->name(), parameter->shape,
                                    static_cast<int64_t>(parameters.size())));
  }
  for (const Instruction* result : ResultsOf(computation)) {
    results.push_back(memory.Add(is_entry ? Buffer::Kind::kResult : Buffer::Kind::kParameter,
                                 result->name(), result->shape,
                                 static_cast<int64_t>(results.size())));
  }
  if (is_entry) {
    for (const auto [result, argument] : module.aliases) {
      results[result]->alias = parameters[argument];
      parameters[argument]->alias = results[result];
    }
  }
  Frame frame{{parameters.begin(), parameters.end()}, {results.begin(), results.end()}};
  if (is_entry && module.returns_effect_token)
    frame.results.back() = memory.AddLasting("effects", 1);
  return frame;
}

}  // namespace

Program AssignBuffers(const Module& module, StepSource steps_of) {
  Program program;
  program.arithmetic = module.arithmetic;
  program.ranges = IntegerRanges(module);
  MemoryPlan memory(program);
  Shared shared{program, memory, steps_of, {}};
  for (const ElidedConstantInfo& constant : module.elided_constants) {
    const auto number =
        static_cast<int64_t>(module.entry->parameters.size() + shared.elided_constants.size());
    shared.elided_constants.push_back(
        memory.Add(constant.weight ? Buffer::Kind::kWeight : Buffer::Kind::kArgument,
                   constant.origin.name, constant.shape, constant.weight.value_or(number)));
  }
  llvm::DenseSet<const Computation*> functions = {module.entry};
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (op->Is(Opcode::kCall)) functions.insert(op->callees[0]);
    }
  }
  for (const auto& computation : module.computations) {
    if (!functions.contains(computation.get())) continue;
    const Frame frame = FrameOf(module, *computation, memory);
    program.functions.push_back({computation.get(), frame.parameters, frame.results,
                                 Assigner(shared, *computation, frame).Run()});
    memory.LayOut(program.functions.back());
  }
  return program;
}

}  // namespace hlo2cpp

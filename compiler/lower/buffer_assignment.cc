#include "compiler/lower/buffer_assignment.h"

#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using ir::Buffer;
using Storage = Buffer::Storage;

// Of all the functions together, which leaves the runtime most of a run's 64 KiB.
constexpr int64_t kStackBudgetBytes = 16 << 10;
// Smaller loop state is copied back sooner than the C++ compiler can follow swapped pointers.
constexpr int64_t kMinDoubleBufferedBytes = 4 * kTinyBytes;

// Whether `step` reads each element of `old`, if at all, only to make the same one of `result`.
bool IsOnlyReadInPlace(const Step& step, Value old, Value result) {
  return llvm::none_of(step.reads, [&](const Read& read) {
    return read.value == old && !(step.Is(LoopStep::Form::kMap) && step.IsAtOwnPosition(read) &&
                                  old.shape().type() == result.shape().type());
  });
}

// Loops read an element of an empty array and drop it (ElementBuilder::ElementAt). The arena has
// room for that, but the caller's memory does not.
bool MayHaveNoMemory(const Buffer& buffer) {
  const Extent count = buffer.element_count();
  return !buffer.is_allocated() && !count.is_static() && count.min() <= 0;
}

// What the computations of a module share.
class BufferPool {
 public:
  BufferPool(ir::Program& program, llvm::ArrayRef<Buffer*> elided_constants)
      : program_(program), elided_constants_(elided_constants) {}

  ir::Program& program() const { return program_; }

  // On the stack if it is static, small and needs no alignment, or else in the arena.
  Buffer* AddTemporary(std::string name, const Shape& shape, bool needs_alignment = false) {
    const int64_t bytes = shape.byte_count().AsNumber().value_or(0);
    const int64_t stack_bytes =
        stack_bytes_ + static_cast<int64_t>(llvm::alignTo(bytes, bytes > 8 ? 32 : 8));
    const bool is_local =
        !needs_alignment && bytes > 0 && bytes <= kTinyBytes && stack_bytes <= kStackBudgetBytes;
    if (is_local) stack_bytes_ = stack_bytes;
    return program_.AddWritable(is_local ? Storage::kStack : Storage::kArena, std::move(name),
                                shape);
  }

  Buffer* OfConstant(const Instruction& constant) {
    if (const auto* elided = constant.GetIf<ElidedConstant>())
      return elided_constants_[elided->number];
    Buffer*& known = constants_[constant.literal()];
    if (known == nullptr) {
      known = program_.Add(Buffer::Of(Storage::kConstant, ReadableName(constant), constant.shape));
      known->literal = constant.literal();
    }
    return known;
  }

 private:
  ir::Program& program_;
  llvm::ArrayRef<Buffer*> elided_constants_;
  llvm::DenseMap<const Literal*, Buffer*> constants_;
  int64_t stack_bytes_ = 0;
};

// For one computation, and those within it.
class Assigner {
 public:
  Assigner(const Schedule& schedule, BufferPool& pool, BufferAssignment& assignment,
           const Computation& computation, Frame frame)
      : schedule_(schedule),
        pool_(pool),
        assignment_(assignment),
        buffer_of_(assignment.buffer_of),
        computation_(computation),
        frame_(std::move(frame)) {}

  void Run(bool is_loop_body = false) && {
    const std::vector<Step>& steps = schedule_.find(&computation_)->second;
    BindSources();
    FindLastUses(steps);
    FindDestinations(steps);
    for (now_ = 0; now_ < steps.size(); ++now_) Assign(steps[now_]);
    CopyResults(is_loop_body);
    assignment_.frames[&computation_] = std::move(frame_);
  }

 private:
  void BindSources() {
    for (const auto& op : computation_.instructions) {
      if (op->Is(Opcode::kConstant)) buffer_of_[{op.get()}] = pool_.OfConstant(*op);
    }
    writable_.insert(frame_.results.begin(), frame_.results.end());
    for (const auto [parameter, buffer] : llvm::zip(computation_.parameters, frame_.parameters)) {
      buffer_of_[{parameter}] = buffer;
      for (const Buffer* same : {static_cast<const Buffer*>(buffer), buffer->alias}) {
        if (writable_.contains(same)) occupants_[same] = {parameter};
      }
    }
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
    llvm::DenseSet<Value> operands;
    for (const Step& step : steps) {
      for (const Read& read : step.reads) operands.insert(read.value);
    }
    for (const auto [result, buffer] : llvm::zip(ResultsOf(computation_), frame_.results)) {
      const Value value = ValueOf(result);
      if (!MayHaveNoMemory(*buffer) || !(operands.contains(value) || IsControlFlow(*value.op)))
        destinations_.try_emplace(value, buffer);
    }
    llvm::DenseSet<Value> of_routines;
    for (const Step& step : steps) {
      if (step.GetIf<RoutineStep>() != nullptr && !step.is_product())
        of_routines.insert(step.writes.begin(), step.writes.end());
    }
    for (size_t i = steps.size(); i-- > 0;) {
      // A map can finish a routine's result where it lies, as an epilogue does a product's.
      for (const Read& read : steps[i].reads) {
        if (!of_routines.contains(read.value) || !steps[i].Is(LoopStep::Form::kMap)) continue;
        const Value result = steps[i].writes.back();
        if (last_uses_[read.value] == i && IsOnlyReadInPlace(steps[i], read.value, result) &&
            destinations_.count(result) != 0 && !MayHaveNoMemory(*destinations_.lookup(result)))
          destinations_.try_emplace(read.value, destinations_.lookup(result));
      }
      for (const Tie& tie : steps[i].ties) {
        Buffer* destination = destinations_.lookup(tie.result);
        if (destination == nullptr || MayHaveNoMemory(*destination)) continue;
        if (steps[i].op().Is(Opcode::kWhile) && destination->storage != Storage::kStack &&
            destination->byte_count() <= kTinyBytes) {
          destinations_.erase(tie.result);  // Only the stack can stay in registers.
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
    return step.Is(LoopStep::Form::kUnrolled) || IsOnlyReadInPlace(step, old, result);
  }

  Buffer* FreshBuffer(const Step& step, Value value, bool is_copied_into) {
    if (Buffer* destination = destinations_.lookup(value)) {
      const Value old = occupants_.lookup(destination);
      // A copy comes before the step, so it must not disturb what the step reads.
      const bool is_read = is_copied_into && llvm::any_of(step.reads, [&](const Read& read) {
                             return read.value == old;
                           });
      if (!is_read && (old.op == nullptr || CanOverwrite(step, old, value))) return destination;
    }
    Buffer* buffer =
        pool_.AddTemporary(ReadableName(value), value.shape(), /*needs_alignment=*/IsOpaque(value));
    writable_.insert(buffer);
    return buffer;
  }

  void Put(Value value, Buffer* buffer) {
    buffer_of_[value] = buffer;
    occupants_[buffer] = value;
  }

  void AssignTie(const Step& step, const Tie& tie) {
    Buffer* source = buffer_of_[tie.operand];
    if (writable_.contains(source) && CanOverwrite(step, tie.operand, tie.result))
      return Put(tie.result, source);
    Put(tie.result, FreshBuffer(step, tie.result, /*is_copied_into=*/true));
    assignment_.copies_before[&step].push_back({source, buffer_of_[tie.result]});
  }

  // Whether `value` is a routine's result that its epilogue can replace, block by block.
  static bool IsReplacedByEpilogue(const Step& step, Value value) {
    const auto* routine = step.GetIf<RoutineStep>();
    return routine != nullptr && routine->only_epilogue_reads_result && value.op == &step.op() &&
           value.shape().type() == step.writes.back().shape().type();
  }

  void Assign(const Step& step) {
    for (const Tie& tie : step.ties) AssignTie(step, tie);
    for (Value value : llvm::reverse(step.writes)) {
      if (buffer_of_.count(value) != 0) continue;
      if (IsReplacedByEpilogue(step, value)) {
        Buffer* finished = buffer_of_.lookup(step.writes.back());
        buffer_of_[value] = finished;
      } else {
        Put(value, FreshBuffer(step, value, /*is_copied_into=*/false));
      }
    }
    if (const auto* tiled = step.GetIf<TiledStep>()) AssignTiles(*tiled);
    if (step.op().Is(Opcode::kWhile)) AssignWhile(step.op());
    if (step.op().Is(Opcode::kConditional)) AssignConditional(step);
  }

  void AssignTiles(const TiledStep& tiled) {
    for (const Step& part : tiled.parts) {
      for (Value value : part.writes) {
        if (buffer_of_.count(value) != 0) continue;
        Region& region = assignment_.regions[value] = *part.region;
        const ElementType type = value.shape().type();
        if (IsComplex(type)) region.row_elements *= 2;
        buffer_of_[value] = pool_.program().AddWritable(
            Storage::kWorker, ReadableName(value),
            Shape(RealType(type), {region.SpannedRows(tiled.grid), region.row_elements}));
      }
    }
  }

  Assigner Nested(const Computation& callee, Frame frame) {
    return {schedule_, pool_, assignment_, callee, std::move(frame)};
  }

  void AssignWhile(const Instruction& loop) {
    Buffers state;
    for (int i = 0; i < ResultCount(loop); ++i) {
      state.push_back(
          buffer_of_.lookup(IsPassedThrough(loop, i) ? ValueOf(loop.operand(i)) : Value{&loop, i}));
    }
    Buffer* answer =
        pool_.program().AddWritable(Storage::kStack, "go_on", Shape(ElementType::kPred));
    Nested(*loop.callees[0], {state, {answer}}).Run();
    Nested(*loop.callees[1], {state, state}).Run(/*is_loop_body=*/true);
  }

  void AssignConditional(const Step& step) {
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
    for (const Computation* branch : conditional.callees) Nested(*branch, frame).Run();
  }

  // The copies happen as if at once, so a source that another copy overwrites is saved first.
  void CopyResults(bool is_loop_body) {
    std::vector<BufferCopy> copies;
    llvm::DenseSet<const Buffer*> targets;
    for (const auto [result, target] : llvm::zip(ResultsOf(computation_), frame_.results)) {
      Buffer* source = buffer_of_.lookup(ValueOf(result));
      if (source == target) continue;
      copies.push_back({source, target});
      if (source->alias != target) targets.insert(target);
    }
    if (is_loop_body)
      llvm::erase_if(copies,
                     [&](BufferCopy copy) { return TryDoubleBuffer(*copy.source, *copy.target); });
    for (auto& [source, target] : copies) {
      if (!targets.contains(source) && !targets.contains(source->alias)) continue;
      Buffer* saved = pool_.AddTemporary(source->name, Shape(source->type, source->bounds()));
      frame_.last_copies.push_back({std::exchange(source, saved), saved});
    }
    llvm::append_range(frame_.last_copies, copies);
  }

  // A loop's body need not copy a temporary of its own to the state: they can trade places.
  bool TryDoubleBuffer(const Buffer& source, const Buffer& state) {
    if (source.storage != Storage::kArena || state.storage == Storage::kStack ||
        source.byte_count() < kMinDoubleBufferedBytes || !writable_.contains(&source) ||
        llvm::is_contained(frame_.results, &source) ||
        llvm::any_of(frame_.double_buffers,
                     [&](ir::DoubleBuffer pair) { return pair.next == &source; })) {
      return false;
    }
    frame_.double_buffers.push_back({&state, &source});
    return true;
  }

  const Schedule& schedule_;
  BufferPool& pool_;
  BufferAssignment& assignment_;
  llvm::DenseMap<Value, Buffer*>& buffer_of_;
  const Computation& computation_;
  Frame frame_;
  llvm::DenseMap<Value, size_t> last_uses_;
  llvm::DenseMap<Value, Buffer*> destinations_;
  llvm::DenseMap<const Buffer*, Value> occupants_;
  llvm::DenseSet<const Buffer*> writable_;
  size_t now_ = 0;
};

Frame SubroutineFrame(const Computation& computation, ir::Program& program) {
  Frame frame;
  for (const Instruction* parameter : computation.parameters) {
    frame.parameters.push_back(
        program.Add(Buffer::Of(Storage::kParameter, ReadableName(*parameter), parameter->shape)));
  }
  for (const Instruction* result : ResultsOf(computation)) {
    frame.results.push_back(
        program.AddWritable(Storage::kParameter, ReadableName(*result), result->shape));
  }
  return frame;
}

}  // namespace

BufferAssignment AssignBuffers(const Module& module, const Schedule& schedule, Frame entry,
                               llvm::ArrayRef<ir::Buffer*> elided_constants, ir::Program& program) {
  BufferAssignment assignment;
  BufferPool pool(program, elided_constants);
  for (const Computation* subroutine : Subroutines(module)) {
    Assigner(schedule, pool, assignment, *subroutine, SubroutineFrame(*subroutine, program)).Run();
  }
  Assigner(schedule, pool, assignment, *module.entry, std::move(entry)).Run();
  return assignment;
}

}  // namespace hlo2cpp

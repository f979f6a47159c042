#include "compiler/lower/routine_calls.h"

#include <utility>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/lower/kernels.h"
#include "compiler/routines/routines.h"
#include "compiler/routines/user_call.h"
#include "runtime/gemm/shape.h"

namespace hlo2cpp {
namespace {

using Role = ir::Callback::Role;
using Storage = Buffer::Storage;

Op* LowerUserCall(const LoweringContext& context, OpBuilder& builder, const Step& step) {
  ir::CallUser call{&step.op(), {}, {}};
  for (const Read& read : step.reads) call.operands.push_back(context.BufferOf(read.value));
  for (Value value : step.writes) call.results.push_back(context.BufferOf(value));
  if (IsUserCallWithEffects(step.op())) {
    // The token has done its job of ordering the calls, but later steps still read it.
    builder.Add({ir::Copy{ir::AccessAt(*call.operands.back(), 0),
                          ir::AccessAt(*call.results.back(), 0), 1}});
    call.operands.pop_back();
    call.results.pop_back();
  }
  return builder.Add({std::move(call)});
}

class RoutineLowering {
 public:
  RoutineLowering(const LoweringContext& context, OpBuilder& builder, const Step& step, Index tile,
                  int64_t tile_count)
      : context_(context),
        builder_(builder),
        step_(step),
        tile_(std::move(tile)),
        routine_(context.program.routines.emplace_back(DescribeRoutine(step.op(), tile_count))),
        corner_(Tiling::Of(step.sizes, tile_count)->Locate(tile_, Position(step.sizes.size()))),
        call_{&routine_, {}, {}} {}

  Op* Run() && {
    for (const Routine::Operand& operand : routine_.operands) AddOperand(operand);
    for (Value value : routine_.results)
      call_.results.push_back(Locate(value, Flatten(corner_, step_.sizes)));
    if (routine_.takes_comparator)
      AddCallback(Role::kComparator, LowerComparator(context_, step_.op()));
    for (const Step& epilogue : step_.GetIf<RoutineStep>()->epilogue) {
      AddCallback(Role::kEpilogue, LowerEpilogue(context_, epilogue, step_.sizes));
    }
    call_.shared_scratch = AddScratch(Storage::kArena, routine_.scratch.shared);
    call_.worker_scratch = AddScratch(Storage::kWorker, routine_.scratch.per_worker);
    Op* op = builder_.Add({std::move(call_)});
    for (ir::Call& kernel : kernels_) {
      builder_.AddBlock(op, [&] {
        const bool answers = kernel.callee->returns_pred();
        Op* call =
            builder_.Add({std::move(kernel), answers ? ElementType::kPred : ElementType::kToken});
        if (answers) builder_.Add({ir::Yield(), ElementType::kToken, {call}});
      });
    }
    return op;
  }

 private:
  ir::Access Locate(Value value, const Index& offset) const {
    const Buffer& buffer = *context_.BufferOf(value);
    return ir::AccessAt(buffer, buffer.storage == Storage::kWorker
                                    ? offset - tile_ * buffer.element_count()
                                    : offset);
  }

  void AddOperand(const Routine::Operand& operand) {
    const Value value = operand.view.value;
    for (const Step& prologue : step_.GetIf<RoutineStep>()->prologues) {
      if (prologue.writes[0] != value) continue;
      const Shape shape =
          value.shape().WithDims({runtime::GemmPrologue::kRows, runtime::GemmPrologue::kColumns});
      Buffer* block = context_.program.Add(Buffer::Of(Storage::kParameter, NameOf(value), shape));
      block->is_written = true;
      AddCallback(Role::kPrologue,
                  LowerPrologue(context_, prologue, operand.generated_sizes, *block), block);
      return call_.operands.push_back(ir::AccessAt(*block, 0));
    }
    const Index first =
        operand.element.value_or(operand.view.offset).Substitute([&](VariableId id) {
          return id < kFirstInnerVariable ? corner_[id] : Index(0);
        });
    call_.operands.push_back(Locate(value, first));
  }

  // The callback hands its indices on to the kernel.
  void AddCallback(Role role, ir::Call kernel, const Buffer* block = nullptr) {
    ir::Callback& callback = call_.callbacks.emplace_back(ir::Callback{role, {}, block});
    for (const ir::Binding& parameter : kernel.callee->index_parameters) {
      callback.parameters.push_back(builder_.NewVariable(parameter.name));
      kernel.indices.push_back(Index::Variable(callback.parameters.back().id, {0, kMaxElements}));
    }
    kernels_.push_back(std::move(kernel));
  }

  const Buffer* AddScratch(Storage storage, size_t bytes) {
    if (bytes == 0) return nullptr;
    Buffer* scratch = context_.program.Add(
        Buffer::Of(storage, "scratch", Shape(ElementType::kU8, static_cast<int64_t>(bytes))));
    scratch->is_written = true;
    builder_.Add({ir::Allocate{scratch}});
    return scratch;
  }

  const LoweringContext& context_;
  OpBuilder& builder_;
  const Step& step_;
  const Index tile_;
  const Routine& routine_;
  const Position corner_;  // Of the tile, in the routine's blocks.
  ir::CallRoutine call_;
  std::vector<ir::Call> kernels_;  // For each callback.
};

}  // namespace

Op* LowerRoutine(const LoweringContext& context, OpBuilder& builder, const Step& step,
                 const Index& tile, int64_t tile_count) {
  if (IsUserCall(step.op())) return LowerUserCall(context, builder, step);
  return RoutineLowering(context, builder, step, tile, tile_count).Run();
}

}  // namespace hlo2cpp

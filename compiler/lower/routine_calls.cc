#include "compiler/lower/routine_calls.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/lower/kernels.h"
#include "compiler/lower/scalar_bodies.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/routines/routines.h"
#include "compiler/routines/softmax_dot.h"
#include "compiler/routines/user_call.h"
#include "compiler/schedule/tiles.h"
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

// Whether each of the scores is NaN if `product` is, or else does not depend on it.
bool KeepsNan(const Instruction& scores, const Step& prologue, const Instruction& product) {
  constexpr Opcode kPropagate[] = {Opcode::kAdd,         Opcode::kDivide, Opcode::kMultiply,
                                   Opcode::kMultiplyAdd, Opcode::kNegate, Opcode::kReshape,
                                   Opcode::kSubtract,    Opcode::kTanh};
  llvm::DenseMap<const Instruction*, bool> depends = {{&product, true}};
  for (const Read& read : prologue.reads) depends.try_emplace(read.value.op, false);
  bool keeps = true, is_masked = false;
  const auto visit = [&](const auto& self, const Instruction& op) -> bool {
    if (depends.count(&op) != 0) return depends[&op];
    bool any = false;
    for (const Instruction* operand : op.operands) any |= self(self, *operand);
    const bool masks = op.Is(Opcode::kSelect) && !depends[op.operand(0)];
    keeps &= !any || masks || llvm::is_contained(kPropagate, op.opcode);
    is_masked |= any && masks;
    return depends[&op] = any;
  };
  visit(visit, scores);
  return keeps && is_masked;  // Without a mask, there is no use in asking.
}

Routine Describe(const Step& step, const std::optional<TileOfGrid>& where, Arithmetic arithmetic) {
  const RoutineStep& routine = *step.GetIf<RoutineStep>();
  if (routine.product.empty()) {
    return DescribeRoutine(step.op(),
                           where ? std::optional(TileOfRoutine(step, where->grid)) : std::nullopt);
  }
  const Instruction& product = routine.product[0].op();
  return DescribeSoftmaxDot(step.op(), &product,
                            {KeepsNan(*step.op().operand(0), routine.prologues[0], product),
                             arithmetic == Arithmetic::kFast});
}

class RoutineLowering {
 public:
  RoutineLowering(const LoweringContext& context, OpBuilder& builder, const Step& step,
                  const std::optional<TileOfGrid>& where)
      : context_(context),
        builder_(builder),
        step_(step),
        routine_(context.program.routines.emplace_back(Describe(step, where, context.arithmetic))),
        call_{&routine_, {}, {}} {
    if (!where) return;
    tile_ = where->tile;
    first_ = step.region->OffsetOfRow(tile_.slab, step.region->FirstRow(tile_));
    call_.tile_size = step.region->RowCount(where->grid, tile_);
  }

  Op* Run() && {
    for (const Routine::Operand& operand : routine_.operands) AddOperand(operand);
    for (Value value : routine_.results) call_.results.push_back(Locate(value, first_));
    if (routine_.takes_comparator)
      AddCallback(Role::kComparator, LowerComparator(context_, step_.op()));
    for (const Step& epilogue : step_.GetIf<RoutineStep>()->epilogue) {
      AddCallback(Role::kEpilogue, LowerEpilogue(context_, epilogue, routine_.blocks));
    }
    call_.shared_scratch =
        AddScratch(routine_.tile ? Storage::kWorker : Storage::kArena, routine_.scratch.shared);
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
    return context_.Locate(value, *context_.BufferOf(value), tile_, offset);
  }

  void AddOperand(const Routine::Operand& operand) {
    const Value value = operand.view.value;
    const RoutineStep& step = *step_.GetIf<RoutineStep>();
    for (const auto [prologue, generated] : llvm::zip(step.prologues, step.generated)) {
      if (generated != value || operand.generated_sizes.empty()) continue;
      const Instruction& op =
          step_.op().Is(Opcode::kSoftmaxDot) ? *step_.op().operand(0) : *value.op;
      const Shape shape = value.shape().WithDims(
          Dims{runtime::GemmPrologue::kRows, runtime::GemmPrologue::kColumns});
      Buffer* block = context_.program.AddWritable(Storage::kParameter, ReadableName(value), shape);
      AddCallback(
          Role::kPrologue,
          LowerPrologue(context_, prologue, op, routine_.product, operand.generated_sizes, *block),
          block);
      return call_.operands.push_back(ir::AccessAt(*block, 0));
    }
    const Index first =
        AtPosition(WithInnerVariablesAtZero(operand.element.value_or(operand.view.offset)),
                   Unflatten(first_, step_.sizes));
    call_.operands.push_back(Locate(value, first + ShiftOf(operand.view)));
  }

  Index ShiftOf(const StridedView& view) {
    Index sum;
    for (const auto& [start, limit, stride] : view.shifts) {
      const Literal* known = start.op->literal();
      Op* value = known != nullptr ? LowerConstant(builder_, *known, 0)
                                   : builder_.Load(ir::AccessAt(*context_.BufferOf(start), 0));
      const Extent most = Min(limit, std::min(limit.max(), HighestInteger(value->type)));
      value = builder_.Compute(Opcode::kMaximum, {value, builder_.Constant(value->type, 0)});
      value = builder_.Compute(Opcode::kMinimum, {value, builder_.IndexValue(value->type, most)});
      sum = sum + builder_.Bind(value, {0, most}, "start") * stride;
    }
    return sum;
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
    Buffer* scratch = context_.program.AddWritable(
        storage, "scratch", Shape(ElementType::kU8, {static_cast<int64_t>(bytes)}));
    builder_.Add({ir::Allocate{scratch}});
    return scratch;
  }

  const LoweringContext& context_;
  OpBuilder& builder_;
  const Step& step_;
  const Routine& routine_;
  Tile tile_;
  Index first_;  // The offset in the result at which the call starts.
  ir::CallRoutine call_;
  std::vector<ir::Call> kernels_;  // For each callback.
};

}  // namespace

Op* LowerRoutine(const LoweringContext& context, OpBuilder& builder, const Step& step,
                 const std::optional<TileOfGrid>& where) {
  if (IsUserCall(step.op())) return LowerUserCall(context, builder, step);
  return RoutineLowering(context, builder, step, where).Run();
}

}  // namespace hlo2cpp

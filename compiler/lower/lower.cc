#include "compiler/lower/lower.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/lower/globals.h"
#include "compiler/lower/kernel_records.h"
#include "compiler/lower/kernels.h"
#include "compiler/lower/routine_calls.h"
#include "compiler/lower/scalar_bodies.h"
#include "compiler/lower/scalar_graphs.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/schedule/step_cost.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Role = ir::Function::Role;
using Storage = Buffer::Storage;
using FunctionMap = llvm::DenseMap<const Computation*, ir::Function*>;

// Builds the body of one function other than a kernel.
class FunctionLowering {
 public:
  // Only what a run does is recorded.
  FunctionLowering(const LoweringContext& context, const FunctionMap& subroutines,
                   ir::Function& function, bool is_recorded)
      : context_(context),
        subroutines_(subroutines),
        builder_(function, function.body),
        is_recorded_(is_recorded) {}

  void LowerComputation(const Computation& computation) {
    for (const Step& step : context_.schedule.find(&computation)->second) {
      for (const BufferCopy copy : context_.buffers.copies_before.lookup(&step))
        LowerCopy(copy, computation);
      AllocateFor(step);
      if (step.GetIf<TiledStep>() != nullptr) {
        LowerTiles(step, computation);
      } else if (step.GetIf<ControlStep>() != nullptr) {
        LowerControlFlow(step);
      } else {
        LowerKernel(step, computation);
      }
    }
    for (const BufferCopy copy : FrameOf(computation).last_copies) LowerCopy(copy, computation);
  }

 private:
  const Frame& FrameOf(const Computation& computation) const {
    return context_.buffers.frames.find(&computation)->second;
  }

  // A buffer's life starts just before its first use.
  void Allocate(const Buffer* buffer) {
    if (buffer->is_allocated() && allocated_.insert(buffer).second)
      builder_.Add({ir::Allocate{buffer}});
  }

  void AllocateFor(const Step& step) {
    for (Value value : step.writes) Allocate(context_.BufferOf(value));
  }

  void Record(Op* op, llvm::function_ref<ir::KernelRecord()> describe) {
    if (!is_recorded_) return;
    ir::KernelRecord& record = context_.program.kernels.emplace_back(describe());
    record.number = context_.program.kernels.size() - 1;
    op->record = &record;
  }

  void LowerCopy(BufferCopy copy, const Computation& computation) {
    const auto [source, target] = copy;
    Allocate(target);
    const Extent count = target->element_count();
    if (count == 0) return;
    const bool is_number = source->literal != nullptr && count == 1 && BitWidth(source->type) >= 32;
    Op* op =
        is_number
            ? builder_.Store(ir::AccessAt(*target, 0), LowerConstant(builder_, *source->literal, 0))
            : builder_.Add(
                  {ir::Copy{ir::AccessAt(*source, 0), ir::AccessAt(*target, 0), count,
                            /*by_element=*/IsStaticAtMost(count, kMaxScalarizedElements)}});
    Record(op, [&] { return RecordOf(copy, computation); });
  }

  int64_t TasksFor(const Step& step) const {
    return TaskCount(context_.machine, CyclesOf(step, context_.machine));
  }

  // Takes a step's time to follow the largest of the arrays that it goes through.
  ir::ThreadThreshold ThresholdFor(const Step& step) const {
    Extent work = Product(step.sizes);
    const auto consider = [&](Value value) {
      const Extent count = value.shape().element_count();
      if (!count.is_static() && (work.is_static() || count.max() > work.max())) work = count;
    };
    llvm::for_each(step.writes, consider);
    for (const Read& read : step.reads) consider(read.value);
    if (work.is_static()) return {};
    work = *ExactQuotient(work, work.common_factor());
    const double share = LeastCyclesForThreads(context_.machine) / CyclesOf(step, context_.machine);
    return {work, static_cast<int64_t>(share * static_cast<double>(work.max()))};
  }

  // A step that is all of one tile's work runs on one thread.
  void LowerKernel(const Step& step, const Computation& computation,
                   const std::optional<TileOfGrid>& where = std::nullopt) {
    const int64_t tasks = where ? 1 : TasksFor(step);
    Op* op = nullptr;
    if (step.GetIf<RoutineStep>() != nullptr) {
      op = LowerRoutine(context_, builder_, step, where);
      if (auto* call = op->GetIf<ir::CallRoutine>(); call != nullptr && tasks > 1) {
        call->uses_threads = !IsOpaque({&step.op()});
        // Products weigh their own work, of which their sizes alone say little.
        if (!step.is_product()) call->threshold = ThresholdFor(step);
      }
    } else if (step.GetIf<ScalarGraphStep>() != nullptr) {
      op = LowerScalarGraph(context_, builder_, step.op());
    } else {
      ir::Call call = LowerLoops(context_, step, where);
      call.callee->wanted_tasks = tasks;
      if (tasks > 1) call.callee->threshold = ThresholdFor(step);
      op = builder_.Add({std::move(call)});
    }
    Record(op, [&] { return RecordOf(step, computation, context_); });
  }

  void LowerTiles(const Step& step, const Computation& computation) {
    const TiledStep& tiled = *step.GetIf<TiledStep>();
    const auto lower_range = [&](const Index& first, const Index& end) {
      builder_.For({first, end, ir::For::Order::kParallel, {0, "tile"}}, [&](const Index& tile) {
        for (const Step& part : tiled.parts) {
          AllocateFor(part);
          LowerKernel(part, computation, TileOfGrid{tiled.grid, tiled.grid.TileAt(tile)});
        }
      });
    };
    if (TasksFor(step) == 1 || tiled.grid.tile_count().max() == 1)
      return lower_range(0, tiled.grid.tile_count());
    builder_.ParallelFor(tiled.grid.tile_count(), ThresholdFor(step), lower_range);
  }

  Op* LoadScalar(const Buffer& buffer) { return builder_.Load(ir::AccessAt(buffer, 0)); }

  void LowerControlFlow(const Step& step) {
    if (step.op().Is(Opcode::kWhile)) return LowerWhile(step.op());
    if (step.op().Is(Opcode::kConditional)) return LowerConditional(step.op());
    ir::Call call{subroutines_.lookup(step.op().callees[0]), {}, {}};
    const auto pass = [&](Value value) {
      call.arguments.push_back(ir::AccessAt(*context_.BufferOf(value), 0));
    };
    for (const Read& read : step.reads) pass(read.value);
    llvm::for_each(step.writes, pass);
    builder_.Add({std::move(call)});
  }

  void LowerWhile(const Instruction& loop) {
    const Computation& condition = *loop.callees[0];
    const Computation& body = *loop.callees[1];
    ir::While kind{FrameOf(body).double_buffers, std::nullopt};
    if (const std::optional<CountedLoop> counted = AsCountedLoop(loop))
      kind.trips = counted->trip_count;
    for (const ir::DoubleBuffer pair : kind.double_buffers) Allocate(pair.next);
    // Counting the trips spares the condition, unless that also has calls with effects.
    const bool tests = !kind.trips || context_.schedule.find(&condition)->second.size() > 1;
    if (tests) kind.trips.reset();
    builder_.AddBlock(builder_.Add({std::move(kind)}), [&] {
      if (tests) {
        LowerComputation(condition);
        Op* answer = LoadScalar(*FrameOf(condition).results[0]);
        builder_.Add({ir::BreakUnless(),
                      ElementType::kToken,
                      {LowerConvert(builder_, answer, ElementType::kPred)}});
      }
      LowerComputation(body);
    });
  }

  // The last branch takes any selector that names no other.
  void LowerConditional(const Instruction& conditional) {
    if (conditional.callees.size() == 1) return LowerComputation(*conditional.callees[0]);
    Op* selector = LoadScalar(*context_.BufferOf(ValueOf(conditional.operand(0))));
    Op choice{ir::If()};
    for (size_t branch = 0; branch + 1 < conditional.callees.size(); ++branch) {
      choice.operands.push_back(conditional.operand(0)->type() == ElementType::kPred
                                    ? LowerConvert(builder_, selector, ElementType::kPred)
                                    : builder_.Compare(Direction::kEq, selector,
                                                       builder_.Constant(selector->type, branch)));
    }
    Op* op = builder_.Add(std::move(choice));
    for (const Computation* branch : conditional.callees)
      builder_.AddBlock(op, [&] { LowerComputation(*branch); });
  }

  const LoweringContext& context_;
  const FunctionMap& subroutines_;
  OpBuilder builder_;
  const bool is_recorded_;
  llvm::DenseSet<const Buffer*> allocated_;
};

// Adds the module's subroutines to the program, and then its entry.
void LowerModule(const ScheduledFunction& scheduled, Role role, Frame entry,
                 llvm::ArrayRef<Buffer*> elided_constants, const Machine& machine,
                 ir::Program& program) {
  const Module& module = *scheduled.function.module;
  const LoweringContext context{
      program,
      scheduled.schedule,
      AssignBuffers(module, scheduled.schedule, std::move(entry), elided_constants, program),
      IntegerRanges(module),
      module.arithmetic,
      machine};
  FunctionMap subroutines;
  const auto add = [&](const Computation& computation, std::unique_ptr<ir::Function> function) {
    FunctionLowering(context, subroutines, *function, /*is_recorded=*/role == Role::kRun)
        .LowerComputation(computation);
    subroutines[&computation] = program.functions.emplace_back(std::move(function)).get();
  };
  for (const Computation* computation : Subroutines(module)) {
    auto subroutine = std::make_unique<ir::Function>();
    subroutine->role = Role::kSubroutine;
    subroutine->verb = "Run";
    subroutine->name = Stem(computation->name);
    const Frame& frame = context.buffers.frames.find(computation)->second;
    subroutine->parameters = frame.parameters;
    llvm::append_range(subroutine->parameters, frame.results);
    add(*computation, std::move(subroutine));
  }
  auto function = std::make_unique<ir::Function>();
  function->role = role;
  function->verb = role == Role::kRun ? "Run" : "Prepare";
  function->name = scheduled.function.name;
  add(*module.entry, std::move(function));
}

}  // namespace

ir::Program Lower(llvm::ArrayRef<ScheduledFunction> runs,
                  const std::optional<ScheduledFunction>& constant_work, const Machine& machine) {
  ir::Program program;
  const Module* derivation = constant_work ? constant_work->function.module : nullptr;
  Globals globals(program, derivation != nullptr
                               ? static_cast<int64_t>(derivation->elided_constants.size())
                               : INT64_MAX);
  std::vector<Frame> frames;
  std::vector<Buffers> elided;
  for (const ScheduledFunction& run : runs) {
    frames.push_back(globals.EntryFrame(run.function));
    elided.push_back(globals.ElidedConstants(*run.function.module));
  }
  if (derivation != nullptr) {
    const Buffers derived = globals.DerivedWeights(ResultsOf(*derivation->entry).size());
    LowerModule(*constant_work, Role::kPrepare, {{}, derived}, globals.ElidedConstants(*derivation),
                machine, program);
  }
  for (size_t i = 0; i < runs.size(); ++i) {
    const size_t first_kernel = program.kernels.size();
    LowerModule(runs[i], Role::kRun, std::move(frames[i]), elided[i], machine, program);
    for (ir::KernelRecord& kernel : llvm::drop_begin(program.kernels, first_kernel))
      kernel.function = i;
  }
  CountCalls(program);
  return program;
}

}  // namespace hlo2cpp

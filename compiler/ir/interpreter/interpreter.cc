#include "compiler/ir/interpreter/interpreter.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "compiler/hlo/graph/sizes.h"
#include "compiler/ir/interpreter/machine.h"
#include "compiler/ir/interpreter/routine_calls.h"
#include "compiler/ir/interpreter/scalars.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::ir {
namespace {

using Storage = Buffer::Storage;
using LaneValues = llvm::SmallVector<uint64_t, 1>;

class Interpreter {
 public:
  Interpreter(Machine& machine, int lanes) : machine_(machine), lanes_(lanes) {}

  // Returns what the block yields, or else whether it ran to its end.
  bool Run(const Block& block) {
    for (const auto& op : block) {
      if (machine_.fault()) return false;
      if (op->Is<Yield>()) return Scalar(op->operands[0]) != 0;
      const auto holds = [](uint64_t lane) { return lane != 0; };
      if (op->Is<BreakUnless>() && llvm::none_of(ValuesOf(op->operands[0]), holds)) return false;
      std::visit([&](const auto& kind) { Execute(*op, kind); }, op->kind);
    }
    return true;
  }

 private:
  int64_t CountOf(Lanes lanes) const {
    return lanes ? std::clamp(lanes_ * 32 / lanes.bits, 1, lanes.cap) : 1;
  }
  // Of those, the lanes that may touch memory.
  int64_t ActiveIn(const Op& op) const { return op.lanes ? active_lanes_ : 1; }

  const LaneValues& ValuesOf(const Op* op) const { return machine_.frame.values.find(op)->second; }
  uint64_t Scalar(const Op* op) const { return ValuesOf(op)[0]; }
  int64_t OffsetIn(const Op* offsets, int64_t lane) const {
    return static_cast<int32_t>(ValuesOf(offsets)[lane]);
  }
  bool IsWithin(int64_t value, Bounds range) const {
    return machine_.Evaluate(range.min) <= value && value <= machine_.Evaluate(range.max);
  }

  void Set(const Binding& variable, int64_t value) {
    machine_.frame.variables[variable.id] = value;
  }

  void Define(const Op& op, llvm::function_ref<uint64_t(int64_t lane)> value_in) {
    LaneValues values;
    for (int64_t lane = 0; lane < CountOf(op.lanes); ++lane) {
      values.push_back(value_in(lane) & llvm::maskTrailingOnes<uint64_t>(BitWidth(op.type)));
    }
    machine_.frame.values[&op] = std::move(values);
  }

  void DefineByLoads(const Op& op, llvm::function_ref<int64_t(int64_t lane)> offset_in) {
    Define(op, [&](int64_t lane) {
      return lane < ActiveIn(op) ? machine_.Load(op.buffer(), offset_in(lane)) : 0;
    });
  }

  // Every op that works on each lane by itself.
  template <typename Elementwise>
  void Execute(const Op& op, const Elementwise& /*kind*/) {
    static_assert(llvm::is_one_of<Elementwise, Compute, Compare, MultiplyAdd, DivideByConstant,
                                  DivideByScalar, Saturating, Round, Encode, Decode>::value);
    Define(op, [&](int64_t lane) {
      llvm::SmallVector<uint64_t, 3> operands;
      for (const Op* operand : op.operands)
        operands.push_back(ValuesOf(operand)[operand->lanes ? lane : 0]);
      return ApplyToLane(op, operands);
    });
  }

  void Execute(const Op& op, const Constant& kind) {
    Define(op, [&](int64_t) { return kind.bits; });
  }

  void Execute(const Op& op, const IndexValue& kind) {
    Define(op, [&](int64_t lane) { return machine_.Evaluate(kind.index + kind.stride * lane); });
  }

  void Execute(const Op& op, const InRange& kind) {
    const int64_t value = machine_.Evaluate(kind.index);
    Define(op, [&](int64_t) { return IsWithin(value, kind.range); });
  }

  void Execute(const Op& op, const Bind& kind) {
    const auto value = static_cast<int64_t>(Scalar(op.operands[0]));
    if (!IsWithin(value, kind.range))
      machine_.Fail("a value is outside the range that it is bound to");
    Set(kind.variable, value);
  }

  void Execute(const Op& op, const Load& kind) {
    const int64_t first = machine_.OffsetOf(kind.access), stride = machine_.Evaluate(kind.stride);
    DefineByLoads(op, [&](int64_t lane) { return first + lane * stride; });
  }

  void Execute(const Op& op, const LoadMember& kind) {
    const int64_t first = machine_.OffsetOf(kind.access);
    // Whole groups are read, so they must be within bounds.
    std::ignore =
        machine_.Elements(op.buffer(), first - kind.member, ActiveIn(op) * kind.group_size);
    DefineByLoads(op, [&](int64_t lane) { return first + lane * kind.group_size; });
  }

  void Execute(const Op& op, const Gather& /*kind*/) {
    DefineByLoads(op, [&](int64_t lane) { return OffsetIn(op.operands[0], lane); });
  }

  void Execute(const Op& op, const GatherWords& kind) {
    Define(op, [&](int64_t lane) {
      uint32_t word = 0;
      if (lane >= ActiveIn(op)) return word;
      const int64_t offset = OffsetIn(op.operands[0], lane);
      const int64_t count = std::clamp<int64_t>(kind.element_count - offset, 1,
                                                sizeof(word) / ByteWidth(kind.buffer->type));
      const Bytes bytes = machine_.Elements(kind.buffer, offset, count);
      std::memcpy(&word, bytes.data(), bytes.size());
      return word;
    });
  }

  void Execute(const Op& op, Splat /*kind*/) {
    Define(op, [&](int64_t) { return Scalar(op.operands[0]); });
  }

  uint64_t Fold(const Op& op, Opcode monoid, size_t count) const {
    const LaneValues& lanes = ValuesOf(op.operands[0]);
    uint64_t total = lanes[0];
    for (size_t lane = 1; lane < count; ++lane)
      total = Combine(monoid, op.type, total, lanes[lane]);
    return total;
  }

  void Execute(const Op& op, const FoldLanes& kind) {
    Define(op, [&](int64_t) { return Fold(op, kind.monoid, ValuesOf(op.operands[0]).size()); });
  }

  void Execute(const Op& op, const ScanLanes& kind) {
    Define(op, [&](int64_t lane) { return Fold(op, kind.monoid, lane + 1); });
  }
  void Execute(const Op& op, LastLane /*kind*/) {
    Define(op, [&](int64_t) { return ValuesOf(op.operands[0]).back(); });
  }
  void Execute(const Op& op, ActiveLanes /*kind*/) {
    Define(op, [&](int64_t lane) { return lane < active_lanes_; });
  }

  void DefineAs(const Op& op, const Op* source) {
    Define(op, [&](int64_t lane) { return ValuesOf(source)[lane]; });
  }
  void Execute(const Op& op, const Variable& /*kind*/) { DefineAs(op, op.operands[0]); }
  void Execute(const Op& op, Read /*kind*/) { DefineAs(op, op.operands[0]); }
  void Execute(const Op& op, Assign /*kind*/) { DefineAs(*op.operands[0], op.operands[1]); }

  void Execute(const Op& /*op*/, const Allocate& kind) { machine_.Allocate(kind.buffer); }

  void Execute(const Op& op, const Store& kind) {
    const int64_t stride = machine_.Evaluate(kind.stride);
    int64_t first = machine_.OffsetOf(kind.access);
    for (const Op* value : op.operands) {
      for (int64_t lane = 0; lane < ActiveIn(op); ++lane)
        machine_.Store(op.buffer(), first + lane * stride, ValuesOf(value)[lane]);
      ++first;
    }
  }

  void Move(const Buffer* source, int64_t from, const Buffer* target, int64_t to, int64_t count) {
    const Bytes bytes = machine_.Elements(source, from, count);
    std::memmove(machine_.Elements(target, to, count).data(), bytes.data(), bytes.size());
  }

  void Execute(const Op& /*op*/, const Copy& kind) {
    const int64_t count = machine_.Evaluate(kind.count);
    if (count == 0) return;  // A task that has no share starts past the end.
    Move(kind.source.buffer, machine_.OffsetOf(kind.source), kind.target.buffer,
         machine_.OffsetOf(kind.target), count);
  }

  void Execute(const Op& /*op*/, const CopyTransposed& kind) {
    const int64_t rows = machine_.Evaluate(kind.rows), columns = machine_.Evaluate(kind.columns);
    if (rows * columns == 0) return;
    const int64_t from = machine_.OffsetOf(kind.source), to = machine_.OffsetOf(kind.target);
    const int64_t source_stride = machine_.Evaluate(kind.source_stride);
    const int64_t target_stride = machine_.Evaluate(kind.target_stride);
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns; ++column) {
        Move(kind.source.buffer, from + row * source_stride + column, kind.target.buffer,
             to + column * target_stride + row, 1);
      }
    }
  }

  void Execute(const Op& op, const For& kind) {
    const int64_t lanes = CountOf(op.lanes);
    if (op.lanes) Set({kLaneCount}, lanes);
    const int64_t end = machine_.Evaluate(kind.end);
    for (int64_t i = machine_.Evaluate(kind.begin); i < end && !machine_.fault();
         i += kind.vectors * lanes) {
      if (op.lanes) active_lanes_ = kind.is_partial ? std::min(lanes, end - i) : lanes;
      Set(kind.variable, kind.may_repeat ? std::min(i, end - lanes) : i);
      Run(op.body());
    }
  }

  // One task at a time, and backwards, to show up any that relies on another.
  void Execute(const Op& op, const ParallelFor& kind) {
    for (int64_t task = machine_.Evaluate(kind.task_count); task-- > 0;) {
      Set(kind.first, task);
      Set(kind.end, task + 1);
      Run(op.body());
    }
  }

  void Execute(const Op& op, const While& kind) {
    bool is_swapped = false;
    const auto swap = [&] {
      for (const auto [current, next] : kind.double_buffers) {
        const Bytes old = machine_.MemoryOf(current);
        machine_.MemoryOf(current) = std::exchange(machine_.MemoryOf(next), old);
      }
      is_swapped = !is_swapped;
    };
    const int64_t trips = machine_.Evaluate(kind.trips.value_or(INT64_MAX));
    for (int64_t trip = 0; trip < trips && Run(op.body()); ++trip) swap();
    if (!is_swapped) return;
    for (const auto [current, next] : kind.double_buffers)
      Move(current, 0, next, 0, machine_.Evaluate(next->element_count()));
    swap();
  }

  void Execute(const Op& op, If /*kind*/) {
    const size_t branch =
        llvm::find_if(op.operands, [&](const Op* condition) { return Scalar(condition) != 0; }) -
        op.operands.begin();
    if (branch < op.blocks.size()) Run(op.blocks[branch]);
  }

  void Execute(const Op& op, const Call& kind) {
    Frame callee;
    for (const auto [parameter, index] : llvm::zip(kind.callee->index_parameters, kind.indices)) {
      callee.variables[parameter.id] = machine_.Evaluate(index);
    }
    for (const auto [parameter, start] : llvm::zip(kind.callee->parameters, kind.arguments)) {
      const Bytes memory = machine_.MemoryOf(start.buffer)
                               .drop_front(machine_.OffsetOf(start) * ByteWidth(parameter->type));
      machine_.MemoryOf(parameter) = memory;
    }
    std::swap(machine_.frame, callee);
    const bool answer = Run(kind.callee->body);
    std::swap(machine_.frame, callee);
    if (kind.callee->returns_pred()) Define(op, [&](int64_t) { return answer; });
  }

  void Execute(const Op& op, const CallRoutine& kind) {
    InterpretRoutine(kind, machine_, [&](size_t callback, llvm::ArrayRef<int64_t> indices) {
      for (const auto [parameter, index] : llvm::zip(kind.callbacks[callback].parameters, indices))
        Set(parameter, index);
      return Run(op.blocks[callback]);
    });
  }

  void Execute(const Op& /*op*/, const CallUser& kind) {
    machine_.Fail("cannot evaluate the custom call '" + kind.op->name() + "'");
  }
  void Execute(const Op& /*op*/, BreakUnless /*kind*/) {}
  void Execute(const Op& /*op*/, Yield /*kind*/) {}
  void Execute(const Op& /*op*/, const Lap& /*kind*/) {}
  void Execute(const Op& /*op*/, const Probe& /*kind*/) {}

  Machine& machine_;
  const int lanes_;
  int64_t active_lanes_ = 0;
};

}  // namespace

llvm::Expected<std::vector<Literal>> Interpret(const Program& program,
                                               llvm::ArrayRef<Literal> inputs,
                                               const InterpreterOptions& options) {
  Machine machine(program, options.sizes);
  const auto fill = [&](const Buffer* buffer, const Literal& value) {
    llvm::copy(value.bytes(), machine.MemoryOf(buffer).begin());
  };
  for (const Buffer& buffer : program.buffers) {
    if (buffer.storage < Storage::kParameter) machine.Allocate(&buffer);
    if (buffer.literal != nullptr) fill(&buffer, *buffer.literal);
  }
  for (const auto [buffer, input] : llvm::zip(program.inputs, inputs)) fill(buffer, input);
  for (const Buffer* result : program.results) {
    if (options.shares_aliases && result->alias != nullptr)
      machine.MemoryOf(result) = machine.MemoryOf(result->alias);
  }
  for (const auto& function : program.functions) {
    if (function->is_entry()) Interpreter(machine, options.lanes).Run(function->body);
  }
  if (machine.fault()) return ErrorAt({}, *machine.fault());
  std::vector<Literal> results;
  for (const auto [buffer, shape] : llvm::zip(program.results, program.result_shapes)) {
    llvm::copy(machine.MemoryOf(buffer),
               results.emplace_back(AtSizes(shape, options.sizes)).mutable_bytes().begin());
  }
  return results;
}

}  // namespace hlo2cpp::ir

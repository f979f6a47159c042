#include "compiler/ir/interpreter/routine_calls.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "compiler/eval/evaluator.h"
#include "compiler/eval/indices.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/routines/narrow.h"
#include "runtime/gemm/shape.h"

namespace hlo2cpp::ir {
namespace {

using Role = Callback::Role;

// Visits a batch of matrices in blocks of at most this size, as a callback's indices.
void ForEachBlock(llvm::ArrayRef<int64_t> sizes, int64_t rows, int64_t columns,
                  llvm::function_ref<void(llvm::ArrayRef<int64_t>)> visit) {
  eval::ForEachIndex({sizes[0], CeilDiv(sizes[1], rows), CeilDiv(sizes[2], columns)},
                     [&](eval::Index at, int64_t) {
                       visit({at[0], at[1] * rows, std::min(at[1] * rows + rows, sizes[1]),
                              at[2] * columns, std::min(at[2] * columns + columns, sizes[2])});
                     });
}

class RoutineInterpreter {
 public:
  RoutineInterpreter(const CallRoutine& call, Machine& machine, CallbackRunner run_callback)
      : call_(call), routine_(*call.routine), machine_(machine), run_callback_(run_callback) {}

  void Run() {
    size_t count = call_.operands.size();
    if (routine_.product != nullptr) {
      count -= 2;
      product_ = Evaluate(*routine_.product, {ReadOperand(count), ReadOperand(count + 1)});
    }
    std::vector<Literal> operands;
    for (size_t i = 0; i < count; ++i) operands.push_back(ReadOperand(i));
    const std::vector<Literal> results =
        routine_.op->Is(Opcode::kSort) ? ArgSort(operands) : Evaluate(*routine_.op, operands);
    if (machine_.fault()) return;
    for (const Buffer* scratch : {call_.shared_scratch, call_.worker_scratch}) {
      if (scratch != nullptr) machine_.Allocate(scratch);
    }
    for (const auto [access, result] :
         llvm::zip(llvm::reverse(call_.results), llvm::reverse(results))) {
      const auto size =
          static_cast<int64_t>(result.bytes().size()) / ByteWidth(access.buffer->type);
      if (size == 0) continue;
      llvm::copy(result.bytes(),
                 machine_.Elements(access.buffer, machine_.OffsetOf(access), size).begin());
    }
    if (const std::optional<size_t> epilogue = Find(Role::kEpilogue)) {
      // Any blocks will do whose columns start at multiples of 16.
      ForEachBlock(Current(routine_.blocks), 5, 48,
                   [&](llvm::ArrayRef<int64_t> block) { run_callback_(*epilogue, block); });
    }
  }

 private:
  Dims Current(const Extents& extents) const {
    return Dims(llvm::map_range(extents, [&](Extent extent) { return machine_.Evaluate(extent); }));
  }

  std::optional<size_t> Find(Role role, const Buffer* block = nullptr) const {
    for (size_t i = 0; i < call_.callbacks.size(); ++i) {
      if (call_.callbacks[i].role == role && call_.callbacks[i].block == block) return i;
    }
    return std::nullopt;
  }

  // The whole value that a prologue computes.
  Literal Generate(size_t prologue, const Routine::Operand& operand) {
    constexpr int64_t kRows = runtime::GemmPrologue::kRows,
                      kColumns = runtime::GemmPrologue::kColumns;
    const Buffer* block = call_.callbacks[prologue].block;
    const Dims sizes = Current(operand.generated_sizes);
    Literal whole(Shape(block->type, sizes));
    ForEachBlock(sizes, kRows, kColumns, [&](llvm::ArrayRef<int64_t> at) {
      const auto for_each_row = [&](llvm::function_ref<void(Bytes, int64_t)> visit) {
        for (int64_t row = at[1]; row < at[2]; ++row) {
          visit(machine_.Elements(block, (row - at[1]) * kColumns, at[4] - at[3]),
                ((at[0] * sizes[1] + row) * sizes[2] + at[3]) * ByteWidth(block->type));
        }
      };
      machine_.Allocate(block);
      for (const Literal& product : product_) {
        for_each_row([&](Bytes row, int64_t start) {
          llvm::copy(product.bytes().slice(start, row.size()), row.begin());
        });
      }
      run_callback_(prologue, at);
      for_each_row(
          [&](Bytes row, int64_t start) { llvm::copy(row, &whole.mutable_bytes()[start]); });
    });
    return whole;
  }

  Literal ReadNarrow(Instruction unpack, const Access& access, const Dims& sizes) {
    Literal packed(unpack.operand(0)->shape);
    llvm::copy(machine_.Elements(access.buffer, machine_.OffsetOf(access), packed.size()),
               packed.mutable_bytes().begin());
    unpack.shape = unpack.shape.WithDims(sizes);
    return std::move(llvm::cantFail(EvaluateInstruction(unpack, {&packed}))[0]);
  }

  Literal ReadOperand(size_t i) {
    const Access& access = call_.operands[i];
    const StridedView& view = routine_.operands[i].view;
    Dims sizes = Current(view.sizes);
    if (const int64_t dim = routine_.operands[i].tiled_dim; dim >= 0)
      sizes[dim] = machine_.Evaluate(call_.tile_size);
    if (Product(sizes) == 0) return Literal(Shape(view.type(), sizes));
    if (i < routine_.op->operands.size() && NarrowFormatOf(*routine_.op->operand(i)) != nullptr)
      return ReadNarrow(*routine_.op->operand(i), access, sizes);
    Literal generated(Shape(view.type()));
    if (const std::optional<size_t> prologue = Find(Role::kPrologue, access.buffer)) {
      generated = Generate(*prologue, routine_.operands[i]);
      machine_.MemoryOf(access.buffer) = generated.mutable_bytes();
    }
    Literal operand(Shape(view.type(), sizes));
    const int64_t start = machine_.OffsetOf(access);
    const int64_t parts = IsComplex(view.type()) ? 2 : 1;
    uint8_t* next = operand.mutable_bytes().data();
    for (const int64_t offset : eval::StridedOffsets(sizes, Current(view.strides))) {
      next = llvm::copy(machine_.Elements(access.buffer, start + offset * parts, parts), next);
    }
    return operand;
  }

  // As the op would be if these were its operands, which may be narrower, or one tile.
  std::vector<Literal> Evaluate(Instruction op, llvm::ArrayRef<Literal> operands) {
    std::deque<Instruction> parameters;
    std::vector<const Literal*> pointers;
    for (size_t i = 0; i < operands.size(); ++i) {
      op.operands[i] = &parameters.emplace_back(
          Instruction{Opcode::kParameter, operands[i].shape(), {}, {}, {}, {}});
      pointers.push_back(&operands[i]);
    }
    SubstituteSizes(op, [&](Extent variable) { return machine_.Evaluate(variable); });
    if (routine_.tile) {
      Extents sizes = op.shape.dims();
      sizes[0] = 1;
      sizes[routine_.tile->dim] = machine_.Evaluate(call_.tile_size);
      op.shape = op.shape.WithDims(sizes);
    }
    llvm::Expected<std::vector<Literal>> results = EvaluateInstruction(op, pointers);
    if (results) return std::move(*results);
    machine_.Fail(MessageOf(results.takeError()));
    return {};
  }

  // A sort's routine only finds positions, by its one array of keys or else by its comparator.
  std::vector<Literal> ArgSort(llvm::ArrayRef<Literal> keys) {
    Literal positions(AtSizes(routine_.results[0].shape(), machine_.sizes()));
    const std::optional<size_t> comparator = Find(Role::kComparator);
    std::vector<int64_t> order(positions.dims().back());
    for (int64_t row = 0; row < positions.size(); row += static_cast<int64_t>(order.size())) {
      std::iota(order.begin(), order.end(), row);
      std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
        return comparator ? run_callback_(*comparator, {a, b})
                          : keys[0].GetBits(a) < keys[0].GetBits(b);
      });
      for (size_t i = 0; i < order.size(); ++i)
        positions.SetBits(row + static_cast<int64_t>(i), order[i] - row);
    }
    return {positions};
  }

  const CallRoutine& call_;
  const Routine& routine_;
  Machine& machine_;
  CallbackRunner run_callback_;
  std::vector<Literal> product_;  // At most one.
};

}  // namespace

void InterpretRoutine(const CallRoutine& call, Machine& machine, CallbackRunner run_callback) {
  RoutineInterpreter(call, machine, run_callback).Run();
}

}  // namespace hlo2cpp::ir

#include "compiler/schedule/memory_plan.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "compiler/routines/routines.h"
#include "compiler/schedule/convolutions.h"
#include "compiler/schedule/limits.h"
#include "compiler/schedule/products.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

runtime::ScratchBytes ScratchOf(const Step& step, int64_t tile_count) {
  if (step.kind == Kind::kProduct) return AsProduct(step.op())->Scratch(tile_count);
  if (step.kind == Kind::kConvolution) return ConvolutionOf(step).Scratch();
  if (step.kind == Kind::kRoutine) return llvm::cantFail(DescribeRoutine(step.op())).scratch;
  return {};
}

Shape ByteArray(size_t bytes) { return Shape(ElementType::kU8, static_cast<int64_t>(bytes)); }

}  // namespace

Buffer* MemoryPlan::Add(Buffer::Kind kind, std::string name, const Shape& shape, int64_t number) {
  return &program_.buffers.emplace_back(
      Buffer{kind, std::move(name), shape.type(), shape.element_count(), number});
}

const Buffer* MemoryPlan::AddTemporary(std::string name, const Shape& shape) {
  const int64_t bytes = shape.byte_count();
  const int64_t stack_bytes = stack_bytes_ + RoundUp(bytes, bytes > 8 ? 32 : 8);
  if (bytes > 0 && bytes <= kMaxLocalBytes && stack_bytes <= kStackBudgetBytes) {
    stack_bytes_ = stack_bytes;
    return Add(Buffer::Kind::kLocal, std::move(name), shape);
  }
  temporaries_.push_back(Add(Buffer::Kind::kArena, std::move(name), shape));
  block_of_[temporaries_.back()] = blocks_.size();
  blocks_.push_back({bytes, kNever, kNever});
  return temporaries_.back();
}

const Buffer* MemoryPlan::ConstantOf(const Instruction& constant) {
  const Buffer*& known = constants_[constant.literal()];
  if (known == nullptr) {
    Buffer* buffer = Add(Buffer::Kind::kConstant, constant.name(), constant.shape);
    buffer->literal = constant.literal();
    known = buffer;
  }
  return known;
}

const Buffer* MemoryPlan::AddLasting(std::string name, int64_t bytes) {
  const int64_t offset =
      std::exchange(program_.arena_bytes, program_.arena_bytes + RoundUp(bytes, kAlignment));
  return Add(Buffer::Kind::kArena, std::move(name), ByteArray(bytes), offset);
}

const Buffer* MemoryPlan::AddAligned(std::string name, int64_t bytes) {
  // Too large for the stack, which would not align it.
  return AddTemporary(std::move(name), ByteArray(std::max(bytes, kMaxLocalBytes + 1)));
}

void MemoryPlan::AddTable(Step& routine) {
  const Routine described = llvm::cantFail(DescribeRoutine(routine.op()));
  if (described.table_function.empty()) return;
  const Buffer*& table = tables_[described.table_function + llvm::join(described.settings, ",")];
  const bool is_new = table == nullptr;
  if (is_new) table = AddLasting("table", static_cast<int64_t>(described.table_bytes));
  routine.table = table;
  if (is_new) program_.prepared.push_back(routine);
}

void MemoryPlan::PackWeights(Step& product, int64_t tile_count, Step* outer) {
  const std::optional<int64_t> bytes = product.kind == Kind::kProduct
                                           ? AsProduct(product.op())->PackedBytes(tile_count)
                                           : AsConvolution(product.op())->PackedBytes();
  if (!bytes) return;
  product.table = outer != nullptr ? AddAligned("packed", *bytes) : AddLasting("packed", *bytes);
  (outer != nullptr ? outer->packed_first : program_.prepared).emplace_back(product).tile_count =
      tile_count;
}

void MemoryPlan::Equip(Step& step, Step* loop,
                       llvm::function_ref<bool(const Buffer*)> is_invariant) {
  const bool is_tiled = step.kind == Kind::kTiles;
  if (is_tiled) EquipTiles(step);
  if (step.kind == Kind::kRoutine) AddTable(step);
  for (Step& product :
       is_tiled ? llvm::MutableArrayRef<Step>(step.parts) : llvm::MutableArrayRef<Step>(step)) {
    if (product.kind != Kind::kProduct && product.kind != Kind::kConvolution) continue;
    const Value weights = product.reads[1].value;
    const Buffer* buffer = program_.buffer_of.lookup(weights);
    if (buffer->kind == Buffer::Kind::kConstant || buffer->kind == Buffer::Kind::kWeight) {
      PackWeights(product, step.tile_count, nullptr);
    } else if (loop != nullptr && is_invariant(buffer)) {
      PackWeights(product, step.tile_count, loop);
    } else if (is_tiled && !llvm::is_contained(step.ops, weights.op)) {
      PackWeights(product, step.tile_count, &step);
    }
  }
  runtime::ScratchBytes scratch = ScratchOf(step, 1);
  for (const Step& part : step.parts) {
    scratch.per_worker = std::max(scratch.per_worker, ScratchOf(part, step.tile_count).per_worker);
  }
  if (scratch.shared > 0)
    step.scratch = AddAligned("scratch", static_cast<int64_t>(scratch.shared));
  program_.worker_scratch_bytes =
      std::max(program_.worker_scratch_bytes,
               step.tile_bytes + RoundUp(static_cast<int64_t>(scratch.per_worker), kAlignment));
}

void MemoryPlan::EquipTiles(Step& step) {
  llvm::DenseMap<Value, size_t> block_of;
  std::vector<LiveBlock> blocks;
  for (Value value : step.tile_values) {
    block_of[value] = blocks.size();
    blocks.push_back({value.byte_count() / step.tile_count, kNever, 0});
  }
  for (int64_t time = 0; time < static_cast<int64_t>(step.parts.size()); ++time) {
    const auto touch = [&](Value value) {
      if (block_of.count(value) == 0) return;
      LiveBlock& block = blocks[block_of[value]];
      block = {block.bytes, std::min(block.first, time), time};
    };
    llvm::for_each(step.parts[time].writes, touch);
    for (const Read& read : step.parts[time].reads) touch(read.value);
  }
  step.tile_bytes = PackBlocks(blocks, kAlignment);
  for (const auto [value, block] : llvm::zip(step.tile_values, blocks)) {
    const Shape tile = value.shape().WithDims(value.shape().element_count() / step.tile_count);
    program_.buffer_of[value] = Add(Buffer::Kind::kTile, NameOf(value), tile, block.offset);
  }
}

void MemoryPlan::Touch(const Buffer* buffer) {
  const auto found = block_of_.find(buffer);
  if (found == block_of_.end()) return;
  LiveBlock& block = blocks_[found->second];
  block = {block.bytes, std::min(block.first, time_), time_};
}

void MemoryPlan::TouchOperands(const Step& step) {
  for (const Buffer* buffer : {step.source, step.target, step.scratch}) Touch(buffer);
  for (const Step& product : step.packed_first) Touch(product.table);
  for (const Swap& swap : step.swaps) Touch(swap.next);
  for (const Read& read : step.reads) Touch(program_.buffer_of.lookup(read.value));
  for (Value value : step.writes) Touch(program_.buffer_of.lookup(value));
}

void MemoryPlan::Trace(llvm::ArrayRef<Step> steps) {
  for (const Step& step : steps) {
    ++time_;
    TouchOperands(step);
    for (const std::vector<Step>& body : step.bodies) Trace(body);
    TouchOperands(step);  // What a loop uses is live throughout it.
  }
}

void MemoryPlan::LayOut(const Function& function) {
  Trace(function.steps);
  const int64_t bytes = PackBlocks(blocks_, kAlignment);
  for (const auto [buffer, block] : llvm::zip(temporaries_, blocks_))
    buffer->number = program_.arena_bytes + block.offset;
  program_.arena_bytes += bytes;
  block_of_.clear();
  temporaries_.clear();
  blocks_.clear();
}

}  // namespace hlo2cpp

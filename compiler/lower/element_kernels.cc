#include "compiler/lower/element_kernels.h"

#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/cost/scalar_graph_cost.h"
#include "compiler/lower/kernel_records.h"
#include "compiler/lower/scalar_bodies.h"

namespace hlo2cpp {

void ElementKernels::Reserve(int64_t ops) {
  if (builder_ && size_ + ops > kMaxLoopCodeSize) Finish();
  size_ += ops;
  if (builder_) return;
  ir::Function& kernel = context_.program.AddKernel("Nonzeros", name_);
  builder_.emplace(kernel, kernel.body);
  parameters_.emplace(context_.program, kernel);
}

Op* ElementKernels::Finish() {
  builder_->function().formula.provenance = BriefProvenance(std::exchange(origins_, {}));
  Op* call = caller_.Add({parameters_->MakeCall()});
  parameters_.reset();
  builder_.reset();
  size_ = 0;
  return call;
}

ir::Access ElementKernels::Locate(const Buffer& array, const Index& offset) {
  const Shape flat =
      array.extents.empty() ? Shape(array.type) : Shape(array.type, {array.element_count()});
  Buffer* parameter = parameters_->For(array, array.name, flat);
  parameter->is_written = written_.contains(&array);
  return ir::AccessAt(*parameter, offset);
}

Op* ElementKernels::Load(const Buffer& array, const Index& offset) {
  return builder_->Load(Locate(array, offset));
}

void ElementKernels::Store(const Buffer& array, const Index& offset, Op* value) {
  builder_->Store(Locate(array, offset), value->type == ElementType::kPred
                                             ? LowerConvert(*builder_, value, ElementType::kU32)
                                             : value);
}

void ElementKernels::ForEachLane(int64_t lanes, llvm::function_ref<void(const Index&)> build) {
  ir::For loop{0, lanes};
  loop.may_repeat = true;
  builder_->For(loop, build);
}

const Buffer& ElementKernels::AddTable(Literal values, const std::string& name) {
  const Literal& table = context_.program.tables.emplace_back(std::move(values));
  Buffer* buffer =
      context_.program.Add(Buffer::Of(Buffer::Storage::kConstant, name, table.shape()));
  buffer->literal = &table;
  return *buffer;
}

void ElementKernels::FillWithZeros(const Buffer& target) {
  const auto fill = [&](int64_t first, int64_t count) {
    ForEachLane(count, [&](const Index& i) {
      Store(target, i + first, builder_->Constant(ir::RegisterType(target.type), 0));
    });
  };
  // The long loop is then of whole vectors, and does nothing but store.
  const int64_t size = target.element_count().value(), rest = size % kVectorLanes;
  Reserve(2);
  fill(0, size - rest);
  fill(size - rest, rest);
}

void ElementKernels::Move(const Buffer& source, const Buffer& target,
                          llvm::ArrayRef<ElementMove> moves) {
  std::vector<ElementMove> scattered;
  while (!moves.empty()) {
    const ElementMove first = moves.front();
    int64_t length = 1;
    while (length < static_cast<int64_t>(moves.size()) &&
           moves[length].from == first.from + length && moves[length].to == first.to + length)
      ++length;
    if (length < kMinCopiedRun) {
      llvm::append_range(scattered, moves.take_front(length));
    } else {
      Reserve(2);
      ForEachLane(length, [&](const Index& i) {
        Store(target, i + first.to, Load(source, i + first.from));
      });
    }
    moves = moves.drop_front(length);
  }
  if (static_cast<int64_t>(scattered.size()) > kMaxWrittenMoves)
    return MoveByTable(source, target, scattered);
  for (const auto [from, to] : scattered) {
    Reserve(1);
    Store(target, to, Load(source, from));
  }
}

void ElementKernels::MoveByTable(const Buffer& source, const Buffer& target,
                                 llvm::ArrayRef<ElementMove> moves) {
  const auto count = static_cast<int64_t>(moves.size());
  const auto offsets = [&](int64_t ElementMove::*side, const Buffer& array, const Index& i) {
    const int64_t first = moves[0].*side;
    bool is_run = true;
    Literal table(Shape(
        array.element_count().max() > UINT16_MAX ? ElementType::kU32 : ElementType::kU16, {count}));
    for (int64_t j = 0; j < count; ++j) {
      table.SetBits(j, moves[j].*side);
      is_run &= moves[j].*side == first + j;
    }
    if (is_run) return i + first;
    const char* name = side == &ElementMove::from ? "from" : "to";
    return builder_->Bind(Load(AddTable(std::move(table), name), i), {0, array.element_count() - 1},
                          name);
  };
  Reserve(4);
  // Gathers are no quicker than this, and AVX2 has no scatter.
  builder_->For({0, count, ir::For::Order::kSequential}, [&](const Index& i) {
    Op* value = Load(source, offsets(&ElementMove::from, source, i));
    Store(target, offsets(&ElementMove::to, target, i), value);
  });
}

void ElementKernels::StoreConstants(const Literal& values, const Buffer& target,
                                    llvm::ArrayRef<int64_t> offsets) {
  std::vector<ElementMove> moves;
  for (const int64_t to : offsets) moves.push_back({static_cast<int64_t>(moves.size()), to});
  if (values.size() > kMaxWrittenMoves) return Move(AddTable(values, "constants"), target, moves);
  for (const auto [from, to] : moves) {
    Reserve(1);
    Store(target, to, LowerConstant(*builder_, values, from));
  }
}

}  // namespace hlo2cpp

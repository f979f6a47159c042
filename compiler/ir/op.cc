#include "compiler/ir/op.h"

#include "compiler/hlo/graph/sizes.h"

#include <iterator>
#include <type_traits>
#include <utility>

namespace hlo2cpp::ir {
namespace {

template <typename T, typename = void>
constexpr bool kHasFields = false;
template <typename T>
constexpr bool kHasFields<T, std::void_t<decltype(std::declval<T>().Fields())>> = true;

template <typename T, typename = void>
constexpr bool kIsList = false;
template <typename T>
constexpr bool kIsList<T, std::void_t<decltype(std::declval<T>().begin())>> = true;

template <typename Wanted, typename T>
void Find([[maybe_unused]] const T& field,
          [[maybe_unused]] llvm::function_ref<void(const Wanted&)> visit) {
  if constexpr (std::is_same_v<T, Wanted>) {
    visit(field);
  } else if constexpr (kHasFields<T>) {
    std::apply([&](const auto&... inner) { (Find(inner, visit), ...); }, field.Fields());
  } else if constexpr (kIsList<T>) {
    for (const auto& element : field) Find(element, visit);
  }
}

}  // namespace

ElementType RegisterType(ElementType type) {
  if (type == ElementType::kPred || BitWidth(type) >= 32) return RealType(type);
  return IsFloat(type) ? ElementType::kF32 : IsSigned(type) ? ElementType::kS32 : ElementType::kU32;
}

std::optional<int64_t> For::trips() const {
  if (!begin.AsNumber() || !end.AsNumber()) return std::nullopt;
  return length().AsNumber();
}

Bounds For::bounds() const {
  const Extent last_end = end.bounds().max;
  return {begin.bounds().min, (limit ? Min(last_end, *limit) : last_end) - 1};
}

int64_t For::max_trips() const {
  const Bounds all = bounds();
  return std::min(length().range().max, (all.max + 1 - all.min).max());
}

bool Op::IsValue() const {
  static const size_t kVariable = Kind(Variable()).index();
  return kind.index() < kVariable;
}

std::optional<Opcode> Op::opcode() const {
  if (const auto* compute = GetIf<Compute>()) return compute->opcode;
  if (Is<Compare>()) return Opcode::kCompare;
  if (Is<MultiplyAdd>()) return Opcode::kMultiplyAdd;
  if (Is<DivideByConstant>()) return Opcode::kDivide;
  if (const auto* division = GetIf<DivideByScalar>()) return division->opcode;
  return std::nullopt;
}

const Constant* Op::AsConstant() const {
  return Is<Splat>() ? operands[0]->AsConstant() : GetIf<Constant>();
}

const Access* Op::access() const {
  if (const auto* load = GetIf<Load>()) return &load->access;
  if (const auto* store = GetIf<Store>()) return &store->access;
  if (const auto* load = GetIf<LoadMember>()) return &load->access;
  return nullptr;
}

const Buffer* Op::buffer() const {
  if (const auto* gather = GetIf<Gather>()) return gather->buffer;
  if (const auto* gather = GetIf<GatherWords>()) return gather->buffer;
  return access() != nullptr ? access()->buffer : nullptr;
}

Index Op::index() const {
  if (const auto* value = GetIf<IndexValue>()) return value->index;
  if (const auto* test = GetIf<InRange>()) return test->index;
  return access() != nullptr ? access()->Offset() : 0;
}

template <typename T>
void ForEachField(const Op& op, llvm::function_ref<void(const T&)> visit) {
  std::visit([&](const auto& kind) { Find(kind, visit); }, op.kind);
}
template void ForEachField<Index>(const Op&, llvm::function_ref<void(const Index&)>);
template void ForEachField<Extent>(const Op&, llvm::function_ref<void(const Extent&)>);
template void ForEachField<Access>(const Op&, llvm::function_ref<void(const Access&)>);
template void ForEachField<const Buffer*>(const Op&,
                                          llvm::function_ref<void(const Buffer* const&)>);
template void ForEachField<Binding>(const Op&, llvm::function_ref<void(const Binding&)>);

bool UsesSizes(const Op& op) {
  bool uses = false;
  ForEachField<Index>(op, [&](const Index& index) { uses |= !index.is_static(); });
  ForEachField<Extent>(op, [&](Extent extent) { uses |= !extent.is_static(); });
  if (const auto* test = op.GetIf<InRange>()) uses |= !test->range.is_static();
  if (const auto* loop = op.GetIf<While>()) {
    uses |= !loop->trips.value_or(0).is_static();
    for (const DoubleBuffer pair : loop->double_buffers) uses |= !pair.next->bounds().is_static();
  }
  if (const auto* call = op.GetIf<CallRoutine>()) {
    const Routine& routine = *call->routine;
    uses |= !IsStatic(*routine.op) || (routine.shape && routine.shape->depends_on_sizes);
  }
  return uses || (op.Is<CallUser>() && !IsStatic(*op.Get<CallUser>().op));
}

void ForEachVariable(const Op& op, llvm::function_ref<void(VariableId)> visit) {
  ForEachField<Index>(op, [&](const Index& index) { index.ForEachVariable(visit); });
}

void Walk(const Block& block, llvm::function_ref<void(Op&)> visit) {
  for (const auto& op : block) {
    visit(*op);
    for (const Block& inner : op->blocks) Walk(inner, visit);
  }
}

void Walk(const Op& op, llvm::function_ref<void(const Op&)> visit) {
  visit(op);
  for (const Block& inner : op.blocks) Walk(inner, visit);
}

int64_t CountOps(const Block& block) {
  int64_t count = 0;
  Walk(block, [&](const Op& op) { count += op.AsConstant() == nullptr ? 1 : 0; });
  return count;
}

bool HasLoop(const Block& block) {
  return llvm::any_of(block, [](const auto& op) {
    return op->template Is<For, While>() || llvm::any_of(op->blocks, HasLoop);
  });
}

Op* Append(Block& block, Op op) {
  return block.emplace_back(std::make_unique<Op>(std::move(op))).get();
}

void Splice(Block& block, size_t position, Block replacement) {
  const auto place = block.erase(block.begin() + static_cast<std::ptrdiff_t>(position));
  block.insert(place, std::make_move_iterator(replacement.begin()),
               std::make_move_iterator(replacement.end()));
}

}  // namespace hlo2cpp::ir

#include "compiler/loops/varying.h"

#include <cstdint>

#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

using Kind = Op::Kind;

Varying::Varying(const Kernel& kernel, const Op& loop)
    : kernel_(kernel),
      variable_(loop.loop.variable),
      is_vectorizable_(loop.loop.order != Loop::Order::kSequential) {
  Walk(loop.body, [&](const Op& op) {
    if (op.Is(Kind::kVariable)) {
      ops_.insert(&op);
    } else if (op.Is(Kind::kAssign) && !ops_.contains(op.operands[0])) {
      reduced_.insert(op.operands[0]);
    }
  });
  if (loop.loop.order == Loop::Order::kScan) {
    // The lanes must be consecutive steps, which other transforms can have undone.
    is_vectorizable_ = !HasLoop(loop.body) && llvm::count_if(loop.body, [](const auto& op) {
                                                return op->Is(Kind::kAssign);
                                              }) == 1;
  }
  ops_.insert(reduced_.begin(), reduced_.end());
  Walk(loop.body, [&](const Op& op) { Visit(op); });
}

std::optional<int64_t> Varying::Stride(const Index& index) const {
  if (llvm::any_of(loaded_variables_, [&](VariableId id) { return index.Uses(id); }))
    return std::nullopt;
  return index.Stride(variable_);
}

std::optional<int64_t> Varying::MemberOfGroups(const Op& load) const {
  const int64_t size = Stride(load.index).value_or(0);
  if (!load.Is(Kind::kLoad) || size < 2 || size > kMaxGroupSize) return std::nullopt;
  const Array& array = kernel_.arrays[load.array];
  if (BitWidth(array.type) < 32 && (array.type != ElementType::kBF16 || size != 2))
    return std::nullopt;
  const int64_t member = Mod(Index(load.index.constant()), size).constant();
  const Range firsts = (load.index - member).range();
  if (array.is_written || array.may_overlap || firsts.min < 0 ||
      firsts.max + size > array.element_count)
    return std::nullopt;
  return member;
}

void Varying::Visit(const Op& op) {
  const bool varies = Varies(&op) || Varies(op.index) ||
                      llvm::any_of(op.operands, [&](const Op* operand) { return Varies(operand); });
  if (op.Is(Kind::kStore) && Stride(op.index).value_or(0) == 0) is_vectorizable_ = false;
  if (!varies) return;
  ops_.insert(&op);
  if (op.Is(Kind::kBind)) loaded_variables_.push_back(op.bound_variable());
  if (op.Is(Kind::kIf)) is_vectorizable_ = false;
  is_wide_ |=
      BitWidth(op.type) == 64 || (op.Is(Kind::kStore) && BitWidth(op.operands[0]->type) == 64);
  // Offsets are 32-bit lanes wherever they are not a pointer's steps.
  const bool is_contiguous = op.array >= 0 && Stride(op.index) == 1;
  if (!is_contiguous && op.array >= 0 && kernel_.arrays[op.array].element_count > INT32_MAX) {
    is_vectorizable_ = false;
  }
  if (!is_contiguous && !Range{INT32_MIN, INT32_MAX}.Contains(op.index.range()))
    is_vectorizable_ = false;
}

std::vector<llvm::SmallVector<const Op*, 4>> InterleavedStores(const Block& block,
                                                               const Varying& varying) {
  std::vector<llvm::SmallVector<const Op*, 4>> runs;
  llvm::DenseMap<int, llvm::SmallVector<const Op*, 4>> open_runs;  // By array.
  for (const auto& op : block) {
    if (op->HasBody()) open_runs.clear();
    if (!op->Is(Kind::kStore)) continue;
    auto& run = open_runs[op->array];
    if (!run.empty() && op->index != run.back()->index + 1) run.clear();
    run.push_back(op.get());
    const auto size = static_cast<int64_t>(run.size());
    if (size >= 2 && size <= kMaxGroupSize && varying.Stride(op->index) == size)
      runs.push_back(std::exchange(run, {}));
  }
  return runs;
}

}  // namespace hlo2cpp

#include "compiler/transforms/vector/varying.h"

#include <cstdint>

#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::ir {

Varying::Varying(const Op& loop) : variable_(loop.Get<For>().variable.id) {
  Walk(loop.body(), [&](const Op& op) {
    if (op.Is<Variable>()) {
      ops_.insert(&op);
    } else if (op.Is<Assign>() && !ops_.contains(op.operands[0])) {
      reduced_.insert(op.operands[0]);
    }
  });
  // The lanes of a scan must be consecutive steps, which other transforms can have undone.
  const auto is_assign = [](const std::unique_ptr<Op>& op) { return op->Is<Assign>(); };
  const bool is_plain = !HasLoop(loop.body()) && llvm::count_if(loop.body(), is_assign) == 1;
  const For::Order order = loop.Get<For>().order;
  if (order == For::Order::kSequential || (order == For::Order::kScan && !is_plain))
    obstacle_ = "each trip depends on the last";
  ops_.insert(reduced_.begin(), reduced_.end());
  Walk(loop.body(), [&](const Op& op) { Visit(op); });
}

std::optional<Extent> Varying::Stride(const Index& index) const {
  if (llvm::any_of(loaded_variables_, [&](VariableId id) { return index.Uses(id); }))
    return std::nullopt;
  return index.Stride(variable_);
}

std::optional<int64_t> Varying::MemberOfGroups(const Op& load) const {
  if (!load.Is<Load>()) return std::nullopt;
  const Index offset = load.index();
  const Extent size = Stride(offset).value_or(0);
  if (!IsGroupSize(size)) return std::nullopt;
  const Buffer& array = *load.buffer();
  const int64_t member = Mod(offset.constant().constant(), size).value();
  const Bounds firsts = (offset - member).bounds();
  const Bounds in_row = (load.access()->position.back() - member).bounds();
  const bool is_within = Bounds{0, array.element_count() - size}.Contains(firsts) ||
                         Bounds{0, array.bounds().back() - size}.Contains(in_row);
  if (array.may_change() || !is_within) return std::nullopt;
  return member;
}

void Varying::Visit(const Op& op) {
  const Index index = op.index();
  const bool varies = Varies(&op) || Varies(index) ||
                      llvm::any_of(op.operands, [&](const Op* operand) { return Varies(operand); });
  if (const auto* inner = op.GetIf<For>();
      inner != nullptr && (Varies(inner->begin) || Varies(inner->end)))
    obstacle_ = "its inner loops differ in length";
  if (op.Is<Store>() && Stride(index).value_or(0) == 0)
    obstacle_ = "its stores are not evenly spaced";
  if (!varies) return;
  ops_.insert(&op);
  if (op.Is<Bind>()) loaded_variables_.push_back(op.Get<Bind>().variable.id);
  if (op.Is<If>()) obstacle_ = "its trips take different branches";
  is_wide_ |= BitWidth(op.type) == 64 || (op.Is<Store>() && BitWidth(op.operands[0]->type) == 64);
  // Offsets are 32-bit lanes wherever they are not a pointer's steps.
  const bool is_contiguous = op.buffer() != nullptr && Stride(index) == 1;
  if (!is_contiguous && op.buffer() != nullptr && op.buffer()->element_count().max() > INT32_MAX) {
    obstacle_ = "its offsets do not fit 32 bits";
  }
  const Range range = op.Is<Bind>() ? op.Get<Bind>().range.hull() : index.range();
  if (!is_contiguous && !Range{INT32_MIN, INT32_MAX}.Contains(range))
    obstacle_ = "its offsets do not fit 32 bits";
}

std::vector<llvm::SmallVector<const Op*, 4>> InterleavedStores(const Block& block,
                                                               const Varying& varying) {
  std::vector<llvm::SmallVector<const Op*, 4>> runs;
  llvm::DenseMap<const Buffer*, llvm::SmallVector<const Op*, 4>> open_runs;
  for (const auto& op : block) {
    if (!op->blocks.empty()) open_runs.clear();
    if (!op->Is<Store>()) continue;
    auto& run = open_runs[op->buffer()];
    if (!run.empty() && op->index() != run.back()->index() + 1) run.clear();
    run.push_back(op.get());
    const auto size = static_cast<int64_t>(run.size());
    if (IsGroupSize(size) && varying.Stride(op->index()) == size)
      runs.push_back(std::exchange(run, {}));
  }
  return runs;
}

}  // namespace hlo2cpp::ir

#include "compiler/transforms/choose_layouts.h"

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/cost/cost_model.h"
#include "compiler/ir/clone.h"
#include "compiler/transforms/private_arrays.h"
#include "compiler/transforms/vector/vector_plan.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp::ir {
namespace {

// A layout must save this much of its kernels' ops, since it gives their loops more streams.
constexpr double kLeastSaving = 0.2;

// Such a row spends little on its last vector and on folding its lanes.
constexpr int64_t kLongRow = 4 * kVectorLanes;

// An array of [outer, length, inner] is stored as [outer, inner, stride].
struct Layout {
  Extent outer;
  Extent length;
  Extent inner;

  // Whole vectors. A multiple of eight would put a column in a few sets of the cache.
  Extent stride() const {
    const Extent vectors = CeilDiv(length, kVectorLanes);
    const bool is_safe = vectors.is_static() && vectors.value() % 8 != 0;
    return (is_safe ? vectors : FloorDiv(vectors, 2) * 2 + 1) * kVectorLanes;
  }
  Position extents() const { return {outer, inner, stride()}; }
  Position Locate(const Index& offset) const {
    const Index row = FloorDiv(offset, inner);
    if (outer == 1) return {0, Mod(offset, inner), row};
    return {FloorDiv(row, length), Mod(offset, inner), Mod(row, length)};
  }
  auto Fields() const { return std::tie(outer, length, inner); }
};

// `vmap` puts its batch first, and an image has its width last but for the colours.
enum class LongDim : uint8_t { kFirst, kLast };

std::optional<Layout> Candidate(const Buffer& buffer, LongDim which) {
  const Extents bounds = buffer.bounds();
  if (buffer.element_count().min() <= 0) return std::nullopt;
  std::optional<Layout> layout;
  Extent outer = 1;
  for (const Extent length : bounds) {
    const Extent inner = *ExactQuotient(buffer.element_count(), outer * length);
    if (length.max() >= kVectorLanes && inner != 1 && (which == LongDim::kLast || outer == 1))
      layout = Layout{outer, length, inner};
    outer *= length;
  }
  return layout && bounds.back().max() < kLongRow ? layout : std::nullopt;
}

using Layouts = llvm::MapVector<Buffer*, Layout>;

// A call of a kernel, or a copy.
struct Use {
  Op* op;
  double count;  // In one run of its function.
  llvm::SmallVector<const Buffer*> buffers;
};

void FindUses(const Block& block, double count, std::vector<Use>& uses) {
  for (const auto& op : block) {
    for (const Block& inner : op->blocks) FindUses(inner, count * ExpectedTrips(*op), uses);
    const auto* call = op->GetIf<Call>();
    if (!op->Is<Copy>() && (call == nullptr || !call->callee->is_kernel())) continue;
    Use& use = uses.emplace_back(Use{op.get(), count, {}});
    ForEachField<Access>(*op, [&](const Access& access) { use.buffers.push_back(access.buffer); });
  }
}

// Arrays whose layouts change together, since kernels pass between them along the same dimension.
struct Group {
  Layouts layouts;
  llvm::SetVector<const Use*> uses;

  const Layout* Find(const Buffer* buffer) const {
    const auto found = layouts.find(const_cast<Buffer*>(buffer));
    return found != layouts.end() ? &found->second : nullptr;
  }
};

class Chooser {
 public:
  Chooser(Program& program, llvm::function_ref<void(Function&)> prepare)
      : program_(program), prepare_(prepare) {
    for (const auto& function : program.functions) {
      if (!function->is_kernel()) FindUses(function->body, 1, uses_);
    }
  }

  void Try(LongDim which) {
    for (const Group& group : Groups(which)) {
      if (Cost(group, group) <= (1 - kLeastSaving) * Cost(group, {})) Apply(group);
    }
  }

 private:
  std::vector<Group> Groups(LongDim which) {
    Group all;
    llvm::EquivalenceClasses<const Buffer*> together;
    for (const PrivateArray& array : FindPrivateArrays(program_)) {
      const std::optional<Layout> layout = Candidate(*array.allocated, which);
      if (!layout || settled_.contains(array.allocated)) continue;
      for (Buffer* buffer : array.buffers) {
        all.layouts.insert({buffer, *layout});
        together.unionSets(array.allocated, buffer);
      }
    }
    for (const Use& use : uses_) {
      llvm::SmallDenseMap<int64_t, const Buffer*> first_of_length;
      for (const Buffer* buffer : use.buffers) {
        if (const Layout* layout = all.Find(buffer))
          together.unionSets(
              first_of_length.try_emplace(layout->length.max(), buffer).first->second, buffer);
      }
    }
    llvm::MapVector<const Buffer*, Group, llvm::DenseMap<const Buffer*, unsigned>,
                    std::vector<std::pair<const Buffer*, Group>>>
        groups;
    for (const auto& entry : all.layouts)
      groups[together.getLeaderValue(entry.first)].layouts.insert(entry);
    for (const Use& use : uses_) {
      for (const Buffer* buffer : use.buffers) {
        if (all.Find(buffer) != nullptr) groups[together.getLeaderValue(buffer)].uses.insert(&use);
      }
    }
    std::vector<Group> list;
    for (auto& [leader, group] : groups) list.push_back(std::move(group));
    return list;
  }

  // Of the uses of `group`, with the layouts of `changed`.
  double Cost(const Group& group, const Group& changed) const {
    double cost = 0;
    for (const Use* use : group.uses) {
      const auto* copy = use->op->GetIf<Copy>();
      cost += use->count * (copy != nullptr ? CopyCost(*copy, changed)
                                            : KernelCost(*use->op->Get<Call>().callee, changed));
    }
    return cost;
  }

  double CopyCost(const Copy& copy, const Group& changed) const {
    const Layout* source = changed.Find(copy.source.buffer);
    const Layout* target = changed.Find(copy.target.buffer);
    const auto elements = static_cast<double>(copy.source.buffer->element_count().max());
    if (source == nullptr && target == nullptr) return 2 * kLoadCost * elements / kVectorLanes;
    if (source != nullptr && target != nullptr)
      return *source == *target ? 2 * kLoadCost * elements / kVectorLanes : HUGE_VAL;
    const bool is_matrix = (source != nullptr ? source : target)->outer == 1 &&
                           !settled_.contains(copy.source.buffer) &&
                           !settled_.contains(copy.target.buffer);
    return is_matrix ? 2 * kLoadCost * elements : HUGE_VAL;
  }

  double KernelCost(const Function& kernel, const Group& changed) const {
    Function trial;
    trial.next_variable = kernel.next_variable;
    OpBuilder builder(trial, trial.body);
    Cloner(builder).Clone(kernel.body);
    std::deque<Buffer> copies;
    llvm::DenseMap<const Buffer*, const Buffer*> copy_of;
    for (const Buffer* parameter : kernel.parameters) {
      Buffer& copy = copies.emplace_back(*parameter);
      if (const Layout* layout = changed.Find(parameter)) copy.extents = layout->extents();
      copy_of[parameter] = &copy;
    }
    Relocate(trial, changed);
    Walk(trial.body, [&](Op& op) {
      RewriteFields<Access>(op,
                            [&](Access& access) { access.buffer = copy_of.lookup(access.buffer); });
    });
    prepare_(trial);
    return PlannedCost(trial);
  }

  // The buffers must still have their old extents.
  static void Relocate(Function& function, const Group& group) {
    Walk(function.body, [&](Op& op) {
      RewriteFields<Access>(op, [&](Access& access) {
        if (const Layout* layout = group.Find(access.buffer))
          access.position = layout->Locate(access.Offset());
      });
    });
  }

  void Apply(const Group& group) {
    for (const auto& function : program_.functions) {
      if (!function->is_kernel()) Relocate(*function, group);
    }
    for (const Use* use : group.uses) {
      if (const auto* call = use->op->GetIf<Call>()) Relocate(*call->callee, group);
    }
    for (const auto& [buffer, layout] : group.layouts) {
      buffer->extents = layout.extents();
      buffer->name += ".planar";  // So that its indices do not surprise a reader.
      settled_.insert(buffer);
    }
    for (const Use* use : group.uses) {
      if (const auto* copy = use->op->GetIf<Copy>()) use->op->kind = InNewLayouts(*copy, group);
    }
  }

  static Kind InNewLayouts(const Copy& copy, const Group& group) {
    const Layout* source = group.Find(copy.source.buffer);
    const Layout* target = group.Find(copy.target.buffer);
    if (source == nullptr)
      return CopyTransposed{copy.source,   copy.target,   target->length,
                            target->inner, target->inner, target->stride()};
    if (target == nullptr)
      return CopyTransposed{copy.source,    copy.target,      source->inner,
                            source->length, source->stride(), source->inner};
    return Copy{copy.source, copy.target, copy.source.buffer->element_count()};
  }

  Program& program_;
  llvm::function_ref<void(Function&)> prepare_;
  std::vector<Use> uses_;
  llvm::DenseSet<const Buffer*> settled_;  // Those whose layouts have changed.
};

}  // namespace

void ChooseLayouts(Program& program, llvm::function_ref<void(Function&)> prepare) {
  Chooser chooser(program, prepare);
  chooser.Try(LongDim::kFirst);
  chooser.Try(LongDim::kLast);
}

}  // namespace hlo2cpp::ir

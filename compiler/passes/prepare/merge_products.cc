#include "compiler/passes/prepare/merge_products.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/prepare/pack_operands.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/narrow.h"

namespace hlo2cpp {
namespace {

using Instructions = llvm::DenseSet<const Instruction*>;

struct Group {
  std::vector<const Instruction*> products;
  std::vector<WeightKey> weights;
};

const Instruction& PackOf(const Instruction& product) { return *product.operand(1)->operand(0); }

bool HasQuantizedWeights(const Instruction& op, const Instructions& constants) {
  const NarrowFormat* format = op.Is(Opcode::kDot) ? NarrowFormatOf(*op.operand(1)) : nullptr;
  return format != nullptr && (format->group > 0 || format->element == ElementType::kS4) &&
         constants.contains(&PackOf(op)) && !constants.contains(&op);
}

bool CanMerge(const Instruction& a, const Instruction& b) {
  return a.type() == b.type() && a.Get<DotDims>() == b.Get<DotDims>() &&
         *NarrowFormatOf(*a.operand(1)) == *NarrowFormatOf(*b.operand(1)) &&
         PackOf(a).operand(0)->type() == PackOf(b).operand(0)->type();
}

void AddWeights(const Module& module, const Instruction& pack, std::vector<WeightKey>& weights) {
  Instructions seen;
  for (std::vector<const Instruction*> left = {&pack}; !left.empty();) {
    const Instruction& op = *left.back();
    left.pop_back();
    if (!seen.insert(&op).second || SplatValue(op) != nullptr) continue;
    if (const std::optional<WeightKey> weight = AsWeight(module, op)) weights.push_back(*weight);
    llvm::append_range(left, op.operands);
  }
}

// A product that shares its rows with no other is a group of its own.
std::vector<Group> FindGroups(const Module& module, const Computation& computation,
                              const Instructions& constants) {
  std::vector<Group> groups;
  llvm::DenseMap<const Instruction*, llvm::SmallVector<size_t, 1>> by_rows;
  for (const auto& op : computation.instructions) {
    if (!HasQuantizedWeights(*op, constants)) continue;
    auto& candidates = by_rows[op->operand(0)];
    auto* found =
        llvm::find_if(candidates, [&](size_t i) { return CanMerge(*groups[i].products[0], *op); });
    if (found == candidates.end()) {
      found = &candidates.emplace_back(groups.size());
      groups.emplace_back();
    }
    groups[*found].products.push_back(op.get());
    AddWeights(module, PackOf(*op), groups[*found].weights);
  }
  return groups;
}

// The columns of each product in turn.
Instruction* MultiplyAll(Builder& builder, llvm::ArrayRef<const Instruction*> products) {
  const Instruction& first = *products[0];
  const auto& packing = PackOf(first).Get<Packing>();
  const int64_t width_dim = 3 - packing.contracting_dim;
  builder.set_origin(PackOf(first).operand(0)->origin);
  llvm::SmallVector<Instruction*, 2> operands;
  for (size_t i = 0; i < PackOf(first).operands.size(); ++i) {
    llvm::SmallVector<Instruction*> parts;
    for (const Instruction* product : products) parts.push_back(PackOf(*product).operand(i));
    operands.push_back(builder.Concatenate(parts, i == 0 ? width_dim : 2));
  }
  Extents sizes = operands[0]->shape.dims();
  sizes[0] = first.shape.dim(0);
  Instruction* weights = PackAndUnpack(builder, operands, first.shape.WithDims(sizes),
                                       NarrowForm(*packing.narrow, sizes, packing.contracting_dim));
  builder.set_origin(first.origin);
  return builder.Add(Opcode::kDot,
                     first.shape.WithDims({sizes[0], first.shape.dim(1), sizes[width_dim]}),
                     {first.operand(0), weights}, first.attributes);
}

void Merge(Computation& computation, llvm::ArrayRef<Group> groups, const Instructions& constants) {
  // The first product of a group needs the weights of the last.
  std::stable_partition(computation.instructions.begin(), computation.instructions.end(),
                        [&](const auto& op) { return constants.contains(op.get()); });
  llvm::DenseMap<const Instruction*, const Group*> by_first;
  for (const Group& group : groups) by_first[group.products[0]] = &group;
  llvm::DenseMap<const Instruction*, Instruction*> parts;
  Rewrite(computation, [&](Builder& builder, Instruction& op) {
    if (const Group* group = by_first.lookup(&op)) {
      Instruction* all = MultiplyAll(builder, group->products);
      Extent column = 0;
      for (const Instruction* product : group->products) {
        parts[product] = builder.SliceDim(all, 2, column, column + product->shape.dim(2));
        column += product->shape.dim(2);
      }
    }
    return parts.lookup(&op);
  });
}

}  // namespace

void MergeProducts(llvm::ArrayRef<Module*> modules) {
  std::vector<std::pair<Computation*, std::vector<Group>>> found;
  std::map<WeightKey, std::set<std::vector<WeightKey>>> groupings;  // The groups that each is in.
  Instructions constants;
  for (Module* module : modules) {
    const Instructions own = FindConstantValues(*module);
    constants.insert(own.begin(), own.end());
    for (const auto& computation : module->computations) {
      found.emplace_back(computation.get(), FindGroups(*module, *computation, own));
      for (const Group& group : found.back().second) {
        for (const WeightKey& weight : group.weights) groupings[weight].insert(group.weights);
      }
    }
  }
  for (auto& [computation, groups] : found) {
    llvm::erase_if(groups, [&](const Group& group) {
      return group.products.size() < 2 || llvm::any_of(group.weights, [&](const WeightKey& weight) {
               return groupings[weight].size() > 1;
             });
    });
    if (!groups.empty()) Merge(*computation, groups, constants);
  }
}

}  // namespace hlo2cpp

#include "compiler/emit/interface.h"

#include <array>

#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/graph/origins.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp {
namespace {

struct Leaf {
  std::array<std::string, 3> names;  // From the shortest to the qualified one.
  Shape shape;
  std::vector<std::string> path = {};
};

llvm::StringRef WithoutNumericSuffix(llvm::StringRef name) {
  const auto [stem, suffix] = name.rsplit('.');
  const bool is_numbered = !stem.empty() && !suffix.empty() && llvm::all_of(suffix, llvm::isDigit);
  return is_numbered ? stem : name;
}

void AddLeaves(const std::string& computation, const std::string& name, const std::string& path,
               const Shape& shape, std::vector<Leaf>& leaves) {
  if (shape.is_array()) {
    leaves.push_back(
        {{WithoutNumericSuffix(name).str() + path, name + path, computation + "/" + name + path},
         shape});
  }
  for (size_t i = 0; i < shape.elements().size(); ++i) {
    AddLeaves(computation, name, path + "[" + std::to_string(i) + "]", shape.elements()[i], leaves);
  }
}

std::vector<Leaf> ArgumentLeaves(const Module& module) {
  std::vector<Leaf> leaves;
  for (const Instruction* parameter : module.entry->parameters) {
    AddLeaves(module.entry->name, parameter->name(), "", parameter->shape, leaves);
    if (parameter->shape.is_array()) leaves.back().path = KeysOf(parameter->origin.path);
  }
  for (const ElidedConstantInfo& constant : module.elided_constants) {
    AddLeaves(constant.computation, constant.origin.name, "", constant.shape, leaves);
  }
  return leaves;
}

std::vector<Leaf> ResultLeaves(const Computation& entry) {
  std::vector<Leaf> leaves;
  std::vector<const Instruction*> pending = {entry.root};
  while (!pending.empty()) {
    const Instruction& value = *pending.back();
    pending.pop_back();
    if (value.Is(Opcode::kTuple)) {
      pending.insert(pending.end(), value.operands.rbegin(), value.operands.rend());
    } else {
      AddLeaves(entry.name, value.name(), "", value.shape, leaves);
      const std::vector<std::string> keys = KeysOf(value.origin.path);
      if (value.shape.is_array() && keys.size() > 1 && keys[0] == "result")
        leaves.back().path.assign(keys.begin() + 1, keys.end());
    }
  }
  // A name such as add.17 says nothing to the caller, and changes with each export.
  for (size_t i = 0; i < leaves.size(); ++i) {
    auto& [shortest, full, qualified] = leaves[i].names;
    const std::string by_position =
        leaves.size() == 1 ? "result" : "result[" + std::to_string(i) + "]";
    if (shortest != full) shortest = by_position;
    full = by_position;
  }
  return leaves;
}

std::vector<InterfaceArray> ChooseNames(const std::vector<Leaf>& leaves) {
  std::array<llvm::StringMap<int64_t>, 2> uses;
  for (const Leaf& leaf : leaves) {
    for (size_t form = 0; form < uses.size(); ++form) ++uses[form][leaf.names[form]];
  }
  std::vector<InterfaceArray> arrays;
  for (const Leaf& leaf : leaves) {
    size_t form = 0;
    while (form < uses.size() && uses[form][leaf.names[form]] > 1) ++form;
    arrays.push_back({leaf.names[form], leaf.names.back(), leaf.shape, leaf.path});
  }
  return arrays;
}

}  // namespace

Interface DescribeInterface(const Module& module) {
  Interface interface {
    module.name, ChooseNames(ArgumentLeaves(module)),
        ChooseNames(ResultLeaves(*module.entry)), module.aliases
  };
  interface.ranks = RankCount(module);
  if (interface.ranks == 1) return interface;
  for (auto [array, tiling] : llvm::zip(interface.arguments, module.tilings.arguments))
    array.tiling = tiling;
  for (auto [array, tiling] : llvm::zip(interface.results, module.tilings.results))
    array.tiling = tiling;
  return interface;
}

}  // namespace hlo2cpp

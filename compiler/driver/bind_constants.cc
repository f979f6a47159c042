#include "compiler/driver/bind_constants.h"

#include <iterator>
#include <utility>
#include <vector>

#include "compiler/passes/rewriting/builder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// What the constant holds that replaces each argument, by its position.
using Replacements = std::map<size_t, Attributes>;

// Gives the entry a parameter for each leaf that stays an argument, and a constant for the others.
class ParameterBinder {
 public:
  ParameterBinder(const Replacements& values, Computation& entry)
      : values_(values), entry_(entry), builder_(entry) {}

  void Run() {
    auto body = std::exchange(entry_.instructions, {});
    llvm::DenseMap<const Instruction*, Instruction*> replacements;
    for (const Instruction* parameter : std::exchange(entry_.parameters, {})) {
      builder_.set_origin(parameter->origin);
      replacements[parameter] = Build(parameter->shape);
    }
    const auto update = [&](Instruction*& use) {
      if (Instruction* replacement = replacements.lookup(use)) use = replacement;
    };
    update(entry_.root);
    for (auto& instruction : body) {
      if (instruction->Is(Opcode::kParameter)) continue;
      llvm::for_each(instruction->operands, update);
      entry_.instructions.push_back(std::move(instruction));
    }
  }

 private:
  Instruction* Build(const Shape& shape) {
    if (shape.is_tuple()) {
      std::vector<Instruction*> elements;
      elements.reserve(shape.elements().size());
      for (const Shape& element : shape.elements()) elements.push_back(Build(element));
      return builder_.Tuple(elements);
    }
    const auto value = shape.is_token() ? values_.end() : values_.find(position_++);
    if (value == values_.end()) return builder_.Parameter(shape);
    return builder_.Add(Opcode::kConstant, shape, {}, value->second);
  }

  const Replacements& values_;
  Computation& entry_;
  Builder builder_;
  size_t position_ = 0;
};

// Removes the elements that are bound, the first being at `first_position`. Returns each element's
// new index.
template <typename T>
std::vector<int64_t> RemoveBound(const Replacements& values, size_t first_position,
                                 std::vector<T>& elements) {
  std::vector<int64_t> new_indices;
  for (T& element : std::exchange(elements, {})) {
    const bool is_bound = values.count(first_position + new_indices.size()) != 0;
    new_indices.push_back(static_cast<int64_t>(elements.size()));
    if (!is_bound) elements.push_back(std::move(element));
  }
  return new_indices;
}

void BindElidedConstants(const Replacements& values, size_t first_position, Module& module) {
  const std::vector<int64_t> new_numbers =
      RemoveBound(values, first_position, module.elided_constants);
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      const auto* elided = instruction->GetIf<ElidedConstant>();
      if (elided == nullptr) continue;
      const auto value = values.find(first_position + elided->number);
      instruction->attributes = value != values.end()
                                    ? value->second
                                    : Attributes(ElidedConstant{new_numbers[elided->number]});
    }
  }
}

}  // namespace

void BindConstants(const ArgumentValues& values, Module& module, Interface& interface) {
  module.kept_parameters.clear();
  if (values.empty()) return;
  const size_t parameter_leaves = interface.arguments.size() - module.elided_constants.size();
  const auto bound_elided = std::distance(values.lower_bound(parameter_leaves), values.end());
  const int64_t first_weight = static_cast<int64_t>(module.elided_constants.size()) - bound_elided;
  Replacements replacements;
  std::vector<ElidedConstantInfo> weights;
  for (const auto& [position, value] : values) {
    if (const auto* literal = std::get_if<std::shared_ptr<const Literal>>(&value)) {
      replacements[position] = ConstantValue{*literal};
      continue;
    }
    const InterfaceArray& weight = interface.weights.emplace_back(interface.arguments[position]);
    replacements[position] = ElidedConstant{first_weight + static_cast<int64_t>(weights.size())};
    weights.push_back(
        {module.entry->name, {weight.name, {}, {}}, weight.shape, std::get<int64_t>(value)});
  }
  // In this order, since the second adds elided constants whose numbers are final.
  BindElidedConstants(replacements, parameter_leaves, module);
  ParameterBinder(replacements, *module.entry).Run();
  llvm::append_range(module.elided_constants, weights);

  const std::vector<int64_t> new_positions = RemoveBound(replacements, 0, interface.arguments);
  llvm::erase_if(module.aliases,
                 [&](const Alias& alias) { return values.count(alias.argument) != 0; });
  for (Alias& alias : module.aliases) alias.argument = new_positions[alias.argument];
  interface.aliases = module.aliases;
}

}  // namespace hlo2cpp

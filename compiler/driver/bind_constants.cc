#include "compiler/driver/bind_constants.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/passes/builder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

constexpr size_t kMostNamesListed = 8;

// Gives the entry a parameter for each leaf that stays an argument, and a constant for the others.
class ParameterBinder {
 public:
  ParameterBinder(const ArgumentValues& values, Computation& entry)
      : values_(values), entry_(entry), builder_(entry) {}

  // Returns how many leaves there were.
  size_t Run() {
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
    return position_;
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
    return builder_.Add(Opcode::kConstant, shape, {}, ConstantValue{value->second});
  }

  const ArgumentValues& values_;
  Computation& entry_;
  Builder builder_;
  size_t position_ = 0;
};

// Removes the elements that are bound, the first being at `first_position`. Returns each element's
// new index.
template <typename T>
std::vector<int64_t> RemoveBound(const ArgumentValues& values, size_t first_position,
                                 std::vector<T>& elements) {
  std::vector<int64_t> new_indices;
  for (T& element : std::exchange(elements, {})) {
    const bool is_bound = values.count(first_position + new_indices.size()) != 0;
    new_indices.push_back(static_cast<int64_t>(elements.size()));
    if (!is_bound) elements.push_back(std::move(element));
  }
  return new_indices;
}

void BindElidedConstants(const ArgumentValues& values, size_t first_position, Module& module) {
  const std::vector<int64_t> new_numbers =
      RemoveBound(values, first_position, module.elided_constants);
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      const auto* elided = instruction->GetIf<ElidedConstant>();
      if (elided == nullptr) continue;
      const auto value = values.find(first_position + elided->number);
      instruction->attributes = value != values.end()
                                    ? Attributes(ConstantValue{value->second})
                                    : Attributes(ElidedConstant{new_numbers[elided->number]});
    }
  }
}

std::string ListNames(llvm::ArrayRef<llvm::StringRef> names) {
  std::string list;
  for (const llvm::StringRef name : names.take_front(kMostNamesListed)) {
    list += (list.empty() ? "'" : ", '") + name.str() + "'";
  }
  if (names.size() > kMostNamesListed) {
    list += " and " + std::to_string(names.size() - kMostNamesListed) + " more";
  }
  return names.empty() ? "none" : list;
}

}  // namespace

llvm::Expected<size_t> FindArgument(const Interface& interface, llvm::StringRef name) {
  name.consume_front("%");
  std::vector<llvm::StringRef> all_names;
  std::vector<llvm::StringRef> matches;
  size_t position = 0;
  for (size_t i = 0; i < interface.arguments.size(); ++i) {
    const InterfaceArray& argument = interface.arguments[i];
    if (argument.name == name || argument.qualified_name == name) return i;
    all_names.emplace_back(argument.name);
    if (llvm::StringRef(argument.qualified_name).split('/').second == name) {
      matches.emplace_back(argument.qualified_name);
      position = i;
    }
  }
  if (matches.size() == 1) return position;
  if (!matches.empty()) {
    return ErrorAt({}, "'" + name + "' is ambiguous; write one of " + ListNames(matches));
  }
  return ErrorAt({}, "no parameter or elided constant is named '" + name + "'; the module has " +
                         ListNames(all_names));
}

void BindConstants(const ArgumentValues& values, Module& module, Interface& interface) {
  if (values.empty()) return;
  const size_t parameter_leaves = ParameterBinder(values, *module.entry).Run();
  BindElidedConstants(values, parameter_leaves, module);
  const std::vector<int64_t> new_positions = RemoveBound(values, 0, interface.arguments);
  llvm::erase_if(module.aliases,
                 [&](const Alias& alias) { return values.count(alias.argument) != 0; });
  for (Alias& alias : module.aliases) alias.argument = new_positions[alias.argument];
  interface.aliases = module.aliases;
}

}  // namespace hlo2cpp

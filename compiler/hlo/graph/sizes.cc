#include "compiler/hlo/graph/sizes.h"

#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "compiler/hlo/graph/clone.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

template <typename T>
using FieldsOfType = decltype(std::declval<T>().Fields());
template <typename T>
using IteratorOf = decltype(std::declval<T>().begin());

// Visits each extent in an attribute, however deep in its fields.
template <typename T>
void ForEachExtent(const T& field, llvm::function_ref<void(const Extent&)> visit) {
  if constexpr (std::is_same_v<T, Extent>) {
    visit(field);
  } else if constexpr (std::is_same_v<T, Shape>) {
    ForEachExtent(field.dims(), visit);
    ForEachExtent(field.elements(), visit);
  } else if constexpr (std::is_same_v<T, Attributes>) {
    std::visit([&](const auto& attribute) { ForEachExtent(attribute, visit); }, field);
  } else if constexpr (llvm::is_detected<FieldsOfType, T>::value) {
    std::apply([&](const auto&... fields) { (ForEachExtent(fields, visit), ...); }, field.Fields());
  } else if constexpr (llvm::is_detected<IteratorOf, T>::value) {
    for (const auto& element : field) ForEachExtent(element, visit);
  }
}

template <typename T>
void Substitute(T& field, Extent::Substitution substitution) {
  ForEachExtent(field, [&](const Extent& extent) {
    const_cast<Extent&>(extent) = extent.Substitute(substitution);
  });
}

auto ValuesOf(const SizeValues& values) {
  return [&values](Extent variable) -> Extent { return variable.Evaluate(values); };
}

}  // namespace

Shape SubstituteSizes(const Shape& shape, Extent::Substitution substitution) {
  Shape substituted = shape;
  Substitute(substituted, substitution);
  return substituted;
}

void SubstituteSizes(Instruction& instruction, Extent::Substitution substitution) {
  Substitute(instruction.shape, substitution);
  Substitute(instruction.attributes, substitution);
}

void SubstituteSizes(Module& module, Extent::Substitution substitution) {
  // Passes take an array that is not static to have elements at some sizes.
  const auto settled = [&](Extent variable) {
    const Extent value = substitution(variable);
    return value.min() == value.max() ? value.min() : value;
  };
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions)
      SubstituteSizes(*instruction, settled);
  }
  for (ElidedConstantInfo& constant : module.elided_constants) Substitute(constant.shape, settled);
  Substitute(module.sizes, substitution);
  llvm::erase_if(module.sizes, [](Extent size) { return size.variable_name().empty(); });
  for (SizeAssertion& assertion : module.size_assertions) {
    Substitute(assertion.lhs, substitution);
    Substitute(assertion.rhs, substitution);
  }
  llvm::erase_if(module.size_assertions,
                 [](const SizeAssertion& assertion) { return assertion.AlwaysHolds(); });
}

Shape AtSizes(const Shape& shape, const SizeValues& values) {
  return SubstituteSizes(shape, ValuesOf(values));
}

Module AtSizes(const Module& module, const SizeValues& values) {
  Module fixed = Clone(module);
  SubstituteSizes(fixed, ValuesOf(values));
  return fixed;
}

bool IsStatic(const Instruction& instruction) {
  bool is_static = instruction.shape.is_static();
  ForEachExtent(instruction.attributes,
                [&](const Extent& extent) { is_static = is_static && extent.is_static(); });
  return is_static && llvm::all_of(instruction.operands, [](const Instruction* operand) {
           return operand->shape.is_static();
         });
}

}  // namespace hlo2cpp

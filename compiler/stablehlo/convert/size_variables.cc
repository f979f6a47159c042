#include "compiler/stablehlo/convert/size_variables.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "compiler/hlo/text/size_expressions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace hlo2cpp::stablehlo {
namespace {

// "args[0].shape = (n, 3),args[2]['w'].shape = (2*n,). ...", or nothing.
llvm::StringRef QuotedShapes(const Function& entry) {
  const auto assertion = llvm::find_if(entry.body().operations, IsShapeAssertion);
  if (assertion == entry.body().operations.end()) return "";
  return FindString(assertion->attributes, "error_message")
      .split("polymorphic shapes specifications: ")
      .second;
}

// Takes the next shape from `text`. It lacks the last dimensions of an array of random keys.
bool ConsumeShape(llvm::StringRef& text, syntax::SizeLookup lookup, Extents& sizes) {
  text = text.split(".shape = (").second;
  for (Extent& size : sizes) {
    if (text.take_front() == ")") break;
    llvm::Expected<Extent> quoted = syntax::ConsumeSize(text, lookup);
    if (llvm::errorToBool(quoted.takeError())) return false;
    if (size != *quoted && (size != kDynamicSize || quoted->max() < 0)) return false;
    size = *quoted;
    text.consume_front(",");
  }
  return text.consume_front(")") && !llvm::is_contained(sizes, kDynamicSize);
}

std::optional<ArgumentSizes> SizesFromJax(llvm::StringRef text, const Signature& signature) {
  ArgumentSizes sizes;
  llvm::StringSet<> names;
  const auto declare = [&](llvm::StringRef name) -> std::optional<Extent> {
    if (names.insert(name).second) sizes.variables.push_back(Extent::Variable(name));
    return Extent::Variable(name);
  };
  for (const Port& port : signature.arguments) {
    Extents& dims = sizes.of_arguments.emplace_back(port.type->dims);
    if (llvm::is_contained(dims, kDynamicSize) && !ConsumeShape(text, declare, dims))
      return std::nullopt;
  }
  return sizes;
}

ArgumentSizes IndependentSizes(const Signature& signature) {
  ArgumentSizes sizes;
  llvm::StringSet<> stems;
  for (const Port& port : signature.arguments) {
    std::string stem = syntax::IsSizeName(port.label.name) ? port.label.name : "arg";
    while (!stems.insert(stem).second) stem += "_" + std::to_string(stems.size());
    Extents& dims = sizes.of_arguments.emplace_back(port.type->dims);
    for (size_t i = 0; i < dims.size(); ++i) {
      if (dims[i] != kDynamicSize) continue;
      dims[i] = sizes.variables.emplace_back(Extent::Variable(stem + "_dim" + std::to_string(i)));
    }
  }
  return sizes;
}

}  // namespace

ArgumentSizes SizesOfArguments(const Function& entry, const Signature& signature) {
  std::optional<ArgumentSizes> sizes = SizesFromJax(QuotedShapes(entry), signature);
  return sizes ? std::move(*sizes) : IndependentSizes(signature);
}

void NarrowRanges(ArgumentSizes& sizes, llvm::ArrayRef<SizeAssertion> assertions) {
  llvm::StringMap<Extent> narrowed;
  for (const Extent variable : sizes.variables) narrowed[variable.variable_name()] = variable;
  for (const SizeAssertion& assertion : assertions) {
    const Extent slack = assertion.rhs - assertion.lhs;  // factor * variable + constant
    if (assertion.is_equality || slack.complexity() != 1) continue;
    slack.ForEachVariable([&](Extent variable) {
      const int64_t constant = slack.constant();
      const int64_t factor = ExactQuotient(slack - constant, variable)->value();
      Extent& range = narrowed[variable.variable_name()];
      int64_t min = range.min(), max = range.max();
      if (factor > 0) min = std::max(min, CeilDiv(-constant, factor));
      if (factor < 0) max = std::min(max, FloorDiv(constant, -factor));
      if (min <= max) range = Extent::Variable(variable.variable_name(), min, max);
    });
  }
  const auto narrow = [&](Extent variable) { return narrowed.lookup(variable.variable_name()); };
  for (Extent& variable : sizes.variables) variable = narrow(variable);
  for (Extents& dims : sizes.of_arguments) {
    for (Extent& size : dims) size = size.Substitute(narrow);
  }
}

bool IsShapeAssertion(const Operation& op) {
  return FindString(op.attributes, "call_target_name") == "shape_assertion";
}

}  // namespace hlo2cpp::stablehlo

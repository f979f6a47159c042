#include "compiler/commands/hlo_labels.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/passes/rewriting/builder.h"
#include "compiler/stablehlo/convert/places.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

llvm::Error LabelArgument(const stablehlo::Label& label, int64_t position,
                          llvm::ArrayRef<Shape> results, Module& module) {
  Instruction& parameter = *module.entry->parameters[position];
  parameter.origin.name = label.name + "." + std::to_string(position);
  parameter.origin.path = label.path;
  if (label.result) {
    if (*label.result >= results.size() || results[*label.result] != parameter.shape)
      return ErrorAt({}, "'" + label.name + "' is donated to no result of its shape");
    module.aliases.push_back({static_cast<int64_t>(*label.result), position});
  }
  if (!label.state) return llvm::Error::success();
  std::shared_ptr<Literal> initial;
  if (!label.state->empty()) {
    if (parameter.shape.byte_count() != static_cast<int64_t>(label.state->size()))
      return ErrorAt({}, "the first value of the state '" + label.name + "' has another size");
    initial = std::make_shared<Literal>(parameter.shape);
    llvm::copy(*label.state, initial->mutable_bytes().begin());
  }
  module.kept_parameters.push_back({&parameter, std::move(initial)});
  return llvm::Error::success();
}

}  // namespace

llvm::Error ApplyLabels(const stablehlo::Labels& labels, Module& module) {
  Computation& entry = *module.entry;
  Instruction* root = entry.root;
  const std::vector<Shape> shapes =
      root->shape.is_tuple() ? root->shape.elements() : std::vector<Shape>{root->shape};
  if (labels.arguments.size() != entry.parameters.size() ||
      (!labels.results.empty() && labels.results.size() != shapes.size()) ||
      llvm::any_of(shapes, [](const Shape& each) { return !each.is_array(); }) ||
      llvm::any_of(entry.parameters, [](const auto* each) { return !each->shape.is_array(); })) {
    return ErrorAt({}, "the labels need one array for each of them, and no other");
  }
  // A result takes the name of its instruction, if that has no number. So all others get one.
  for (const auto& op : entry.instructions) {
    if (op->name().find('.') == std::string::npos) op->origin.name += ".0";
  }
  module.aliases.clear();
  module.kept_parameters.clear();
  for (size_t i = 0; i < labels.arguments.size(); ++i) {
    if (llvm::Error error =
            LabelArgument(labels.arguments[i], static_cast<int64_t>(i), shapes, module))
      return error;
  }
  llvm::sort(module.aliases, [](Alias a, Alias b) { return a.result < b.result; });

  Builder b(entry);
  llvm::SmallVector<Instruction*> results;
  for (const stablehlo::Label& label : labels.results) {
    b.set_origin(root->origin);
    Instruction* result =
        root->shape.is_tuple() ? b.TupleElement(root, static_cast<int64_t>(results.size())) : root;
    b.set_origin({stablehlo::Sanitized(label.name), root->origin.location, "", "", "", label.path});
    results.push_back(label.name.empty() ? result : b.Add(Opcode::kCopy, result->shape, result));
  }
  b.set_origin(root->origin);
  if (!results.empty()) entry.root = b.Results(root->shape, results);
  return llvm::Error::success();
}

}  // namespace hlo2cpp

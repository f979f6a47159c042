#include "compiler/stablehlo/convert/converter.h"

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/hlo/graph/origins.h"
#include "compiler/hlo/text/unsupported.h"
#include "compiler/stablehlo/convert/op.h"
#include "compiler/stablehlo/convert/places.h"
#include "compiler/stablehlo/tree/elements.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Compose;
using message::Counted;
using message::Quoted;

// An op takes at least four bytes of a file, and under a kilobyte of the graph.
constexpr size_t kBudgetForEachByte = 256;
constexpr size_t kLeastBudget = size_t{256} << 20;

bool IsReturn(const Operation& op) { return EndsWith(op.name, ".return"); }

// A splat is a broadcast scalar, which costs nothing to repeat.
bool IsConstant(const Instruction& instruction) {
  return instruction.literal() != nullptr ||
         (instruction.Is(Opcode::kBroadcast) && instruction.operand(0)->literal() != nullptr &&
          instruction.operand(0)->shape.rank() == 0);
}

Instruction* FindVisible(const Scope* scope, const Value* value) {
  for (; scope != nullptr; scope = scope->outer) {
    if (Instruction* found = scope->values.lookup(value)) return found;
  }
  return nullptr;
}

void AddCaptures(const Scope& scope, llvm::ArrayRef<Region> regions,
                 llvm::SetVector<const Value*>& captures) {
  for (const Region& region : regions) {
    for (const Operation& op : region.operations) {
      for (const Value* operand : op.operands) {
        const Instruction* outside = FindVisible(&scope, operand);
        if (outside != nullptr && !IsConstant(*outside)) captures.insert(operand);
      }
      AddCaptures(scope, op.regions, captures);
    }
  }
}

}  // namespace

Scope::Scope(std::string name, Location location, const Scope* outer)
    : computation(std::make_unique<Computation>()), builder(*computation), outer(outer) {
  computation->name = std::move(name);
  computation->location = location;
}

Converter::Converter(const Functions& functions, llvm::ArrayRef<std::string> ignored_attributes,
                     size_t file_size, Module& module)
    : functions_(functions),
      ignored_attributes_(ignored_attributes),
      budget_(kLeastBudget + kBudgetForEachByte * file_size),
      module_(module) {}

bool Converter::IsIgnored(llvm::StringRef attribute) const {
  return llvm::is_contained(ignored_attributes_, attribute);
}

void Converter::Blame(const Operation& op, llvm::StringRef source) {
  if (std::exchange(has_blamed_, true)) return;
  if (!source.empty()) {
    errors_.AddNote(NoteAt(op.location, Compose(Quoted{op.name}, " comes from ", Quoted{source})));
  } else if (op.location.line == 0) {  // There is no text to show.
    errors_.AddNote(NoteAt(op.location, Compose("in this ", Quoted{op.name})));
  }
}

Origin Converter::OriginOf(const Operation& op, llvm::StringRef stem) {
  const Place place = PlaceOf(op.place);
  const llvm::StringRef ending = place.name.take_back(kMaxOriginLength);
  const llvm::StringRef given = ending.substr(ending.rfind('/') + 1);
  // Constants are shared, and have the location of whichever op used one first.
  const bool keeps_stem = given.empty() || EndsWith(op.name, ".constant");
  Origin origin{Numbered(keeps_stem ? stem.str() : Stem(given)), op.location,
                SourceOf(WithoutFolders(place.file), place.line), ScopeOf(place.name),
                ShortFunctionName(place.function)};
  // Everything is in the function that the module is named for.
  if (module_.name == "jit_" + origin.function) origin.function.clear();
  return origin;
}

std::string Converter::Numbered(llvm::StringRef stem) {
  const std::string name = Sanitized(stem);
  return name + "." + std::to_string(++name_counts_[name]);
}

Shape Converter::ShapeOf(const Type& type, Location location, int64_t depth) {
  switch (type.kind) {
    case Type::Kind::kArray:
      if (!llvm::is_contained(type.dims, kDynamicSize)) return Shape(type.element, type.dims);
      errors_.FailAt(location, syntax::WhyDynamicShapesAreUnsupported());
      break;
    case Type::Kind::kTuple: {
      if (depth == kMaxNesting) errors_.FailAt(location, "tuples nest more than ", depth, " deep");
      if (!Spend(type.members.size() * sizeof(Shape), location)) break;
      std::vector<Shape> elements;
      for (const Type* each : type.members) elements.push_back(ShapeOf(*each, location, depth + 1));
      return Shape::Tuple(std::move(elements));
    }
    case Type::Kind::kFunction:
      errors_.FailAt(location, "a function as a value is not supported");
      break;
    case Type::Kind::kUnsupported:
      errors_.FailAt(location, type.refusal);
      break;
  }
  return Shape(ElementType::kF32);
}

std::shared_ptr<const Literal> Converter::LiteralOf(const Attribute& tensor) {
  std::shared_ptr<const Literal>& literal = literals_[&tensor];
  if (literal != nullptr) return literal;
  if (std::optional<Literal> values = ReadElements(tensor)) {
    literal = std::make_shared<const Literal>(std::move(*values));
  }
  return literal;
}

bool Converter::Spend(size_t bytes, Location location) {
  if (bytes > budget_) {
    errors_.FailAt(location, "the module is too large once what its file shares is written out");
  }
  if (!failed()) budget_ -= bytes;
  return !failed();
}

Instruction* Converter::Lookup(Scope& scope, const Value* value, Location location) {
  if (Instruction* own = scope.values.lookup(value)) return own;
  const Instruction* outside = FindVisible(scope.outer, value);
  if (outside == nullptr) {
    errors_.FailAt(location, "an operand is used before it is defined");
  } else if (!IsConstant(*outside)) {
    errors_.FailAt(
        location, Quoted{outside->name()}, " is used within a region that is applied ",
        "to each element, which is supported only for a constant; pass it as an operand");
  } else {
    Instructions scalar;
    for (const Instruction* each : outside->operands) scalar = {scope.builder.Clone(*each, {})};
    return scope.values[value] = scope.builder.Clone(*outside, scalar);
  }
  return nullptr;
}

std::vector<const Value*> Converter::Captures(const Scope& scope, llvm::ArrayRef<Region> regions) {
  llvm::SetVector<const Value*> captures;
  AddCaptures(scope, regions, captures);
  return {captures.begin(), captures.end()};
}

Instructions Converter::Inline(Scope& scope, const Operation& owner, const Region& region,
                               Builder::Operands arguments) {
  if (region.operations.empty() || !IsReturn(region.operations.back())) {
    errors_.FailAt(owner.location, Quoted{owner.name},
                   " has a body that does not end with a return");
  } else if (region.arguments.size() != arguments.size()) {
    errors_.FailAt(owner.location, Quoted{owner.name}, " has a body that takes ",
                   Counted{region.arguments.size(), "argument"}, ", but needs ", arguments.size());
  } else if (depth_ == kMaxCallDepth) {
    errors_.FailAt(owner.location, "calls and regions nest more than ", kMaxCallDepth, " deep");
  }
  if (failed()) return {};

  for (const auto [value, argument] : llvm::zip(region.arguments, arguments)) {
    scope.values[value] = argument;
  }
  ++depth_;
  for (size_t i = 0; i + 1 < region.operations.size() && !failed(); ++i) {
    ConvertOp(scope, region.operations[i]);
  }
  --depth_;
  const Operation& last = region.operations.back();
  Instructions results;
  for (const Value* value : last.operands) results.push_back(Lookup(scope, value, last.location));
  return failed() ? Instructions() : results;
}

void Converter::ConvertOp(Scope& scope, const Operation& operation) {
  Op op(*this, scope, operation);
  const Instructions results = op.Convert();
  for (const auto [value, result] : llvm::zip(operation.results, results)) {
    scope.values[value] = result;
  }
}

Computation* Converter::Finish(Scope& scope, Builder::Operands results) {
  if (failed()) return nullptr;
  scope.builder.set_origin({Numbered("tuple"), scope.computation->location, {}});
  scope.computation->root = results.size() == 1 ? results[0] : scope.builder.Tuple(results);
  return module_.computations.emplace_back(std::move(scope.computation)).get();
}

Computation* Converter::ConvertRegion(const Scope& outer, const Operation& owner,
                                      const Region& region) {
  Scope scope(Numbered("region"), owner.location, &outer);
  Instructions parameters;
  for (const Value* argument : region.arguments) {
    scope.builder.set_origin(
        {Numbered("Arg_" + std::to_string(parameters.size())), owner.location, {}});
    parameters.push_back(scope.builder.Parameter(ShapeOf(*argument->type, owner.location)));
  }
  return Finish(scope, Inline(scope, owner, region, parameters));
}

Computation* Converter::ConvertCallee(const Operation& caller, llvm::StringRef name,
                                      Instructions& operands) {
  const Function* function = functions_.Find(name);
  if (function == nullptr) {
    errors_.FailAt(caller.location, "the module does not define the function ", Quoted{name});
    return nullptr;
  }
  Specialization specialization{function, {}};
  std::vector<std::optional<int64_t>>& known = specialization.second;
  known.resize(function->body().arguments.size());
  if (!Spend(known.size() * sizeof(known[0]), caller.location)) return nullptr;
  Instructions passed;
  for (size_t i = 0; i < operands.size(); ++i) {
    const bool is_global = i < known.size() && !function->GlobalConstantAt(i).empty();
    if (is_global) known[i] = KnownInteger(*operands[i]);
    if (!is_global || !known[i]) passed.push_back(operands[i]);
  }
  const auto [callee, is_new] = callees_.try_emplace(specialization);
  if (is_new) callee->second = ConvertFunction(specialization, operands);
  if (callee->second == nullptr) {
    errors_.FailAt(caller.location, "function ", Quoted{name},
                   " calls itself, which is not supported");
  }
  operands = std::move(passed);
  return callee->second;
}

Computation* Converter::ConvertFunction(const Specialization& specialization,
                                        Builder::Operands operands) {
  const auto& [function, known] = specialization;
  const Location location = function->op().location;
  Scope scope(Numbered(function->name()), location, nullptr);
  Instructions arguments;
  for (const Value* argument : function->body().arguments) {
    const size_t i = arguments.size();
    scope.builder.set_origin({Numbered("Arg_" + std::to_string(i)), location, {}});
    arguments.push_back(known[i] ? scope.builder.Clone(*operands[i], {})
                                 : scope.builder.Parameter(ShapeOf(*argument->type, location)));
  }
  return Finish(scope, InlineFunction(scope, *function, arguments));
}

Instructions Converter::InlineFunction(Scope& scope, const Function& function,
                                       Builder::Operands arguments) {
  Instructions results = Inline(scope, function.op(), function.body(), arguments);
  if (failed()) return {};
  const Location location = function.body().operations.back().location;
  const llvm::ArrayRef<const Type*> declared = function.result_types();
  if (results.size() != declared.size()) {
    errors_.FailAt(location, "function ", Quoted{function.name()}, " returns ",
                   Counted{results.size(), "result"}, ", but declares ", declared.size());
  }
  for (const auto [result, type] : llvm::zip(results, declared)) {
    if (const Shape shape = ShapeOf(*type, location); shape != result->shape) {
      errors_.FailAt(location, "function ", Quoted{function.name()}, " returns ", result->shape,
                     " where it declares ", shape);
    }
  }
  return results;
}

std::optional<int64_t> KnownInteger(const Instruction& instruction) {
  const Literal* literal = instruction.literal();
  if (literal == nullptr || literal->shape().rank() != 0) return std::nullopt;
  if (!IsInteger(literal->type()) && literal->type() != ElementType::kPred) return std::nullopt;
  return literal->GetInteger(0);
}

}  // namespace hlo2cpp::stablehlo

#include "compiler/stablehlo/convert/converter.h"

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/hlo/graph/origins.h"
#include "compiler/hlo/text/unsupported.h"
#include "compiler/stablehlo/convert/op.h"
#include "compiler/stablehlo/convert/places.h"
#include "compiler/stablehlo/tree/elements.h"

#include "compiler/stablehlo/convert/declared_shapes.h"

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

}  // namespace

Scope::Scope(std::string name, Location location, const Scope* outer)
    : computation(std::make_unique<Computation>()), builder(*computation), outer(outer) {
  computation->name = std::move(name);
  computation->location = location;
}

Converter::Converter(const Functions& functions, llvm::ArrayRef<std::string> ignored_attributes,
                     size_t file_size, bool has_dynamic_sizes, Module& module)
    : functions_(functions),
      ignored_attributes_(ignored_attributes),
      budget_(kLeastBudget + kBudgetForEachByte * file_size),
      has_dynamic_sizes_(has_dynamic_sizes),
      module_(module),
      assertions_(module.size_assertions) {}

bool Converter::IsIgnored(llvm::StringRef attribute) const {
  return llvm::is_contained(ignored_attributes_, attribute);
}

void Converter::Blame(const Operation& op, llvm::StringRef source) {
  const bool is_innermost = !std::exchange(has_blamed_, true);
  if (!source.empty() && !std::exchange(has_cited_source_, true)) {
    errors_.AddNote(NoteAt(op.location, Compose(Quoted{op.name}, " comes from ", Quoted{source})));
  } else if (is_innermost && op.location.line == 0) {  // There is no text to show.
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
      return Shape(type.element, type.dims);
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

Instruction* Converter::Conform(Scope& scope, Instruction* array, const Extents& sizes,
                                llvm::StringRef user, const Origin& origin) {
  const Extents& own = array->shape.dims();
  if (own == sizes || !MayBeEqual(own, sizes)) return array;
  for (const auto [size, wanted] : llvm::zip(own, sizes))
    assertions_.Add({size, wanted, /*is_equality=*/true, ReasonFor(user, origin)});
  Origin renamed = origin;
  renamed.name = Numbered("same_size");
  scope.builder.set_origin(std::move(renamed));
  return scope.builder.Add(Opcode::kSlice, array->shape.WithDims(sizes), array,
                           SliceBounds{Extents(sizes.size()), sizes, Dims(sizes.size(), 1)});
}

bool Converter::IsCopiedIntoRegions(const Instruction& instruction) const {
  if (IsConstant(instruction)) return true;
  const std::optional<KnownArray> known = arithmetic_.Find(instruction);
  return has_dynamic_sizes_ && known && known->is_plain;
}

Instruction* Converter::Lookup(Scope& scope, const Value* value, Location location) {
  if (Instruction* own = scope.values.lookup(value)) return own;
  const Instruction* outside = FindVisible(scope.outer, value);
  if (outside == nullptr) {
    errors_.FailAt(location, "an operand is used before it is defined");
  } else if (!IsCopiedIntoRegions(*outside)) {
    errors_.FailAt(
        location, Quoted{outside->name()}, " is used within a region that is applied ",
        "to each element, which is supported only for a constant; pass it as an operand");
  } else if (!IsConstant(*outside)) {
    return scope.values[value] = arithmetic_.Rebuild(scope.builder, *outside);
  } else {
    Instructions scalar;
    for (const Instruction* each : outside->operands) scalar = {scope.builder.Clone(*each, {})};
    return scope.values[value] = scope.builder.Clone(*outside, scalar);
  }
  return nullptr;
}

void Converter::AddCaptures(const Scope& scope, llvm::ArrayRef<Region> regions,
                            llvm::SetVector<const Value*>& captures) const {
  for (const Region& region : regions) {
    for (const Operation& op : region.operations) {
      for (const Value* operand : op.operands) {
        const Instruction* outside = FindVisible(&scope, operand);
        if (outside != nullptr && !IsCopiedIntoRegions(*outside)) captures.insert(operand);
      }
      AddCaptures(scope, op.regions, captures);
    }
  }
}

std::vector<const Value*> Converter::Captures(const Scope& scope,
                                              llvm::ArrayRef<Region> regions) const {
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

  ++depth_;
  ConvertOps(scope, region.arguments, arguments,
             llvm::ArrayRef<Operation>(region.operations).drop_back());
  --depth_;
  const Operation& last = region.operations.back();
  Instructions results;
  for (const Value* value : last.operands) results.push_back(Lookup(scope, value, last.location));
  return failed() ? Instructions() : results;
}

void Converter::ConvertOps(Scope& scope, llvm::ArrayRef<const Value*> arguments,
                           Builder::Operands instructions, llvm::ArrayRef<Operation> operations) {
  for (const auto [value, argument] : llvm::zip(arguments, instructions))
    scope.values[value] = argument;
  for (const Operation& operation : operations) {
    if (failed()) return;
    const Instructions results = Op(*this, scope, operation).Convert();
    for (const auto [value, result] : llvm::zip(operation.results, results))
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
    if (HasDynamicSize(parameters.back()->shape))
      errors_.FailAt(owner.location, syntax::WhyDynamicShapesAreUnsupported());
  }
  return Finish(scope, Inline(scope, owner, region, parameters));
}

const Function* Converter::FindFunction(const Operation& caller, llvm::StringRef name) {
  const Function* function = functions_.Find(name);
  if (function == nullptr)
    errors_.FailAt(caller.location, "the module does not define the function ", Quoted{name});
  return function;
}

bool Converter::IsSpecializedOn(const Function& function, Builder::Operands operands,
                                size_t i) const {
  if (i >= operands.size() || !IsInteger(operands[i]->type()) ||
      !arithmetic_.FindScalar(*operands[i]))
    return false;
  // JAX leaves the sizes unmarked in a function that it has made of one primitive.
  return !function.GlobalConstantAt(i).empty() ||
         (has_dynamic_sizes_ && arithmetic_.Find(*operands[i])->is_plain);
}

Computation* Converter::ConvertCallee(const Operation& caller, llvm::StringRef name,
                                      Instructions& operands) {
  const Function* function = FindFunction(caller, name);
  if (function == nullptr) return nullptr;
  Specialization specialization{function, {}};
  Instructions passed;
  for (size_t i = 0; i < operands.size(); ++i) {
    std::string& key = specialization.second.emplace_back();
    if (i < function->body().arguments.size() && IsSpecializedOn(*function, operands, i)) {
      key = arithmetic_.FindScalar(*operands[i])->ToString();
    } else {
      if (has_dynamic_sizes_) key = operands[i]->shape.ToString();
      passed.push_back(operands[i]);
    }
    if (!Spend(sizeof(std::string) + key.size(), caller.location)) return nullptr;
  }
  const auto [callee, is_new] = callees_.try_emplace(specialization);
  if (is_new) callee->second = ConvertFunction(*function, operands);
  if (callee->second == nullptr) {
    errors_.FailAt(caller.location, "function ", Quoted{name},
                   " calls itself, which is not supported");
  }
  operands = std::move(passed);
  return callee->second;
}

Computation* Converter::ConvertFunction(const Function& function, Builder::Operands operands) {
  const Location location = function.op().location;
  Scope scope(Numbered(function.name()), location, nullptr);
  Instructions arguments;
  for (const Value* argument : function.body().arguments) {
    const size_t i = arguments.size();
    scope.builder.set_origin({Numbered("Arg_" + std::to_string(i)), location, {}});
    if (!Spend(sizeof(Instruction), location)) return nullptr;
    if (IsSpecializedOn(function, operands, i)) {
      arguments.push_back(arithmetic_.Rebuild(scope.builder, *operands[i]));
      continue;
    }
    Shape shape = ShapeOf(*argument->type, location);
    if (i < operands.size()) shape = FilledIn(shape, operands[i]->shape);
    if (HasDynamicSize(shape))
      errors_.FailAt(location, "no size is given for argument ", i, " of ",
                     Quoted{function.name()});
    arguments.push_back(scope.builder.Parameter(std::move(shape)));
  }
  return Finish(scope, InlineFunction(scope, function, arguments));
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
    if (const Shape shape = FilledIn(ShapeOf(*type, location), result->shape);
        shape != result->shape) {
      errors_.FailAt(location, "function ", Quoted{function.name()}, " returns ", result->shape,
                     " where it declares ", shape);
    }
  }
  return results;
}

}  // namespace hlo2cpp::stablehlo

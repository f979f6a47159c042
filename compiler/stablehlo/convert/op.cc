#include "compiler/stablehlo/convert/op.h"

#include <utility>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/hlo/graph/origins.h"
#include "compiler/hlo/text/unsupported.h"

#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/graph/size_limits.h"
#include "compiler/hlo/verify/shape_inference.h"
#include "compiler/stablehlo/convert/declared_shapes.h"
#include "compiler/stablehlo/tree/elements.h"
#include "compiler/stablehlo/tree/unsupported.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Compose;
using message::Counted;
using message::Quoted;

// clang-format off
constexpr llvm::StringLiteral kIrrelevantAttributes[] = {
    // Hints, promises, and precision that may always be exceeded.
    "accumulation_type", "algorithm", "allow_imprecise_accumulation", "indices_are_sorted",
    "is_stable", "known_expanding_dimensions", "known_nonexpanding_dimensions",
    "lhs_component_count", "lhs_precision_type", "no_inline", "num_primitive_operations",
    "precision_config", "result_accuracy", "rhs_component_count", "rhs_precision_type",
    "unique_indices",
    // Of calls.
    "api_version", "arg_attrs", "called_computations", "composite_attributes", "operand_layouts",
    "output_operand_aliases", "res_attrs", "result_layouts", "result_tilings", "version",
    // Of collectives and shardings.
    "all_gather_dim", "allowed_direction", "channel_handle", "channel_id", "concat_dimension",
    "group_id", "has_dynamic_root", "in_shardings", "manual_axes", "name", "out_shardings",
    "scatter_dimension", "sharding", "split_count", "split_dimension", "use_global_device_ids",
    // What XLA leaves on a module that was HLO.
    "execution_thread", "layout", "result_layout", "source_layout", "xla_shape",
};
// clang-format on

constexpr int64_t kMostIntegers = 2 * kMaxRank;  // Paddings come in pairs.

// Whether its rule reads sizes from the declared shape.
bool NeedsDeclaredSizes(Opcode opcode) {
  return !CanInferShape(opcode) && opcode != Opcode::kConvert && opcode != Opcode::kBitcastConvert;
}

}  // namespace

Instructions ConvertPlain(Op& op) { return op.Emit(); }

const Row* FindRow(llvm::StringRef name) {
  static const llvm::StringMap<const Row*> kRows = [] {
    llvm::StringMap<const Row*> rows;
    for (const auto part : {ArrayOpRows(), RegionOpRows(), CallRows(), ChloRows(),
                            DeprecatedOpRows(), DynamicOpRows()}) {
      for (const Row& row : part) rows[row.name] = &row;
    }
    return rows;
  }();
  return kRows.lookup(name);
}

Instructions Op::Convert() {
  const Location location = operation_.location;
  const Row* row = FindRow(operation_.name);
  origin_ = converter_.OriginOf(operation_, row != nullptr ? Name(row->opcode) : "op");
  Instructions results;
  if (row == nullptr) converter_.errors().FailAt(location, RefusalOfOp(operation_.name));
  for (const Value* operand : operation_.operands) {
    operands_.push_back(converter_.Lookup(scope_, operand, location));
  }
  const size_t first_added = scope_.computation->instructions.size();
  if (converter_.Spend(sizeof(Instruction), location)) results = ConvertAs(*row);
  Require(results.size() == operation_.results.size(), "has ",
          Counted{operation_.results.size(), "result"}, ", but gives ", results.size());
  if (converter_.has_dynamic_sizes() && !failed()) SettleSizes(results, first_added);
  Renumber(first_added);
  RefuseUnreadAttributes();
  if (!failed()) return results;
  converter_.Blame(operation_, origin_.source);
  return {};
}

Instructions Op::ConvertAs(const Row& row) {
  row_ = &row;
  return failed() ? Instructions() : row.convert(*this);
}

Instructions Op::ConvertAs(const Row& row, const Attribute* attributes) {
  attributes_ = {};
  if (attributes != nullptr) attributes_ = attributes->entries;
  Require(attributes_.size() <= kMaxAttributes, "has more than ", kMaxAttributes, " attributes");
  return ConvertAs(row);
}

Shape Op::ResultShape() {
  std::vector<Shape> shapes;
  for (const Value* result : operation_.results) {
    Shape shape = converter_.ShapeOf(*result->type, operation_.location);
    const auto set = result_sizes_.find(shapes.size());
    shapes.push_back(set != result_sizes_.end() ? shape.WithDims(set->second) : std::move(shape));
  }
  return shapes.size() == 1 ? std::move(shapes[0]) : Shape::Tuple(std::move(shapes));
}

bool Op::SetResultSizes(size_t result, const Extents& sizes) {
  if (!Require(result < operation_.results.size(), "has too few results")) return false;
  const Shape declared = converter_.ShapeOf(*operation_.results[result]->type, operation_.location);
  const std::optional<std::string> excess = WhyArrayIsTooLarge(declared.WithDims(sizes));
  const auto is_size = [](Extent size) { return size.max() >= 0 && IsWithinLimits(size); };
  if (!Require(declared.is_array() && sizes.size() == declared.dims().size() &&
                   llvm::all_of(sizes, is_size),
               "cannot give the sizes ", sizes, " to its result ", result) ||
      !Require(!excess, "cannot be compiled: ", excess.value_or("")))
    return false;
  result_sizes_[result] = sizes;
  return true;
}

Instruction* Op::Conform(Instruction* array, const Extents& sizes) {
  return converter_.Conform(scope_, array, sizes, Name(opcode()), origin_);
}

Builder& Op::builder() {
  scope_.builder.set_origin(origin_);
  return scope_.builder;
}

bool Op::MapsArrays(size_t operand_count, size_t result_count) {
  const auto is_array = [](const Shape& shape) { return shape.is_array(); };
  const Shape result = ResultShape();
  return Require(operands_.size() == operand_count, "has ", Counted{operands_.size(), "operand"},
                 ", but needs ", operand_count) &&
         Require(operation_.results.size() == result_count, "has ",
                 Counted{operation_.results.size(), "result"}, ", but gives ", result_count) &&
         Require(
             llvm::all_of(operands_, [&](Instruction* x) { return is_array(x->shape); }) &&
                 (result_count == 1 ? is_array(result) : llvm::all_of(result.elements(), is_array)),
             "takes and gives only tensors");
}

bool Op::HasRegions(size_t count) {
  return Require(operation_.regions.size() == count, "has ",
                 Counted{operation_.regions.size(), "region"}, ", but needs ", count);
}

const Attribute* Op::Find(llvm::StringRef name) {
  read_attributes_.push_back(name);
  return stablehlo::Find(attributes_, name);
}

bool Op::IsInRange(llvm::StringRef name, int64_t value) {
  return Require(value >= -kMaxElements && value <= kMaxElements, "has ", value, " in its ", name,
                 ", which is too large; the limit is ", kMaxElements);
}

int64_t Op::Integer(llvm::StringRef name, std::optional<int64_t> absent) {
  const Attribute* attribute = Find(name);
  const std::optional<int64_t> value = attribute != nullptr ? ReadInteger(*attribute) : absent;
  const bool holds = Require(value.has_value(), "needs an integer as its attribute '", name, "'");
  return holds && IsInRange(name, *value) ? *value : 0;
}

double Op::Float(llvm::StringRef name) {
  const Attribute* number = Find(name);
  const bool holds = Require(
      number != nullptr && number->Is(Attribute::Kind::kNumber) && IsFloat(number->type->element),
      "needs a float as its attribute '", name, "'");
  return holds ? Literal::ScalarFromBits(number->type->element, number->bits).GetFloat(0) : 0;
}

llvm::StringRef Op::String(llvm::StringRef name) {
  const Attribute* string = Find(name);
  const bool holds = Require(string != nullptr && string->Is(Attribute::Kind::kString),
                             "needs a name or a string as its attribute '", name, "'");
  return holds && converter_.Spend(string->text.size(), operation_.location) ? string->text : "";
}

Extents Op::Sizes(llvm::StringRef name) {
  const Attribute* attribute = Find(name);
  if (HasTaken(name)) return taken_operands_[name];
  const std::optional<Dims> values =
      attribute != nullptr ? ReadIntegers(*attribute, kMostIntegers) : Dims();
  const bool holds = Require(values.has_value(), "needs at most ", kMostIntegers,
                             " integers as its attribute '", name, "'") &&
                     llvm::all_of(*values, [&](int64_t value) { return IsInRange(name, value); });
  return holds ? *values : Dims();
}

Extents Op::Sizes(llvm::StringRef name, size_t count, std::optional<int64_t> absent) {
  Extents values = Sizes(name);
  Require(values.size() == count || (values.empty() && absent), "has ",
          Counted{values.size(), "integer"}, " in its attribute '", name, "', but needs ", count);
  values.resize(count, absent.value_or(0));
  return values;
}

Dims Op::Numbers(llvm::StringRef name, const Extents& sizes) {
  if (sizes.is_static()) return sizes.values();
  Require(false, "has the ", name, " ", sizes,
          ", which must be the same at all sizes; export with that dimension fixed");
  return Dims(sizes.size(), 1);
}

Dims Op::Integers(llvm::StringRef name) { return Numbers(name, Sizes(name)); }

Dims Op::Integers(llvm::StringRef name, size_t count, std::optional<int64_t> absent) {
  return Numbers(name, Sizes(name, count, absent));
}

Extents Op::TakeOperand(llvm::StringRef name) {
  const std::optional<KnownArray> known = converter_.arithmetic().Find(*operands_.pop_back_val());
  const bool holds = Require(known.has_value(), "takes its ", name, " at run time, and ",
                             syntax::WhyDynamicShapesAreUnsupported()) &&
                     llvm::all_of(known->elements,
                                  [&](Extent value) { return IsInRange(name, value.constant()); });
  return holds ? known->elements : Extents();
}

void Op::TakeOperandsAs(llvm::ArrayRef<llvm::StringRef> names) {
  if (!Require(operands_.size() > names.size(), "has too few operands")) return;
  for (const llvm::StringRef name : llvm::reverse(names)) taken_operands_[name] = TakeOperand(name);
}

bool Op::HasTaken(llvm::StringRef name) const { return taken_operands_.count(name) != 0; }

void Op::TakeOperandAsSizesOf(size_t result) {
  if (!Require(!operands_.empty(), "needs its sizes as an operand") ||
      !Require(result < operation_.results.size(), "has too few results"))
    return;
  if (llvm::is_contained(operation_.results[result]->type->dims, kDynamicSize)) {
    SetResultSizes(result, TakeOperand("sizes"));
  } else {
    operands_.pop_back();
  }
}

Computation* Op::CalledComputation() {
  const Attribute* names = Find("called_computations");
  if (!Require(names != nullptr && names->entries.size() == 1,
               "needs one function as its called_computations"))
    return nullptr;
  Instructions none;
  return converter_.ConvertCallee(operation_, names->entries[0].value->text, none);
}

size_t Op::Choice(llvm::StringRef name, llvm::ArrayRef<llvm::StringLiteral> names) {
  const llvm::StringRef value = String(name);
  const auto* found = llvm::find(names, value);
  const bool holds = Require(found != names.end(), "has the ", name, " ", Quoted{value},
                             ", but needs one of ", llvm::join(names, ", "));
  return holds ? found - names.begin() : 0;
}

Instructions Op::Emit(Attributes attributes, llvm::ArrayRef<Computation*> callees) {
  Instruction draft{
      opcode(), ResultShape(), operands_, std::move(attributes), {callees.begin(), callees.end()},
      origin_};
  const Module& module = converter_.module();
  Require(module.partition_count == 1 || !InvolvesRanks(module, draft),
          "involves several devices, and StableHLO is from before XLA's partitioner; give the JAX "
          "function to hlo2cpp.export");
  if (converter_.has_dynamic_sizes() && !failed()) InferSizes(draft);
  if (failed()) return {};
  return Split(builder().Add(opcode(), std::move(draft.shape), draft.operands,
                             std::move(draft.attributes), callees));
}

void Op::InferSizes(Instruction& draft) {
  if (!Require(!NeedsDeclaredSizes(draft.opcode) || !HasDynamicSize(draft.shape),
               "does not say what sizes its result has, and ",
               syntax::WhyDynamicShapesAreUnsupported()))
    return;
  // A rule may ask for the sizes of an operand a dimension at a time.
  for (size_t tries = draft.operands.size() + kMaxRank; tries > 0; --tries) {
    const std::optional<SizeNeeds::Operand> wanted = NeedsOf(draft).operand;
    if (!wanted) break;
    Instruction*& operand = draft.operands[wanted->number];
    Instruction* conformed = Conform(operand, wanted->sizes);
    if (std::exchange(operand, conformed) == conformed) break;
  }
  if (llvm::Error error = InferShape(draft).moveInto(draft.shape)) {
    // Blame adds the source.
    converter_.errors().Fail({DiagnosticsOf(std::move(error))[0]});
  }
}

// Holds the results to their declared types, and follows any arithmetic on sizes.
void Op::SettleSizes(Instructions& results, size_t first_added) {
  for (auto [result, value] : llvm::zip(results, operation_.results)) {
    const Shape declared =
        FilledIn(converter_.ShapeOf(*value->type, operation_.location), result->shape);
    const std::optional<std::string> excess = WhyArrayIsTooLarge(result->shape);
    if (!Require(!HasDynamicSize(result->shape), "does not say what sizes its result has, and ",
                 syntax::WhyDynamicShapesAreUnsupported()) ||
        !Require(!excess, "cannot be compiled: ", excess.value_or("")))
      return;
    result = Conform(result, declared.dims());
    if (!Require(result->shape == declared, "is declared as ", declared, ", but gives ",
                 result->shape))
      return;
  }
  for (const auto& added : llvm::drop_begin(scope_.computation->instructions, first_added))
    converter_.arithmetic().Follow(*added);
}

Instructions Op::Split(Instruction* all) {
  if (operation_.results.size() == 1) return {all};
  Instructions results;
  for (size_t i = 0; i < all->shape.elements().size(); ++i) {
    results.push_back(builder().TupleElement(all, static_cast<int64_t>(i)));
  }
  return results;
}

// An op may become several instructions, each of which needs a name of its own.
void Op::Renumber(size_t first_added) {
  bool is_name_taken = false;
  for (const auto& added : llvm::drop_begin(scope_.computation->instructions, first_added)) {
    if (added->name() != origin_.name || !std::exchange(is_name_taken, true)) continue;
    added->origin.name = converter_.Numbered(Stem(origin_.name));
  }
}

// By MLIR's rules, one whose name starts with a dialect's may be dropped.
void Op::RefuseUnreadAttributes() {
  for (const auto& [name, value] : attributes_) {
    if (failed() || llvm::is_contained(read_attributes_, name) ||
        name.take_front(kMaxOriginLength).contains('.') ||
        llvm::is_contained(kIrrelevantAttributes, name) || converter_.IsIgnored(name)) {
      continue;
    }
    converter_.errors().Fail(
        {{Diagnostic::Severity::kError, operation_.location,
          Compose(Quoted{operation_.name}, " has the unknown attribute ", Quoted{name},
                  ", which may change the result")},
         NoteAt({}, "if you know that it does not, pass --ignore-attribute " + name)});
  }
}

}  // namespace hlo2cpp::stablehlo

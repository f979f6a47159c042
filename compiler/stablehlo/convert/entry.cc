#include "compiler/stablehlo/convert/entry.h"

#include <memory>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/size_limits.h"
#include "compiler/hlo/text/unsupported.h"
#include "compiler/stablehlo/convert/converter.h"
#include "compiler/stablehlo/convert/declared_shapes.h"
#include "compiler/stablehlo/convert/places.h"
#include "compiler/stablehlo/convert/size_variables.h"
#include "compiler/stablehlo/tree/elements.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Compose;
using message::Quoted;

// The number of arrays before each instruction's, as the C interface counts them.
std::vector<int64_t> FirstLeaves(Builder::Operands instructions) {
  std::vector<int64_t> firsts = {0};
  for (const Instruction* each : instructions) {
    firsts.push_back(firsts.back() + static_cast<int64_t>(each->shape.Leaves().size()));
  }
  return firsts;
}

class EntryConverter {
 public:
  EntryConverter(const Functions& functions, const Signature& signature, const ArgumentSizes& sizes,
                 const ConversionOptions& options)
      : functions_(functions),
        signature_(signature),
        sizes_(sizes),
        options_(options),
        location_(functions.entry().op().location),
        converter_(functions, options.ignored_attributes, options.file_size,
                   options.has_dynamic_sizes, module_),
        scope_(converter_.Numbered(functions.entry().name()), location_, nullptr) {}

  llvm::Expected<Module> Run() && {
    ReadModuleAttributes();
    module_.sizes = sizes_.variables;
    if (module_.sizes.size() > kMaxSizeVariables)
      Fail("the arguments have more than ", kMaxSizeVariables, " sizes that are not fixed");
    const Instructions arguments = AddArguments();
    Instructions results = converter_.InlineFunction(scope_, functions_.entry(), arguments);
    if (!converter_.failed()) {
      AddAliases(results);
      NameResults(results);
      module_.entry = converter_.Finish(scope_, results);
    }
    if (llvm::Error error = converter_.errors().Take()) return error;
    converter_.arithmetic().ReplaceScalars(module_);
    return std::move(module_);
  }

  // Converts the entry only as far as its last assertion. Run reports any error.
  std::vector<SizeAssertion> FindAssertions() && {
    const Region& body = functions_.entry().body();
    llvm::ArrayRef<Operation> ops = body.operations;
    while (!ops.empty() && !IsShapeAssertion(ops.back())) ops = ops.drop_back();
    const Instructions arguments = AddArguments();
    converter_.ConvertOps(scope_, body.arguments, arguments, ops);
    return std::move(module_.size_assertions);
  }

 private:
  template <typename... Parts>
  void Fail(const Parts&... parts) {
    converter_.errors().FailAt(location_, parts...);
  }

  void ReadModuleAttributes() {
    const llvm::StringRef name = FindString(functions_.module_attributes(), "sym_name");
    module_.name = Sanitized(name.empty() ? functions_.entry().name() : name);
    for (const char* kind : {"mhlo.num_replicas", "mhlo.num_partitions"}) {
      const Attribute* attribute = Find(functions_.module_attributes(), kind);
      const int64_t count = attribute != nullptr ? ReadInteger(*attribute).value_or(0) : 1;
      if (count < 1 || count > kMaxElements / module_.device_count) {
        return Fail("the module's ", kind, " of ", count, " is out of range");
      }
      module_.device_count *= count;
      if (llvm::StringRef(kind) == "mhlo.num_partitions") module_.partition_count = count;
    }
  }

  Shape ArgumentShape(const Type& type, const Extents& sizes) {
    const Shape declared = converter_.ShapeOf(type, location_);
    const Shape shape = FilledIn(declared, Shape(declared.type(), sizes));
    if (HasDynamicSize(shape)) Fail(syntax::WhyDynamicShapesAreUnsupported());
    if (const auto excess = WhyArrayIsTooLarge(shape)) Fail(*excess);
    return converter_.failed() ? Shape(declared.type()) : shape;
  }

  // Returns those that the function takes.
  Instructions AddArguments() {
    llvm::DenseMap<const Value*, Instruction*> taken;
    for (const auto [port, sizes] : llvm::zip(signature_.arguments, sizes_.of_arguments)) {
      if (converter_.failed()) return {};
      const std::string name = port.is_token() ? "token" : port.label.name;
      scope_.builder.set_origin(
          {converter_.Numbered(name), location_, "", "", "", port.label.path});
      Instruction* parameter = scope_.builder.Parameter(ArgumentShape(*port.type, sizes));
      if (converter_.failed())
        converter_.errors().AddNote(NoteAt(location_, Compose("in the argument ", Quoted{name})));
      if (port.label.state) Keep(*parameter, *port.label.state);
      taken[port.value] = parameter;
    }
    if (const Value* platform = signature_.platform) {
      const Shape shape = converter_.ShapeOf(*platform->type, location_);
      if (!shape.is_array() || !IsInteger(shape.type()) || HasDynamicSize(shape))
        Fail("the index of the platform is ", shape);
      if (converter_.failed()) return {};
      scope_.builder.set_origin({converter_.Numbered("platform"), location_, {}});
      taken[platform] = scope_.builder.SplatBits(shape, options_.platform);
    }
    Instructions arguments;
    for (const Value* value : functions_.entry().body().arguments)
      arguments.push_back(taken[value]);
    return arguments;
  }

  void Keep(const Instruction& parameter, llvm::StringRef bytes) {
    const Shape& shape = parameter.shape;
    if (!shape.is_array() ||
        (!bytes.empty() && shape.byte_count() != static_cast<int64_t>(bytes.size()))) {
      return Fail("the state ", Quoted{parameter.name()}, " is ", shape,
                  ", but its first value has ", bytes.size(), " bytes");
    }
    std::shared_ptr<Literal> initial;
    if (!bytes.empty()) {
      initial = std::make_shared<Literal>(shape);
      llvm::copy(bytes, initial->mutable_bytes().begin());
    }
    module_.kept_parameters.push_back({&parameter, std::move(initial)});
  }

  // A result takes the name of its instruction, if that has no number.
  void NameResults(Instructions& results) {
    for (auto [result, port] : llvm::zip(results, signature_.results)) {
      if (port.label.name.empty()) continue;
      scope_.builder.set_origin(
          {Sanitized(port.label.name), location_, "", "", "", port.label.path});
      result = scope_.builder.Add(Opcode::kCopy, result->shape, result);
    }
  }

  void AddAliases(Instructions& results) {
    const std::vector<Instruction*>& parameters = scope_.computation->parameters;
    const std::vector<int64_t> first_arguments = FirstLeaves(parameters);
    const std::vector<int64_t> first_results = FirstLeaves(results);
    std::vector<bool> is_taken(results.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
      const Port& port = signature_.arguments[i];
      if (!port.result) continue;
      const size_t result = *port.result;
      if (result >= results.size() || is_taken[result] || !results[result]->shape.is_array() ||
          !parameters[i]->shape.is_array()) {
        return Fail("argument ", Quoted{port.label.name}, " is donated to result ", result,
                    ", which is no tensor that is free to take it");
      }
      is_taken[result] = true;
      results[result] = converter_.Conform(scope_, results[result], parameters[i]->shape.dims(),
                                           "donation", parameters[i]->origin);
      module_.aliases.push_back({first_results[result], first_arguments[i]});
    }
    llvm::sort(module_.aliases, [](Alias a, Alias b) { return a.result < b.result; });
  }

  const Functions& functions_;
  const Signature& signature_;
  const ArgumentSizes& sizes_;
  const ConversionOptions& options_;
  Location location_;
  Module module_;
  Converter converter_;
  Scope scope_;
};

}  // namespace

llvm::Expected<Module> ConvertModule(const Functions& functions, const Signature& signature,
                                     const ConversionOptions& options) {
  ArgumentSizes sizes = SizesOfArguments(functions.entry(), signature);
  // The ranges come first, since what the rest can prove depends on them.
  if (!sizes.variables.empty())
    NarrowRanges(sizes, EntryConverter(functions, signature, sizes, options).FindAssertions());
  return EntryConverter(functions, signature, sizes, options).Run();
}

}  // namespace hlo2cpp::stablehlo

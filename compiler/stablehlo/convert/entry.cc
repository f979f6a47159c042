#include "compiler/stablehlo/convert/entry.h"

#include <memory>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/stablehlo/convert/converter.h"
#include "compiler/stablehlo/convert/places.h"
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
  EntryConverter(const Functions& functions, const Signature& signature,
                 const ConversionOptions& options)
      : functions_(functions),
        signature_(signature),
        options_(options),
        location_(functions.entry().op().location),
        converter_(functions, options.ignored_attributes, options.file_size, module_),
        scope_(converter_.Numbered(functions.entry().name()), location_, nullptr) {}

  llvm::Expected<Module> Run() && {
    ReadModuleAttributes();
    const Instructions arguments = AddArguments();
    Instructions results = converter_.InlineFunction(scope_, functions_.entry(), arguments);
    if (!converter_.failed()) {
      NameResults(results);
      AddAliases(results);
      module_.entry = converter_.Finish(scope_, results);
    }
    if (llvm::Error error = converter_.errors().Take()) return error;
    return std::move(module_);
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
    }
  }

  // Returns those that the function takes.
  Instructions AddArguments() {
    llvm::DenseMap<const Value*, Instruction*> taken;
    for (const Port& port : signature_.arguments) {
      if (converter_.failed()) return {};
      const std::string name = port.is_token() ? "token" : port.label.name;
      scope_.builder.set_origin(
          {converter_.Numbered(name), location_, "", "", "", port.label.path});
      Instruction* parameter = scope_.builder.Parameter(converter_.ShapeOf(*port.type, location_));
      if (converter_.failed())
        converter_.errors().AddNote(NoteAt(location_, Compose("in the argument ", Quoted{name})));
      if (port.label.state) Keep(*parameter, *port.label.state);
      taken[port.value] = parameter;
    }
    if (const Value* platform = signature_.platform) {
      const Shape shape = converter_.ShapeOf(*platform->type, location_);
      if (!shape.is_array() || !IsInteger(shape.type()))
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
        (!bytes.empty() && static_cast<int64_t>(bytes.size()) != shape.byte_count())) {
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

  void AddAliases(Builder::Operands results) {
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
      module_.aliases.push_back({first_results[result], first_arguments[i]});
    }
    llvm::sort(module_.aliases, [](Alias a, Alias b) { return a.result < b.result; });
  }

  const Functions& functions_;
  const Signature& signature_;
  const ConversionOptions& options_;
  Location location_;
  Module module_;
  Converter converter_;
  Scope scope_;
};

}  // namespace

llvm::Expected<Module> ConvertModule(const Functions& functions, const Signature& signature,
                                     const ConversionOptions& options) {
  return EntryConverter(functions, signature, options).Run();
}

}  // namespace hlo2cpp::stablehlo

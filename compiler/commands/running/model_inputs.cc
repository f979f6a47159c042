#include "compiler/commands/running/model_inputs.h"

#include <map>
#include <numeric>
#include <utility>

#include "compiler/arrays/array_files.h"
#include "compiler/commands/running/trial_sizes.h"
#include "compiler/driver/argument_names.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/random_literal.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/host/files.h"
#include "compiler/host/mpi_world.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hlo2cpp {
namespace {

using Arrays = std::vector<NamedArray>;
using Positions = std::vector<size_t>;
using Defaults = std::map<size_t, Literal>;  // By the position among a function's inputs.

struct Contents {
  Arrays arguments;
  Arrays results;
  bool is_exported = false;
  bool may_be_resized = false;
};

Contents SortOut(Arrays arrays) {
  Contents exported{{}, {}, true};
  for (const NamedArray& array : arrays) {
    const auto [folder, name] = llvm::StringRef(array.name).split('/');
    if (name.empty() || (folder != "args" && folder != "results")) return {std::move(arrays), {}};
    (folder == "args" ? exported.arguments : exported.results).emplace_back(array).name =
        name.str();
  }
  return exported;
}

// Of arr_0, arr_1 and so on, which is how NumPy names the arrays that it is given without names.
std::optional<Positions> NumberedPositions(const Arrays& arrays) {
  Positions positions;
  for (const NamedArray& array : arrays) {
    llvm::StringRef name = array.name;
    if (!name.consume_front("arr_") || name.getAsInteger(10, positions.emplace_back()) ||
        positions.back() >= arrays.size()) {
      return std::nullopt;
    }
  }
  return positions;
}

// Order is no guide if it gives an array to another argument than the one of its name.
llvm::Error CheckOrder(llvm::ArrayRef<std::string> names, const Positions& order,
                       llvm::ArrayRef<InterfaceArray> arguments) {
  llvm::StringSet<> known;
  for (const InterfaceArray& argument : arguments) known.insert(argument.name);
  for (const auto [name, position] : llvm::zip(names, order)) {
    if (name == arguments[position].name || !known.contains(name)) continue;
    return ErrorAt({}, "only some of its names are the module's, and it has '" + name +
                           "' in the place of '" + arguments[position].name + "'");
  }
  return llvm::Error::success();
}

// The argument for each array: by name if that works, or else by order if the file has one.
llvm::Expected<std::vector<InterfaceArray>> MatchArguments(const Contents& contents,
                                                           const Compilation& compilation) {
  const std::vector<InterfaceArray>* arguments = &compilation.original_interface().arguments;
  std::vector<std::string> names;
  for (const NamedArray& array : contents.arguments) names.push_back(array.name);
  llvm::Expected<Positions> positions = FindArguments(compilation.original_interface(), names);
  std::optional<Positions> order = NumberedPositions(contents.arguments);
  if (contents.is_exported) {
    order.emplace(names.size());
    std::iota(order->begin(), order->end(), 0);
  }
  if (!positions && order) {
    llvm::consumeError(positions.takeError());
    // The file may leave out the arguments that are fixed.
    const Interface& interface = compilation.interface();
    if (names.size() != arguments->size() && interface.weights.empty())
      arguments = &interface.arguments;
    if (names.size() != arguments->size()) {
      return ErrorAt(
          {}, message::Compose("it has ", message::Counted{names.size(), "argument"},
                               ", but the module takes ", static_cast<int64_t>(arguments->size())));
    }
    if (llvm::Error error = CheckOrder(names, *order, *arguments)) return error;
    positions = std::move(*order);
  }
  if (!positions) return positions.takeError();
  std::vector<InterfaceArray> matches;
  for (const size_t position : *positions) matches.push_back((*arguments)[position]);
  return matches;
}

std::vector<InterfaceArray> Needed(const Interface& interface) {
  std::vector<InterfaceArray> needed = interface.arguments;
  llvm::append_range(needed, interface.weights);
  return needed;
}

llvm::Error Append(const NamedArray& array, const InterfaceArray& wanted, const Shape& shape,
                   std::vector<Literal>& values) {
  llvm::Expected<Literal> value = array.read(shape);
  if (!value) {
    return ErrorAt({}, "'" + array.name + "' cannot be the value of '" + wanted.name +
                           "': " + MessageOf(value.takeError()));
  }
  values.push_back(std::move(*value));
  return llvm::Error::success();
}

// The shape that the file has, if the wanted one differs only in its sizes.
Shape StoredShape(const NamedArray& array, const Shape& wanted) {
  const auto dims = llvm::expectedToOptional(array.dims());
  if (!dims || dims->size() != wanted.dims().size()) return wanted;
  double count = 1;
  for (const int64_t dim : *dims) count *= static_cast<double>(std::max<int64_t>(dim, 1));
  return count <= kMaxElements ? wanted.WithDims(*dims) : wanted;
}

// `values` start as those that are pinned.
llvm::Error TakeSizes(const Arrays& arrays, llvm::ArrayRef<InterfaceArray> arguments,
                      const LibrarySizes& sizes, SizeValues& values) {
  std::vector<std::pair<InterfaceArray, Dims>> stored;
  for (const auto [array, argument] : llvm::zip(arrays, arguments)) {
    if (argument.shape.is_static()) continue;
    // A fault in the file is reported when the array is read.
    if (const auto dims = llvm::expectedToOptional(array.dims()))
      stored.emplace_back(argument, *dims);
  }
  if (llvm::Error error = SettleSizes(sizes, stored, values)) return error;
  return PinnedOrBounds(sizes, values).moveInto(values);
}

// Returns whether any has been resized.
llvm::Expected<bool> ReadArguments(const Contents& contents, const Compilation& compilation,
                                   const Defaults& defaults, ModelInputs& inputs) {
  llvm::Expected<std::vector<InterfaceArray>> matches = MatchArguments(contents, compilation);
  if (!matches) return matches.takeError();
  if (llvm::Error error =
          TakeSizes(contents.arguments, *matches, compilation.sizes(), inputs.sizes))
    return error;
  llvm::StringMap<const NamedArray*> given;
  for (const auto [array, argument] : llvm::zip(contents.arguments, *matches)) {
    if (!given.try_emplace(argument.qualified_name, &array).second) {
      return ErrorAt({}, "it has two values for '" + argument.name + "'");
    }
  }
  std::vector<std::string> missing;
  bool is_resized = false;
  for (const InterfaceArray& argument : Needed(compilation.interface())) {
    const NamedArray* array = given.lookup(argument.qualified_name);
    const auto otherwise = defaults.find(inputs.values.size() + missing.size());
    if (array == nullptr && otherwise != defaults.end()) {
      inputs.values.push_back(otherwise->second);
    } else if (array == nullptr) {
      missing.push_back(argument.name);
    } else {
      const Shape wanted = AtSizes(argument.shape, inputs.sizes);
      const Shape stored = contents.may_be_resized ? StoredShape(*array, wanted) : wanted;
      if (llvm::Error error = Append(*array, argument, stored, inputs.values)) return error;
      if (stored == wanted) continue;
      inputs.values.back() = Resized(inputs.values.back(), wanted);
      is_resized = true;
    }
  }
  if (!missing.empty()) return ErrorAt({}, "it lacks " + ListNames(missing));
  return is_resized;
}

llvm::Error ReadResults(const Arrays& arrays, const Interface& interface, ModelInputs& inputs) {
  if (arrays.empty()) return llvm::Error::success();
  if (arrays.size() != interface.results.size()) {
    return ErrorAt({}, message::Compose("it has ", message::Counted{arrays.size(), "result"},
                                        ", but the module gives ",
                                        static_cast<int64_t>(interface.results.size())));
  }
  inputs.results.emplace();
  for (const auto [array, result] : llvm::zip(arrays, interface.results)) {
    if (llvm::Error error =
            Append(array, result, AtSizes(result.shape, inputs.sizes), *inputs.results))
      return error;
  }
  return llvm::Error::success();
}

// Ranks that hold one part of an array get the same values.
uint64_t SeedOf(const InterfaceArray& array, size_t position, const MpiWorld& world) {
  int64_t part = world.rank();
  if (const std::optional<Tiling>& tiling = array.tiling) {
    part = (llvm::find(tiling->ranks, world.rank()) - tiling->ranks.begin()) /
           (world.size() / Product(tiling->counts));
  }
  return position * world.size() + part;
}

// Only the weights keep their defaults, since any state is a fair test.
llvm::Expected<ModelInputs> RandomInputs(const Compilation& compilation, const Defaults& defaults,
                                         const SizeValues& pinned) {
  const Interface& interface = compilation.interface();
  ModelInputs inputs;
  if (llvm::Error error = PinnedOrBounds(compilation.sizes(), pinned).moveInto(inputs.sizes))
    return error;
  std::mt19937_64 random;
  for (const InterfaceArray& array : Needed(interface)) {
    const size_t position = inputs.values.size();
    const bool is_known = position >= interface.arguments.size() && defaults.count(position) != 0;
    if (MpiWorld::Get() != nullptr) random.seed(SeedOf(array, position, *MpiWorld::Get()));
    inputs.values.push_back(is_known ? defaults.at(position)
                                     : RandomLiteral(AtSizes(array.shape, inputs.sizes), random));
  }
  return inputs;
}

llvm::Expected<ModelInputs> ReadInputs(const Compilation& compilation, const Defaults& defaults,
                                       const std::string& path, llvm::StringRef module_path,
                                       const SizeValues& pinned, OwnSizes own_sizes) {
  ModelInputs inputs;
  inputs.sizes = pinned;
  inputs.path = path.empty() ? ExportedPath(module_path) : path;
  if (const std::string own = PathOfRank(inputs.path); path.empty() || llvm::sys::fs::exists(own))
    inputs.path = own;
  if (path.empty() && !llvm::sys::fs::exists(inputs.path))
    return RandomInputs(compilation, defaults, pinned);
  const auto refuse = [&](llvm::Error error) {
    return ErrorAt({},
                   "cannot take inputs from '" + inputs.path + "': " + MessageOf(std::move(error)));
  };
  auto file = ReadFile(inputs.path);
  if (!file) return file.takeError();
  llvm::Expected<Arrays> arrays = ListArrays((*file)->getBuffer());
  if (!arrays) return refuse(arrays.takeError());
  Contents contents = SortOut(std::move(*arrays));
  contents.may_be_resized = path.empty() && own_sizes == OwnSizes::kOptional &&
                            !compilation.options().sizes.values.empty();
  // A file of weights may have that name too.
  if (path.empty() && !contents.is_exported) return RandomInputs(compilation, defaults, pinned);
  llvm::Expected<bool> is_resized = ReadArguments(contents, compilation, defaults, inputs);
  if (!is_resized) return refuse(is_resized.takeError());
  if (*is_resized) return inputs;
  if (llvm::Error error = ReadResults(contents.results, compilation.original_interface(), inputs)) {
    return refuse(std::move(error));
  }
  return inputs;
}

Defaults DefaultsOf(const Library& library, llvm::ArrayRef<ModelInputs> earlier) {
  const LibraryInterface& interface = library.interface();
  const size_t function = earlier.size();
  Defaults defaults;
  for (const StateUse& use : library.StateOf(function)) {
    const auto& initial = interface.initial_states[use.state];
    if (use.argument)
      defaults.emplace(*use.argument,
                       initial ? *initial : Literal(interface.states[use.state].shape));
  }
  const std::vector<const Literal*> weights = WeightsIn(library, earlier);
  size_t position = library.functions()[function].interface().arguments.size();
  for (const int64_t weight : library.WeightsOf(function)) {
    if (weights[weight] != nullptr) defaults.emplace(position, *weights[weight]);
    ++position;
  }
  return defaults;
}

}  // namespace

std::string ExportedPath(llvm::StringRef module_path) {
  if (module_path == "-") return "";
  module_path.consume_back(".gz");
  llvm::SmallString<128> path(module_path);
  llvm::sys::path::replace_extension(path, "npz");
  return std::string(path);
}

llvm::Expected<std::vector<ModelInputs>> ReadModelInputs(const Library& library,
                                                         llvm::ArrayRef<std::string> paths,
                                                         llvm::ArrayRef<std::string> module_paths,
                                                         OwnSizes own_sizes) {
  std::vector<ModelInputs> all;
  for (size_t i = 0; i < module_paths.size(); ++i) {
    const Compilation& function = library.functions()[i];
    const Defaults defaults = DefaultsOf(library, all);
    llvm::Expected<ModelInputs> inputs =
        ReadInputs(function, defaults, paths.empty() ? "" : paths[i], module_paths[i],
                   PinnedSizes(library), own_sizes);
    if (!inputs) return inputs.takeError();
    const size_t first_weight = function.interface().arguments.size();
    for (const auto& [position, value] : defaults) {
      if (position < first_weight || inputs->values[position] == value) continue;
      return ErrorAt({}, "'" + inputs->path + "' has another value of the weight '" +
                             function.interface().weights[position - first_weight].name +
                             "' than an earlier module's inputs, but the functions share it");
    }
    all.push_back(std::move(*inputs));
  }
  return all;
}

ModelInputs AtSizes(const ModelInputs& inputs, const Interface& interface,
                    const SizeValues& sizes) {
  ModelInputs other{inputs.path, inputs.values, std::nullopt, sizes};
  std::mt19937_64 random;
  for (auto [value, argument] : llvm::zip(other.values, interface.arguments)) {
    if (argument.shape.is_static()) continue;
    const Shape shape = AtSizes(argument.shape, sizes);
    value = inputs.path.empty() || value.size() == 0 ? RandomLiteral(shape, random)
                                                     : Resized(value, shape);
  }
  return other;
}

std::vector<const Literal*> WeightsIn(const Library& library, llvm::ArrayRef<ModelInputs> inputs) {
  std::vector<const Literal*> weights(library.interface().weights.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const llvm::ArrayRef<int64_t> numbers = library.WeightsOf(i);
    const auto values = llvm::ArrayRef<Literal>(inputs[i].values).take_back(numbers.size());
    for (const auto [number, value] : llvm::zip(numbers, values)) weights[number] = &value;
  }
  return weights;
}

}  // namespace hlo2cpp

#include "compiler/driver/library.h"

#include <optional>
#include <utility>

#include "compiler/driver/sparse_selection.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/ir/print.h"
#include "compiler/schedule/print.h"

namespace hlo2cpp {
namespace {

// Removes the arrays that are state. Returns the new position of each that stays.
std::vector<std::optional<int64_t>> RemoveState(llvm::ArrayRef<StateUse> uses,
                                                std::optional<int64_t> StateUse::*position,
                                                std::vector<InterfaceArray>& arrays) {
  std::vector<std::optional<int64_t>> positions(arrays.size(), 0);
  for (const StateUse& use : uses) {
    if (use.*position) positions[*(use.*position)].reset();
  }
  std::vector<InterfaceArray> all = std::exchange(arrays, {});
  for (auto [array, new_position] : llvm::zip(all, positions)) {
    if (!new_position) continue;
    new_position = arrays.size();
    arrays.push_back(std::move(array));
  }
  return positions;
}

Interface SignatureOf(Interface interface, llvm::ArrayRef<StateUse> uses) {
  const auto arguments = RemoveState(uses, &StateUse::argument, interface.arguments);
  const auto results = RemoveState(uses, &StateUse::result, interface.results);
  for (const auto [result, argument] : std::exchange(interface.aliases, {})) {
    if (results[result] && arguments[argument])
      interface.aliases.push_back({*results[result], *arguments[argument]});
  }
  interface.weights.clear();
  return interface;
}

BackEndObserver Dumping(const std::function<void(const GeneratedFile&)>& dump) {
  // These graphs have ops that no text can give, so they are not dumped as modules.
  const auto file = [](llvm::StringRef stage) { return stage.str() + ".txt"; };
  return {[=, &dump](llvm::StringRef stage, const Module& module) {
            dump({file(stage), Print(module)});
          },
          [=, &dump](llvm::StringRef stage, const Module& module, const Schedule& schedule) {
            dump({file(stage), Print(module, schedule)});
          },
          [=, &dump](llvm::StringRef stage, const ir::Program& program) {
            dump({file(stage), Print(program)});
          }};
}

// Makes the variables of one name one.
llvm::Error ShareSizes(llvm::MutableArrayRef<Compilation> functions) {
  std::vector<std::string> names;
  std::vector<LibrarySizes> parts;
  for (const Compilation& function : functions) {
    llvm::append_range(names, function.size_names());
    if (!function.sizes().empty()) parts.push_back(function.sizes());
  }
  if (llvm::Error error = CheckSizesExist(functions.front().options().sizes, names)) return error;
  if (parts.empty() || functions.size() == 1) return llvm::Error::success();
  llvm::Expected<LibrarySizes> merged = MergeSizes(parts);
  if (!merged) return merged.takeError();
  for (Compilation& function : functions) function.ShareSizes(*merged);
  return llvm::Error::success();
}

llvm::Error CheckRanks(llvm::ArrayRef<Compilation> functions) {
  const Compilation* first = nullptr;
  for (const Compilation& function : functions) {
    const int64_t ranks = function.interface().ranks;
    if (ranks == 1) continue;
    if (function.options().model.freestanding)
      return ErrorAt({}, "a partitioned module needs MPI, which --freestanding code lacks");
    if (!function.sizes().empty()) {
      return ErrorAt({},
                     "a partitioned module cannot have sizes that are chosen at run time; fix "
                     "them with --size, in place of --bound");
    }
    if (first == nullptr) first = &function;
    if (first->interface().ranks == ranks) continue;
    return ErrorAt({}, "the module '" + first->name() + "' is for " +
                           llvm::Twine(first->interface().ranks) + " ranks, but '" +
                           function.name() + "' is for " + llvm::Twine(ranks));
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Library> Library::Link(std::vector<Compilation> functions) {
  const CompileOptions& options = functions.front().options();
  if (llvm::Error error = ShareSizes(functions)) return error;
  if (llvm::Error error = CheckRanks(functions)) return error;
  std::vector<NamedModule> named;
  std::vector<const Module*> modules;
  for (const Compilation& function : functions) {
    const auto prefix = options.prefixes.find(function.name());
    named.push_back({function.name(), prefix != options.prefixes.end() ? prefix->second : "",
                     function.module(), function.original_interface(), function.sizes()});
    modules.push_back(&function.module());
  }
  const SharedArguments arguments(named);
  llvm::Expected<GivenArguments> given = ReadGivenArguments(options.arguments, arguments);
  if (!given) return given.takeError();
  llvm::Expected<LibraryState> state = FindState(options.state, arguments, *given);
  if (!state) return state.takeError();
  if (llvm::Error error = CheckTargetsExist(options.user_functions, modules)) return error;
  llvm::Expected<std::vector<SparseResults>> sparse =
      SelectSparseResults(options.sparse_names, named, state->uses);
  if (!sparse) return sparse.takeError();

  Library library;
  library.interface_.states = std::move(state->arrays);
  library.interface_.initial_states = std::move(state->initial);
  ArgumentValues shared_values;
  for (const auto& [shared, argument] : *given) {
    shared_values[shared] = argument.value;
    if (argument.value != nullptr) continue;
    shared_values[shared] = static_cast<int64_t>(library.interface_.weights.size());
    library.interface_.weights.push_back(arguments[shared]);
  }
  for (size_t i = 0; i < functions.size(); ++i) {
    ArgumentValues values;
    std::vector<int64_t> new_positions;
    for (size_t position = 0; position < named[i].interface.arguments.size(); ++position) {
      new_positions.push_back(static_cast<int64_t>(position - values.size()));
      const auto value = shared_values.find(arguments.Of(i, position));
      if (value != shared_values.end()) values[position] = value->second;
    }
    for (StateUse& use : state->uses[i]) {
      if (use.argument) use.argument = new_positions[*use.argument];
    }
    functions[i].Bind(std::move(values));
    functions[i].MakeSparse(std::move((*sparse)[i]));
    library.Add(std::move(functions[i]), std::move(state->uses[i]));
  }
  return library;
}

Library::Library(Compilation function) {
  function.Isolate();
  interface_.weights = function.interface().weights;
  Add(std::move(function), {});
}

void Library::Add(Compilation function, std::vector<StateUse> uses) {
  const bool writes =
      llvm::any_of(uses, [](const StateUse& use) { return use.result.has_value(); });
  interface_.functions.push_back(
      {function.name(), SignatureOf(function.interface(), uses), writes});
  interface_.sizes = function.sizes();
  std::vector<int64_t>& weights = weights_.emplace_back();
  for (const ElidedConstantInfo& constant : function.module().elided_constants) {
    if (constant.weight) weights.push_back(*constant.weight);
  }
  functions_.push_back(std::move(function));
  uses_.push_back(std::move(uses));
}

Library Library::Restart() const {
  Library again;
  again.interface_ = interface_;
  again.interface_.functions.clear();
  for (const auto [function, uses] : llvm::zip(functions_, uses_))
    again.Add(function.Restart(), uses);
  return again;
}

llvm::Expected<Library> Library::Recompile(llvm::function_ref<void(Module&)> change) const {
  Library again = Restart();
  Diagnostics warnings;  // They have been reported once.
  for (size_t i = 0; i < functions_.size(); ++i) {
    if (change) change(again.functions_[i].module());
    if (llvm::Error error = again.Optimize(i, warnings)) return error;
  }
  return again;
}

llvm::Error Library::Optimize(size_t function, Diagnostics& warnings) {
  if (llvm::Error error = functions_[function].Optimize(warnings)) return error;
  interface_.functions[function].signature =
      SignatureOf(functions_[function].interface(), uses_[function]);
  return llvm::Error::success();
}

ir::Program Library::BuildProgram(const ir::TransformOptions& transforms,
                                  ir::StageObserver after_stage) {
  BackEndObserver observer = options().dump ? Dumping(options().dump) : BackEndObserver();
  if (after_stage) observer.after_stage = std::move(after_stage);
  std::vector<LibraryFunction> functions;
  for (auto [function, uses] : llvm::zip(functions_, uses_))
    functions.push_back({&function.module(), function.name(), uses});
  return RunBackEnd(std::move(functions), transforms, observer,
                    options().model.freestanding ? Machine::Microcontroller() : Machine());
}

}  // namespace hlo2cpp

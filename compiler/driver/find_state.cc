#include "compiler/driver/find_state.h"

#include <map>
#include <optional>
#include <utility>

#include "compiler/arrays/array_files.h"
#include "compiler/arrays/stored_array.h"
#include "compiler/driver/argument_names.h"
#include "compiler/emit/state_text.h"
#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/origins.h"
#include "compiler/host/files.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp {
namespace {

using Initial = std::shared_ptr<const Literal>;
using Path = std::vector<std::string>;

// A state, as the options and the modules' marks have it.
struct Choice {
  std::string reason;                                  // For messages.
  std::vector<std::pair<size_t, Initial>> marks = {};  // By module.
  int64_t number = 0;
};

std::string Where(const NamedModule& module) {
  return module.name.empty() ? "" : " in the module '" + module.name + "'";
}

bool AreEqual(const Initial& a, const Initial& b) { return a && b ? *a == *b : a == b; }

llvm::Expected<Literal> ReadAsIsOrAsSaved(const NamedArray& array, const Shape& shape) {
  llvm::Expected<Literal> value = array.read(shape);
  if (value) return value;
  const auto saved = llvm::expectedToOptional(array.read(Storable(shape)));
  if (!saved) return value;
  llvm::consumeError(value.takeError());
  const llvm::StringRef bytes = llvm::toStringRef(saved->bytes());
  return ToLiteral({Name(shape.type()).str(), shape.dims().values(), bytes}, shape);
}

// Keys that differ only in punctuation, such as "a.b" and "a_b", get numbered names in a module
// that has both, so only their paths are alike in every module. Empty unless the name was made from
// the path: TensorFlow gives all parameters one.
Path PathBehindName(const InterfaceArray& array) {
  return StartsWith(WordsOf(array.name), WordsOf(llvm::join(array.path, "_"))) ? array.path
                                                                               : Path();
}

class StateFinder {
 public:
  explicit StateFinder(const SharedArguments& arguments) : arguments_(arguments) {}

  llvm::Expected<LibraryState> Run(const StateSources& sources, const GivenArguments& given) && {
    if (llvm::Error error = ChooseArguments(sources.names, given)) return error;
    if (llvm::Error error = CheckEachHasOneName()) return error;
    for (size_t module = 0; module < arguments_.modules().size(); ++module) {
      if (llvm::Error error = FindUses(module)) return error;
    }
    if (llvm::Error error = CheckAllAreWritten()) return error;
    state_.initial.resize(state_.arrays.size());
    if (!sources.initial_file.empty()) {
      if (llvm::Error error = ReadInitial(sources.initial_file)) {
        return ErrorAt({}, "cannot take the first state from '" + sources.initial_file +
                               "': " + MessageOf(std::move(error)));
      }
    }
    if (llvm::Error error = TakeMarkedValues()) return error;
    return std::move(state_);
  }

 private:
  void AddMarks(size_t module) {
    const Module& graph = arguments_.modules()[module].module;
    llvm::DenseMap<const Instruction*, size_t> positions;
    size_t position = 0;
    for (const Instruction* parameter : graph.entry->parameters) {
      positions[parameter] = position;
      position += parameter->shape.Leaves().size();
    }
    for (const auto& [parameter, initial] : graph.kept_parameters) {
      if (positions.count(parameter) == 0) continue;
      const size_t shared = arguments_.Of(module, positions[parameter]);
      choices_.try_emplace(shared, Choice{"its module's mark"})
          .first->second.marks.emplace_back(module, initial);
    }
  }

  llvm::Error ChooseArguments(llvm::ArrayRef<std::string> patterns, const GivenArguments& given) {
    for (const std::string& pattern : patterns) {
      auto matches = FindMatchingArguments(arguments_.interface(), pattern);
      if (!matches) return matches.takeError();
      for (const size_t shared : *matches)
        choices_.try_emplace(shared, Choice{"--state '" + pattern + "'"});
    }
    for (size_t module = 0; module < arguments_.modules().size(); ++module) AddMarks(module);
    for (auto& [shared, choice] : choices_) {
      if (const auto other = given.find(shared); other != given.end()) {
        return ErrorAt({}, "'" + arguments_[shared].name + "' cannot be both state, by " +
                               choice.reason + ", and " +
                               (other->second.value ? "fixed" : "bound") + ", by " +
                               other->second.source);
      }
      if (llvm::Error error = arguments_.CheckShapes(shared, "state")) return error;
      choice.number = static_cast<int64_t>(state_.arrays.size());
      state_.arrays.push_back(arguments_[shared]);
    }
    return llvm::Error::success();
  }

  llvm::Error CheckEachHasOneName() const {
    std::map<Path, size_t> by_path;
    for (size_t shared = 0; shared < arguments_.interface().arguments.size(); ++shared) {
      const Path path = PathBehindName(arguments_[shared]);
      if (path.empty()) continue;
      const size_t first = by_path.try_emplace(path, shared).first->second;
      const size_t a = arguments_.ModulesTaking(first)[0], b = arguments_.ModulesTaking(shared)[0];
      if (a == b || choices_.count(first) + choices_.count(shared) == 0) continue;
      return ErrorAt({},
                     "one state is named '" + arguments_[first].name + "'" +
                         Where(arguments_.modules()[a]) + ", but '" + arguments_[shared].name +
                         "'" + Where(arguments_.modules()[b]),
                     {NoteAt({},
                             "keys that differ only in punctuation get numbered names; rename one "
                             "of them")});
    }
    return llvm::Error::success();
  }

  // The result of a module that has each state's name, by the state's number. The same path comes
  // first, then the very same name, and then one that only has the same words.
  std::map<int64_t, int64_t> NamedResults(const NamedModule& module) const {
    std::map<Path, int64_t> by_path;
    llvm::StringMap<int64_t> by_name, by_words;
    const std::string prefix = module.prefix.empty() ? "" : module.prefix + "_";
    for (const auto& result : llvm::enumerate(module.interface.results)) {
      if (Path path = PathBehindName(result.value()); !path.empty()) {
        if (!prefix.empty()) path.insert(path.begin(), module.prefix);
        by_path.try_emplace(path, result.index());
      }
      by_name.try_emplace(prefix + result.value().name, result.index());
      by_words.try_emplace(WordsOf(prefix + result.value().name), result.index());
    }
    std::map<int64_t, int64_t> results;
    for (const auto& state : llvm::enumerate(state_.arrays)) {
      const auto number = static_cast<int64_t>(state.index());
      const std::string &name = state.value().name, words = WordsOf(name);
      if (const auto found = by_path.find(PathBehindName(state.value())); found != by_path.end()) {
        results[number] = found->second;
      } else if (by_name.count(name) != 0) {
        results[number] = by_name[name];
      } else if (by_words.count(words) != 0) {
        results[number] = by_words[words];
      }
    }
    return results;
  }

  llvm::Error FindUses(size_t number) {
    const NamedModule& module = arguments_.modules()[number];
    const Interface& interface = module.interface;
    std::map<int64_t, StateUse> uses;
    for (const auto [state, result] : NamedResults(module)) uses[state] = {state, {}, result};
    std::map<int64_t, int64_t> aliases;
    for (const Alias& alias : interface.aliases) aliases[alias.argument] = alias.result;
    const size_t parameters = interface.arguments.size() - module.module.elided_constants.size();
    for (size_t i = 0; i < interface.arguments.size(); ++i) {
      const auto choice = choices_.find(arguments_.Of(number, i));
      if (choice == choices_.end()) continue;
      const std::string& name = state_.arrays[choice->second.number].name;
      if (i >= parameters)
        return ErrorAt({}, "'" + name + "' is an elided constant, and so cannot be state");
      StateUse& use = uses[choice->second.number];
      use = {choice->second.number, i, use.result};
      const auto alias = aliases.find(*use.argument);
      if (alias == aliases.end()) continue;
      if (use.result && *use.result != alias->second) {
        return ErrorAt({}, "the state '" + name + "' has the name of the result '" +
                               interface.results[*use.result].name + "'" + Where(module) +
                               ", but is aliased to the result '" +
                               interface.results[alias->second].name + "'");
      }
      use.result = alias->second;
    }
    llvm::append_range(state_.uses.emplace_back(), llvm::make_second_range(uses));
    return CheckResults(module, state_.uses.back());
  }

  llvm::Error CheckResults(const NamedModule& module, llvm::ArrayRef<StateUse> uses) const {
    std::map<int64_t, int64_t> owners;
    for (const StateUse& use : uses) {
      if (!use.result) continue;
      const InterfaceArray &state = state_.arrays[use.state],
                           &result = module.interface.results[*use.result];
      if (result.shape != state.shape) {
        return ErrorAt({}, "the state '" + state.name + "' is " + state.shape.ToString() +
                               ", but its result '" + result.name + "'" + Where(module) + " is " +
                               module.sizes.Describe(result.shape));
      }
      if (const auto [owner, is_new] = owners.try_emplace(*use.result, use.state); !is_new) {
        return ErrorAt({}, "the result '" + result.name + "'" + Where(module) +
                               " cannot be the next value of both '" +
                               state_.arrays[owner->second].name + "' and '" + state.name + "'");
      }
    }
    return llvm::Error::success();
  }

  llvm::Error CheckAllAreWritten() const {
    std::vector<bool> is_written(state_.arrays.size());
    for (const auto& uses : state_.uses) {
      for (const StateUse& use : uses) is_written[use.state] = is_written[use.state] || use.result;
    }
    const auto first = llvm::find(is_written, false);
    if (first == is_written.end()) return llvm::Error::success();
    std::vector<std::string> results;
    for (const NamedModule& module : arguments_.modules()) {
      for (const InterfaceArray& result : module.interface.results) results.push_back(result.name);
    }
    return ErrorAt({},
                   "no function writes the state '" +
                       state_.arrays[first - is_written.begin()].name +
                       "'; if it never changes, use --bind",
                   {NoteAt({},
                           "a state's next value is the result of its name, or the one that is "
                           "aliased to it; the results are " +
                               ListNames(results))});
  }

  // An export's file holds the other arguments too, and the results.
  llvm::Error ReadInitial(const std::string& path) {
    if (state_.arrays.empty()) return ErrorAt({}, "there is no state; name it with --state");
    auto file = ReadFile(path);
    if (!file) return file.takeError();
    llvm::Expected<std::vector<NamedArray>> arrays = ListArrays((*file)->getBuffer());
    if (!arrays) return arrays.takeError();
    llvm::erase_if(*arrays,
                   [](const NamedArray& each) { return StartsWith(each.name, "results/"); });
    std::vector<std::string> names;
    for (const NamedArray& array : *arrays)
      names.push_back(array.name.substr(StartsWith(array.name, "args/") ? 5 : 0));
    auto positions = FindWeights({"", state_.arrays, {}, {}}, names, /*first_spare=*/0,
                                 runtime::Contents::kState);
    if (!positions) return positions.takeError();
    for (const auto [array, position] : llvm::zip(*arrays, *positions)) {
      if (!position) continue;
      const InterfaceArray& state = state_.arrays[*position];
      if (state_.initial[*position])
        return ErrorAt({}, "it has two values for '" + state.name + "'");
      llvm::Expected<Literal> value = ReadAsIsOrAsSaved(array, state.shape);
      if (!value) {
        return ErrorAt({}, "'" + array.name + "' cannot be the value of '" + state.name +
                               "': " + MessageOf(value.takeError()));
      }
      state_.initial[*position] = std::make_shared<Literal>(std::move(*value));
    }
    std::vector<std::string> missing;
    for (const auto& [shared, choice] : choices_) {
      if (!state_.initial[choice.number] && choice.marks.empty())
        missing.push_back(arguments_[shared].name);
    }
    return missing.empty() ? llvm::Error::success() : ErrorAt({}, "it lacks " + ListNames(missing));
  }

  llvm::Error TakeMarkedValues() {
    for (const auto& [shared, choice] : choices_) {
      Initial& initial = state_.initial[choice.number];
      if (initial == nullptr && !choice.marks.empty()) {
        const auto& [first, value] = choice.marks[0];
        for (const auto& [module, other] : choice.marks) {
          if (AreEqual(value, other)) continue;
          return arguments_.Clash(shared, first, "has no value from --initial, and starts as one",
                                  module, "as another");
        }
        initial = value;
      }
      if (initial && llvm::all_of(initial->bytes(), [](uint8_t byte) { return byte == 0; }))
        initial = nullptr;
      if (initial == nullptr) continue;
      if (llvm::Error error = arguments_.CheckIsWhole(shared, "its first value")) return error;
    }
    return llvm::Error::success();
  }

  const SharedArguments& arguments_;
  std::map<size_t, Choice> choices_;  // By the number of the shared argument.
  LibraryState state_;
};

}  // namespace

llvm::Expected<LibraryState> FindState(const StateSources& sources,
                                       const SharedArguments& arguments,
                                       const GivenArguments& given) {
  return StateFinder(arguments).Run(sources, given);
}

}  // namespace hlo2cpp

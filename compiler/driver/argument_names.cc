#include "compiler/driver/argument_names.h"

#include <map>
#include <set>
#include <string_view>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/origins.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "runtime/array_names.h"

namespace hlo2cpp {
namespace {

using Positions = std::vector<size_t>;
using Strings = std::vector<std::string>;

constexpr char kAdviceOnLetters[] =
    "; a module's names keep letters outside ASCII only as hlo2cpp.export spells them";

class ArgumentIndex {
 public:
  explicit ArgumentIndex(const Interface& interface) : arguments_(interface.arguments) {
    for (size_t i = 0; i < arguments_.size(); ++i) {
      const llvm::StringRef qualified = arguments_[i].qualified_name;
      by_name_[arguments_[i].name].push_back(i);
      by_name_[qualified] = {i};
      by_module_name_[qualified.split('/').second].push_back(i);
      by_words_[WordsOf(arguments_[i].name)].push_back(i);
    }
  }

  // Those that `name` may stand for, after the words of `prefix`.
  Positions Candidates(llvm::StringRef name, const std::string& prefix = "") const {
    name.consume_front("%");
    if (name.empty()) return {};
    for (const auto* exact : {&by_name_, &by_module_name_}) {
      if (prefix.empty() && exact->count(name) != 0) return exact->lookup(name);
    }
    return by_words_.lookup(prefix + WordsOf({name.data(), name.size()}));
  }

  // The error lists the arguments that are not `taken`.
  llvm::Expected<size_t> Find(llvm::StringRef name, const std::string& prefix,
                              const std::set<size_t>& taken) const {
    const Positions candidates = Candidates(name, prefix);
    if (candidates.size() == 1) return candidates[0];
    Strings names;
    for (const size_t i : candidates) names.push_back(arguments_[i].qualified_name);
    if (!names.empty()) {
      return ErrorAt({}, "'" + name + "' is ambiguous; write one of " + ListNames(names));
    }
    const char* advice = llvm::isASCII(name) ? "" : kAdviceOnLetters;
    return ErrorAt({}, "no parameter or elided constant is named '" + name + "'; the module " +
                           (taken.empty() ? "has " : "also has ") + ListNamesBut(taken) + advice);
  }

  // The arguments that any of `names` may stand for.
  std::set<size_t> Taken(llvm::ArrayRef<std::string> names, const std::string& prefix) const {
    std::set<size_t> taken;
    for (const std::string& name : names) {
      for (const size_t position : Candidates(name, prefix)) taken.insert(position);
    }
    return taken;
  }

  size_t CountStartingWith(const std::string& prefix) const {
    size_t count = 0;
    for (const auto& entry : by_words_) {
      if (StartsWith(entry.getKey(), prefix)) count += entry.getValue().size();
    }
    return count;
  }

  std::string ListNamesBut(const std::set<size_t>& taken) const {
    Strings names;
    for (size_t i = 0; i < arguments_.size(); ++i) {
      if (taken.count(i) == 0) names.push_back(arguments_[i].name);
    }
    return ListNames(names);
  }

  // The first words with which the most of `names` match, and by preference none.
  llvm::Expected<std::string> OmittedPrefix(llvm::ArrayRef<std::string> names) const {
    std::map<std::string, size_t> matches = {{"", 0}};
    std::set<std::string> endings;
    for (const std::string& name : names) {
      matches[""] += Candidates(name).empty() ? 0 : 1;
      endings.insert(WordsOf(name));
    }
    for (const llvm::StringRef words : by_words_.keys()) {
      ForEachCut(words, [&](llvm::StringRef first, llvm::StringRef rest) {
        if (endings.count(rest.str()) != 0) ++matches[first.str()];
      });
    }
    return MostMatching(matches, "its names are ambiguous; start them with one of ");
  }

  // The first words, such as "module", without which more than `to_beat` of `names` match, or
  // none. Only an argument's first word may then be omitted, lest one part of a model be taken for
  // another.
  llvm::Expected<std::string> AddedPrefix(llvm::ArrayRef<std::string> names, size_t to_beat) const {
    llvm::StringSet<> endings;
    for (const llvm::StringRef words : by_words_.keys()) {
      endings.insert(words);
      endings.insert(words.split(' ').second);
    }
    std::map<std::string, size_t> matches = {{"", to_beat}};
    for (const std::string& name : names) {
      ForEachCut(WordsOf(name), [&](llvm::StringRef first, llvm::StringRef rest) {
        if (endings.count(rest) != 0) ++matches[first.str()];
      });
    }
    return MostMatching(matches, "it has the weights more than once, under ");
  }

 private:
  template <typename Visit>
  static void ForEachCut(llvm::StringRef words, const Visit& visit) {
    for (size_t size = 1; size < words.size(); ++size) {
      if (words[size - 1] == ' ') visit(words.take_front(size), words.substr(size));
    }
  }

  // By preference the empty prefix. Any other tie is an error, which starts with `complaint`.
  static llvm::Expected<std::string> MostMatching(const std::map<std::string, size_t>& matches,
                                                  const char* complaint) {
    const size_t most =
        std::max_element(matches.begin(), matches.end(), llvm::less_second())->second;
    Strings best;
    for (const auto& [prefix, count] : matches) {
      if (count == most) best.push_back(prefix);
    }
    if (best.size() == 1 || best[0].empty()) return best[0];
    for (std::string& prefix : best) prefix.pop_back();
    return ErrorAt({}, complaint + ListNames(best));
  }

  llvm::ArrayRef<InterfaceArray> arguments_;
  llvm::StringMap<Positions> by_name_;
  llvm::StringMap<Positions> by_module_name_;
  llvm::StringMap<Positions> by_words_;
};

}  // namespace

llvm::Expected<size_t> FindArgument(const Interface& interface, llvm::StringRef name) {
  return ArgumentIndex(interface).Find(name, "", {});
}

llvm::Expected<Positions> FindArguments(const Interface& interface,
                                        llvm::ArrayRef<std::string> names) {
  const ArgumentIndex index(interface);
  llvm::Expected<std::string> prefix = index.OmittedPrefix(names);
  if (!prefix) return prefix.takeError();
  const std::set<size_t> taken = index.Taken(names, *prefix);
  Positions positions;
  for (const std::string& name : names) {
    llvm::Expected<size_t> position = index.Find(name, *prefix, taken);
    if (!position) return position.takeError();
    positions.push_back(*position);
  }
  return positions;
}

llvm::Expected<std::vector<std::optional<size_t>>> FindWeights(const Interface& interface,
                                                               llvm::ArrayRef<std::string> names,
                                                               size_t first_spare,
                                                               runtime::Contents contents) {
  const ArgumentIndex index(interface);
  llvm::Expected<std::string> prefix = index.OmittedPrefix(names);
  if (!prefix) return prefix.takeError();
  llvm::Expected<std::string> added =
      contents == runtime::Contents::kState
          ? std::string()
          : index.AddedPrefix(names, index.Taken(names, *prefix).size());
  if (!added) return added.takeError();
  const llvm::ArrayRef<std::string> whole_names = names;
  Strings shortened;
  if (!added->empty()) {
    // A name that lacks those words is left with none, and matches nothing.
    for (const std::string& name : names) {
      const std::string_view rest = runtime::WithoutWords(*added, name);
      shortened.emplace_back(rest.size() < name.size() ? rest : "");
    }
    names = shortened;
    prefix = index.OmittedPrefix(names);
    if (!prefix) return prefix.takeError();
  }
  const std::set<size_t> taken = index.Taken(names, *prefix);
  if (!prefix->empty() && taken.size() == index.CountStartingWith(*prefix)) first_spare = 0;
  std::vector<std::optional<size_t>> positions(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    // A name that fits without the prefix is no stranger, and is refused below.
    const bool is_unknown =
        index.Candidates(names[i], *prefix).empty() && index.Candidates(names[i]).empty();
    if (is_unknown && i >= first_spare) continue;
    llvm::Expected<size_t> position =
        index.Find(is_unknown ? whole_names[i] : names[i], *prefix, taken);
    if (!position) return position.takeError();
    positions[i] = *position;
  }
  return positions;
}

llvm::Expected<Positions> FindMatchingArguments(const Interface& interface,
                                                llvm::StringRef pattern) {
  llvm::StringRef prefix = pattern;
  if (!prefix.consume_back("*")) {
    llvm::Expected<size_t> position = FindArgument(interface, pattern);
    if (!position) return position.takeError();
    return Positions{*position};
  }
  Positions positions;
  for (size_t i = 0; i < interface.arguments.size(); ++i) {
    if (llvm::StringRef(interface.arguments[i].name).consume_front(prefix)) positions.push_back(i);
  }
  if (!positions.empty()) return positions;
  return ErrorAt({}, "no argument's name starts with '" + prefix + "'; the module has " +
                         ArgumentIndex(interface).ListNamesBut({}));
}

}  // namespace hlo2cpp

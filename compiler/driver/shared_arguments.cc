#include "compiler/driver/shared_arguments.h"

#include <algorithm>

#include <utility>

#include "compiler/driver/choose_sizes.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp {
namespace {

// The ranks that hold one tile may be listed in any order.
bool AreAlike(const Tiling& a, const Tiling& b) {
  if (a.counts != b.counts || a.ranks.size() != b.ranks.size()) return false;
  const int64_t copies = static_cast<int64_t>(a.ranks.size()) / Product(a.counts);
  for (auto x = a.ranks.begin(), y = b.ranks.begin(); x != a.ranks.end();
       x += copies, y += copies) {
    if (!std::is_permutation(x, x + copies, y)) return false;
  }
  return true;
}

}  // namespace

SharedArguments::SharedArguments(llvm::ArrayRef<NamedModule> modules)
    : modules_(modules), numbers_(modules.size()) {
  llvm::StringMap<size_t> by_name;
  for (size_t module = 0; module < modules.size(); ++module) {
    const std::string& prefix = modules[module].prefix;
    for (InterfaceArray argument : modules[module].interface.arguments) {
      if (!prefix.empty()) {
        if (argument.path.empty()) argument.path = {argument.name};
        argument.path.insert(argument.path.begin(), prefix);
        argument.qualified_name = argument.name = prefix + "_" + argument.name;
      }
      const auto [known, is_new] = by_name.try_emplace(argument.name, places_.size());
      if (is_new) {
        all_.arguments.push_back(std::move(argument));
        places_.emplace_back();
      }
      places_[known->second].push_back({module, numbers_[module].size()});
      numbers_[module].push_back(known->second);
    }
  }
}

std::vector<size_t> SharedArguments::ModulesTaking(size_t shared) const {
  std::vector<size_t> modules;
  for (const Place& place : places_[shared]) modules.push_back(place.module);
  return modules;
}

llvm::Error SharedArguments::CheckShapes(size_t shared, const char* role) const {
  const Shape& first = all_.arguments[shared].shape;
  std::optional<Place> first_tiled;
  for (const Place place : places_[shared]) {
    const InterfaceArray& argument = ArgumentAt(place);
    if (llvm::Error error = CheckShapeIsFixed(argument, modules_[place.module].sizes, role))
      return error;
    if (argument.shape != first) {
      return Clash(shared, places_[shared][0].module, "is " + first.ToString(), place.module,
                   argument.shape.ToString());
    }
    if (!argument.tiling) continue;
    if (!first_tiled) first_tiled = place;
    if (!AreAlike(*ArgumentAt(*first_tiled).tiling, *argument.tiling)) {
      return Clash(shared, first_tiled->module, "is shared out among the ranks in one way",
                   place.module, "in another");
    }
  }
  return llvm::Error::success();
}

llvm::Error SharedArguments::CheckIsWhole(size_t shared, const llvm::Twine& source) const {
  for (const Place place : places_[shared]) {
    const std::optional<Tiling>& tiling = ArgumentAt(place).tiling;
    if (!tiling || Product(tiling->counts) == 1) continue;
    return ErrorAt({},
                   "'" + all_.arguments[shared].name + "' is split among the ranks, but " + source +
                       " would give all of them one part",
                   {NoteAt({},
                           "give each rank its own at run time: a weight with --bind, and a state "
                           "by writing or loading it")});
  }
  return llvm::Error::success();
}

llvm::Error SharedArguments::Clash(size_t shared, size_t first, const llvm::Twine& in_first,
                                   size_t second, const llvm::Twine& in_second) const {
  const std::string &a = modules_[first].name, &b = modules_[second].name;
  return ErrorAt(
      {},
      "'" + all_.arguments[shared].name + "' " + in_first + " in the module '" + a + "', but " +
          in_second + " in '" + b + "'",
      {NoteAt({}, "if these are two arrays, give each module's names a prefix: --prefix " + a +
                      "=" + a + " --prefix " + b + "=" + b)});
}

}  // namespace hlo2cpp

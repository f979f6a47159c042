#include "compiler/driver/shared_arguments.h"

#include <utility>

#include "compiler/driver/choose_sizes.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp {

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
  for (const auto [module, position] : places_[shared]) {
    const InterfaceArray& argument = modules_[module].interface.arguments[position];
    if (llvm::Error error = CheckShapeIsFixed(argument, modules_[module].sizes, role)) return error;
    const Shape& shape = argument.shape;
    if (shape != first) {
      return Clash(shared, places_[shared][0].module, "is " + first.ToString(), module,
                   shape.ToString());
    }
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

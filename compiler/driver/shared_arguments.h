// The arguments of all of a library's modules, in which those of one name are one. Options that
// name arguments are looked up here.
#ifndef HLO2CPP_COMPILER_DRIVER_SHARED_ARGUMENTS_H_
#define HLO2CPP_COMPILER_DRIVER_SHARED_ARGUMENTS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct NamedModule {
  std::string name;    // Of its function. Empty if it is the only one.
  std::string prefix;  // What its arguments' names start with, in the library.
  const Module& module;
  const Interface& interface;
  const LibrarySizes& sizes;
};

class SharedArguments {
 public:
  explicit SharedArguments(llvm::ArrayRef<NamedModule> modules);

  llvm::ArrayRef<NamedModule> modules() const { return modules_; }
  // Each has its shape from the first module that takes it.
  const Interface& interface() const { return all_; }
  const InterfaceArray& operator[](size_t shared) const { return all_.arguments[shared]; }

  // Which of these a module's argument is.
  size_t Of(size_t module, size_t position) const { return numbers_[module][position]; }

  std::vector<size_t> ModulesTaking(size_t shared) const;

  // Fails unless every module that takes it has one fixed shape for it, and gives each rank the
  // same part of it, as it must in order to be `role`. Others may differ.
  llvm::Error CheckShapes(size_t shared, const char* role) const;
  // Fails if it is split among ranks, which all run one program and so would all get one value.
  llvm::Error CheckIsWhole(size_t shared, const llvm::Twine& source) const;
  // That two modules disagree about an argument, and how to keep theirs apart.
  llvm::Error Clash(size_t shared, size_t first, const llvm::Twine& in_first, size_t second,
                    const llvm::Twine& in_second) const;

 private:
  struct Place {
    size_t module;
    size_t position;
  };

  const InterfaceArray& ArgumentAt(Place place) const {
    return modules_[place.module].interface.arguments[place.position];
  }

  llvm::ArrayRef<NamedModule> modules_;
  Interface all_;
  std::vector<std::vector<size_t>> numbers_;
  std::vector<llvm::SmallVector<Place, 1>> places_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_SHARED_ARGUMENTS_H_

// Works out what --constant, --weights and --bind say of each argument, and reads their files.
#ifndef HLO2CPP_COMPILER_DRIVER_ARGUMENT_VALUES_H_
#define HLO2CPP_COMPILER_DRIVER_ARGUMENT_VALUES_H_

#include <string>
#include <vector>

#include "compiler/driver/bind_constants.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// An argument to fix at compile time, and the .npy file that has its value.
struct ConstantFile {
  std::string name;
  std::string path;
};

struct ArgumentSources {
  std::vector<ConstantFile> constants;
  std::vector<std::string> weights_files;  // Each of their arrays is an argument's value.
  // The arguments to take when an instance is made. A final * stands for any ending, and passes
  // over those that the files fix.
  std::vector<std::string> bound_names;
};

llvm::Expected<ArgumentValues> ReadArgumentValues(const ArgumentSources& sources,
                                                  const Interface& interface);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_ARGUMENT_VALUES_H_

// Works out what --constant, --weights and --bind say of each argument, and reads their files.
#ifndef HLO2CPP_COMPILER_DRIVER_ARGUMENT_VALUES_H_
#define HLO2CPP_COMPILER_DRIVER_ARGUMENT_VALUES_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/shared_arguments.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// An argument to fix at compile time, and the .npy file that has its value.
struct ConstantFile {
  std::string name;
  std::string path;
};

// Each of its arrays is an argument's value.
struct WeightsFile {
  std::string path;
  std::string function = {};  // If not empty, the file has the names of this module alone.
};

struct ArgumentSources {
  std::vector<ConstantFile> constants;
  std::vector<WeightsFile> weights_files;
  // The arguments to take when an instance is made. A final * stands for any ending, and passes
  // over those that the files fix.
  std::vector<std::string> bound_names;
};

// What becomes of an argument that callers do not pass to a run.
struct GivenArgument {
  std::shared_ptr<const Literal> value;  // Null if it is bound.
  std::string source;                    // The option or the file that says so, for messages.
};

// By the number of the shared argument.
using GivenArguments = std::map<size_t, GivenArgument>;

llvm::Expected<GivenArguments> ReadGivenArguments(const ArgumentSources& sources,
                                                  const SharedArguments& arguments);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_ARGUMENT_VALUES_H_

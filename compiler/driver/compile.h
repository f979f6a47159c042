// The whole compiler, from the bytes of the user's file to the text of the generated ones.
#ifndef HLO2CPP_COMPILER_DRIVER_COMPILE_H_
#define HLO2CPP_COMPILER_DRIVER_COMPILE_H_

#include <functional>
#include <string>
#include <vector>

#include "compiler/driver/argument_values.h"
#include "compiler/driver/user_calls.h"
#include "compiler/emit/generate.h"
#include "compiler/emit/model_files.h"
#include "compiler/hlo/diagnostic.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct CompileOptions {
  ModelOptions model;
  CodeOptions code;
  ArgumentSources arguments;
  UserFunctions user_functions;
  bool verify_each_pass = false;
  // If set, gets the graph as parsed and after each pass that changes it, then each stage of the
  // back end, under file names that sort in that order.
  std::function<void(const GeneratedFile&)> dump;
};

// What there is to tell the user, whether or not compilation succeeds.
struct CompileLog {
  std::string source;  // The decoded input, which locations refer to.
  Diagnostics warnings;
};

// Returns what GenerateFiles does.
llvm::Expected<std::vector<GeneratedFile>> Compile(llvm::StringRef bytes,
                                                   const CompileOptions& options, CompileLog& log);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_COMPILE_H_

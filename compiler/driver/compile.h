// The front end: from the bytes of the user's file to a module in the core form.
#ifndef HLO2CPP_COMPILER_DRIVER_COMPILE_H_
#define HLO2CPP_COMPILER_DRIVER_COMPILE_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/argument_values.h"
#include "compiler/driver/bind_constants.h"
#include "compiler/driver/choose_sizes.h"
#include "compiler/driver/find_state.h"
#include "compiler/driver/user_calls.h"
#include "compiler/emit/model_files.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/passes/pipeline.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct CompileOptions {
  std::string wanted_module;  // As RecoverModuleText takes it.
  std::vector<std::string> ignored_attributes;
  bool drop_callbacks = false;
  bool fast_math = false;
  ModelOptions model;
  bool profile = false;
  ArgumentSources arguments;
  StateSources state;
  SizeOptions sizes;
  std::vector<std::string> sparse_names;        // Of results. Each may end in *.
  std::map<std::string, std::string> prefixes;  // By function.
  UserFunctions user_functions;
  bool verify_each_pass = false;
  // If set, gets the graph as parsed and after each pass that changes it, then the schedule, and
  // the IR after each stage, each under the name of a file.
  std::function<void(const GeneratedFile&)> dump;
};

// What there is to tell the user, whether or not compilation succeeds.
struct CompileLog {
  std::string source;  // The decoded input, which locations refer to.
  Diagnostics warnings;
};

// A module on its way through the compiler. The options must outlive it.
class Compilation {
 public:
  // Parses and verifies the module, and chooses its sizes. `name` is its function's, if the library
  // has several.
  static llvm::Expected<Compilation> Start(llvm::StringRef bytes, const CompileOptions& options,
                                           CompileLog& log, std::string name = {});
  // The module as it was before it was optimised. It reads no file again.
  Compilation Restart() const;

  // Call each at most once, in this order.
  void ShareSizes(const LibrarySizes& merged);
  void Bind(ArgumentValues values);
  void MakeSparse(
      SparseResults results);  // Their shapes and patterns are known once it is optimised.
  llvm::Error Optimize(Diagnostics& warnings, PassOptions passes = {});

  // Makes it the only function of a library, whose weights are its own.
  void Isolate();

  const std::string& name() const { return name_; }
  Module& module() { return module_; }
  const CompileOptions& options() const { return *options_; }
  const Module& module() const { return module_; }
  const Interface& interface() const { return interface_; }
  const LibrarySizes& sizes() const { return input_->sizes; }
  // Of all the variables that it was read with, fixed ones too.
  llvm::ArrayRef<std::string> size_names() const { return input_->size_names; }
  // As it was before any argument was fixed or bound.
  const Interface& original_interface() const { return original_interface_; }

 private:
  // As it was read, but for its sizes.
  struct Input {
    Module module;
    LibrarySizes sizes;
    std::vector<std::string> size_names;
  };

  Compilation(std::shared_ptr<const Input> input, const CompileOptions& options, std::string name);

  void DumpGraph(llvm::StringRef pass) const;

  std::shared_ptr<const Input> input_;
  const CompileOptions* options_;
  std::string name_;
  Module module_;
  Interface original_interface_;
  Interface interface_;
  ArgumentValues values_;
  SparseResults sparse_results_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_COMPILE_H_

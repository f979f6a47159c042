// The whole compiler, from the bytes of the user's file to the text of the generated ones.
#ifndef HLO2CPP_COMPILER_DRIVER_COMPILE_H_
#define HLO2CPP_COMPILER_DRIVER_COMPILE_H_

#include <functional>
#include <string>
#include <vector>

#include "compiler/driver/argument_values.h"
#include "compiler/driver/back_end.h"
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
  UserFunctions user_functions;
  bool verify_each_pass = false;
  // If set, gets the graph as parsed and after each pass that changes it, then the schedule, and
  // the IR after each stage that changes it, under file names that sort in that order.
  std::function<void(const GeneratedFile&)> dump;
};

// What there is to tell the user, whether or not compilation succeeds.
struct CompileLog {
  std::string source;  // The decoded input, which locations refer to.
  Diagnostics warnings;
};

// A module on its way through the compiler. The bytes and the options must outlive it.
class Compilation {
 public:
  // Parses and verifies the module, and fixes or binds its arguments.
  static llvm::Expected<Compilation> Start(llvm::StringRef bytes, const CompileOptions& options,
                                           CompileLog& log);
  // What Start returned, whatever has been done since. It reads no file again.
  Compilation Restart() const;

  // Call each once, in this order. The program refers to the module.
  llvm::Error Optimize(Diagnostics& warnings, PassOptions passes = {});
  ir::Program BuildProgram(const ir::TransformOptions& transforms = {},
                           ir::StageObserver after_stage = {});

  const CompileOptions& options() const { return *options_; }
  const Module& module() const { return module_; }
  const Interface& interface() const { return interface_; }
  // As it was before any argument was fixed or bound.
  const Interface& original_interface() const { return original_interface_; }

 private:
  Compilation(llvm::StringRef bytes, const CompileOptions& options, Module module);

  void Bind(ArgumentValues values);
  void DumpGraph(llvm::StringRef pass);
  void Dump(const llvm::Twine& name, std::string text);

  llvm::StringRef bytes_;
  const CompileOptions* options_;
  Module module_;
  Interface original_interface_;
  Interface interface_;
  ArgumentValues values_;
  std::string last_dumped_;
  int dump_count_ = 0;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_COMPILE_H_

// The command line. Each command is a struct of its arguments, and an overload of Run.
#include <new>
#include <string>
#include <vector>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "compiler/driver/compile_command.h"
#include "compiler/emit/embedded_files.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

namespace hlo2cpp {
namespace {

constexpr char kDescription[] = "Compiles an XLA HLO module to standalone, vectorised C++.\n";

constexpr char kFooter[] = R"(Examples:
  hlo2cpp policy.hlo -o policy.cc
  c++ -std=c++17 -O2 -I. policy.cc app.cc -lhwy -pthread

  hlo2cpp policy.hlo --name policy --emit=shared -o libpolicy.so

Exit status: 0 done; 1 bad or unsupported input, or a failed write or build; 2 bad usage.)";

void AddOptions(CLI::App& app, CompileFlags& flags) {
  const auto add_repeatable = [&](const char* flag, const char* operand,
                                  std::vector<std::string>& values, const std::string& help) {
    return app.add_option(flag, values, help + "; repeatable")
        ->allow_extra_args(false)
        ->type_name(operand);
  };
  add_repeatable("--constant", "NAME=FILE.npy", flags.constants,
                 "Fix a parameter or an elided constant at compile time");
  add_repeatable("--weights", "FILE", flags.weights_files,
                 "Likewise for each array of a .npz or .safetensors file");
  add_repeatable("--bind", "NAME[,NAME]", flags.bound_names,
                 "Take an argument once, when an instance is created; NAME may end in *")
      ->delimiter(',');
  add_repeatable("--custom-call", "TARGET=SYMBOL", flags.custom_calls,
                 "Call your C function for each custom call with that target");
  app.add_flag("--keep-denormals", flags.keep_denormals,
               "Compute with denormals, which can be far slower than flushing them");
  app.add_flag("--profile", flags.profile, "Time each kernel, for NAME_profile_print to report");
  app.add_flag("--verify-each", flags.verify_each_pass,
               "Verify the graph after each pass, to locate a fault of hlo2cpp's");
}

void AddOptions(CLI::App& app, CompileCommand& command) {
  app.add_option("MODULE", command.module,
                 "HLO text, as JAX or XLA prints it; - for standard input")
      ->required()
      ->type_name("");
  app.add_option("-o,--output", command.output,
                 "X.cc, with X.h and X_runtime.h beside it; or the shared library")
      ->required()
      ->type_name("FILE");
  app.add_option("--name", command.name, "The prefix of every symbol (default: the output's stem)")
      ->type_name("NAME");
  app.add_option_function<std::string>(
         "--emit", [&command](const std::string& kind) { command.emit_shared = kind == "shared"; },
         "Portable source (default), or a library built by $CXX for this machine")
      ->check(CLI::IsMember({"source", "shared"}).description(""))
      ->type_name("source|shared");
  AddOptions(app, command.flags);
  app.add_option("--dump-dir", command.dump_dir,
                 "Write the graph after each pass, the schedule and the loops there")
      ->type_name("DIR");
}

int Main(int argc, char** argv) {
  CLI::App app(kDescription, "hlo2cpp");
  app.set_version_flag("--version", "hlo2cpp " + std::string(Version()));
  app.footer(kFooter);
  app.get_formatter()->column_width(36);
  CompileCommand compile;
  AddOptions(app, compile);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    llvm::errs() << "hlo2cpp: error: " << error.what() << "\nSee 'hlo2cpp --help'.\n";
    return kExitBadUsage;
  }
  return Run(compile, llvm::errs());
}

}  // namespace
}  // namespace hlo2cpp

// NOLINTNEXTLINE(bugprone-exception-escape): any other exception is a bug, and should crash as one.
int main(int argc, char** argv) {
  const llvm::InitLLVM stack_trace_on_crash(argc, argv);
  llvm::setBugReportMsg("This is a bug in hlo2cpp. Please report it, with the module.\n");
  try {
    return hlo2cpp::Main(argc, argv);
  } catch (const std::bad_alloc&) {
    llvm::errs() << "hlo2cpp: error: out of memory\n";
    return hlo2cpp::kExitFailure;
  }
}

// The command line. Each command is a struct of its arguments, and an overload of AddOptions.
#include <csignal>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

#include "CLI/CLI.hpp"
#include "compiler/commands/bench_command.h"
#include "compiler/commands/compile_command.h"
#include "compiler/commands/convert_command.h"
#include "compiler/commands/inspect/inspect_command.h"
#include "compiler/commands/paths_command.h"
#include "compiler/commands/run_command.h"
#include "compiler/commands/verify/verify_command.h"
#include "compiler/emit/embedded_files.h"
#include "compiler/host/interrupts.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

namespace hlo2cpp {
namespace {

constexpr int kMostThreads = 1024, kMostRuns = 100'000'000;

constexpr char kDescription[] = R"(Compiles XLA's HLO and StableHLO to standalone, vectorised C++.

  hlo2cpp policy.hlo -o policy.cc
  c++ -std=c++17 -O2 -I. policy.cc app.cc $(hlo2cpp --cflags --libs)

To try a module without writing C++ (each has its own --help):
  hlo2cpp inspect MODULE    show its signature, costs and kernels
  hlo2cpp verify MODULE     check it against exported results or the interpreter
  hlo2cpp bench MODULE      time it and each of its kernels
  hlo2cpp run MODULE        run it once, from one .npz file to another
  hlo2cpp convert MODULE    write it as HLO text

For your own build:
  hlo2cpp --cflags          print the options that compile generated code
  hlo2cpp --libs            print the options that link it
  hlo2cpp --cmake-dir       print the folder of the CMake package, for hlo2cpp_DIR
)";

constexpr char kFooter[] =
    R"(An option with ... may be repeated. A NAME of arguments or results may end in *.

More examples:
  hlo2cpp policy.hlo --name policy --emit=shared -o libpolicy.so
  hlo2cpp prefill.hlo decode.hlo -o lm.cc --bind 'weights*' --state 'cache*'
  hlo2cpp encoder.mlir -o encoder.cc --bound n=512

A file that hlo2cpp did not write is never replaced.
Exit status: 0 done; 1 bad or unsupported input, or a failed write or build; 2 bad usage.)";

// The options that are added next appear under this heading in --help.
void StartGroup(CLI::App& app, const char* heading) { app.option_defaults()->group(heading); }

CLI::Option* AddRepeatable(CLI::App& app, const char* flag, const char* operand,
                           std::vector<std::string>& values, const char* help) {
  return app.add_option(flag, values, help)->allow_extra_args(false)->type_name(operand);
}

void AddReadingOptions(CLI::App& app, std::string& wanted_module,
                       std::vector<std::string>& ignored_attributes) {
  StartGroup(app, "Reading a module");
  app.add_option("--module", wanted_module, "Pick one of several in the file, by name or from 1")
      ->type_name("NAME|N");
  AddRepeatable(app, "--ignore-attribute", "NAME", ignored_attributes,
                "Skip an unknown attribute that changes no value");
}

void AddCommonOptions(CLI::App& app, Command& command) {
  CompileFlags& flags = command.flags;
  CompileOptions& options = flags.options;
  app.add_option("MODULE", command.modules,
                 "HLO, StableHLO or a serialized jax.export; - for stdin.\n"
                 "Several make one library, with a function for each")
      ->required()
      ->type_name("");
  app.add_flag("--freestanding", options.model.freestanding,
               "For a microcontroller: no Highway, system or heap");

  StartGroup(app, "Weights");
  AddRepeatable(app, "--weights", "FILE", flags.weights_files,
                "Fix arguments at compile time, from .npz or .safetensors");
  AddRepeatable(app, "--constant", "NAME=FILE.npy", flags.constants, "Likewise for one argument");
  AddRepeatable(app, "--bind", "NAME[,NAME]", options.arguments.bound_names,
                "Take an argument once, when an instance is created")
      ->delimiter(',');
  AddRepeatable(app, "--prefix", "FUNCTION=PREFIX", flags.prefixes,
                "Keep one module's weights and state apart from others'");

  StartGroup(app, "State");
  AddRepeatable(app, "--state", "NAME[,NAME]", options.state.names,
                "Keep an argument in the instance; its result updates it")
      ->delimiter(',');
  app.add_option("--initial", options.state.initial_file,
                 "Its first value, as .npz or .safetensors (default: zeros)")
      ->type_name("FILE");

  StartGroup(app, "Sizes");
  AddRepeatable(app, "--bound", "NAME=N[,NAME=N]", flags.bounds,
                "Let a size be chosen at run time, up to N")
      ->delimiter(',');
  AddRepeatable(app, "--size", "NAME=N[,NAME=N]", flags.sizes,
                "Fix a size; beside --bound, try the module at that size")
      ->delimiter(',');

  StartGroup(app, "Arithmetic");
  app.add_flag("--fast-math", options.fast_math,
               "Promise that NaN, infinity, -0 and the last bit never matter");
  AddRepeatable(app, "--sparse", "NAME[,NAME]", options.sparse_names,
                "Give a result as its nonzeros, in compressed columns")
      ->delimiter(',');
  app.add_flag("--keep-denormals", options.model.keep_denormals,
               "Compute with denormals, which can be far slower");

  AddReadingOptions(app, options.wanted_module, options.ignored_attributes);
  AddRepeatable(app, "--custom-call", "TARGET=SYMBOL", flags.custom_calls,
                "Call your C function for each custom call with that target");
  app.add_flag("--drop-callbacks", options.drop_callbacks,
               "Leave out Python callbacks that return nothing, checks too");

  StartGroup(app, "Finding a fault of hlo2cpp's");
  app.add_flag("--verify-each", options.verify_each_pass, "Verify the graph after each pass");
}

void AddOptions(CLI::App& app, CompileCommand& command) {
  app.description(kDescription)->footer(kFooter);
  app.set_version_flag("--version", "hlo2cpp " + std::string(Version()));
  app.add_option("-o,--output", command.output,
                 "X.cc, with X.h and X_runtime.h beside it; or a shared library")
      ->required()
      ->type_name("FILE");
  app.add_option("--name", command.name, "The prefix of every symbol (default: the output's stem)")
      ->type_name("NAME");
  app.add_option_function<std::string>(
         "--emit", [&command](const std::string& kind) { command.emit_shared = kind == "shared"; },
         "Portable source (default), or a library for this machine")
      ->check(CLI::IsMember({"source", "shared"}).description(""))
      ->type_name("source|shared");
  app.add_flag("--profile", command.flags.options.profile,
               "Time each kernel, for NAME_profile_print to report");
  app.add_option("--depfile", command.depfile,
                 "Also write a Make rule that names each file that was read")
      ->type_name("FILE");
  app.add_option("--dump-dir", command.dump_dir, "Also write the module there after each stage")
      ->type_name("DIR");
}

void AddOptionsOfRuns(CLI::App& app, Command& command) {
  AddRepeatable(app, "--inputs", "FILE", command.inputs,
                "Each module's arguments, as .npz or .safetensors\n"
                "(default: the exported MODULE.npz)");
  app.add_option("--threads", command.threads, "How many to use (default: 1); 0 is one per core")
      ->check(CLI::Range(0, kMostThreads).description(""))
      ->type_name("N");
}

CLI::Option* AddJsonFlag(CLI::App& app, bool& json) {
  return app.add_flag("--json", json, "Print the report as JSON");
}

void AddOptions(CLI::App& app, RunCommand& command) {
  app.description("Builds a module with $CXX, runs it once, and saves its results.\n");
  app.add_option("-o,--output", command.output, "The .npz file for the results")
      ->required()
      ->type_name("FILE");
  AddOptionsOfRuns(app, command);
}

void AddOptions(CLI::App& app, VerifyCommand& command) {
  app.description(
      "Builds a module with $CXX, and compares its results with those that were exported with its\n"
      "inputs, or else with the interpreter's. Without inputs, it uses random ones.\n");
  AddOptionsOfRuns(app, command);
  app.add_flag("--interpreter", command.use_interpreter, "Ignore any exported results");
  app.add_option_function<double>(
         "--tolerance",
         [&command](double tolerance) {
           if (!(tolerance >= 0)) throw CLI::ValidationError("--tolerance must be 0 or more");
           command.tolerance = tolerance;
         },
         "The relative error allowed in floats\n(default: by each result's types, 1e-4 for f32)")
      ->type_name("X");
  AddJsonFlag(app, command.json);
}

void AddOptions(CLI::App& app, BenchCommand& command) {
  app.description(
      "Builds a module with $CXX, and times it and each of its kernels. Without inputs, it uses\n"
      "random ones.\n");
  AddOptionsOfRuns(app, command);
  app.add_option("--runs", command.runs, "How many to time (default: a second's worth)")
      ->check(CLI::Range(1, kMostRuns).description(""))
      ->type_name("N");
  AddJsonFlag(app, command.json);
}

void AddOptions(CLI::App& app, InspectCommand& command) {
  app.description("Shows a module's signature, arithmetic, memory and kernels.\n");
  app.add_flag("--dot", command.dot, "Draw the graph for Graphviz, with its kernels as clusters")
      ->excludes(AddJsonFlag(app, command.json));
}

void AddOptions(CLI::App& app, ConvertCommand& command) {
  app.description("Writes a module as the HLO text that hlo2cpp compiles it from.\n");
  app.add_option("MODULE", command.module, "As for compiling")->required()->type_name("");
  CLI::Option* output =
      app.add_option("-o,--output", command.output, "Where to (default: standard output)")
          ->type_name("FILE");
  app.add_flag("--signature", command.signature_only,
               "Print only its arguments and results, as JSON")
      ->excludes(output);
  app.add_flag("--strip", command.strip_sources, "Leave out source lines, functions and scopes");
  app.add_option("--labels", command.labels_file,
                 "Name its arguments and results, as the Python package does")
      ->type_name("FILE");
  AddReadingOptions(app, command.wanted_module, command.ignored_attributes);
}

void AddOptions(CLI::App& app, PathsCommand& command) {
  app.description("Prints what your own build needs to know of this installation.\n");
  CLI::Option* cflags =
      app.add_flag("--cflags", command.compiler_options, "The options that compile generated code");
  CLI::Option* libs = app.add_flag("--libs", command.linker_options, "The options that link it");
  app.add_flag("--cmake-dir", command.cmake_folder, "The folder of the CMake package")
      ->excludes(cflags, libs);
}

// It skips argv[0].
template <typename SomeCommand>
int ParseAndRun(const std::string& name, int argc, char** argv) {
  CLI::App app("", name);
  app.get_formatter()->column_width(36);
  SomeCommand command;
  AddOptions(app, command);
  if constexpr (std::is_base_of_v<Command, SomeCommand>) {
    AddCommonOptions(app, command);
    command.words.assign(argv, argv + argc);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    llvm::errs() << "hlo2cpp: error: " << error.what() << "\nSee '" << name << " --help'.\n";
    return kExitBadUsage;
  }
  return command.Run();
}

int Main(int argc, char** argv) {
  const std::string word = argc > 1 ? argv[1] : "";
  const std::string name = "hlo2cpp " + word;
  if (word == "run") return ParseAndRun<RunCommand>(name, argc - 1, argv + 1);
  if (word == "verify") return ParseAndRun<VerifyCommand>(name, argc - 1, argv + 1);
  if (word == "bench") return ParseAndRun<BenchCommand>(name, argc - 1, argv + 1);
  if (word == "inspect") return ParseAndRun<InspectCommand>(name, argc - 1, argv + 1);
  if (word == "convert") return ParseAndRun<ConvertCommand>(name, argc - 1, argv + 1);
  if (word == "--cflags" || word == "--libs" || word == "--cmake-dir") {
    return ParseAndRun<PathsCommand>("hlo2cpp", argc, argv);
  }
  return ParseAndRun<CompileCommand>("hlo2cpp", argc, argv);
}

}  // namespace
}  // namespace hlo2cpp

// NOLINTNEXTLINE(bugprone-exception-escape): any other exception is a bug, and should crash as one.
int main(int argc, char** argv) {
  hlo2cpp::HandleInterrupts();  // First, so that LLVM's handler passes them on.
  const llvm::InitLLVM stack_trace_on_crash(argc, argv);
  std::signal(SIGXFSZ, SIG_IGN);  // A file over the user's limit is a failed write, not a crash.
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  llvm::setBugReportMsg("This is a bug in hlo2cpp. Please report it, with the module.\n");
  try {
    return hlo2cpp::Main(argc, argv);
  } catch (const std::bad_alloc&) {
    llvm::errs() << "hlo2cpp: error: out of memory\n";
    return hlo2cpp::kExitFailure;
  }
}

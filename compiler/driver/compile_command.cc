#include "compiler/driver/compile_command.h"

#include <utility>

#include "compiler/driver/compile.h"
#include "compiler/driver/files.h"
#include "compiler/driver/host_compiler.h"
#include "compiler/driver/reporter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hlo2cpp {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string DefaultName(llvm::StringRef output) {
  std::string name = path::stem(output).str();
  for (char& c : name) c = llvm::isAlnum(c) ? c : '_';
  return name;
}

llvm::Error CheckInputsSurvive(const CompileCommand& command, const CompileOptions& options) {
  std::vector<std::string> inputs = options.arguments.weights_files;
  inputs.push_back(command.module);
  for (const ConstantFile& constant : options.arguments.constants) inputs.push_back(constant.path);
  std::vector<std::string> outputs = {path::filename(command.output).str()};
  if (!command.emit_shared) outputs = GeneratedFileNames(options.model);
  for (const std::string& output : outputs) {
    for (const std::string& input : inputs) {
      if (!fs::equivalent(PathIn(path::parent_path(command.output), output), input)) continue;
      return ErrorAt({}, "the output would overwrite the input '" + input + "'");
    }
  }
  return llvm::Error::success();
}

// Its errors are those of usage.
llvm::Expected<CompileOptions> OptionsOf(const CompileCommand& command) {
  llvm::Expected<CompileOptions> options = OptionsOf(command.flags);
  if (!options) return options;
  options->model.name = command.name.empty() ? DefaultName(command.output) : command.name;
  if (!command.emit_shared) options->model.source_file = path::filename(command.output).str();
  if (llvm::Error error = CheckModelOptions(options->model)) return error;
  if (llvm::Error error = CheckInputsSurvive(command, *options)) return error;
  return options;
}

llvm::Error WriteOutput(const CompileCommand& command, std::vector<GeneratedFile> files) {
  if (command.emit_shared) {
    llvm::Expected<std::string> library = BuildSharedLibrary(files);
    if (!library) return library.takeError();
    files = {{path::filename(command.output).str(), std::move(*library)}};
  }
  return ReplaceFiles(path::parent_path(command.output), files);
}

llvm::Error Execute(const CompileCommand& command, CompileOptions options, Reporter& reporter) {
  auto input = ReadFile(command.module);
  if (!input) return input.takeError();

  CompileLog log;
  if (!command.dump_dir.empty()) {
    if (const std::error_code error = fs::create_directories(command.dump_dir)) {
      return ErrorAt({}, "cannot make the folder '" + command.dump_dir + "': " + error.message());
    }
    options.dump = [&](const GeneratedFile& file) {
      if (llvm::Error error = ReplaceFiles(command.dump_dir, file)) {
        log.warnings.push_back(WarningAt({}, MessageOf(std::move(error))));
      }
    };
  }
  llvm::Expected<std::vector<GeneratedFile>> files = Compile((*input)->getBuffer(), options, log);
  reporter.set_source(std::move(log.source));
  if (!files) return files.takeError();  // Warnings would only bury it.
  reporter.Report(log.warnings);
  return WriteOutput(command, std::move(*files));
}

}  // namespace

ExitStatus Run(const CompileCommand& command, llvm::raw_ostream& errors) {
  Reporter reporter(command.module == "-" ? "<stdin>" : command.module, errors);
  llvm::Expected<CompileOptions> options = OptionsOf(command);
  if (!options) {
    reporter.Report(options.takeError());
    return kExitBadUsage;
  }
  if (llvm::Error error = Execute(command, std::move(*options), reporter)) {
    reporter.Report(std::move(error));
    return kExitFailure;
  }
  return kExitSuccess;
}

}  // namespace hlo2cpp

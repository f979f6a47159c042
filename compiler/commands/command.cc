#include "compiler/commands/command.h"

#include <deque>
#include <utility>

#include "compiler/commands/outputs.h"
#include "compiler/commands/reporter.h"
#include "compiler/commands/running/model_inputs.h"
#include "compiler/driver/checkpoint.h"
#include "compiler/host/files.h"
#include "compiler/host/mpi_world.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// Takes the modules through the front end, and knows which one an error is about.
class FrontEnd {
 public:
  explicit FrontEnd(llvm::ArrayRef<std::string> paths) {
    for (const std::string& path : paths)
      files_.push_back({path, Reporter(path == "-" ? "<stdin>" : path, llvm::errs())});
  }

  llvm::Expected<Library> Run(const CompileOptions& options) {
    std::vector<Compilation> functions;
    for (current_ = 0; current_ < files_.size(); ++current_) {
      File& file = files_[current_];
      llvm::Expected<std::string> bytes = ReadModuleFile(file.path);
      if (!bytes) return bytes.takeError();
      llvm::Expected<Compilation> function = Compilation::Start(
          *bytes, options, file.log, files_.size() > 1 ? FunctionNameOf(file.path) : "");
      file.reporter.set_source(std::move(file.log.source));
      if (!function) return function.takeError();
      functions.push_back(std::move(*function));
    }
    llvm::Expected<Library> library = Library::Link(std::move(functions));
    if (!library) return library;
    for (current_ = 0; current_ < files_.size(); ++current_) {
      Diagnostics& warnings = files_[current_].log.warnings;
      if (llvm::Error error = library->Optimize(current_, warnings)) return error;
    }
    // Only now, since they would bury an error.
    for (File& file : files_) file.reporter.Report(file.log.warnings);
    return library;
  }

  void Report(llvm::Error error) {
    files_[current_ < files_.size() ? current_ : 0].reporter.Report(std::move(error));
  }

 private:
  struct File {
    std::string path;
    Reporter reporter;
    CompileLog log = {};
  };

  std::deque<File> files_;
  size_t current_ = 0;
};

}  // namespace

std::vector<std::string> Command::SourcePaths(const CompileOptions& options) const {
  std::vector<std::string> paths = modules;
  for (const WeightsFile& file : options.arguments.weights_files) {
    paths.push_back(file.path);
    llvm::append_range(paths, ShardPaths(file.path));
  }
  for (const ConstantFile& constant : options.arguments.constants) paths.push_back(constant.path);
  if (!options.state.initial_file.empty()) paths.push_back(options.state.initial_file);
  return paths;
}

llvm::Expected<CompileOptions> Command::Options() const {
  llvm::Expected<CompileOptions> options = OptionsOf(flags, modules);
  if (!options) return options;
  if (llvm::Error error = Configure(*options)) return error;
  if (!inputs.empty() && inputs.size() != modules.size())
    return ErrorAt({}, "give --inputs once for each module, in their order, or not at all");
  std::vector<std::string> paths = SourcePaths(*options);
  for (size_t i = 0; i < modules.size(); ++i)
    paths.push_back(inputs.empty() ? ExportedPath(modules[i]) : inputs[i]);
  if (llvm::count(paths, "-") > 1) return ErrorAt({}, "only one file can be the standard input");
  if (llvm::Error error = CheckInputsSurvive(paths, Outputs(*options))) return error;
  return options;
}

ExitStatus Command::Run() const {
  FrontEnd front_end(modules);
  const auto fail = [&](llvm::Error error, ExitStatus status = kExitFailure) {
    llvm::outs().flush();
    front_end.Report(std::move(error));
    return status;
  };
  llvm::Expected<CompileOptions> options = Options();
  if (!options) return fail(options.takeError(), kExitBadUsage);
  llvm::Expected<Library> library = front_end.Run(*options);
  if (!library) return fail(library.takeError());
  if (const int64_t ranks = library->interface().ranks(); ranks > 1 && RunsModel()) {
    if (llvm::is_contained(modules, "-") || llvm::is_contained(inputs, "-"))
      return fail(ErrorAt({}, "ranks cannot share the standard input; name a file"), kExitBadUsage);
    if (!IsLaunchedByMpi()) {
      llvm::Error error = LaunchRanks(ranks, words);
      return error ? fail(std::move(error)) : kExitSuccess;
    }
    if (llvm::Error error = MpiWorld::Join(ranks)) return fail(std::move(error));
  }
  if (llvm::Error error = Execute(*library)) return fail(std::move(error));
  if (llvm::Error error = FlushReport()) return fail(std::move(error));
  MpiWorld::Leave();
  return kExitSuccess;
}

}  // namespace hlo2cpp

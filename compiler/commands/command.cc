#include "compiler/commands/command.h"

#include <utility>

#include "compiler/commands/model_inputs.h"
#include "compiler/commands/reporter.h"
#include "compiler/host/files.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

llvm::Expected<Compilation> Prepare(llvm::StringRef bytes, const CompileOptions& options,
                                    Reporter& reporter) {
  CompileLog log;
  llvm::Expected<Compilation> compilation = Compilation::Start(bytes, options, log);
  reporter.set_source(std::move(log.source));
  // Warnings would only bury an error.
  if (!compilation) return compilation;
  if (llvm::Error error = compilation->Optimize(log.warnings)) return error;
  reporter.Report(log.warnings);
  return compilation;
}

}  // namespace

std::vector<std::string> Command::SourcePaths(const CompileOptions& options) const {
  std::vector<std::string> paths = {module};
  llvm::append_range(paths, options.arguments.weights_files);
  for (const ConstantFile& constant : options.arguments.constants) paths.push_back(constant.path);
  return paths;
}

llvm::Expected<CompileOptions> Command::Options() const {
  llvm::Expected<CompileOptions> options = OptionsOf(flags);
  if (!options) return options;
  if (llvm::Error error = Configure(*options)) return error;
  std::vector<std::string> paths = SourcePaths(*options);
  paths.push_back(inputs.empty() ? ExportedPath(module) : inputs);
  if (llvm::count(paths, "-") > 1) return ErrorAt({}, "only one file can be the standard input");
  if (llvm::Error error = CheckInputsSurvive(paths, Outputs(*options))) return error;
  return options;
}

ExitStatus Command::Run() const {
  Reporter reporter(module == "-" ? "<stdin>" : module, llvm::errs());
  const auto fail = [&](llvm::Error error, ExitStatus status = kExitFailure) {
    llvm::outs().flush();
    reporter.Report(std::move(error));
    return status;
  };
  llvm::Expected<CompileOptions> options = Options();
  if (!options) return fail(options.takeError(), kExitBadUsage);
  llvm::Expected<std::string> file = ReadModuleFile(module);
  if (!file) return fail(file.takeError());
  llvm::Expected<Compilation> compilation = Prepare(*file, *options, reporter);
  if (!compilation) return fail(compilation.takeError());
  if (llvm::Error error = Execute(*compilation)) return fail(std::move(error));
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    return fail(ErrorAt({}, "cannot write the report: " + error.message()));
  }
  return kExitSuccess;
}

}  // namespace hlo2cpp

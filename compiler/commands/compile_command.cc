#include "compiler/commands/compile_command.h"

#include <utility>

#include "compiler/commands/depfile.h"
#include "compiler/commands/outputs.h"
#include "compiler/commands/reporter.h"
#include "compiler/emit/program_printer.h"
#include "compiler/host/files.h"
#include "compiler/host/host_compiler.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace hlo2cpp {
namespace {

namespace path = llvm::sys::path;

std::string DefaultName(llvm::StringRef output) {
  std::string name = path::stem(output).str();
  for (char& c : name) c = llvm::isAlnum(c) ? c : '_';
  return name;
}

// Numbers the files, and leaves out one that is the same as the last. Each is written at once, so
// that it is there after a crash. It gives up after one warning.
class DumpWriter {
 public:
  DumpWriter(std::string folder, std::vector<std::string> modules)
      : folder_(std::move(folder)), modules_(std::move(modules)) {}

  void operator()(const GeneratedFile& file) {
    if (has_failed_ || std::exchange(last_text_, file.text) == file.text) return;
    llvm::Error error = Write({llvm::formatv("{0,0+3}-{1}", count_++, file.name), file.text});
    if (!error) return;
    has_failed_ = true;
    Reporter("", llvm::errs())
        .Report(WarningAt({}, "no more dumps: " + MessageOf(std::move(error))));
  }

 private:
  llvm::Error Write(const GeneratedFile& file) const {
    if (const std::error_code error = llvm::sys::fs::create_directories(folder_)) {
      return ErrorAt({}, "cannot make the folder '" + folder_ + "': " + error.message());
    }
    const GeneratedFile dump = {PathIn(folder_, file.name), GeneratedNotice() + file.text};
    if (llvm::Error error = CheckInputsSurvive(modules_, dump.name)) return error;
    return WriteOutputs(dump);
  }

  std::string folder_;
  std::vector<std::string> modules_;
  std::string last_text_;
  int count_ = 0;
  bool has_failed_ = false;
};

}  // namespace

llvm::Error CompileCommand::Configure(CompileOptions& options) const {
  for (const auto& [size, value] : options.sizes.values) {
    if (options.sizes.bounds.count(size) == 0) continue;
    return ErrorAt({}, "'" + size +
                           "' has both --bound and --size; a library's size is either chosen at "
                           "run time or fixed");
  }
  if (options.profile && options.model.freestanding)
    return ErrorAt({}, "--profile needs a clock and a console, which --freestanding code lacks");
  options.model.name = name.empty() ? DefaultName(output) : name;
  if (!emit_shared) options.model.source_file = path::filename(output).str();
  if (!dump_dir.empty()) options.dump = DumpWriter(dump_dir, modules);
  return CheckModelOptions(options.model);
}

std::vector<std::string> CompileCommand::Outputs(const CompileOptions& options) const {
  std::vector<std::string> paths = GeneratedFileNames(options.model);
  for (std::string& each : paths) each = PathIn(path::parent_path(output), each);
  if (emit_shared) paths = {output};
  if (!depfile.empty()) paths.push_back(depfile);
  return paths;
}

llvm::Error CompileCommand::Execute(Library& library) const {
  const CompileOptions& options = library.options();
  std::vector<GeneratedFile> files = GenerateFiles(
      library.interface(), PrintProgram(library.BuildProgram({options.profile})), options.model);
  if (emit_shared) {
    llvm::Expected<std::string> bytes =
        BuildSharedLibrary(files, UsesMpi{library.interface().ranks() > 1});
    if (!bytes) return bytes.takeError();
    files = {{path::filename(output).str(), std::move(*bytes)}};
  }
  for (GeneratedFile& file : files) file.name = PathIn(path::parent_path(output), file.name);
  if (!depfile.empty()) {
    std::vector<std::string> sources = SourcePaths(options);
    llvm::erase_if(sources, [](const std::string& source) { return source == "-"; });
    llvm::Expected<std::string> rule = Depfile(output, sources);
    if (!rule) return rule.takeError();
    files.push_back({depfile, std::move(*rule)});
  }
  return WriteOutputs(files);
}

}  // namespace hlo2cpp

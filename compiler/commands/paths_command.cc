#include "compiler/commands/paths_command.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/commands/outputs.h"
#include "compiler/commands/reporter.h"
#include "compiler/host/installation.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// With backslashes, as pkg-config does, so that a shell that reads it again sees one word.
std::string Escaped(llvm::StringRef word) {
  std::string text;
  for (const char c : word) {
    if (c == '\n') {  // A backslash would remove it.
      text += "'\n'";
      continue;
    }
    if (llvm::StringRef(" \t!\"#$&'()*;<>?[\\]`{|}").contains(c)) text += '\\';
    text += c;
  }
  return text;
}

llvm::Error Print(const PathsCommand& command) {
  if (command.cmake_folder) {
    llvm::Expected<std::string> folder = CMakePackageFolder();
    if (!folder) return folder.takeError();
    llvm::outs() << *folder << '\n';
    return FlushReport();
  }
  std::vector<std::string> options;
  if (command.compiler_options) options = CompilerOptions();
  if (command.linker_options) llvm::append_range(options, LinkerOptions());
  llvm::interleave(llvm::map_range(options, Escaped), llvm::outs(), " ");
  llvm::outs() << '\n';
  return FlushReport();
}

}  // namespace

ExitStatus PathsCommand::Run() const {
  llvm::Error error = Print(*this);
  if (!error) return kExitSuccess;
  Reporter("hlo2cpp", llvm::errs()).Report(std::move(error));
  return kExitFailure;
}

}  // namespace hlo2cpp

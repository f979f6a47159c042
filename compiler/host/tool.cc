#include "compiler/host/tool.h"

#include <sys/wait.h>

#include <cstdlib>
#include <cstring>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/host/interrupts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace hlo2cpp {

Tool::Tool(const char* variable, const char* otherwise) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(std::getenv(variable), saver, words);
  if (words.empty()) words.push_back(otherwise);
  words_.assign(words.begin(), words.end());
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name());
  if (path && llvm::sys::fs::can_execute(*path)) path_ = *path;
}

llvm::Error Tool::Run(llvm::ArrayRef<std::string> arguments) const {
  llvm::SmallVector<llvm::StringRef> command(words_.begin(), words_.end());
  llvm::append_range(command, arguments);
  const DeferredInterrupts until_ended;
  std::string failure;
  const auto process = llvm::sys::ExecuteNoWait(path_, command, /*Env=*/{}, /*Redirects=*/{},
                                                /*MemoryLimit=*/0, &failure);
  if (!failure.empty()) return ErrorAt({}, failure);
  const int status = WaitForChild(process.Pid);
  if (status == 0) return llvm::Error::success();
  return ErrorAt({}, WIFEXITED(status) ? "exit status " + std::to_string(WEXITSTATUS(status))
                                       : strsignal(WTERMSIG(status)));
}

}  // namespace hlo2cpp

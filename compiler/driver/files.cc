#include "compiler/driver/files.h"

#include <deque>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error CannotWrite(llvm::StringRef path, const llvm::Twine& reason) {
  return ErrorAt({}, "cannot write '" + path + "': " + reason);
}

std::error_code WriteNewFile(llvm::StringRef path, llvm::StringRef text) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, fs::CD_CreateNew);
  if (error) return error;
  out << text;
  out.close();
  error = out.error();
  out.clear_error();
  return error;
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(llvm::StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) return ErrorAt({}, "cannot read '" + path + "': " + buffer.getError().message());
  return std::move(*buffer);
}

std::string PathIn(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

TemporaryFile::TemporaryFile(std::string path) : path_(std::move(path)) {
  llvm::sys::RemoveFileOnSignal(path_);
}

TemporaryFile::~TemporaryFile() {
  fs::remove(path_);
  llvm::sys::DontRemoveFileOnSignal(path_);
}

llvm::Error ReplaceFiles(llvm::StringRef folder, llvm::ArrayRef<GeneratedFile> files) {
  std::deque<TemporaryFile> drafts;
  for (const GeneratedFile& file : files) {
    const std::string path = PathIn(folder, file.name);
    if (fs::exists(path) && !fs::is_regular_file(path)) {
      return CannotWrite(path, "it is not a regular file");
    }
    llvm::SmallString<32> draft_name;
    fs::createUniquePath(".hlo2cpp-%%%%%%%%%%%%", draft_name, /*MakeAbsolute=*/false);
    const TemporaryFile& draft = drafts.emplace_back(PathIn(folder, draft_name));
    if (const std::error_code error = WriteNewFile(draft.path(), file.text)) {
      return CannotWrite(path, error.message());
    }
  }
  for (const auto& [file, draft] : llvm::zip(files, drafts)) {
    const std::string path = PathIn(folder, file.name);
    if (const std::error_code error = fs::rename(draft.path(), path)) {
      return CannotWrite(path, error.message());
    }
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp

#include "compiler/host/files.h"

#include <unistd.h>

#include <array>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error CannotWrite(llvm::StringRef path, const llvm::Twine& reason) {
  return ErrorAt({}, "cannot write '" + path + "': " + reason);
}

std::error_code WriteNewFile(llvm::StringRef path, llvm::StringRef text) {
  const PrivateCreation may_hold_weights;
  std::error_code error;
  llvm::raw_fd_ostream out(path, error, fs::CD_CreateNew);
  if (error) return error;
  out << text;
  out.close();
  error = out.error();
  out.clear_error();
  return error;
}

// Where writing to a path ends up, and who may then use the file.
struct Destination {
  std::string path;
  mode_t mode;
  std::optional<gid_t> group;
};

llvm::Expected<Destination> DestinationOf(const std::string& path) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status)) {
    if (fs::is_symlink_file(path)) {
      return CannotWrite(path, "it is a link that cannot be followed: " + error.message());
    }
    return Destination{path, static_cast<mode_t>(DEFFILEMODE & ~fs::getUmask()), std::nullopt};
  }
  if (!fs::is_regular_file(status)) return CannotWrite(path, "it is not a regular file");
  llvm::SmallString<128> target;
  if (const std::error_code error = fs::real_path(path, target)) {
    return CannotWrite(path, error.message());
  }
  return Destination{std::string(target), static_cast<mode_t>(status.permissions() & ACCESSPERMS),
                     status.getGroup()};
}

// What fails here, as on a file system without modes, leaves the file more private and no less.
void GrantAccess(const Destination& file) {
  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  const bool has_its_group = !file.group || chown(file.path.c_str(), kSameOwner, *file.group) == 0;
  chmod(file.path.c_str(), has_its_group ? file.mode : file.mode & ~S_IRWXG);
}

llvm::Error CannotRead(llvm::StringRef path, const llvm::Twine& reason) {
  return ErrorAt({}, "cannot read '" + path + "': " + reason);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadStream(fs::file_t file, size_t most_bytes) {
  llvm::SmallVector<char, 0> bytes;
  std::array<char, 65536> piece{};
  while (bytes.size() <= most_bytes) {
    llvm::Expected<size_t> count = fs::readNativeFile(file, piece);
    if (!count) return count.takeError();
    if (*count == 0) break;
    bytes.append(piece.data(), piece.data() + *count);
  }
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes));
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadAnyFile(llvm::StringRef path,
                                                                size_t most_bytes) {
  if (path == "-") return ReadStream(fs::getStdinHandle(), most_bytes);
  if (fs::is_regular_file(path)) return llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path));
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file) return file.takeError();
  auto buffer = ReadStream(*file, most_bytes);
  fs::closeFile(*file);
  return buffer;
}

}  // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(llvm::StringRef path,
                                                             size_t most_bytes) {
  auto buffer = ReadAnyFile(path, most_bytes);
  if (!buffer) return CannotRead(path, llvm::toString(buffer.takeError()));
  return buffer;
}

std::string PathIn(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

TemporaryPath::~TemporaryPath() {
  [[maybe_unused]] const std::error_code ignored =
      fs::is_directory(path_) ? fs::remove_directories(path_) : fs::remove(path_);
}

llvm::Error CheckInputsSurvive(llvm::ArrayRef<std::string> inputs,
                               llvm::ArrayRef<std::string> outputs) {
  for (const std::string& output : outputs) {
    for (const std::string& input : inputs) {
      if (!fs::equivalent(output, input == "-" ? "/dev/stdin" : input)) continue;
      return ErrorAt({}, "the output would overwrite the input '" + input + "'");
    }
  }
  return llvm::Error::success();
}

llvm::Error ReplaceFiles(llvm::StringRef folder, llvm::ArrayRef<GeneratedFile> files) {
  std::vector<Destination> destinations;
  std::deque<TemporaryPath> drafts;
  for (const GeneratedFile& file : files) {
    const std::string path = PathIn(folder, file.name);
    llvm::Expected<Destination> destination = DestinationOf(path);
    if (!destination) return destination.takeError();
    llvm::SmallString<32> draft_name;
    fs::createUniquePath(".hlo2cpp-%%%%%%%%%%%%", draft_name, /*MakeAbsolute=*/false);
    const TemporaryPath& draft =
        drafts.emplace_back(PathIn(llvm::sys::path::parent_path(destination->path), draft_name));
    if (const std::error_code error = WriteNewFile(draft.path(), file.text)) {
      return CannotWrite(path, error.message());
    }
    destinations.push_back(std::move(*destination));
  }
  for (const auto& [destination, draft] : llvm::zip(destinations, drafts)) {
    if (const std::error_code error = fs::rename(draft.path(), destination.path)) {
      return CannotWrite(destination.path, error.message());
    }
    GrantAccess(destination);
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp

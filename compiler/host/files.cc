#include "compiler/host/files.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/host/interrupts.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error CannotWrite(llvm::StringRef path, const llvm::Twine& reason) {
  return ErrorAt({}, "cannot write '" + path + "': " + reason);
}

// Only its owner can read it, since it may hold weights.
std::error_code WriteNewFile(llvm::StringRef path, llvm::StringRef text) {
  int descriptor = -1;
  if (const std::error_code error = fs::openFileForWrite(
          path, descriptor, fs::CD_CreateNew, fs::OF_None, fs::owner_read | fs::owner_write))
    return error;
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << text;
  out.close();
  const std::error_code error = out.error();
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

}  // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(llvm::StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) return CannotRead(path, buffer.getError().message());
  return std::move(*buffer);
}

llvm::Expected<std::string> ReadModuleFile(const std::string& path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (file == nullptr) return CannotRead(path, llvm::sys::StrError());
  std::string bytes;
  // Growing as it goes would at one point take twice the file's size.
  if (uint64_t size = 0; !fs::file_size(path, size))
    bytes.reserve(std::min<uint64_t>(size, kMaxTextBytes));
  std::array<char, 65536> piece{};
  for (int count = 0; (count = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    if (bytes.size() + count > kMaxTextBytes) {
      return ErrorAt({}, "the file is too large; the limit is " + llvm::Twine(kMaxTextBytes >> 20) +
                             " MiB. Pass large constants as parameters");
    }
    bytes.append(piece.data(), piece.data() + count);
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) return CannotRead(path, llvm::sys::StrError());
  if (status != Z_OK) return ErrorAt({}, "the gzip data is cut short or damaged");
  return bytes;
}

std::string PathIn(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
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
  const DeferredInterrupts until_done;
  std::vector<std::pair<std::string, Destination>> drafts;
  std::deque<llvm::FileRemover> removers;
  for (const GeneratedFile& file : files) {
    const std::string path = PathIn(folder, file.name);
    llvm::Expected<Destination> destination = DestinationOf(path);
    if (!destination) return destination.takeError();
    // Not by fs::TempFile, which would also replace any '%' in the name of the user's folder.
    llvm::SmallString<32> name;
    fs::createUniquePath(".hlo2cpp-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
    std::string draft = PathIn(llvm::sys::path::parent_path(destination->path), name);
    removers.emplace_back(draft);
    if (const std::error_code error = WriteNewFile(draft, file.text))
      return CannotWrite(path, error.message());
    drafts.emplace_back(std::move(draft), std::move(*destination));
  }
  for (const auto& [draft, destination] : drafts) {
    if (const std::error_code error = fs::rename(draft, destination.path))
      return CannotWrite(destination.path, error.message());
    GrantAccess(destination);
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp

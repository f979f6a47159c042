#include "compiler/arrays/zip.h"

#include <zip.h>
#include <array>
#include <memory>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/scope_exit.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

constexpr llvm::StringLiteral kMemberMark = "PK\3\4";
constexpr llvm::StringLiteral kEndMark = "PK\5\6";
constexpr llvm::StringLiteral kComment = "Written by hlo2cpp";

llvm::Error Unreadable(zip_error_t* error) {
  return ErrorAt(
      {}, llvm::Twine("it is cut short, damaged or encrypted (") + zip_error_strerror(error) + ")");
}

// The memory follows the data, not the size that is claimed for it.
llvm::Expected<std::string> Extract(zip_t* archive, uint64_t number, uint64_t limit) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, number, 0),
                                                                zip_fclose);
  if (file == nullptr) return Unreadable(zip_get_error(archive));
  std::string contents;
  std::array<char, 65536> piece{};
  while (contents.size() <= limit) {  // It is reading past the end that compares the checksum.
    const int64_t count = zip_fread(file.get(), piece.data(), piece.size());
    if (count < 0) return Unreadable(zip_file_get_error(file.get()));
    if (count == 0) return contents;
    contents.append(piece.data(), count);
  }
  contents.resize(limit);
  return contents;
}

// Writing to memory fails only for the lack of it.
void Require(bool success) {
  if (!success) llvm::report_bad_alloc_error("cannot make a ZIP archive");
}

}  // namespace

bool StartsLikeZip(llvm::StringRef bytes) {
  return StartsWith(bytes, kMemberMark) || StartsWith(bytes, kEndMark);
}

llvm::Expected<std::vector<ZipMember>> ListZipMembers(llvm::StringRef archive) {
  zip_error_t error;
  zip_error_init(&error);
  const auto release_error = AtScopeExit([&] { zip_error_fini(&error); });
  zip_source_t* source = zip_source_buffer_create(archive.data(), archive.size(), 0, &error);
  const std::shared_ptr<zip_t> opened(zip_open_from_source(source, ZIP_RDONLY, &error),
                                      zip_discard);
  if (opened == nullptr) {
    zip_source_free(source);
    return Unreadable(&error);
  }
  std::vector<ZipMember> members;
  for (int64_t number = 0; number < zip_get_num_entries(opened.get(), 0); ++number) {
    zip_stat_t member;
    if (zip_stat_index(opened.get(), number, 0, &member) != 0)
      return Unreadable(zip_get_error(opened.get()));
    members.push_back({member.name, member.size, [opened, number](uint64_t limit) {
                         return Extract(opened.get(), number, limit);
                       }});
  }
  return members;
}

std::string MakeZip(llvm::ArrayRef<ZipInput> members) {
  // libzip deletes an empty archive, which is just an end record: its counts, then its comment.
  if (members.empty()) {
    return kEndMark.str() + std::string(16, 0) + static_cast<char>(kComment.size()) + '\0' +
           kComment.str();
  }
  constexpr uint16_t kFirstDosDate = 0x21;
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_t* archive = zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr);
  Require(archive != nullptr);
  zip_source_keep(memory.get());
  for (const auto& [name, contents] : members) {
    zip_source_t* source = zip_source_buffer(archive, contents.data(), contents.size(), 0);
    const int64_t number = zip_file_add(archive, name.c_str(), source, ZIP_FL_ENC_GUESS);
    Require(number >= 0 && zip_set_file_compression(archive, number, ZIP_CM_STORE, 0) == 0 &&
            zip_file_set_dostime(archive, number, 0, kFirstDosDate, 0) == 0);
  }
  zip_stat_t written;
  Require(zip_set_archive_comment(archive, kComment.data(), kComment.size()) == 0 &&
          zip_close(archive) == 0 && zip_source_stat(memory.get(), &written) == 0);
  std::string bytes(written.size, 0);
  Require(zip_source_open(memory.get()) == 0 &&
          zip_source_read(memory.get(), bytes.data(), bytes.size()) >= 0);
  return bytes;
}

bool IsFromMakeZip(llvm::StringRef archive) {
  return StartsLikeZip(archive) && EndsWith(archive, kComment);
}

}  // namespace hlo2cpp

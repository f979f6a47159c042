#include "compiler/arrays/zip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

constexpr llvm::StringLiteral kMemberMark = "PK\3\4";
constexpr llvm::StringLiteral kEntryMark = "PK\1\2";
constexpr llvm::StringLiteral kEndMark = "PK\5\6";
constexpr llvm::StringLiteral kEnd64Mark = "PK\6\6";
constexpr llvm::StringLiteral kEnd64LocatorMark = "PK\6\7";
constexpr size_t kEndBytes = 22, kEnd64LocatorBytes = 20;
constexpr uint64_t kStored = 0, kDeflated = 8;
constexpr uint64_t kZip64Field = 1, kZip64Version = 45;

// Reads little-endian fields. Past the end it gives zeros, and remembers that.
class Fields {
 public:
  Fields(llvm::StringRef bytes, uint64_t offset) : rest_(bytes) { Skip(offset); }

  llvm::StringRef Bytes(uint64_t count) {
    is_intact_ &= count <= rest_.size();
    const llvm::StringRef bytes = rest_.take_front(is_intact_ ? count : 0);
    rest_ = is_intact_ ? rest_.drop_front(count) : "";
    return bytes;
  }
  uint64_t Number(size_t width) {
    uint64_t number = 0;
    for (const uint8_t byte : llvm::reverse(Bytes(width).bytes())) number = number << 8 | byte;
    return number;
  }
  void Skip(uint64_t count) { Bytes(count); }
  void Expect(llvm::StringRef mark) { is_intact_ &= Bytes(mark.size()) == mark; }

  bool is_intact() const { return is_intact_; }
  bool empty() const { return rest_.empty(); }

 private:
  llvm::StringRef rest_;
  bool is_intact_ = true;
};

llvm::Error Damaged() { return ErrorAt({}, "it is cut short or damaged"); }

// The list of members, which the last record points to.
std::optional<llvm::StringRef> FindDirectory(llvm::StringRef archive) {
  if (archive.size() < kEndBytes) return std::nullopt;
  const size_t end = archive.drop_back(kEndBytes - kEndMark.size()).rfind(kEndMark);
  if (end == llvm::StringRef::npos) return std::nullopt;

  Fields locator(archive, end - kEnd64LocatorBytes);
  locator.Expect(kEnd64LocatorMark);
  locator.Skip(4);
  const bool is_64 = locator.is_intact();
  Fields record(archive, is_64 ? locator.Number(8) : end);
  record.Expect(is_64 ? kEnd64Mark : kEndMark);
  record.Skip(is_64 ? 36 : 8);  // Versions, disks and counts.
  const uint64_t size = record.Number(is_64 ? 8 : 4);
  Fields start(archive, record.Number(is_64 ? 8 : 4));
  const llvm::StringRef directory = start.Bytes(size);
  if (!record.is_intact() || !start.is_intact()) return std::nullopt;
  return directory;
}

// Those of `numbers` that overflowed their 32 bits are given again, in order, in an extra field.
void ReadWideNumbers(llvm::StringRef extra_fields, llvm::ArrayRef<uint64_t*> numbers) {
  for (Fields fields(extra_fields, 0); !fields.empty();) {
    const uint64_t kind = fields.Number(2);
    Fields field(fields.Bytes(fields.Number(2)), 0);
    for (uint64_t* number : numbers) {
      if (kind == kZip64Field && *number == UINT32_MAX) *number = field.Number(8);
    }
  }
}

llvm::Expected<ZipMember> ReadEntry(Fields& entry, llvm::StringRef archive) {
  ZipMember member;
  entry.Expect(kEntryMark);
  entry.Skip(4);  // Versions.
  const bool is_encrypted = entry.Number(2) % 2 != 0;
  const uint64_t method = entry.Number(2);
  entry.Skip(4);  // The time.
  member.crc = static_cast<uint32_t>(entry.Number(4));
  uint64_t stored_size = entry.Number(4);
  member.size = entry.Number(4);
  const uint64_t name_size = entry.Number(2);
  const uint64_t extra_size = entry.Number(2);
  const uint64_t comment_size = entry.Number(2);
  entry.Skip(8);  // The disk and attributes.
  uint64_t offset = entry.Number(4);
  member.name = entry.Bytes(name_size);
  ReadWideNumbers(entry.Bytes(extra_size), {&member.size, &stored_size, &offset});
  entry.Skip(comment_size);

  Fields local(archive, offset);
  local.Expect(kMemberMark);
  local.Skip(22);  // What the directory has said.
  const uint64_t local_name_size = local.Number(2);
  local.Skip(local_name_size + local.Number(2));
  member.stored_bytes = local.Bytes(stored_size);
  if (!entry.is_intact() || !local.is_intact()) return Damaged();
  if (is_encrypted || (method != kStored && method != kDeflated)) {
    return ErrorAt({}, "'" + member.name + "' is encrypted, or compressed otherwise than by NumPy");
  }
  member.is_deflated = method == kDeflated;
  return member;
}

// Stops at an error too. The memory follows the data, not the size that is claimed for it.
std::string Inflate(llvm::StringRef input, uint64_t limit) {
  z_stream stream{};
  int status = inflateInit2(&stream, -MAX_WBITS);  // Negative for data without a header.
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> release(&stream, inflateEnd);
  std::string output;
  std::array<uint8_t, 65536> piece{};
  while (status == Z_OK && output.size() < limit) {
    stream.next_in = input.bytes_begin();
    stream.avail_in = static_cast<uInt>(std::min<size_t>(input.size(), UINT32_MAX));
    stream.next_out = piece.data();
    stream.avail_out = static_cast<uInt>(std::min<uint64_t>(piece.size(), limit - output.size()));
    status = inflate(&stream, Z_NO_FLUSH);
    input = input.drop_front(stream.next_in - input.bytes_begin());
    output += llvm::toStringRef(piece).take_front(stream.next_out - piece.data());
  }
  return output;
}

// A little-endian field.
std::string Field(size_t width, uint64_t number) {
  std::string bytes;
  for (; bytes.size() < width; number >>= 8) bytes += static_cast<char>(number & 0xFF);
  return bytes;
}

std::string WideNumbers(llvm::ArrayRef<uint64_t> numbers) {
  std::string field = Field(2, kZip64Field) + Field(2, 8 * numbers.size());
  for (const uint64_t number : numbers) field += Field(8, number);
  return field;
}

// A last record whose counts, size and offset all defer to ZIP64's.
std::string DeferringEnd() {
  return kEndMark.str() + Field(4, 0) + std::string(12, '\xff') + Field(2, 0);
}

}  // namespace

bool StartsLikeZip(llvm::StringRef bytes) {
  return bytes.take_front(4) == kMemberMark || bytes.take_front(4) == kEndMark;
}

llvm::Expected<std::vector<ZipMember>> ListZipMembers(llvm::StringRef archive) {
  const std::optional<llvm::StringRef> directory = FindDirectory(archive);
  if (!directory) return Damaged();
  std::vector<ZipMember> members;
  for (Fields entries(*directory, 0); !entries.empty();) {
    llvm::Expected<ZipMember> member = ReadEntry(entries, archive);
    if (!member) return member.takeError();
    members.push_back(*member);
  }
  return members;
}

llvm::Expected<std::string> Extract(const ZipMember& member, uint64_t limit) {
  const uint64_t size = std::min(limit, member.size);
  std::string contents = member.is_deflated ? Inflate(member.stored_bytes, size)
                                            : member.stored_bytes.take_front(size).str();
  if (contents.size() != size) return Damaged();
  if (size == member.size &&
      crc32_z(0, llvm::StringRef(contents).bytes_begin(), size) != member.crc) {
    return Damaged();
  }
  return contents;
}

void ZipWriter::Add(llvm::StringRef name, llvm::StringRef contents) {
  constexpr uint64_t kUtf8Name = 1 << 11, kFirstDay = 0x21;
  const uint64_t size = contents.size();
  const std::string version = Field(2, kZip64Version);
  const std::string description =
      version + Field(2, kUtf8Name) + Field(2, kStored) + Field(2, 0) + Field(2, kFirstDay) +
      Field(4, crc32_z(0, contents.bytes_begin(), size)) + Field(4, UINT32_MAX) +
      Field(4, UINT32_MAX) + Field(2, name.size());
  const std::string sizes = WideNumbers({size, size});
  const std::string sizes_and_offset = WideNumbers({size, size, archive_.size()});
  directory_ += kEntryMark.str() + version + description + Field(2, sizes_and_offset.size());
  directory_ += Field(10, 0);  // The comment's size, the disk and attributes.
  directory_ += Field(4, UINT32_MAX) + name.str() + sizes_and_offset;
  archive_ += kMemberMark.str() + description + Field(2, sizes.size()) + name.str() + sizes;
  archive_ += contents;
  ++count_;
}

std::string ZipWriter::Finish() && {
  // NumPy knows an empty archive only by its plain last record.
  if (count_ == 0) return kEndMark.str() + Field(kEndBytes - kEndMark.size(), 0);
  const std::string record = Field(2, kZip64Version) + Field(2, kZip64Version) + Field(8, 0) +
                             Field(8, count_) + Field(8, count_) + Field(8, directory_.size()) +
                             Field(8, archive_.size());
  archive_ += directory_;
  const std::string locator =
      kEnd64LocatorMark.str() + Field(4, 0) + Field(8, archive_.size()) + Field(4, 1);
  archive_ += kEnd64Mark.str() + Field(8, record.size()) + record + locator;
  archive_ += DeferringEnd();
  return std::move(archive_);
}

bool IsFromZipWriter(llvm::StringRef archive) {
  return archive == ZipWriter().Finish() ||
         (StartsLikeZip(archive) && EndsWith(archive, DeferringEnd()));
}

}  // namespace hlo2cpp

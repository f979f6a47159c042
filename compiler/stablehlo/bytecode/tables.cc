#include "compiler/stablehlo/bytecode/tables.h"

#include <array>
#include <optional>
#include <string>

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Quoted;

// That of every portable artifact since StableHLO 0.15.
constexpr uint64_t kVersion = 6;
constexpr size_t kSectionKinds = static_cast<size_t>(SectionId::kProperties) + 1;

struct Section {
  uint8_t id;
  llvm::StringRef bytes;
};

Section ReadSection(Cursor& in) {
  constexpr uint8_t kIsAligned = 0x80;
  constexpr char kPadding = '\xcb';
  const uint8_t header = in.ReadByte();
  const uint64_t size = in.ReadVarint();
  if ((header & kIsAligned) != 0) {
    in.ReadVarint();
    // Only resources are aligned, and they start with a varint that is no padding.
    in.ReadBytes(in.rest().take_while([](char c) { return c == kPadding; }).size());
  }
  return {static_cast<uint8_t>(header & ~kIsAligned), in.ReadBytes(size)};
}

// The sizes come in reverse, and each counts a final zero.
std::vector<llvm::StringRef> ReadStrings(Cursor in) {
  std::vector<uint64_t> sizes(in.ReadCount());
  for (uint64_t& size : llvm::reverse(sizes)) size = in.ReadVarint();
  std::vector<llvm::StringRef> strings;
  strings.reserve(sizes.size());
  for (const uint64_t size : sizes) strings.push_back(in.ReadBytes(size).take_front(size - 1));
  return strings;
}

std::vector<llvm::StringRef> ReadDialects(Cursor& in, const Tables& tables) {
  std::vector<llvm::StringRef> dialects(in.ReadCount());
  for (llvm::StringRef& dialect : dialects) {
    const auto [name, has_version] = in.ReadFlagged();
    dialect = tables.StringAt(in, name);
    if (has_version) ReadNestedSection(in, SectionId::kDialectVersion);
  }
  return dialects;
}

// The rest of `in` is groups of items, each of one dialect.
void ReadGroups(Cursor& in, llvm::ArrayRef<llvm::StringRef> dialects,
                llvm::function_ref<void(llvm::StringRef dialect)> read_item) {
  while (!in.AtEnd()) {
    const uint64_t dialect = in.ReadVarint();
    if (!in.CheckIndex(dialect, dialects.size(), "dialect")) return;
    for (size_t count = in.ReadCount(); count > 0; --count) read_item(dialects[dialect]);
  }
}

void ReadEntries(Cursor sizes, Cursor data, llvm::ArrayRef<llvm::StringRef> dialects,
                 Tables& tables) {
  const size_t attribute_count = sizes.ReadCount();
  sizes.ReadCount();  // The rest are types.
  ReadGroups(sizes, dialects, [&](llvm::StringRef dialect) {
    const auto [size, is_encoded] = sizes.ReadFlagged();
    auto& entries = tables.attributes.size() < attribute_count ? tables.attributes : tables.types;
    entries.push_back({dialect, data.ReadBytes(size), !is_encoded});
  });
}

}  // namespace

Cursor ReadNestedSection(Cursor& in, SectionId id) {
  const Section section = ReadSection(in);
  if (section.id != static_cast<uint8_t>(id)) in.Fail("a section is of the wrong kind");
  return in.Over(section.bytes);
}

Tables ReadTables(Cursor in) {
  Tables tables;
  if (in.ReadBytes(kBytecodeMagic.size()) != kBytecodeMagic) in.Fail("it has no magic number");
  const Location version_location = in.location();
  const uint64_t version = in.ReadVarint();
  tables.producer = in.ReadBytes(in.rest().split('\0').first.size());
  in.ReadByte();
  if (version != kVersion) {
    in.errors().FailAt(version_location, Quoted{tables.producer}, " wrote version ",
                       std::to_string(version), " of MLIR's bytecode, and hlo2cpp reads version ",
                       kVersion, "; serialize the module for StableHLO 1.0.0");
  }

  std::array<std::optional<llvm::StringRef>, kSectionKinds> sections;
  while (!in.AtEnd()) {
    Cursor start = in;
    const auto [id, bytes] = ReadSection(in);
    if (!start.CheckIndex(id, kSectionKinds, "section")) break;
    if (sections[id]) start.Fail("section ", id, " comes twice");
    sections[id] = bytes;
  }
  const auto section = [&](SectionId id) {
    const std::optional<llvm::StringRef>& bytes = sections[static_cast<size_t>(id)];
    if (!bytes) in.Fail("it lacks section ", static_cast<int64_t>(id));
    return in.Over(bytes.value_or(in.rest()));
  };

  tables.strings = ReadStrings(section(SectionId::kStrings));
  Cursor names = section(SectionId::kDialects);
  const std::vector<llvm::StringRef> dialects = ReadDialects(names, tables);
  names.ReadCount();  // Of all the names of ops.
  ReadGroups(names, dialects, [&](llvm::StringRef dialect) {
    tables.op_names.push_back({dialect, tables.StringAt(names, names.ReadFlagged().value)});
  });
  const Cursor sizes = section(SectionId::kEntrySizes);
  ReadEntries(sizes, section(SectionId::kEntries), dialects, tables);
  Cursor properties = section(SectionId::kProperties);
  tables.properties.resize(properties.ReadCount());
  for (llvm::StringRef& bytes : tables.properties) bytes = properties.ReadBlob();
  tables.ops = section(SectionId::kOps).rest();
  return tables;
}

}  // namespace hlo2cpp::stablehlo

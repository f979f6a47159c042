// The sections of a bytecode file, and the tables in them to which its ops refer by number.
#ifndef HLO2CPP_COMPILER_STABLEHLO_BYTECODE_TABLES_H_
#define HLO2CPP_COMPILER_STABLEHLO_BYTECODE_TABLES_H_

#include <cstdint>
#include <vector>

#include "compiler/stablehlo/bytecode/cursor.h"

namespace hlo2cpp::stablehlo {

inline constexpr llvm::StringLiteral kBytecodeMagic = "ML\xefR";

enum class SectionId : uint8_t {
  kStrings,
  kDialects,
  kEntries,
  kEntrySizes,
  kOps,
  kResources,
  kResourceSizes,
  kDialectVersion,
  kProperties,
};

struct OpName {
  llvm::StringRef dialect;
  llvm::StringRef name;
};

// An attribute or a type, yet to be decoded.
struct Entry {
  llvm::StringRef dialect;
  llvm::StringRef bytes;
  bool is_text;  // Its dialect has no encoding for it.
};

struct Tables {
  llvm::StringRef producer;
  std::vector<llvm::StringRef> strings;
  std::vector<OpName> op_names;
  std::vector<Entry> attributes;
  std::vector<Entry> types;
  std::vector<llvm::StringRef> properties;
  llvm::StringRef ops;

  llvm::StringRef ReadString(Cursor& in) const { return StringAt(in, in.ReadVarint()); }
  llvm::StringRef StringAt(Cursor& in, uint64_t index) const {
    return in.CheckIndex(index, strings.size(), "string") ? strings[index] : "";
  }
};

// `in` is at the magic number.
Tables ReadTables(Cursor in);

// The contents of the section that comes next, which must be of this kind.
Cursor ReadNestedSection(Cursor& in, SectionId id);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_BYTECODE_TABLES_H_

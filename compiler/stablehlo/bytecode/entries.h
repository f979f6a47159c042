// Decodes the attributes and types of the builtin and VHLO dialects, each when it is first used.
// Any other is opaque or unsupported, which matters only if an op needs it.
#ifndef HLO2CPP_COMPILER_STABLEHLO_BYTECODE_ENTRIES_H_
#define HLO2CPP_COMPILER_STABLEHLO_BYTECODE_ENTRIES_H_

#include <cstdint>
#include <vector>

#include "compiler/stablehlo/bytecode/tables.h"
#include "compiler/stablehlo/tree/tree.h"

namespace hlo2cpp::stablehlo {

// No function gives null, even after an error.
class Entries {
 public:
  Entries(const Tables& tables, Tree& tree);

  const Attribute* AttributeAt(Cursor& in, uint64_t index);
  const Type* TypeAt(Cursor& in, uint64_t index);
  const Attribute* ReadAttribute(Cursor& in) { return AttributeAt(in, in.ReadVarint()); }
  const Type* ReadType(Cursor& in) { return TypeAt(in, in.ReadVarint()); }
  std::vector<const Type*> ReadTypes(Cursor& in);

  // Whether it is what VHLO has in place of an attribute that is left out.
  bool IsAbsent(const Attribute& attribute) const { return attribute.type == none_; }

 private:
  bool Enter(Cursor& in);
  const Attribute* DecodeBuiltinAttribute(Cursor in);
  const Attribute* DecodeVhloAttribute(Cursor in);
  const Type* DecodeBuiltinType(Cursor in);
  const Type* DecodeVhloType(Cursor in);

  const Attribute* ReadCollection(Cursor& in, Attribute::Kind kind);
  const Attribute* ReadNumber(Cursor& in);
  const Attribute* ReadElements(Cursor& in);
  const Attribute* ReadEnumerator(Cursor& in, llvm::StringRef names);
  const Attribute* ReadFilePlace(Cursor& in, bool is_range);
  const Type* ReadTensor(Cursor& in, bool has_encoding);
  const Type* ReadFunction(Cursor& in);
  const Type* ReadTuple(Cursor& in);
  const Type* UnknownType(llvm::StringRef dialect, uint64_t code);

  const Tables& tables_;
  Tree& tree_;
  const Attribute* opaque_;
  const Type* none_;
  std::vector<const Attribute*> attributes_;
  std::vector<const Type*> types_;
  int64_t depth_ = 0;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_BYTECODE_ENTRIES_H_

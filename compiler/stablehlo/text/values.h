// Reads the types, attributes and locations of MLIR's text.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TEXT_VALUES_H_
#define HLO2CPP_COMPILER_STABLEHLO_TEXT_VALUES_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/stablehlo/text/scanner.h"
#include "compiler/stablehlo/tree/tree.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::stablehlo {

// A function that reads one thing never gives null, even after an error.
class ValueReader {
 public:
  using Entries = std::vector<NamedAttribute>;

  ValueReader(Scanner& in, Tree& tree) : in_(in), tree_(tree), opaque_(tree.Add(Attribute{})) {}

  const Type* ReadType();
  // One or more, between commas.
  std::vector<const Type*> ReadTypes();
  // What follows an arrow: one type, or any number in parentheses.
  std::vector<const Type*> ReadResultTypes();

  const Attribute* ReadAttribute();
  // An attribute without a type, as an op's own syntax has them: `3`, `[[0, 1]]` or `HIGHEST`.
  const Attribute* ReadBareAttribute();
  void ReadDictionary(Entries& entries);
  // `[b, 0, f]x[0, i, o]->[b, 0, f]`, as the nine attributes that say the same.
  void ReadConvolutionDims(Entries& entries);
  llvm::StringRef ReadString() { return tree_.Save(in_.ReadString()); }
  llvm::StringRef ReadSymbol();

  // Null unless `loc(...)` comes next.
  const Attribute* ReadOptionalPlace();

  // `#name = attribute` or `!name = type`.
  void ReadAliasDefinition();
  // `{-# ... #-}`, which has the data of the `dense_resource`s before it.
  void ReadResources();

 private:
  Type ReadTensorType();
  const Attribute* ReadNumber();
  const Attribute* ReadDense();
  const Attribute* ReadDenseResource();
  const Attribute* ReadDenseArray();
  const Attribute* ReadAliasOrDialectAttribute();
  void ReadResource(llvm::StringRef name);
  const Attribute* ReadPlace();
  const Attribute* ReadAliasOfPlace();

  Scanner& in_;
  Tree& tree_;
  const Attribute* opaque_;
  llvm::StringMap<const Type*> type_aliases_;
  llvm::StringMap<const Attribute*> aliases_;
  // Those of locations may be used before they are defined, and are opaque until then.
  llvm::StringMap<Attribute*> awaited_aliases_;
  llvm::StringMap<std::vector<Attribute*>> awaited_resources_;
  int64_t depth_ = 0;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TEXT_VALUES_H_

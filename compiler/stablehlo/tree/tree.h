// MLIR's generic structure, which the bytecode reader and the text parser both fill. Ops have the
// names of StableHLO's text, and the attributes of its bytecode, where dimension numbers are
// separate lists. Nothing here says that an op makes sense: the converter checks that.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TREE_TREE_H_
#define HLO2CPP_COMPILER_STABLEHLO_TREE_TREE_H_

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/shape.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::stablehlo {

inline constexpr int64_t kDynamicSize = -1;
// Many ops can share one dictionary, so without a limit their attributes could outgrow the file.
inline constexpr size_t kMaxAttributes = 64;

struct Type {
  enum class Kind : uint8_t { kArray, kTuple, kFunction, kUnsupported };

  Kind kind = Kind::kArray;  // A scalar or a token is an array of rank 0.
  ElementType element = ElementType::kF32;
  Dims dims = {};
  std::vector<const Type*> members = {};  // Of a tuple, or a function's inputs.
  std::vector<const Type*> results = {};  // Of a function.
  std::string refusal = {};               // Why it is unsupported, for the op that has it.
};

struct Attribute;

struct NamedAttribute {
  llvm::StringRef name;
  const Attribute* value;
};

// Attributes and types may be shared, and so be far larger as trees than in the file.
struct Attribute {
  enum class Kind : uint8_t {
    kOpaque,      // One that nothing reads, such as a sharding.
    kUnit,        // It only is there or not.
    kNumber,      // `bits`, of `type`. A boolean is one too.
    kString,      // `text`. So are symbols and enumerators.
    kType,        // `type`.
    kList,        // `entries`, without names.
    kDictionary,  // `entries`.
    kElements,    // A tensor of `type`, whose data is `text`. One element stands for all.
    kElided,      // A tensor of `type` that was printed without its data.
    kNamedPlace,  // A location: the name `text`, round the only one of `entries`.
    kFilePlace,   // A location: line `bits` of the file `text`.
  };

  Kind kind = Kind::kOpaque;
  llvm::StringRef text = {};
  const Type* type = nullptr;
  uint64_t bits = 0;
  std::vector<NamedAttribute> entries = {};

  bool Is(Kind other) const { return kind == other; }
};

// The `bits` of a tensor that the text spells as `array<i64: 1, 2>`.
inline constexpr uint64_t kWrittenAsArray = 1;

struct Value {
  const Type* type;
  const Attribute* place = nullptr;  // A block argument's location, if it has one.
  llvm::StringRef name = {};         // In text, without the `%`.
};

struct Operation;

// StableHLO's regions have one block. That of a declaration has no ops.
struct Region {
  std::vector<const Value*> arguments;
  std::vector<Operation> operations;
};

struct Operation {
  llvm::StringRef name;
  Location location;                 // In the file.
  const Attribute* place = nullptr;  // In the user's program, if it is known.
  llvm::SmallVector<const Value*, 2> operands = {};
  llvm::SmallVector<const Value*, 1> results = {};
  std::vector<NamedAttribute> attributes = {};
  std::vector<Region> regions = {};
};

// Owns the nodes. They may also refer to the file's bytes.
class Tree {
 public:
  const Type* Add(Type type) { return &types_.emplace_back(std::move(type)); }
  Attribute* Add(Attribute attribute) { return &attributes_.emplace_back(std::move(attribute)); }
  const Value* Add(Value value) { return &values_.emplace_back(value); }
  llvm::StringRef Save(std::string text) { return strings_.emplace_back(std::move(text)); }

  const Attribute* AddString(llvm::StringRef text);
  const Attribute* AddNumber(ElementType type, uint64_t bits);
  const Attribute* AddIntegers(llvm::ArrayRef<int64_t> values);

  // Whether any type has one.
  bool HasDynamicSizes() const;

  Region& top() { return top_; }

 private:
  std::deque<Type> types_;
  std::deque<Attribute> attributes_;
  std::deque<Value> values_;
  std::deque<std::string> strings_;
  Region top_;
};

// Null if there is none.
const Attribute* Find(llvm::ArrayRef<NamedAttribute> attributes, llvm::StringRef name);
// Empty unless there is one, and it is a string.
llvm::StringRef FindString(llvm::ArrayRef<NamedAttribute> attributes, llvm::StringRef name);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TREE_TREE_H_

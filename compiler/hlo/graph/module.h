// The graph. A module is a list of computations, and a computation a list of instructions. In both
// lists whatever is used comes before its users, so one loop visits a graph of any depth.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_MODULE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_MODULE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/attributes.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/opcode.h"
#include "compiler/hlo/graph/shape.h"
#include "llvm/ADT/SmallVector.h"

namespace hlo2cpp {

struct Computation;

// Where an instruction came from. What a pass makes inherits the origin of what it replaces.
struct Origin {
  std::string name;  // Passes need not keep names unique; printers make them so.
  Location location;
  std::string source;         // "model.py:12", where metadata gives it. Untrusted text.
  std::string scope = {};     // "encoder/attention": the user's layers and named scopes. Likewise.
  std::string function = {};  // "layer_norm": the user's function that it is in. Likewise.
  std::string path = {};  // "params['w'][0]": where an argument or a result is nested. Likewise.
};

struct Instruction {
  Opcode opcode;
  Shape shape;
  llvm::SmallVector<Instruction*, 2> operands;
  Attributes attributes;
  // while: condition, body. conditional: the branches, true before false. select-and-scatter:
  // select, scatter. Any other opcode has at most one.
  llvm::SmallVector<Computation*, 2> callees;
  Origin origin;

  bool Is(Opcode other) const { return opcode == other; }
  ElementType type() const { return shape.type(); }
  const std::string& name() const { return origin.name; }
  Instruction* operand(size_t i) const { return operands[i]; }

  template <typename T>
  const T& Get() const {
    return std::get<T>(attributes);
  }
  template <typename T>
  const T* GetIf() const {
    return std::get_if<T>(&attributes);
  }
  const Dims& dimensions() const { return Get<Dimensions>().dims; }
  // The value of a constant that has one; otherwise null.
  const Literal* literal() const {
    const auto* constant = GetIf<ConstantValue>();
    return constant != nullptr ? constant->literal.get() : nullptr;
  }
};

struct Computation {
  std::string name;
  Location location;
  std::vector<std::unique_ptr<Instruction>> instructions;
  std::vector<Instruction*> parameters;  // By number.
  Instruction* root = nullptr;
};

// A result that may share its buffer with an argument. Both count leaves, as the C interface does.
struct Alias {
  int64_t result;
  int64_t argument;
};

struct ElidedConstantInfo {
  std::string computation;
  Origin origin;
  Shape shape;
  // Its number among the library's weights, which an instance is given once, if it is no argument.
  std::optional<int64_t> weight = {};
};

// What may be assumed of floating-point values; docs/numerics.md has the contract.
enum class Arithmetic : uint8_t {
  kExact,  // Nothing: each elementwise op rounds as written.
  kFast,   // None is NaN or infinite, and neither the sign of zero nor the last bit matters.
};

// A parameter that the module itself marks as state.
struct KeptParameter {
  const Instruction* parameter;
  std::shared_ptr<const Literal> initial;  // Null for zeros.
};

// What the sizes must satisfy, beyond the range of each variable.
struct SizeAssertion {
  bool AlwaysHolds() const { return is_equality ? lhs == rhs : IsAtMost(lhs, rhs); }

  Extent lhs;
  Extent rhs;
  bool is_equality = false;  // Otherwise lhs is at most rhs.
  std::string reason = {};   // For the user, as in "for the slice at model.py:12". Untrusted text.
};

// How a global array is cut into equal tiles, of which each rank holds one.
struct Tiling {
  Dims counts;  // Of tiles along each dimension.
  // In row-major order of the tiles, with the ranks that hold the same one together.
  std::vector<int64_t> ranks;
};

// Of the entry's arrays, by position. Each list is empty, or has a place for every leaf.
struct Tilings {
  std::vector<std::optional<Tiling>> arguments;
  std::vector<std::optional<Tiling>> results;
};

struct Module {
  std::string name;
  std::vector<std::unique_ptr<Computation>> computations;
  Computation* entry = nullptr;
  std::vector<Alias> aliases;
  std::vector<Extent> sizes;  // The variables that are chosen at run time.
  std::vector<SizeAssertion> size_assertions;
  // In order of appearance in the text. One stays here, an argument, even if it is never used.
  // The weights come last.
  std::vector<ElidedConstantInfo> elided_constants;
  std::vector<KeptParameter> kept_parameters;  // Until the module is bound.
  int64_t device_count = 1;                    // Replicas times partitions.
  Arithmetic arithmetic = Arithmetic::kExact;
  // Whether the entry's last result is the token of passes/normalize/order_effects.h, which no
  // caller sees.
  bool returns_effect_token = false;
  int64_t partition_count = 1;
  // Whether its header says that it is what each device runs, which collectives also show.
  bool is_partitioned = false;
  Tilings tilings = {};
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_MODULE_H_

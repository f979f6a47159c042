// The loop IR: a kernel is a tree of loops whose blocks hold ops in static single assignment.
//
// Values have register types: pred, and integers and floats of 32 and 64 bits. Narrower types are
// widened by loads and rounded by explicit ops. An array of preds is one of bytes, and an array of
// complex numbers is one of their parts.
#ifndef HLO2CPP_COMPILER_LOOPS_IR_H_
#define HLO2CPP_COMPILER_LOOPS_IR_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/index/index.h"

namespace hlo2cpp {

struct Buffer;
struct Op;
using Block = std::vector<std::unique_ptr<Op>>;

ElementType RegisterType(ElementType type);

// The lanes of a vector loop. The target decides how many there are: a power of two up to `cap`.
struct Lanes {
  int cap = 0;        // 0 for a scalar.
  bool wide = false;  // Whether the loop has 64-bit values, so that 32-bit ones fill half a vector.

  explicit operator bool() const { return cap != 0; }
  auto Fields() const { return std::tie(cap, wide); }
};

// In indices within a vector loop: its number of lanes.
inline constexpr VariableId kLaneCount = -1;

// In the `bits` of a multiply-add.
inline constexpr uint64_t kNegatesProduct = 1;
inline constexpr uint64_t kNegatesAddend = 2;
inline constexpr uint64_t kRoundsOnce = 4;  // Even on a target that lacks the instruction.
// Of a power: no vector computes the same value, so the two need not agree to the last bit.
inline constexpr uint64_t kHasNoVectorTwin = 1;
// Of a division by a constant: exact_reciprocals.h has proved that it needs no divider.
inline constexpr uint64_t kHasExactReciprocal = 1;
// Of a rounding to bf16: a NaN has nothing in the bits that are dropped.
inline constexpr uint64_t kHasNarrowNans = 1;

struct Loop {
  enum class Order : uint8_t {
    kParallel,   // Iterations are independent.
    kReduction,  // They only add, in any order, to variables that have a monoid.
    kScan,       // Likewise to one variable, whose every value is used.
    kSequential,
  };

  VariableId variable = 0;
  Index begin;
  Index end;
  Order order = Order::kParallel;
  int64_t multiple =
      1;  // Where the bounds are not constants, what their distance is a multiple of.
  // A vector loop advances by `unroll` vectors. The last of a partial one may lack lanes, which
  // its loads and stores leave out.
  int unroll = 1;
  bool is_partial = false;
  // Counting costs as much as its body, so the C++ compiler is asked to unroll it.
  bool is_light = false;
  // Its body is one load and one store, both contiguous; or one loop of those that transposes.
  bool is_copy = false;

  std::optional<int64_t> trips() const;
  int64_t max_trips() const { return end.range().max - begin.range().min; }
  Index index() const {
    return Index::Variable(variable, {begin.range().min, end.range().max - 1});
  }
};

struct Op {
  enum class Kind : uint8_t {
    // Values.
    kConstant,  // `bits`.
    kIndex,     // `index`, plus `stride` for each lane.
    kInRange,   // Whether `index` is in `range`.
    kLoad,      // From `array` at `index`, plus `stride` for each lane.
    kMember,    // Member number `bits` of each of the groups of `stride` elements from `index` on.
    kGather,    // From `array` at a vector of offsets.
    kWords,     // Likewise the 32 bits from each element on, where `array` has `bits` elements.
    kCompute,   // `opcode`, elementwise, as HLO defines it.
    kRound,     // To the nearest value of the float type `narrow`; or wraps to the integer type.
    kEncode,    // The bits that a value has as the float type `narrow`.
    kDecode,    // The reverse.
    kSplat,
    kFold,    // Combines a vector's lanes by the monoid `opcode`.
    kPrefix,  // In each lane, the same for the lanes up to it. Its second operand is the identity.
    kLast,    // The last lane, in every lane. As a scalar, the value that every lane has.
    kActive,  // Which lanes of a partial loop are within its bounds.
    kBind,    // Makes an integer that lies in `range` the value of the variable that is `index`.
    // Accumulators.
    kVariable,  // Starts as its operand. `opcode` is its monoid, or kCopy for none.
    kRead,
    kAssign,  // (variable, value)
    // Statements.
    kStore,  // Like kLoad. Several operands are interleaved.
    kFor,
    kIf,
  };

  Kind kind;
  ElementType type = ElementType::kToken;
  llvm::SmallVector<Op*, 3> operands = {};
  Lanes lanes = {};
  Opcode opcode = Opcode::kCopy;
  Direction direction = Direction::kEq;
  ElementType narrow = ElementType::kToken;
  uint64_t bits = 0;
  int array = -1;
  Index index = {};
  int64_t stride = 0;
  Range range = {};
  std::string name = {};  // Of the HLO instruction that it stands for, if any.
  Loop loop = {};
  Block body = {};

  bool Is(Kind other) const { return kind == other; }
  bool Computes(Opcode other) const { return kind == Kind::kCompute && opcode == other; }
  bool IsValue() const { return kind < Kind::kVariable; }
  bool HasBody() const { return kind >= Kind::kFor; }
  VariableId bound_variable() const {
    return static_cast<VariableId>(index.terms()[0].atom->number);
  }
  // The constant that this is, or that it splats; otherwise null.
  const Op* AsConstant() const;
  // Everything but the body.
  Op Header() const;
};

struct Array {
  const Buffer* buffer;
  std::string name;
  ElementType type;
  int64_t element_count;
  bool is_written = false;
  bool may_overlap = false;  // With another array, which an iteration reads where it writes.
};

struct IndexParameter {
  VariableId variable;
  std::string name;
};

struct Kernel {
  Arithmetic arithmetic = Arithmetic::kExact;
  std::vector<IndexParameter> index_parameters;
  std::vector<Array> arrays;
  Block body;
  const Op* result = nullptr;  // What it returns, if anything.
  // If above 1, the last two index parameters are a range of tasks, and ranges may run at once.
  int64_t task_count = 1;
  VariableId next_variable = 0;

  Index AddIndexParameter(std::string name, Range range);
};

// Visits every op, each before those in its body.
void Walk(const Block& block, llvm::function_ref<void(const Op&)> visit);
int64_t CountOps(const Block& block);
bool HasLoop(const Block& block);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_IR_H_

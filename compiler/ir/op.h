// The ops of the IR. A function is a tree of blocks, whose ops are in static single assignment.
// Each kind of op has a struct of its own here, which says what its operands and blocks are.
//
// Values have register types: pred, and integers and floats of 32 and 64 bits. Narrower types are
// widened by loads and rounded by explicit ops. Only a vector loop may use integers of 8 or 16
// bits, if all its vectors do. Indices are not values but expressions, in variables that loops,
// parameters and Bind define.
#ifndef HLO2CPP_COMPILER_IR_OP_H_
#define HLO2CPP_COMPILER_IR_OP_H_

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/ir/buffer.h"
#include "compiler/ir/kernel_record.h"
#include "compiler/routines/routine.h"

namespace hlo2cpp::ir {

struct Function;
struct Op;
using Block = std::vector<std::unique_ptr<Op>>;

using hlo2cpp::operator==;  // Compares any two structs by their Fields().

ElementType RegisterType(ElementType type);

// The lanes of a vector. The target decides how many there are: a power of two up to `cap`.
struct Lanes {
  int cap = 0;    // 0 for a scalar.
  int bits = 32;  // Of the loop's widest values. Beside 64-bit ones, the rest fill half a vector.

  explicit operator bool() const { return cap != 0; }
  bool is_narrow() const { return bits < 32; }
  auto Fields() const { return std::tie(cap, bits); }
};

// In indices within a vector loop: its number of lanes.
inline constexpr VariableId kLaneCount = -1;

// Defines an index variable.
struct Binding {
  VariableId id = 0;
  std::string name = {};  // May be empty.
  auto Fields() const { return std::tie(id); }
};

struct NoFields {
  static std::tuple<> Fields() { return {}; }
};

// Values. Where one has a `stride`, each lane is that much further on than the last.

struct Constant {
  uint64_t bits;
  auto Fields() const { return std::tie(bits); }
};

struct IndexValue {
  Index index;
  Extent stride = 0;
  auto Fields() const { return std::tie(index, stride); }
};

struct InRange {
  Index index;
  Bounds range;
  auto Fields() const { return std::tie(index, range); }
};

// (value) Makes an integer that lies in `range` the value of an index variable.
struct Bind {
  Binding variable;
  Bounds range;
  auto Fields() const { return std::tie(variable, range); }
};

struct Load {
  Access access;
  Extent stride = 0;
  bool may_quiet_nans = false;
  auto Fields() const { return std::tie(access, stride, may_quiet_nans); }
};

// A Load with a stride of `group_size`, which may also read the rest of each lane's group, such as
// the other coordinates of a point. `member` is the place of the wanted element in its group.
struct LoadMember {
  Access access;
  int64_t group_size;
  int64_t member;
  auto Fields() const { return std::tie(access, group_size, member); }
};

// (offsets) They are s32, or in lanes of bytes u8.
struct Gather {
  const Buffer* buffer;
  int64_t table_size = 0;  // If not 0, the buffer's size, which is small enough for shuffles.
  auto Fields() const { return std::tie(buffer, table_size); }
};

// (offsets) The 32 bits from each narrow element on, as far as the first `element_count` reach.
struct GatherWords {
  const Buffer* buffer;
  int64_t element_count;
  auto Fields() const { return std::tie(buffer, element_count); }
};

// (operands...) An elementwise op as HLO defines it, other than those that follow.
struct Compute {
  Opcode opcode;
  Arithmetic arithmetic = Arithmetic::kExact;
  auto Fields() const { return std::tie(opcode, arithmetic); }
};

// (lhs, rhs)
struct Compare {
  Direction direction;
  auto Fields() const { return std::tie(direction); }
};

// (a, b, c)
struct MultiplyAdd {
  bool must_fuse = false;  // Otherwise a target that lacks the instruction may round twice.
  bool negates_product = false;
  bool negates_addend = false;
  auto Fields() const { return std::tie(must_fuse, negates_product, negates_addend); }
};

// (dividend, divisor) The divisor is a constant that lower/exact_reciprocals.h has approved.
struct DivideByConstant : NoFields {};

// (dividends, divisor) Of a vector of integers by one scalar, which makes it a multiplication.
struct DivideByScalar {
  Opcode opcode;  // kDivide or kRemainder.
  auto Fields() const { return std::tie(opcode); }
};

// (lhs, rhs) In narrow lanes, what the op gives with no limit on width, brought back into the type.
struct Saturating {
  enum class Function : uint8_t { kAdd, kSubtract, kAverage };  // The last is (lhs + rhs + 1) / 2.

  Function function;
  auto Fields() const { return std::tie(function); }
};

// (value) To the nearest value of a narrow float type; or wraps to a narrow integer type.
struct Round {
  ElementType narrow;
  bool has_narrow_nans = false;  // Whether a NaN has nothing in the bits that are dropped.
  auto Fields() const { return std::tie(narrow, has_narrow_nans); }
};

// (value) The bits that it has in a narrow type.
struct Encode {
  ElementType narrow;
  auto Fields() const { return std::tie(narrow); }
};

// (bits) The reverse. It ignores the higher bits.
struct Decode {
  ElementType narrow;
  auto Fields() const { return std::tie(narrow); }
};

// (scalar)
struct Splat : NoFields {};

// (vector) Combines the lanes into a scalar.
struct FoldLanes {
  Opcode monoid;
  auto Fields() const { return std::tie(monoid); }
};

// (vector, identity) Each lane combined with those before it.
struct ScanLanes {
  Opcode monoid;
  auto Fields() const { return std::tie(monoid); }
};

// (vector) The last lane, in every lane. As a scalar, the value that all the lanes have.
struct LastLane : NoFields {};

// Which lanes of a partial loop are within its bounds.
struct ActiveLanes : NoFields {};

// Values that are carried round a loop, or out of a branch.

// (initial value) With a monoid, it is only ever combined with other values by that.
struct Variable {
  std::optional<Opcode> monoid;
  auto Fields() const { return std::tie(monoid); }
};

// (variable)
struct Read : NoFields {};

// (variable, value)
struct Assign : NoFields {};

// Memory.

struct Allocate {
  const Buffer* buffer;
  auto Fields() const { return std::tie(buffer); }
};

// (values...) Several vectors are interleaved. It keeps the low bits of an integer.
struct Store {
  Access access;
  Extent stride = 0;
  bool rounds = false;  // Otherwise a float must be one of the buffer's type already.
  auto Fields() const { return std::tie(access, stride, rounds); }
};

// Of `count` elements, from these two on.
struct Copy {
  Access source;
  Access target;
  Index count;
  bool by_element = false;  // Which lets the C++ compiler keep a small array in registers.
  auto Fields() const { return std::tie(source, target, count, by_element); }
};

// Of a matrix whose rows lie `source_stride` apart, to one whose rows lie `target_stride` apart.
struct CopyTransposed {
  Access source;
  Access target;
  Index rows;  // Of the source.
  Index columns;
  Extent source_stride;
  Extent target_stride;
  auto Fields() const {
    return std::tie(source, target, rows, columns, source_stride, target_stride);
  }
};

// Control flow.

// {body} A vector loop if the op has lanes.
struct For {
  enum class Order : uint8_t {
    kParallel,   // Iterations are independent.
    kReduction,  // They only add, in any order, to variables that have a monoid.
    kScan,       // Likewise to one variable, whose every value is used.
    kSequential,
  };

  Index begin;
  Index end;
  Order order = Order::kParallel;
  Binding variable = {};
  int64_t multiple = 1;  // If the bounds are not constants, what their distance is a multiple of.
  int vectors = 1;       // That one iteration of a vector loop advances by.
  // Whether the last iteration may lack lanes, which its loads and stores then leave out.
  bool is_partial = false;
  // Whether an iteration may be done again. The last of a vector loop then goes back as far as it
  // must to fill its lanes, which is cheaper than leaving some out.
  bool may_repeat = false;
  bool hints_unrolling = false;      // To the C++ compiler.
  bool is_copy = false;              // It is to become a Copy or a CopyTransposed.
  std::optional<Extent> limit = {};  // What the variable stays below, whatever `end` says.

  // They may still depend on the sizes. The loop then makes length() trips, which may be 0.
  bool has_constant_bounds() const { return begin.is_constant() && end.is_constant(); }
  // Whether `end` is known never to come before `begin`.
  bool goes_forward() const { return has_constant_bounds() || length().range().min >= 0; }
  std::optional<int64_t> trips() const;  // If both bounds are numbers.
  Index length() const { return end - begin; }
  Bounds bounds() const;  // Of the variable.
  int64_t max_trips() const;
  Index index() const { return Index::Variable(variable.id, bounds()); }
  auto Fields() const {
    return std::tie(begin, end, order, variable, multiple, vectors, is_partial, may_repeat,
                    hints_unrolling, is_copy, limit);
  }
};

// Threads repay their handoff at the sizes where `work` is at least `least`.
struct ThreadThreshold {
  Extent work = 0;
  int64_t least = 0;
  bool is_always_met() const { return work.min() >= least; }
  auto Fields() const { return std::tie(work, least); }
};

// {body} Runs it on the instance's threads, for ranges [first, end) that hold each task once.
struct ParallelFor {
  Extent task_count;  // At least 1.
  Binding first;
  Binding end;
  ThreadThreshold threshold = {};
  auto Fields() const { return std::tie(task_count, first, end, threshold); }
};

// Loop state that alternates between two buffers, which trade places after each trip. When the loop
// ends, `current` is where it began, and holds the last state.
struct DoubleBuffer {
  const Buffer* current;
  const Buffer* next;
  auto Fields() const { return std::tie(current, next); }
};

// {body} Repeats it until a BreakUnless says otherwise, or for `trips`.
struct While {
  std::vector<DoubleBuffer> double_buffers;
  std::optional<Extent> trips;
  auto Fields() const { return std::tie(double_buffers, trips); }
};

// (pred) Leaves the While whose body it is in, unless the pred holds, or any lane of it does. So a
// While in a kernel must be one that further trips leave as it is.
struct BreakUnless : NoFields {};

// (conditions...) {branches...} Runs the first branch whose condition holds. A further one is
// `else`.
struct If : NoFields {};

// (pred) Ends a block or a function that gives an answer.
struct Yield : NoFields {};

// Calls.

// A pred, if the callee ends in a Yield.
struct Call {
  Function* callee;
  std::vector<Index> indices;
  std::vector<Access> arguments;  // Where each of the callee's buffers starts.
  auto Fields() const { return std::tie(callee, indices, arguments); }
};

// The signature of a block that a routine calls.
struct Callback {
  enum class Role : uint8_t {
    kPrologue,    // (batch, row_begin, row_end, column_begin, column_end) Fills `block`.
    kEpilogue,    // The same indices.
    kComparator,  // (first, second) Ends in a Yield.
  };

  Role role;
  std::vector<Binding> parameters;
  const Buffer* block = nullptr;  // It stands for an operand, as GemmPrologue describes.
  auto Fields() const { return std::tie(role, parameters, block); }
};

// {a block for each callback}
struct CallRoutine {
  const Routine* routine;
  std::vector<Access> operands;  // Their first elements. One may be a prologue's block.
  std::vector<Access> results;
  std::vector<Callback> callbacks = {};
  const Buffer* shared_scratch = nullptr;  // These two may be null.
  const Buffer* worker_scratch = nullptr;
  bool uses_threads = false;  // If so, every worker lends it the same part of its scratch.
  ThreadThreshold threshold = {};
  Index tile_size = 0;  // If the routine is for a tile, how much of that this call computes.
  auto Fields() const {
    return std::tie(routine, operands, results, callbacks, shared_scratch, worker_scratch,
                    uses_threads, threshold, tile_size);
  }
};

// Of a function that --custom-call has bound. If that fails, the run ends.
struct CallUser {
  const Instruction* op;
  std::vector<const Buffer*> operands;
  std::vector<const Buffer*> results;
  auto Fields() const { return std::tie(op, operands, results); }
};

// Instruments.

// Reads the profiler's clock.
struct Lap {
  enum class Event : uint8_t {
    kStartOfRun,
    kEndOfTile,  // Of one kernel's work on it.
    kEndOfCall,  // Of `count` kernels from `kernel` on, which ran tile by tile if they are several.
  };

  Event event;
  size_t kernel = 0;
  size_t count = 1;
  auto Fields() const { return std::tie(event, kernel, count); }
};

// Shows a buffer to `hlo2cpp verify`. `number` is a place in Program::probes.
struct Probe {
  size_t number;
  const Buffer* buffer;
  auto Fields() const { return std::tie(number, buffer); }
};

// Values come first, up to Variable.
using Kind =
    std::variant<Constant, IndexValue, InRange, Bind, Load, LoadMember, Gather, GatherWords,
                 Compute, Compare, MultiplyAdd, DivideByConstant, DivideByScalar, Saturating, Round,
                 Encode, Decode, Splat, FoldLanes, ScanLanes, LastLane, ActiveLanes, Variable, Read,
                 Assign, Allocate, Store, Copy, CopyTransposed, For, ParallelFor, While,
                 BreakUnless, If, Yield, Call, CallRoutine, CallUser, Lap, Probe>;

struct Op {
  Kind kind;
  ElementType type = ElementType::kToken;  // kToken if it gives nothing.
  llvm::SmallVector<Op*, 3> operands = {};
  Lanes lanes = {};
  std::string name = {};                 // Of the instruction, or of the scope, that it is for.
  const KernelRecord* record = nullptr;  // If users know it as a kernel.
  std::vector<Block> blocks = {};

  template <typename... Kinds>
  bool Is() const {
    return (std::holds_alternative<Kinds>(kind) || ...);
  }
  template <typename T>
  const T& Get() const {
    return std::get<T>(kind);
  }
  template <typename T>
  T& Get() {
    return std::get<T>(kind);
  }
  template <typename T>
  const T* GetIf() const {
    return std::get_if<T>(&kind);
  }
  template <typename T>
  T* GetIf() {
    return std::get_if<T>(&kind);
  }
  const Block& body() const { return blocks.back(); }
  Block& body() { return blocks.back(); }

  // Whether it depends on nothing but its operands, its indices and the buffer that it reads.
  bool IsValue() const;
  // What it does to each lane, if it is elementwise in HLO's terms.
  std::optional<Opcode> opcode() const;
  bool Computes(Opcode other) const { return opcode() == other; }
  // The constant that it is, or that it splats; otherwise null.
  const Constant* AsConstant() const;
  // For a Load, LoadMember or Store; otherwise null.
  const Access* access() const;
  // Likewise, and for a gather.
  const Buffer* buffer() const;
  // The offset of its access, or the index of an IndexValue or InRange; otherwise 0.
  Index index() const;

  // Everything but its blocks.
  Op Header() const { return {kind, type, operands, lanes, name, record}; }
};

// Visits each T among the op's fields, however deep in them. T is Index, Extent, Access, `const
// Buffer*` or Binding. A pointer may be null.
template <typename T>
void ForEachField(const Op& op, llvm::function_ref<void(const T&)> visit);
template <typename T>
void RewriteFields(Op& op, llvm::function_ref<void(T&)> rewrite) {
  ForEachField<T>(op, [&](const T& field) { rewrite(const_cast<T&>(field)); });
}
// Whether running it takes the sizes that are chosen at run time. Its blocks and its callee may
// too.
bool UsesSizes(const Op& op);

// Visits those that its indices use.
void ForEachVariable(const Op& op, llvm::function_ref<void(VariableId)> visit);

// Visits every op, each before those in its blocks. Only the ops themselves may be changed.
void Walk(const Block& block, llvm::function_ref<void(Op&)> visit);
void Walk(const Op& op, llvm::function_ref<void(const Op&)> visit);  // Itself first.
int64_t CountOps(const Block& block);                                // Constants count for nothing.
bool HasLoop(const Block& block);

// Unlike an OpBuilder, it folds and shares nothing.
Op* Append(Block& block, Op op);

// Puts `replacement` in the place of block[position], a statement.
void Splice(Block& block, size_t position, Block replacement);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_OP_H_

// A whole module as steps on buffers.
#ifndef HLO2CPP_COMPILER_SCHEDULE_PROGRAM_H_
#define HLO2CPP_COMPILER_SCHEDULE_PROGRAM_H_

#include <deque>
#include <string>
#include <vector>

#include "compiler/passes/analysis/integer_ranges.h"
#include "compiler/schedule/step.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

inline constexpr int64_t kAlignment = 64;

struct Buffer {
  enum class Kind : uint8_t {
    kArgument,   // args[number].
    kResult,     // results[number].
    kParameter,  // Of a function other than the entry.
    kConstant,
    kWeight,  // context.weights[number], which no run changes.
    kLocal,   // On the stack.
    kArena,   // At `number` bytes.
    kTile,    // At `number` bytes into the worker's scratch. It holds one tile.
  };

  Kind kind;
  std::string name;
  ElementType type;
  int64_t element_count;
  int64_t number = 0;
  const Literal* literal = nullptr;
  const Buffer* alias = nullptr;  // For an argument and a result that may be the same memory.

  int64_t byte_count() const { return element_count * ByteWidth(type); }
  // As C++ sees it, where a complex number is two elements.
  int64_t part_count() const { return byte_count() / ByteWidth(RealType(type)); }
  bool MayOverlap(const Buffer& other) const { return this == &other || alias == &other; }
};

struct Function {
  const Computation* computation;
  std::vector<const Buffer*> parameters;
  std::vector<const Buffer*> results;
  std::vector<Step> steps;
};

struct Program {
  Arithmetic arithmetic = Arithmetic::kExact;
  IntegerRanges ranges;
  std::vector<Function> functions;  // Callees first, so the entry is last.
  std::deque<Buffer> buffers;
  llvm::DenseMap<Value, const Buffer*> buffer_of;
  // Routines and products whose tables are filled once, when an instance is made.
  std::vector<Step> prepared;
  int64_t arena_bytes = 0;
  int64_t worker_scratch_bytes = 0;
};

// The steps of a program and the buffers that they use, for people.
std::string Print(const Program& program);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_PROGRAM_H_

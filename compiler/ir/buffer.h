// The memory that the IR reads and writes.
#ifndef HLO2CPP_COMPILER_IR_BUFFER_H_
#define HLO2CPP_COMPILER_IR_BUFFER_H_

#include <string>

#include "compiler/hlo/graph/literal.h"
#include "compiler/index/position.h"

namespace hlo2cpp::ir {

// Of every buffer in an instance's memory: a cache line, and the widest vector that is used.
inline constexpr int64_t kAlignment = 64;

// A dense, row-major array. An array of preds is one of bytes, and an array of complex numbers is
// one of their parts, with a last dimension of 2.
struct Buffer {
  enum class Storage : uint8_t {
    // Any function but a kernel may use these.
    kArgument,  // args[number].
    kResult,    // results[number].
    kWeight,    // context.weights[number].
    kConstant,  // `literal`.
    kInstance,  // In the arena, for as long as the instance lasts.
    // Of one function, or the block that a prologue fills.
    kParameter,
    // These last from their Allocate to the end of its block.
    kStack,
    kArena,
    kWorker,  // In the scratch memory of whichever thread allocates it.
  };

  // For the arrays of `shape`.
  static Buffer Of(Storage storage, std::string name, const Shape& shape);

  // The greatest value of each extent at the current sizes. Memory is laid out for these.
  Extents bounds() const;
  Extent element_count() const { return Product(bounds()); }
  int64_t byte_count() const { return element_count().max() * ByteWidth(type); }  // At the most.
  bool is_allocated() const { return storage >= Storage::kStack; }
  // Whether a store in the same function can change what a load from it gives.
  bool may_change() const { return is_written || may_overlap; }

  Storage storage;
  std::string name;
  ElementType type;
  Position extents;
  // For kInstance, kArena and kWorker, the offset in bytes, once memory is planned.
  int64_t number = 0;
  const Literal* literal = nullptr;
  bool is_written = false;
  bool is_state = false;  // A kInstance that runs write, where only Prepare writes the others.
  // Whether another buffer in scope may be the same memory. An iteration then writes an element of
  // the one only after it has read that element of the other.
  bool may_overlap = false;
  const Buffer* alias = nullptr;  // For an argument and a result that may be the same memory.
};

// One element of a buffer. Each index is within its extent.
struct Access {
  const Buffer* buffer;
  Position position;

  Index Offset() const { return Flatten(position, buffer->bounds()); }
  auto Fields() const { return std::tie(buffer, position); }
  bool operator==(const Access& other) const {
    return buffer == other.buffer && Offset() == other.Offset();
  }
};

// The element at a row-major offset that is within the buffer.
Access AccessAt(const Buffer& buffer, const Index& offset);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_BUFFER_H_

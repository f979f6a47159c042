// The state of an interpreted program: its index variables, and the memory behind its buffers.
#ifndef HLO2CPP_COMPILER_IR_INTERPRETER_MACHINE_H_
#define HLO2CPP_COMPILER_IR_INTERPRETER_MACHINE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/program.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::ir {

using Bytes = llvm::MutableArrayRef<uint8_t>;

// What one call of a function knows.
struct Frame {
  llvm::DenseMap<VariableId, int64_t> variables;
  llvm::DenseMap<const Op*, llvm::SmallVector<uint64_t, 1>> values;  // Lane by lane.
};

// Keeps the first fault and carries on with harmless values, so that its users need few checks.
class Machine {
 public:
  Machine(const Program& program, const SizeValues& sizes);

  void Fail(const llvm::Twine& problem);
  const std::optional<std::string>& fault() const { return fault_; }

  const SizeValues& sizes() const { return sizes_; }
  int64_t Evaluate(const Index& index) const;
  // Checks each index against its extent.
  int64_t OffsetOf(const Access& access);

  Bytes& MemoryOf(const Buffer* buffer) { return memory_[buffer]; }
  // Gives a buffer memory that is full of junk: its planned place, if it has one.
  void Allocate(const Buffer* buffer);
  // The bytes of `count` elements from `offset` on.
  Bytes Elements(const Buffer* buffer, int64_t offset, int64_t count);
  // In the buffer's register type.
  uint64_t Load(const Buffer* buffer, int64_t offset);
  void Store(const Buffer* buffer, int64_t offset, uint64_t value);

  Frame frame;

 private:
  const Program& program_;
  const SizeValues& sizes_;
  std::vector<uint8_t> arena_;
  std::vector<uint8_t> worker_;
  llvm::DenseMap<const Buffer*, std::vector<uint8_t>> unplanned_;
  llvm::DenseMap<const Buffer*, Bytes> memory_;
  std::vector<uint8_t> nowhere_;  // What a faulty access gets.
  std::optional<std::string> fault_;
};

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_INTERPRETER_MACHINE_H_

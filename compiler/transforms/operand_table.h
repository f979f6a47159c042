// Lines up the memory that the occurrences of a repeated run of statements use. Each column of the
// table becomes a parameter or a local of the function that replaces them.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_OPERAND_TABLE_H_
#define HLO2CPP_COMPILER_TRANSFORMS_OPERAND_TABLE_H_

#include <vector>

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// A field of an op that names a buffer.
struct BufferUse {
  const Buffer** buffer;
  Access* access;  // Null if the field is not part of one.
};

struct OperandColumn {
  // For each occurrence, its buffer, and how much further on in it the accesses are than in the
  // occurrence where they are least.
  std::vector<const Buffer*> buffers;
  std::vector<int64_t> offsets;
  std::vector<BufferUse> uses = {};  // In the first occurrence.
  bool is_written = false;
  // Whether a statement allocates it, or needs the buffer itself and not a pointer to it.
  bool is_internal = false;
  bool is_double_buffered = false;
  // Whether each occurrence uses the whole of its buffer through this column and no other.
  bool is_exclusive = false;
};

// The occurrences must be equal but for their memory.
std::vector<OperandColumn> TabulateOperands(llvm::ArrayRef<std::vector<Op*>> occurrences);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_OPERAND_TABLE_H_

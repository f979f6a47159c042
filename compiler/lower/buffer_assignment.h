// Gives each stored value a buffer. Values are written straight into the buffers of the results
// that they become, and tied values share one buffer. A copy is made only where the old value is
// still needed or may not be written. Where in memory the buffers lie is decided last, by
// plan_memory.
#ifndef HLO2CPP_COMPILER_LOWER_BUFFER_ASSIGNMENT_H_
#define HLO2CPP_COMPILER_LOWER_BUFFER_ASSIGNMENT_H_

#include <vector>

#include "compiler/ir/program.h"
#include "compiler/schedule/schedule.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

using Buffers = std::vector<ir::Buffer*>;

struct BufferCopy {
  ir::Buffer* source;
  ir::Buffer* target;
};

// Where a computation finds its parameters and leaves its results. It may write the latter only.
struct Frame {
  Buffers parameters;
  Buffers results;
  std::vector<BufferCopy> last_copies = {};  // Of the results that its steps left elsewhere.
  // A loop's body uses these in place of copies.
  std::vector<ir::DoubleBuffer> double_buffers = {};
};

struct BufferAssignment {
  llvm::DenseMap<Value, ir::Buffer*> buffer_of;
  // Of the values that exist one tile at a time. The two parts of a complex number count apart.
  llvm::DenseMap<Value, Region> regions;
  llvm::DenseMap<const Step*, std::vector<BufferCopy>> copies_before;
  llvm::DenseMap<const Computation*, Frame> frames;
};

// Adds the buffers that it needs to `program`.
BufferAssignment AssignBuffers(const Module& module, const Schedule& schedule, Frame entry,
                               llvm::ArrayRef<ir::Buffer*> elided_constants, ir::Program& program);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_BUFFER_ASSIGNMENT_H_

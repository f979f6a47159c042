// What the lowering of one module works from.
#ifndef HLO2CPP_COMPILER_LOWER_CONTEXT_H_
#define HLO2CPP_COMPILER_LOWER_CONTEXT_H_

#include "compiler/ir/builder.h"
#include "compiler/lower/buffer_assignment.h"
#include "compiler/passes/analysis/integer_ranges.h"

namespace hlo2cpp {

// Lowering is mostly about these.
using ir::Buffer;
using ir::Op;
using ir::OpBuilder;

struct LoweringContext {
  const Buffer* BufferOf(Value value) const { return buffers.buffer_of.lookup(value); }

  ir::Program& program;
  const Schedule& schedule;
  BufferAssignment buffers;
  IntegerRanges ranges;
  Arithmetic arithmetic;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_CONTEXT_H_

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

// The tile that some code is for.
struct TileOfGrid {
  TileGrid grid;
  Tile tile;
};

struct LoweringContext {
  const Buffer* BufferOf(Value value) const { return buffers.buffer_of.lookup(value); }
  // Where an element of a value is, in `memory`, which is its buffer or stands for it.
  ir::Access Locate(Value value, const Buffer& memory, const Tile& tile,
                    const Index& offset) const {
    const auto region = buffers.regions.find(value);
    if (region == buffers.regions.end()) return ir::AccessAt(memory, offset);
    return {&memory, region->second.Locate(tile, offset)};
  }

  ir::Program& program;
  const Schedule& schedule;
  BufferAssignment buffers;
  IntegerRanges ranges;
  Arithmetic arithmetic;
  const Machine& machine;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_CONTEXT_H_

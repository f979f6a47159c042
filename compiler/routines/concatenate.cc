#include "compiler/routines/concatenate.h"

#include <string>
#include <vector>

#include "compiler/cost/limits.h"
#include "compiler/routines/runtime_shapes.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {

// Each part takes a loop and its rest, some eight ops in all, and the loops must fit one kernel.
constexpr int64_t kMaxPartsInLoops = kMaxLoopCodeSize / 8;

bool IsLongConcatenation(const Instruction& op) {
  // Parts shorter than a vector are better computed in place, as scalars.
  const auto parts = static_cast<int64_t>(op.operands.size());
  return op.Is(Opcode::kConcatenate) && parts > kMaxPartsInLoops &&
         op.operands.size() <= kMaxConcatenatedParts &&
         op.shape.element_count().max() >= parts * kVectorLanes;
}

Routine DescribeConcatenation(const Instruction& op) {
  const int64_t dim = op.dimensions()[0];
  const Extent rows = Product(llvm::ArrayRef<Extent>(op.shape.dims()).take_front(dim));
  std::vector<std::string> widths;
  for (const Instruction* part : op.operands)
    widths.push_back(
        ListedSize(Product(llvm::ArrayRef<Extent>(part->shape.dims()).drop_front(dim))));
  Routine routine(op);
  routine.header = "runtime/ops/concatenate.h";
  routine.function = "Concatenate";
  routine.settings = {Setting("rows", rows), "/*widths=*/{" + llvm::join(widths, ", ") + "}"};
  routine.lists_operands = true;
  return routine;
}

}  // namespace hlo2cpp

#include "compiler/routines/concatenate.h"

#include <string>
#include <vector>

#include "compiler/cost/limits.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {

bool IsLongConcatenation(const Instruction& op) {
  // Parts shorter than a vector are better computed in place, as scalars.
  const auto parts = static_cast<int64_t>(op.operands.size());
  return op.Is(Opcode::kConcatenate) && parts > kMaxCandidates &&
         op.operands.size() <= kMaxConcatenatedParts &&
         op.shape.element_count() >= parts * kVectorLanes;
}

Routine DescribeConcatenation(const Instruction& op) {
  const int64_t rows =
      Product(llvm::ArrayRef<int64_t>(op.shape.dims()).take_front(op.dimensions()[0]));
  std::vector<std::string> widths;
  for (const Instruction* part : op.operands)
    widths.push_back(std::to_string(part->shape.element_count() / rows));
  Routine routine(op);
  routine.header = "runtime/ops/concatenate.h";
  routine.function = "Concatenate";
  routine.settings = {Setting("rows", rows), "/*widths=*/{" + llvm::join(widths, ", ") + "}"};
  routine.lists_operands = true;
  return routine;
}

}  // namespace hlo2cpp

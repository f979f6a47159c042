#include "compiler/routines/sort.h"

#include <string>

#include "compiler/routines/storage_types.h"
#include "runtime/sort/sort_plan.h"

namespace hlo2cpp {

bool IsKeySort(const Instruction& sort) {
  const ElementType type = sort.operand(0)->type();
  const Computation& comparator = *sort.callees[0];
  const Instruction& root = *comparator.root;
  return sort.operands.size() == 2 && (type == ElementType::kU32 || type == ElementType::kU64) &&
         root.Is(Opcode::kCompare) && root.Get<Comparison>().direction == Direction::kLt &&
         root.operand(0) == comparator.parameters[0] && root.operand(1) == comparator.parameters[1];
}

Routine DescribeSort(const Instruction& instruction) {
  const Shape& keys = instruction.operand(0)->shape;
  const Extent length = keys.dims().back();
  const Extent rows = Product(llvm::ArrayRef<Extent>(keys.dims()).drop_back());
  const bool is_wide = keys.type() == ElementType::kU64;
  const std::string key_type = "<" + StorageTypeName(keys.type()) + ">";

  Routine routine(instruction);
  routine.settings = {Setting("rows", rows), Setting("length", length)};
  routine.operands.resize(1);
  routine.results = {routine.results.back()};
  size_t row_bytes = 0;
  if (instruction.Is(Opcode::kTopK)) {
    const Extent k = instruction.shape.elements()[0].dims().back();
    routine.header = "runtime/sort/top_k-inl.h";
    routine.function = "TopK" + key_type;
    routine.settings.push_back(Setting("k", k));
    row_bytes = is_wide ? runtime::TopKRowBytes<uint64_t>(k.max())
                        : runtime::TopKRowBytes<uint32_t>(k.max());
  } else if (IsKeySort(instruction)) {
    routine.header = "runtime/sort/argsort-inl.h";
    routine.function = "ArgSort" + key_type;
    row_bytes = is_wide ? runtime::ArgSortRowBytes<uint64_t>(length.max())
                        : runtime::ArgSortRowBytes<uint32_t>(length.max());
  } else {
    routine.header = "runtime/sort/merge_argsort-inl.h";
    routine.function = "MergeArgSort";
    routine.takes_comparator = true;
    routine.operands.clear();
    row_bytes = runtime::MergeArgSortRowBytes(length.max());
  }
  routine.scratch = runtime::SortScratch(rows.max(), row_bytes);
  if (rows.min() <= 1) routine.scratch.shared = row_bytes;
  return routine;
}

}  // namespace hlo2cpp

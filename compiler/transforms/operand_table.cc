#include "compiler/transforms/operand_table.h"

#include <algorithm>
#include <map>
#include <utility>

namespace hlo2cpp::ir {
namespace {

using UseVisitor = llvm::function_ref<void(const Op&, BufferUse)>;

void ForEachUse(Op& op, UseVisitor visit) {
  llvm::SmallDenseMap<const void*, Access*> accesses;
  RewriteFields<Access>(op, [&](Access& access) { accesses[&access.buffer] = &access; });
  RewriteFields<const Buffer*>(op, [&](const Buffer*& buffer) {
    if (buffer != nullptr) visit(op, {&buffer, accesses.lookup(&buffer)});
  });
  for (const Block& block : op.blocks) {
    for (const auto& inner : block) ForEachUse(*inner, visit);
  }
}

bool Writes(const Op& op, const Access* access) {
  if (const auto* call = op.GetIf<Call>())
    return call->callee->parameters[access - call->arguments.data()]->is_written;
  if (const auto* call = op.GetIf<CallRoutine>())
    return llvm::none_of(call->operands, [&](const Access& each) { return &each == access; });
  if (const auto* copy = op.GetIf<Copy>()) return access == &copy->target;
  if (const auto* copy = op.GetIf<CopyTransposed>()) return access == &copy->target;
  return !op.IsValue();
}

void FindExclusiveColumns(std::vector<OperandColumn>& columns) {
  llvm::DenseMap<std::pair<size_t, const Buffer*>, int> counts;
  for (const OperandColumn& column : columns) {
    for (size_t i = 0; i < column.buffers.size(); ++i) ++counts[{i, column.buffers[i]}];
  }
  for (OperandColumn& column : columns) {
    column.is_exclusive = true;
    for (size_t i = 0; i < column.buffers.size(); ++i)
      column.is_exclusive &= counts[{i, column.buffers[i]}] == 1 && column.offsets[i] == 0;
  }
}

}  // namespace

std::vector<OperandColumn> TabulateOperands(llvm::ArrayRef<std::vector<Op*>> occurrences) {
  std::vector<OperandColumn> fields;  // A column for each use, before equal ones are merged.
  for (const std::vector<Op*>& statements : occurrences) {
    size_t next = 0;
    for (Op* statement : statements) {
      ForEachUse(*statement, [&](const Op& op, BufferUse use) {
        if (next == fields.size()) {
          const bool swaps = op.Is<While>();
          fields.push_back(
              {{}, {}, {use}, Writes(op, use.access), use.access == nullptr && !swaps, swaps});
        }
        fields[next].buffers.push_back(*use.buffer);
        fields[next++].offsets.push_back(
            use.access != nullptr ? use.access->Offset().constant().constant() : 0);
      });
    }
  }

  std::vector<OperandColumn> columns;
  std::map<std::pair<std::vector<const Buffer*>, std::vector<int64_t>>, size_t> numbers;
  for (OperandColumn& field : fields) {
    const int64_t least = *std::min_element(field.offsets.begin(), field.offsets.end());
    for (int64_t& offset : field.offsets) offset -= least;
    const auto [entry, is_new] =
        numbers.try_emplace({field.buffers, field.offsets}, columns.size());
    if (is_new) columns.push_back({field.buffers, field.offsets});
    OperandColumn& column = columns[entry->second];
    column.uses.push_back(field.uses[0]);
    column.is_written |= field.is_written;
    column.is_internal |= field.is_internal;
    column.is_double_buffered |= field.is_double_buffered;
  }
  FindExclusiveColumns(columns);
  return columns;
}

}  // namespace hlo2cpp::ir

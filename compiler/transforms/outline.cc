#include "compiler/transforms/outline.h"

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/cost/limits.h"
#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/ir/equality.h"
#include "compiler/transforms/operand_table.h"
#include "compiler/transforms/repeats.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::ir {
namespace {

using Storage = Buffer::Storage;
using Statements = std::vector<Op*>;
using Functions = std::vector<std::unique_ptr<Function>>;

// Calls of one round's functions may be repeated in turn, as where two kinds of layer alternate.
constexpr int kMaxRounds = 3;

// Whether a statement means the same in another function.
bool CanMove(const Op& statement) {
  llvm::DenseSet<const Op*> own;
  llvm::DenseSet<VariableId> bound;
  bool can = statement.type == ElementType::kToken && !statement.Is<BreakUnless>();
  Walk(statement, [&](const Op& op) {
    own.insert(&op);
    ForEachField<Binding>(op, [&](const Binding& binding) { bound.insert(binding.id); });
    ForEachVariable(op, [&](VariableId id) { can &= bound.contains(id); });
    for (const Op* operand : op.operands) can &= own.contains(operand) || operand->Is<Constant>();
    // The code of a copy depends on whether its two ends may be the same memory.
    can &= !op.Is<CallUser>() && !(op.Is<Copy>() && op.Get<Copy>().source.buffer->alias != nullptr);
  });
  return can;
}

// Statements get the same number if they are equal but for their memory.
std::vector<int> Classify(const Statements& statements) {
  std::vector<int> symbols;
  std::unordered_map<size_t, std::vector<int>> firsts;  // By hash.
  for (const Op* statement : statements) {
    symbols.push_back(static_cast<int>(symbols.size()));
    if (!CanMove(*statement)) continue;
    size_t hash = 0;
    Walk(*statement, [&](const Op& op) {
      hash =
          llvm::hash_combine(hash, op.kind.index(), op.Is<Call>() ? op.Get<Call>().callee : nullptr,
                             op.Is<CallRoutine>() ? op.Get<CallRoutine>().routine : nullptr);
    });
    std::vector<int>& candidates = firsts[hash];
    const auto equal = llvm::find_if(candidates, [&](int first) {
      return AreEqualButForMemory(*statements[first], *statement);
    });
    if (equal != candidates.end()) {
      symbols.back() = *equal;
    } else if (candidates.size() < kMaxCandidates) {
      candidates.push_back(symbols.back());
    }
  }
  return symbols;
}

// The scope that all of the statements come from, and the function that two thirds of them do.
// Either may be empty.
Origin CommonOrigin(const Statements& statements) {
  std::optional<std::string> scope;
  llvm::StringMap<size_t> counts;
  Origin common;
  for (const Op* statement : statements) {
    if (statement->record == nullptr || statement->record->ops.empty()) continue;
    const Origin& origin = statement->record->ops.front()->origin;
    if (3 * ++counts[origin.function] >= 2 * statements.size()) common.function = origin.function;
    if (!scope) scope = origin.scope;
    while (!scope->empty() && !StartsWith(origin.scope + "/", *scope + "/")) {
      const size_t slash = scope->rfind('/');
      scope->resize(slash == std::string::npos ? 0 : slash);
    }
  }
  common.scope = scope.value_or("");
  return common;
}

std::string NameFor(Origin first, const Origin& second) {
  // A scope that holds both is not what either stands for.
  if (first.scope == second.scope) first.scope.clear();
  const std::string context = ContextOf(first);
  const llvm::StringRef name = llvm::StringRef(context).rtrim("0123456789._");
  return name.empty() ? "layer" : name.str();
}

// Whether a call of these would cost much beside their own work.
bool AreAllInline(const Statements& statements) {
  bool are = true;
  for (const Op* statement : statements) {
    Walk(*statement, [&](const Op& op) {
      are &= !op.Is<CallRoutine>() && (!op.Is<Call>() || op.Get<Call>().callee->is_inline);
    });
  }
  return are;
}

// Moves to the front what happens just once and need not wait, such as the copying of a cache. In
// the middle of the first layer, it would make that one unlike the rest.
void HoistUnrepeated(Block& block) {
  Statements statements;
  for (const auto& op : block) {
    if (op->Is<Allocate, Constant>()) continue;
    if (!op->Is<Call, CallRoutine, Copy, ParallelFor>()) break;
    statements.push_back(op.get());
  }
  const std::vector<int> symbols = Classify(statements);
  if (FindRepeats(symbols).empty()) return;
  std::vector<int> counts(symbols.size());
  for (const int symbol : symbols) ++counts[symbol];
  llvm::DenseSet<const Buffer*> used_by_rest, used_by_hoisted;
  llvm::DenseSet<const Op*> hoisted;
  for (const auto [statement, symbol] : llvm::zip(statements, symbols)) {
    llvm::SmallVector<const Buffer*> used;
    Walk(*statement, [&](const Op& op) {
      ForEachField<const Buffer*>(op, [&](const Buffer* buffer) {
        if (buffer == nullptr) return;
        if (buffer->alias != nullptr) used.push_back(buffer->alias);
        if (buffer->alias != nullptr || buffer->storage == Storage::kResult || buffer->is_state ||
            buffer->is_allocated())
          used.push_back(buffer);
      });
    });
    // In the arena, a longer life would take more memory.
    const bool moves = counts[symbol] == 1 && statement->Is<Call, Copy>() &&
                       llvm::none_of(used, [&](const Buffer* buffer) {
                         return buffer->storage == Storage::kArena || used_by_rest.contains(buffer);
                       });
    (moves ? used_by_hoisted : used_by_rest).insert(used.begin(), used.end());
    if (moves) hoisted.insert(statement);
  }
  std::stable_partition(block.begin(), block.end(), [&](const std::unique_ptr<Op>& op) {
    return hoisted.contains(op.get()) ||
           (op->Is<Allocate>() && used_by_hoisted.contains(op->Get<Allocate>().buffer));
  });
}

// One round, on one block.
class BlockOutliner {
 public:
  BlockOutliner(Program& program, const Function& caller, Block& block)
      : program_(program), caller_(caller), block_(block) {
    for (const auto& op : block) {
      if (op->Is<Allocate>()) spans_[op->Get<Allocate>().buffer] = {statements_.size(), 0};
      if (op->Is<Allocate, Constant>()) continue;
      Walk(*op, [&](const Op& inner) {
        ForEachField<const Buffer*>(inner, [&](const Buffer* buffer) {
          if (spans_.count(buffer) != 0) spans_[buffer].second = statements_.size();
        });
      });
      statements_.push_back(op.get());
    }
  }

  // Returns the new functions.
  Functions Run() && {
    for (const Repeat& repeat : FindRepeats(Classify(statements_))) TryToOutline(repeat);
    for (auto& op : std::exchange(block_, {})) {
      const Op* key = op.get();
      if (op->Is<Allocate>()) {
        if (const auto owner = locals_.find(op->Get<Allocate>().buffer); owner != locals_.end()) {
          if (owner->second != nullptr) owner->second->body.push_back(std::move(op));
          continue;
        }
      }
      if (Function* owner = owners_.lookup(key)) MoveTo(*owner, std::move(op));
      if (owners_.count(key) == 0) block_.push_back(std::move(op));
      if (const auto call = calls_.find(key); call != calls_.end())
        Append(block_, std::move(call->second));
    }
    return std::move(functions_);
  }

 private:
  // Whether the function can have one buffer of its own for all of the column's.
  bool IsLocal(const OperandColumn& column, const Repeat& repeat) const {
    const Buffer& first = *column.buffers[0];
    for (const auto [buffer, start] : llvm::zip(column.buffers, repeat.starts)) {
      const auto span = spans_.find(buffer);
      const bool is_within = span == spans_.end() ? column.is_internal
                                                  : span->second.first >= start &&
                                                        span->second.second < start + repeat.length;
      if (!is_within || buffer->storage != first.storage || buffer->extents != first.extents)
        return false;
    }
    return column.is_exclusive;
  }

  void TryToOutline(const Repeat& repeat) {
    std::vector<Statements> occurrences;
    for (const size_t start : repeat.starts)
      occurrences.push_back(llvm::ArrayRef<Op*>(statements_).slice(start, repeat.length).vec());
    std::vector<OperandColumn> locals, passed;
    for (OperandColumn& column : TabulateOperands(occurrences))
      (IsLocal(column, repeat) ? locals : passed).push_back(std::move(column));
    int64_t on_stack = 0;
    for (const OperandColumn& column : passed) {
      if (column.is_internal || (column.is_double_buffered && !column.is_exclusive)) return;
      on_stack += column.buffers[0]->storage == Storage::kStack ? 1 : 0;
    }
    if (on_stack > kMaxParameters) return;

    Function& function = AddFunction(occurrences);
    for (const OperandColumn& column : locals) {
      for (const Buffer* buffer : column.buffers)
        locals_[buffer] = buffer == column.buffers[0] ? &function : nullptr;
    }
    std::stable_partition(passed.begin(), passed.end(),
                          [](const OperandColumn& column) { return !column.is_written; });
    for (const OperandColumn& column : passed) function.parameters.push_back(AddParameter(column));
    for (size_t i = 0; i < occurrences.size(); ++i) {
      Op call{Call{&function, {}, {}}};
      call.name = CommonOrigin(occurrences[i]).scope;
      for (const OperandColumn& column : passed)
        call.Get<Call>().arguments.push_back({column.buffers[i], {column.offsets[i]}});
      calls_.try_emplace(occurrences[i].back(), std::move(call));
      for (const Op* statement : occurrences[i]) owners_[statement] = i == 0 ? &function : nullptr;
    }
  }

  Function& AddFunction(llvm::ArrayRef<Statements> occurrences) {
    Function& function = *functions_.emplace_back(std::make_unique<Function>());
    const Origin origin = CommonOrigin(occurrences[0]);
    function.role = Function::Role::kSubroutine;
    function.verb = caller_.verb;
    function.name = NameFor(origin, CommonOrigin(occurrences[1]));
    function.scope = origin.scope;
    function.is_inline = AreAllInline(occurrences[0]);
    function.next_variable = caller_.next_variable;
    return function;
  }

  // Also makes the first occurrence use it.
  Buffer* AddParameter(const OperandColumn& column) {
    std::string name = column.buffers[0]->name;
    Extent count = column.buffers[0]->element_count() - column.offsets[0];
    for (const auto [buffer, offset] : llvm::zip(column.buffers, column.offsets)) {
      name = CommonName(name, buffer->name);
      count = Min(count, buffer->element_count() - offset);
    }
    Buffer* parameter = program_.Add({Storage::kParameter, name, column.buffers[0]->type, {count}});
    parameter->is_written = column.is_written;
    for (const auto [buffer, access] : column.uses) {
      if (access != nullptr) access->position[0] = access->position[0] - column.offsets[0];
      *buffer = parameter;
    }
    return parameter;
  }

  // The constants that it uses may have other users, so they are copied.
  static void MoveTo(Function& function, std::unique_ptr<Op> statement) {
    Block moved;
    moved.push_back(std::move(statement));
    llvm::DenseSet<const Op*> own;
    Walk(moved, [&](Op& op) {
      own.insert(&op);
      for (Op*& operand : op.operands) {
        if (own.contains(operand)) continue;
        Append(function.body, operand->Header());
        operand = function.body.back().get();
      }
    });
    function.body.push_back(std::move(moved[0]));
  }

  Program& program_;
  const Function& caller_;
  Block& block_;
  Statements statements_;
  // The first and last statements in the life of each buffer that the block allocates.
  llvm::DenseMap<const Buffer*, std::pair<size_t, size_t>> spans_;
  Functions functions_;
  // The function that each statement or buffer moves to; null if it goes, as a later occurrence.
  llvm::DenseMap<const Op*, Function*> owners_;
  llvm::DenseMap<const Buffer*, Function*> locals_;
  std::unordered_map<const Op*, Op> calls_;  // By the last statement that each replaces.
};

// Appends the functions that it makes to `callees`, each after its own.
void OutlineIn(Program& program, const Function& function, Block& block, Functions& callees) {
  for (int round = 0; round < kMaxRounds; ++round) {
    Functions made = BlockOutliner(program, function, block).Run();
    if (made.empty()) break;
    for (auto& callee : made) {
      OutlineIn(program, *callee, callee->body, callees);
      callees.push_back(std::move(callee));
    }
  }
  for (const auto& op : block) {
    if (!op->Is<While, If>()) continue;
    for (Block& inner : op->blocks) OutlineIn(program, function, inner, callees);
  }
}

}  // namespace

void OutlineRepeats(Program& program) {
  for (Function* run : program.runs()) HoistUnrepeated(run->body);
  for (auto& function : std::exchange(program.functions, {})) {
    if (!function->is_kernel()) OutlineIn(program, *function, function->body, program.functions);
    program.functions.push_back(std::move(function));
  }
}

}  // namespace hlo2cpp::ir

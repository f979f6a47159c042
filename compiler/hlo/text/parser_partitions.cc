// What only a module of several partitions has: shardings, and asynchronous forms.
#include <memory>
#include <utility>

#include "compiler/hlo/graph/attribute_fields.h"
#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/text/device_lists.h"
#include "compiler/hlo/text/parser_state.h"

namespace hlo2cpp::syntax {

// The compiler decides for itself what overlaps. So a start is read as the plain op, in the tuple
// (operands, result, contexts...) that it declares, and a done takes the result from that.
bool Parser::ReadAsynchronousOpcode(Draft& draft) {
  constexpr llvm::StringLiteral kWrapped[] = {"all-to-all", "async", "collective-broadcast",
                                              "collective-permute", "reduce-scatter"};
  const auto [wrapped, stage] = in_.current().text.rsplit('-');
  if (module_.partition_count == 1 || !llvm::is_contained(kWrapped, wrapped)) return false;
  Instruction& instruction = draft.instruction;
  if (stage == "start") {
    instruction.opcode = OpcodeNamed(wrapped).value_or(Opcode::kFusion);  // That has `calls` too.
    instruction.attributes = DefaultAttributes(instruction.opcode);
    draft.is_start = true;
  } else if (stage == "update") {
    instruction.opcode = Opcode::kCopy;
  } else if (stage == "done") {
    instruction.opcode = Opcode::kGetTupleElement;
    instruction.attributes = TupleIndex{1};
    draft.opcode_gave_attributes = true;
  } else {
    return false;
  }
  in_.Take();
  return true;
}

Instruction* Parser::FinishStart(Scope& scope, Instruction start) {
  const Shape whole = start.shape;
  const llvm::ArrayRef<Shape> parts = whole.elements();
  const auto is_context = [](const Shape& part) { return part.is_array() && part.rank() == 0; };
  if (parts.size() < 2 || start.operands.empty() ||
      !llvm::all_of(parts.drop_front(2), is_context)) {
    FailIn(start, "starts an asynchronous op, so it needs operands, and the shape (operands, ",
           "result, scalars...)");
    return nullptr;
  }
  const auto append = [&](Instruction instruction) {
    return scope.computation.instructions
        .emplace_back(std::make_unique<Instruction>(std::move(instruction)))
        .get();
  };
  Instruction tuple{Opcode::kTuple, whole, {start.operand(0)}, {}, {}, start.origin};
  if (parts[0] != start.operand(0)->shape)
    tuple.operands = {append({Opcode::kTuple, parts[0], start.operands, {}, {}, start.origin})};
  start.shape = parts[1];
  tuple.operands.push_back(append(std::move(start)));
  for (const Shape& context : parts.drop_front(2)) {
    const ConstantValue zero{std::make_shared<const Literal>(context)};
    tuple.operands.push_back(append({Opcode::kConstant, context, {}, zero, {}, tuple.origin}));
  }
  return append(std::move(tuple));
}

void Parser::ResolveTilings() {
  // A sharding numbers partitions, which are ranks only if there is one replica.
  const int64_t ranks = module_.partition_count;
  if (ranks == 1 || ranks != module_.device_count || ranks > kMaxRanks) return;
  if (module_.is_partitioned) {
    module_.tilings = ReadShardingsOption(shardings_option_, module_);
    return;
  }
  for (const Instruction* parameter : module_.entry->parameters) {
    llvm::append_range(module_.tilings.arguments,
                       TilingsOf(shardings_.lookup(parameter), parameter->shape, ranks));
  }
}

}  // namespace hlo2cpp::syntax

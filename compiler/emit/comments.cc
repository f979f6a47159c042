#include "compiler/emit/comments.h"

#include <vector>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/identifiers.h"

namespace hlo2cpp {
namespace {

// The ops that a pass made of one op all have its name, so they are told apart by their opcodes.
std::string OperandText(const Instruction& operand, const Instruction& user) {
  if (operand.name() != user.name()) return operand.name();
  return Name(operand.opcode).str() + "(...)";
}

}  // namespace

std::string CommentOn(const Instruction& op) {
  std::vector<std::string> operands;
  for (const Instruction* operand : op.operands) operands.push_back(OperandText(*operand, op));
  std::string text =
      op.name() + " = " + op.shape.ToString() + " " + CallText(Name(op.opcode), operands);
  if (op.origin.location.line > 0) text += ", line " + std::to_string(op.origin.location.line);
  if (!op.origin.source.empty()) text += ", " + op.origin.source;
  return "// " + CommentSafe(text) + "\n";
}

}  // namespace hlo2cpp

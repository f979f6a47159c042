#include "compiler/emit/definitions.h"

#include <algorithm>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/kernel_printer.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/loops/print.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

constexpr size_t kMaxCommentedResults = 3;
constexpr int64_t kMaxCommentedElements = 16;

const char* VerbFor(const Step& step) {
  switch (step.kind) {
    case Step::Kind::kUpdate:
      return "Update";
    case Step::Kind::kScatter:
      return "Scatter";
    case Step::Kind::kScan:
      return "Scan";
    case Step::Kind::kRoutine:
      return "Precedes";
    default:
      return "Fused";
  }
}

// The ops that a pass made of one op all have its name, so they are told apart by their opcodes.
std::string OperandText(const Instruction& operand, const Instruction& user) {
  if (operand.name() != user.name()) return operand.name();
  return Name(operand.opcode).str() + "(...)";
}

// "// relu = f32[128,768] maximum(biased, zeros), line 13, model.py:7"
std::string Comment(const Instruction& op) {
  std::vector<std::string> operands;
  for (const Instruction* operand : op.operands) operands.push_back(OperandText(*operand, op));
  std::string text =
      op.name() + " = " + op.shape.ToString() + " " + CallText(Name(op.opcode), operands);
  if (op.origin.location.line > 0) text += ", line " + std::to_string(op.origin.location.line);
  if (!op.origin.source.empty()) text += ", " + op.origin.source;
  return "// " + CommentSafe(text) + "\n";
}

// As string literals of little-endian words. A C++ compiler's time and memory go by the number of
// characters and of literals, so data that nobody would read gets long lines.
void AppendWords(llvm::ArrayRef<uint8_t> bytes, std::string& text) {
  const size_t bytes_per_line = bytes.size() <= (64 << 10) ? 32 : 2048;
  text += "\n    U\"";
  for (size_t start = 0; start < bytes.size(); start += 4) {
    if (start > 0 && start % bytes_per_line == 0) text += "\"\n    U\"";
    text += "\\x";
    for (size_t i = start + 4; i-- > start;) {
      const uint8_t byte = i < bytes.size() ? bytes[i] : 0;
      text += {llvm::hexdigit(byte / 16, /*LowerCase=*/true),
               llvm::hexdigit(byte % 16, /*LowerCase=*/true)};
    }
  }
  text += '"';
}

}  // namespace

std::string Definitions::NewName(llvm::StringRef prefix, llvm::StringRef wanted) {
  while (true) {
    std::string name = prefix.str() + llvm::convertToCamelFromSnakeCase(names_.Claim(wanted),
                                                                        /*capitalizeFirst=*/true);
    if (taken_.insert(name).second) return name;
  }
}

std::string Definitions::OfKernel(const Kernel& kernel, const Step& step, bool is_inline) {
  const std::string specifier = is_inline ? "HWY_INLINE" : "HWY_NOINLINE";
  const std::string structure = Print(kernel);
  std::string& name = by_text_[specifier + structure];
  if (!name.empty()) return name;
  name = NewName(VerbFor(step), step.op().name());
  loop_ir_ += name + " = " + structure + "\n";
  for (Value value : llvm::ArrayRef<Value>(step.writes).take_back(kMaxCommentedResults)) {
    if (value.result == 0) code_.functions += Comment(*value.op);
  }
  code_.functions += PrintKernel(kernel, specifier, name, code_.runtime_headers) + "\n";
  return name;
}

std::string Definitions::OfShape(const std::string& type, const std::string& initializer,
                                 const Instruction& op) {
  std::string& name = by_text_[initializer];
  if (!name.empty()) return name;
  name = NewName("kShapeOf", op.name());
  CodeWriter out;
  out.Line("constexpr " + type + " " + name + " = " + initializer + ";");
  code_.functions += Comment(op) + out.text() + "\n";
  return name;
}

std::string Definitions::OfText(llvm::StringRef text, const Instruction& op) {
  std::string& name = by_text_[Quoted(text)];
  if (!name.empty()) return name;
  name = NewName("kTextOf", op.name());
  code_.functions += "constexpr char " + name + "[] = " + Quoted(text) + ";\n\n";
  return name;
}

std::string Definitions::OfConstant(const Buffer& buffer) {
  std::string& name = constants_[buffer.literal];
  if (!name.empty()) return name;
  name = NewName("kData", buffer.name);
  std::string& text = code_.constants;
  std::string comment = buffer.name + " = " + buffer.literal->shape().ToString();
  if (buffer.literal->size() <= kMaxCommentedElements) comment += " " + Print(*buffer.literal);
  text += "// " + CommentSafe(comment) + "\n";
  text += "alignas(64) const char32_t " + name + "[] =";
  AppendWords(buffer.literal->bytes(), text);
  text += ";\n";
  return name;
}

}  // namespace hlo2cpp

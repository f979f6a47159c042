#include "compiler/loops/print.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

class Printer {
 public:
  explicit Printer(llvm::raw_ostream& out) : out_(out) {}

  void PrintKernel(const Kernel& kernel) {
    out_ << "kernel(";
    for (const IndexParameter& parameter : kernel.index_parameters) {
      out_ << NameOf(parameter.variable) << ": " << parameter.name << ", ";
    }
    int number = 0;
    llvm::interleaveComma(kernel.arrays, out_, [&](const Array& array) {
      out_ << '@' << number++ << ": " << (array.is_written ? "out " : "")
           << (array.may_overlap ? "overlapping " : "") << Name(array.type);
    });
    out_ << ") tasks=" << kernel.task_count << '\n';
    PrintBlock(kernel.body, 2);
    if (kernel.result != nullptr) out_ << "  return %" << numbers_[kernel.result] << '\n';
  }

 private:
  std::string NameOf(VariableId id) {
    if (id == kLaneCount) return "lanes";
    return "i" + std::to_string(variables_.try_emplace(id, variables_.size()).first->second);
  }

  std::string Text(const Index& index) {
    return index.ToString([&](VariableId id) { return NameOf(id); });
  }

  void PrintBlock(const Block& block, unsigned indent) {
    constexpr const char* kKinds[] = {
        "constant", "index",    "in-range", "load",   "member", "gather", "words", "",
        "round",    "encode",   "decode",   "splat",  "fold",   "prefix", "last",  "active",
        "bind",     "variable", "read",     "assign", "store",  "for",    "if"};
    for (const auto& op : block) {
      out_.indent(indent);
      if (op->type != ElementType::kToken) {
        out_ << '%' << numbers_.try_emplace(op.get(), numbers_.size()).first->second << " = "
             << Name(op->type) << ' ';
      }
      out_ << (op->Is(Kind::kCompute) ? Name(op->opcode) : kKinds[static_cast<size_t>(op->kind)]);
      PrintDetails(*op);
      for (const Op* operand : op->operands) out_ << " %" << numbers_[operand];
      if (op->lanes) out_ << " x" << op->lanes.cap << (op->lanes.wide ? " wide" : "");
      out_ << '\n';
      PrintBlock(op->body, indent + 2);
    }
  }

  void PrintDetails(const Op& op) {
    constexpr const char* kDirections[] = {"==", "!=", "<", "<=", ">", ">="};
    if (op.Is(Kind::kConstant) || op.bits != 0) out_ << ' ' << llvm::format_hex(op.bits, 3);
    if (op.Computes(Opcode::kCompare))
      out_ << ' ' << kDirections[static_cast<size_t>(op.direction)];
    if (!op.Is(Kind::kCompute) && op.opcode != Opcode::kCopy) out_ << ' ' << Name(op.opcode);
    if (op.narrow != ElementType::kToken) out_ << ' ' << Name(op.narrow);
    if (op.array >= 0) out_ << " @" << op.array;
    if (op.index != 0) out_ << " [" << Text(op.index) << ']';
    if (op.stride != 0) out_ << " stride=" << op.stride;
    if (op.Is(Kind::kInRange)) out_ << ' ' << op.range.min << ".." << op.range.max;
    if (op.Is(Kind::kFor)) PrintLoop(op.loop);
  }

  void PrintLoop(const Loop& loop) {
    constexpr const char* kOrders[] = {"parallel", "reduction", "scan", "sequential"};
    out_ << ' ' << NameOf(loop.variable) << " in [" << Text(loop.begin) << ", " << Text(loop.end)
         << ") " << kOrders[static_cast<size_t>(loop.order)];
    if (loop.unroll > 1) out_ << " unroll=" << loop.unroll;
    if (loop.is_partial) out_ << " partial";
    if (loop.is_light) out_ << " light";
    if (loop.is_copy) out_ << " copy";
  }

  llvm::raw_ostream& out_;
  llvm::DenseMap<const Op*, unsigned> numbers_;
  llvm::DenseMap<VariableId, unsigned> variables_;
};

}  // namespace

std::string Print(const Kernel& kernel) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Printer(out).PrintKernel(kernel);
  return out.str();
}

}  // namespace hlo2cpp

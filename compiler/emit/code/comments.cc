#include "compiler/emit/code/comments.h"

#include <optional>
#include <utility>
#include <vector>

#include "compiler/emit/cpp_text.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Ops = llvm::ArrayRef<const Instruction*>;
using Strings = std::vector<std::string>;

// A longer term gets a name and a line of its own.
constexpr size_t kMaxNestedText = 64;
constexpr size_t kColumns = 96;

// How tightly a term holds together.
enum Precedence : uint8_t { kLogical, kRelation, kSum, kProduct, kPrimary };

struct Term {
  std::string text;
  Precedence precedence = kPrimary;

  std::string AtLeast(int least) const { return precedence < least ? "(" + text + ")" : text; }
};

// The operator between two operands, if C++ has one for this.
std::optional<Term> Infix(const Instruction& op) {
  constexpr const char* kRelations[] = {"==", "!=", "<", "<=", ">", ">="};
  switch (op.opcode) {
    case Opcode::kAdd:
      return Term{"+", kSum};
    case Opcode::kSubtract:
      return Term{"-", kSum};
    case Opcode::kMultiply:
      return Term{"*", kProduct};
    case Opcode::kDivide:
      return Term{"/", kProduct};
    case Opcode::kAnd:
      return Term{"&", kLogical};
    case Opcode::kOr:
      return Term{"|", kLogical};
    case Opcode::kXor:
      return Term{"^", kLogical};
    case Opcode::kCompare:
      return Term{kRelations[static_cast<size_t>(op.Get<Comparison>().direction)], kRelation};
    default:
      return std::nullopt;
  }
}

// "[2:8, 0:6:2]"
std::string Subscript(const SliceBounds& bounds) {
  Strings ranges;
  for (const auto [start, limit, stride] :
       llvm::zip(bounds.starts, bounds.limits, bounds.strides)) {
    ranges.push_back(start.ToString() + (limit == start + 1 ? "" : ":" + limit.ToString()) +
                     (stride == 1 ? "" : ":" + std::to_string(stride)));
  }
  return "[" + llvm::join(ranges, ", ") + "]";
}

std::string Wrapped(llvm::StringRef rest) {
  std::string text;
  for (const char* start = "// "; !rest.empty(); start = "//     ") {
    const size_t end =
        rest.size() > kColumns ? rest.take_front(kColumns - 4).rfind(' ') : rest.size();
    text += start + CommentSafe(rest.take_front(end)) + "\n";
    rest = rest.substr(end).ltrim();
  }
  return text;
}

class FormulaPrinter {
 public:
  explicit FormulaPrinter(Identifiers names) : names_(std::move(names)) {}

  // A value that has a name is never written inside another.
  void Name(Value value, std::string name) {
    terms_[value] = {name.empty() ? names_.Claim(ReadableName(value)) : std::move(name)};
  }

  void Print(Ops ops) {
    llvm::DenseMap<const Instruction*, int> uses;
    for (const Instruction* op : ops) {
      for (const Instruction* operand : op->operands) ++uses[ValueOf(operand).op];
    }
    for (const Instruction* op : ops) {
      Term term = Spell(*op);
      const bool is_shared = uses[op] != 1 && SplatValue(*op) == nullptr;
      if (is_shared || op->shape.is_tuple() || terms_.count({op}) != 0 ||
          term.text.size() > kMaxNestedText) {
        Define(*op, term);
      } else {
        terms_[{op}] = std::move(term);
      }
    }
  }

  const std::string& text() const { return text_; }

 private:
  void Define(const Instruction& op, const Term& term) {
    Strings results;
    for (Value value{&op}; value.result < ResultCount(op); ++value.result) {
      if (terms_.count(value) == 0) terms_[value] = {names_.Claim(Stem(NameOf(value)))};
      results.push_back(value.shape().WithDims(value.shape().dims()).ToString() + " " +
                        terms_[value].text);
    }
    text_ += Wrapped(llvm::join(results, ", ") + " = " + term.text);
  }

  Term Operand(const Instruction* operand) {
    if (const Literal* number = SplatValue(*ValueOf(operand).op))
      return {llvm::StringRef(hlo2cpp::Print(*number)).trim("{}").str()};
    return terms_.lookup(ValueOf(operand));
  }

  // "add", or a name for the computation, whose lines it prints first.
  std::string Callee(const Computation& callee) {
    if (callee.instructions.size() == callee.parameters.size() + 1)
      return hlo2cpp::Name(callee.root->opcode).str();
    std::string name = names_.Claim("f");
    Strings parameters, results;
    names_.EnterBlock();
    for (const Instruction* parameter : callee.parameters) {
      Name({parameter}, "");
      parameters.push_back(Operand(parameter).text);
    }
    text_ += Wrapped(CallText(name, parameters) + " {");
    std::vector<const Instruction*> ops;
    for (const auto& op : callee.instructions) {
      if (!op->Is(Opcode::kParameter) && !op->Is(Opcode::kTuple)) ops.push_back(op.get());
    }
    for (const Instruction* op : ops) terms_.erase({op});
    Print(ops);
    for (const Instruction* result : ResultsOf(callee)) results.push_back(Operand(result).text);
    text_ += Wrapped("} gives " + llvm::join(results, ", "));
    names_.LeaveBlock();
    return name;
  }

  Term Spell(const Instruction& op) {
    if (SplatValue(op) != nullptr) return Operand(&op);
    if (op.Is(Opcode::kConstant)) return {Stem(op.name())};
    if (const std::optional<Term> infix = Infix(op)) {
      const int least = infix->precedence == kLogical ? kProduct : infix->precedence;
      return {Operand(op.operand(0)).AtLeast(least) + " " + infix->text + " " +
                  Operand(op.operand(1)).AtLeast(least + 1),
              infix->precedence};
    }
    if (op.Is(Opcode::kBroadcast) && op.operand(0)->shape.element_count() == 1)
      return Operand(op.operand(0));
    if (const auto* size = op.GetIf<SizeValue>()) return {"size(" + size->extent.ToString() + ")"};
    if (op.Is(Opcode::kSlice))
      return {Operand(op.operand(0)).AtLeast(kPrimary) + Subscript(op.Get<SliceBounds>())};
    Strings arguments;
    for (const Instruction* operand : op.operands) arguments.push_back(Operand(operand).text);
    if (op.GetIf<Dimensions>() != nullptr)
      arguments.push_back("{" + NumbersText(op.dimensions(), ",") + "}");
    for (const Computation* callee : op.callees) arguments.push_back(Callee(*callee));
    return {CallText(op.Is(Opcode::kConvert) ? hlo2cpp::Name(op.type()) : hlo2cpp::Name(op.opcode),
                     arguments)};
  }

  Identifiers names_;
  llvm::DenseMap<Value, Term> terms_;
  std::string text_;
};

}  // namespace

std::string CommentOn(const Instruction& op) {
  std::string text = op.shape.ToString() + " " + Name(op.opcode).str();
  if (op.origin.location.line > 0) {
    text += ", from " + (op.origin.source.empty() ? "" : op.origin.source + "; ") + "HLO " +
            std::to_string(op.origin.location.line);
  }
  return Wrapped(text);
}

std::string CommentOn(const ir::Formula& formula, Identifiers names,
                      llvm::function_ref<std::string(const ir::Buffer*)> name_of) {
  FormulaPrinter printer(std::move(names));
  for (const auto& [value, parameter] : formula.stored) printer.Name(value, name_of(parameter));
  printer.Print(formula.ops);
  return printer.text() +
         (formula.provenance.empty() ? "" : Wrapped("From " + formula.provenance + "."));
}

}  // namespace hlo2cpp

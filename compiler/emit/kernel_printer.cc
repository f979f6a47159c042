#include "compiler/emit/kernel_printer.h"

#include <functional>
#include <vector>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/expressions.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

// A longer expression gets a name even if it is used once.
constexpr size_t kMaxNestedText = 48;

class KernelPrinter {
 public:
  KernelPrinter(const Kernel& kernel, std::set<std::string>& headers)
      : kernel_(kernel), headers_(headers), expressions_(kernel, names_, headers) {}

  std::string Print(const std::string& specifier, const std::string& name) {
    FindNestedOps();
    body_.set_depth(1);
    PrintBlock(kernel_.body, 0);
    if (kernel_.result != nullptr) body_.Line("return " + expressions_.Text(kernel_.result) + ";");

    std::vector<std::string> parameters;
    for (const IndexParameter& parameter : kernel_.index_parameters) {
      parameters.push_back("int64_t " +
                           expressions_.Text(Index::Variable(parameter.variable, {0, 1})));
    }
    for (int i = 0; i < static_cast<int>(kernel_.arrays.size()); ++i) {
      const Array& array = kernel_.arrays[i];
      parameters.push_back((array.is_written ? "" : "const ") + StorageTypeName(array.type) +
                           (array.may_overlap ? "* " : "* HWY_RESTRICT ") +
                           expressions_.array_name(i));
    }
    CodeWriter out;
    out.Open(
        CallText(specifier + (kernel_.result != nullptr ? " bool " : " void ") + name, parameters));
    for (const std::string& declaration : expressions_.Declarations()) out.Line(declaration);
    out.Append(body_.text());
    out.Close();
    return out.text();
  }

 private:
  static constexpr const char* kLoopNames[] = {"i", "j", "k", "l", "m", "n"};

  static Identifiers WithLoopNamesReserved() {
    Identifiers names;
    for (const char* name : kLoopNames) names.Reserve(name);
    return names;
  }

  // An op may be written inside its one user if no statement lies between them.
  void FindNestedOps() {
    llvm::DenseMap<const Op*, int> stretch_of;
    llvm::DenseMap<const Op*, int> uses = {{kernel_.result, 1}};
    int stretch = 0;
    const std::function<void(const Block&)> visit = [&](const Block& block) {
      for (const auto& op : block) {
        for (const Op* operand : op->operands) {
          if (++uses[operand] == 1 && stretch_of[operand] == stretch) {
            nested_.insert(operand);
          } else {
            nested_.erase(operand);
          }
        }
        stretch_of[op.get()] = stretch;
        if (op->kind >= Kind::kAssign) ++stretch;
        visit(op->body);
        if (op->HasBody()) ++stretch;
      }
    };
    visit(kernel_.body);
  }

  void PrintBlock(const Block& block, size_t depth) {
    for (const auto& op : block) {
      switch (op->kind) {
        case Kind::kFor:
          PrintLoop(*op, depth);
          break;
        case Kind::kIf:
          body_.Open("if (" + expressions_.Text(op->operands[0]) + ")");
          PrintBlock(op->body, depth);
          body_.Close();
          break;
        case Kind::kStore:
          body_.Line(expressions_.StoreText(*op) + ";");
          break;
        case Kind::kAssign: {
          const std::string variable = expressions_.Text(op->operands[0]);
          const std::string value = expressions_.AssignedText(op->operands[1]);
          if (value != variable) body_.Line(variable + " = " + value + ";");
          break;
        }
        default:
          PrintValue(*op);
      }
    }
  }

  void PrintValue(const Op& op) {
    const std::string text = expressions_.Define(op);
    const bool declares = op.Is(Kind::kVariable) || op.Is(Kind::kBind);
    const bool is_short =
        op.name.empty() ? text.size() <= kMaxNestedText : text.size() <= kMaxNestedText / 2;
    if (op.AsConstant() != nullptr || (!declares && nested_.contains(&op) && is_short)) return;
    const std::string name = names_.Claim(NameFor(op));
    const std::string type = op.Is(Kind::kBind) ? "int64_t"
                             : op.lanes         ? "auto"
                                                : ValueTypeName(op.type);
    body_.Line((op.Is(Kind::kVariable) ? "" : "const ") + type + " " + name + " = " + text + ";");
    expressions_.Rename(op, name);
    if (op.Is(Kind::kBind)) expressions_.NameVariable(op.bound_variable(), name);
  }

  std::string NameFor(const Op& op) const {
    if (op.array >= 0) return expressions_.array_name(op.array) + "_at";
    if (!op.name.empty()) return op.name;
    if (op.Is(Kind::kCompute)) return Name(op.opcode).str();
    return op.operands.empty() ? "value" : NameFor(*op.operands[0]);
  }

  void PrintLoop(const Op& op, size_t depth) {
    const Loop& loop = op.loop;
    if (loop.is_copy) return PrintCopy(op);
    const std::string name = depth < std::size(kLoopNames) ? kLoopNames[depth] : names_.Claim("i");
    expressions_.NameVariable(loop.variable, name);
    const std::string end = expressions_.Text(loop.end);
    std::string step = "++" + name;
    if (op.lanes) {
      expressions_.set_vector_loop(&op);
      step = name + " += " + (loop.unroll > 1 ? std::to_string(loop.unroll) + " * " : "") +
             expressions_.LaneCount(op.lanes);
    }
    if (loop.is_light) body_.Line("HWY_UNROLL(16)");
    body_.Open("for (int64_t " + name + " = " + expressions_.Text(loop.begin) + "; " + name +
               " < " + end + "; " + step + ")");
    if (loop.is_partial) {
      body_.Line("const size_t count = rt::LanesLeft(" + expressions_.LaneCount(op.lanes) + ", " +
                 end + " - " + name + ");");
    }
    PrintBlock(op.body, depth + 1);
    body_.Close();
  }

  void PrintCopy(const Op& outer) {
    const Op& inner = HasLoop(outer.body) ? *outer.body[0] : outer;
    const Op& load = *inner.body[0];
    const Op& store = *inner.body[1];
    const auto address = [&](const Op& access) {
      const Index first = access.index.Substitute(inner.loop.variable, inner.loop.begin)
                              .Substitute(outer.loop.variable, outer.loop.begin);
      return OffsetText(expressions_.array_name(access.array), expressions_.Text(first));
    };
    const auto trips = [&](const Op& op) { return expressions_.Text(op.loop.end - op.loop.begin); };
    if (&inner == &outer) {
      headers_.insert("runtime/ops/copy.h");
      return body_.Line(CallText("rt::Copy", {address(load), trips(outer), address(store)}) + ";");
    }
    headers_.insert("runtime/ops/transpose-inl.h");
    body_.Line(CallText("rt::CopyTransposed",
                        {address(load), std::to_string(*load.index.Stride(inner.loop.variable)),
                         trips(inner), trips(outer), address(store),
                         std::to_string(*store.index.Stride(outer.loop.variable))}) +
               ";");
  }

  const Kernel& kernel_;
  std::set<std::string>& headers_;
  Identifiers names_ = WithLoopNamesReserved();
  Expressions expressions_;
  CodeWriter body_;
  llvm::DenseSet<const Op*> nested_;
};

}  // namespace

std::string PrintKernel(const Kernel& kernel, const std::string& specifier, const std::string& name,
                        std::set<std::string>& runtime_headers) {
  return KernelPrinter(kernel, runtime_headers).Print(specifier, name);
}

}  // namespace hlo2cpp

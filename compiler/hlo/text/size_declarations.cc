#include "compiler/hlo/text/size_declarations.h"

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/text/printer_metadata.h"
#include "compiler/hlo/text/size_expressions.h"

namespace hlo2cpp::syntax {
namespace {

using message::Quoted;

void ExpectAtMost(TokenStream& in) {
  if (!in.TakeIf('<') || !in.TakeIf('=')) in.FailExpecting("'<='");
}

// [min <=] name [<= max]
Extent ReadVariable(TokenStream& in) {
  int64_t min = 1, max = Extent::kUnbounded;
  if (in.current().IsDigits()) {
    min = in.ReadInteger();
    ExpectAtMost(in);
  }
  if (!IsSizeName(in.current().text)) in.FailExpecting("the name of a size");
  const Token name = in.Take();
  if (in.current().Is('<')) {
    ExpectAtMost(in);
    max = in.ReadInteger("the size's bound");
  }
  if (min < 1 || min > max || max > Extent::kUnbounded) {
    in.FailAt(name.location, "size ", Quoted{name.text}, " goes from ", min, " to ", max,
              ", which is not a range within 1 to ", Extent::kUnbounded);
  }
  if (in.failed()) return 1;
  const Extent variable = Extent::Variable(name.text, min, max);
  if (!in.Declare(variable))
    in.FailAt(name.location, "size ", Quoted{name.text}, " is listed twice");
  return variable;
}

}  // namespace

std::vector<Extent> ReadSizeVariables(TokenStream& in) {
  std::vector<Extent> variables;
  in.ReadList('{', '}', [&] {
    if (variables.size() == kMaxSizeVariables)
      in.FailAt(in.location(), "a module may have at most ", kMaxSizeVariables, " sizes");
    variables.push_back(ReadVariable(in));
  });
  return variables;
}

std::vector<SizeAssertion> ReadSizeAssertions(TokenStream& in) {
  std::vector<SizeAssertion> assertions;
  in.ReadList('{', '}', [&] {
    SizeAssertion& assertion = assertions.emplace_back();
    assertion.lhs = in.ReadSize();
    assertion.is_equality = in.TakeIf('=');
    if ((!assertion.is_equality && !in.TakeIf('<')) || !in.TakeIf('='))
      in.FailExpecting("'<=' or '=='");
    assertion.rhs = in.ReadSize();
    if (in.current().kind == TokenKind::kString) assertion.reason = in.ReadString();
  });
  return assertions;
}

void PrintSizeOptions(llvm::raw_ostream& out, const Module& module) {
  if (!module.sizes.empty()) {
    out << ", " << kSizesOption << "={";
    llvm::interleaveComma(module.sizes, out, [&](Extent variable) {
      if (variable.min() != 1) out << variable.min() << " <= ";
      out << variable.variable_name();
      if (variable.max() != Extent::kUnbounded) out << " <= " << variable.max();
    });
    out << '}';
  }
  if (module.size_assertions.empty()) return;
  out << ", " << kSizeAssertionsOption << "={";
  llvm::interleaveComma(module.size_assertions, out, [&](const SizeAssertion& assertion) {
    out << assertion.lhs.ToString() << (assertion.is_equality ? " == " : " <= ")
        << assertion.rhs.ToString();
    if (!assertion.reason.empty()) PrintString(out << ' ', assertion.reason);
  });
  out << '}';
}

}  // namespace hlo2cpp::syntax

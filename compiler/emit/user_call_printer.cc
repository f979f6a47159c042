#include "compiler/emit/user_call_printer.h"

#include <vector>

#include "compiler/routines/user_call.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Strings = std::vector<std::string>;

std::string Braced(const Strings& elements) { return "{" + llvm::join(elements, ", ") + "}"; }

std::string ArrayType(const std::string& element, size_t count) {
  return "std::array<" + element + ", " + std::to_string(count) + ">";
}

// Defines the hlo2cpp_shape of each operand and result, and returns the name of their array.
std::string DefineShapes(const Instruction& call, llvm::ArrayRef<Shape> shapes,
                         Definitions& definitions) {
  Strings rows;
  for (const Shape& shape : shapes) {
    Strings sizes;
    for (const int64_t size : shape.dims()) sizes.push_back(std::to_string(size));
    const std::string dims = sizes.empty() ? "nullptr"
                                           : definitions.OfShape(ArrayType("int64_t", sizes.size()),
                                                                 Braced(sizes), call) +
                                                 ".data()";
    rows.push_back(Braced({Quoted(Name(shape.type())), std::to_string(shape.rank()), dims,
                           std::to_string(shape.element_count())}));
  }
  return definitions.OfShape(ArrayType("hlo2cpp_shape", rows.size()), Braced({Braced(rows)}), call);
}

}  // namespace

std::string UserCallText(const Program& program, const Step& step, Definitions& definitions,
                         Pointers& pointers, ModelCode& code) {
  const auto& call = step.op().Get<CustomCall>();
  code.runtime_headers.insert("runtime/user_call.h");
  code.user_functions.insert(call.symbol);
  const size_t tokens = IsUserCallWithEffects(step.op()) ? 1 : 0;
  std::vector<Shape> shapes;
  const auto pass = [&](Value value) {
    shapes.push_back(value.shape());
    return pointers.Of(*program.buffer_of.lookup(value));
  };
  Strings arguments;
  for (size_t i = 0; i + tokens < step.reads.size(); ++i)
    arguments.push_back(pass(step.reads[i].value));
  Strings results;
  for (size_t i = 0; i + tokens < step.writes.size(); ++i) results.push_back(pass(step.writes[i]));
  return CallText("rt::CallUser",
                  {"context", "::" + call.symbol, DefineShapes(step.op(), shapes, definitions),
                   definitions.OfText(call.config, step.op()), Braced(arguments), Braced(results)});
}

}  // namespace hlo2cpp

#include "compiler/emit/code/call_printer.h"

#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/sizes.h"
#include "compiler/routines/runtime_shapes.h"
#include "compiler/routines/transfers.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Role = ir::Callback::Role;
using Strings = std::vector<std::string>;

// An argument of a routine. A callback is a lambda of several lines, which goes inside the text.
struct Argument {
  std::string text;
  std::optional<size_t> callback = {};
  std::string closing = {};
};

std::optional<size_t> FindCallback(const ir::CallRoutine& call, Role role,
                                   const ir::Buffer* block = nullptr) {
  const auto found = llvm::find_if(call.callbacks, [&](const ir::Callback& each) {
    return each.role == role && each.block == block;
  });
  return found != call.callbacks.end() ? std::optional<size_t>(found - call.callbacks.begin())
                                       : std::nullopt;
}

std::string ArrayArgument(const ir::Access& access, Value value, const FunctionText& text) {
  if (!IsComplex(value.shape().type())) return text.expressions.Address(access);
  text.definitions.code().runtime_headers.insert("runtime/ops/complex.h");
  return CallText("rt::AsComplex", text.expressions.Address(access));
}

// A new route joins the code's.
std::string RanksArgument(const Instruction& op, ModelCode& code) {
  if (IsTransferCall(op, kRankTarget)) return "RanksOf(context).rank()";
  const std::shared_ptr<const Route>& route = op.Get<CustomCall>().route;
  const auto is_same = [&](const auto& other) { return other == route || *other == *route; };
  const size_t number = llvm::find_if(code.routes, is_same) - code.routes.begin();
  if (number == code.routes.size()) code.routes.push_back(route);
  return "RanksOf(context).link(" + std::to_string(number) + ")";
}

// In the order that Routine documents.
std::vector<Argument> ArgumentsOf(const ir::CallRoutine& call, const FunctionText& text) {
  const Routine& routine = *call.routine;
  const std::string scratch =
      call.worker_scratch != nullptr ? text.pointers.Bytes(*call.worker_scratch) : "nullptr";
  std::vector<Argument> arguments = {
      {call.uses_threads ? WorkersText(call.threshold) : CallText("rt::Workers", scratch)}};
  if (routine.shape) arguments.push_back({text.definitions.Of(*routine.shape, *routine.op)});
  if (routine.tile && call.tile_size != routine.tile->size) {
    arguments.back().text +=
        CallText(routine.tile->dim == RoutineTile::kRows ? ".WithRows" : ".WithBatch",
                 text.expressions.Text(call.tile_size));
  }
  if (routine.takes_ranks)
    arguments.push_back({RanksArgument(*routine.op, text.definitions.code())});
  for (const std::string& setting : routine.settings) arguments.push_back({setting});
  if (routine.takes_comparator) arguments.push_back({"", FindCallback(call, Role::kComparator)});
  if (routine.takes_random_state) arguments.push_back({"context.random_state"});
  for (const auto [operand, access] : llvm::zip(routine.operands, call.operands)) {
    if (const std::optional<size_t> prologue = FindCallback(call, Role::kPrologue, access.buffer)) {
      arguments.push_back(
          {"rt::Generated<" + StorageTypeName(access.buffer->type) + ">(", prologue, ")"});
    } else {
      const std::string pointer = ArrayArgument(access, operand.view.value, text);
      arguments.push_back({operand.wrapper.empty() ? pointer : CallText(operand.wrapper, pointer)});
    }
  }
  if (routine.lists_operands) {
    arguments[arguments.size() - call.operands.size()].text.insert(0, "{");
    arguments.back().text += "}";
  }
  for (const auto [result, access] : llvm::zip(routine.results, call.results))
    arguments.push_back({ArrayArgument(access, result, text)});
  arguments.push_back(
      {call.shared_scratch != nullptr ? text.pointers.Bytes(*call.shared_scratch) : "nullptr"});
  if (const std::optional<size_t> epilogue = FindCallback(call, Role::kEpilogue))
    arguments.push_back({"", epilogue});
  return arguments;
}

std::string Braced(const Strings& elements) { return "{" + llvm::join(elements, ", ") + "}"; }

std::string ArrayType(const std::string& element, size_t count) {
  return "std::array<" + element + ", " + std::to_string(count) + ">";
}

// The array of the hlo2cpp_shape of each operand and result. If those are static, it is a constant.
std::string ShapesText(const ir::CallUser& call, Definitions& definitions) {
  std::vector<Shape> shapes;
  for (size_t i = 0; i < call.operands.size(); ++i) shapes.push_back(call.op->operand(i)->shape);
  for (size_t i = 0; i < call.results.size(); ++i)
    shapes.push_back(Value{call.op, static_cast<int>(i)}.shape());
  const auto array = [&](const std::string& element, size_t count, const std::string& initializer) {
    const std::string type = ArrayType(element, count);
    return IsStatic(*call.op) ? definitions.Of({type, initializer}, *call.op) : type + initializer;
  };
  Strings rows;
  for (const Shape& shape : shapes) {
    Strings sizes;
    for (const Extent size : shape.dims()) sizes.push_back(size.ToCpp());
    const std::string dims =
        sizes.empty() ? "nullptr" : array("int64_t", sizes.size(), Braced(sizes)) + ".data()";
    rows.push_back(Braced({Quoted(Name(shape.type())), std::to_string(shape.rank()), dims,
                           ListedSize(shape.element_count())}));
  }
  return array("hlo2cpp_shape", rows.size(), Braced({Braced(rows)}));
}

}  // namespace

std::string WorkersText(ir::ThreadThreshold threshold) {
  if (threshold.is_always_met()) return "context.workers";
  return "context.workers.If(" + threshold.work.ToCpp() + " >= " + std::to_string(threshold.least) +
         ")";
}

void PrintRoutineCall(const ir::CallRoutine& call, const FunctionText& text,
                      llvm::function_ref<std::string(size_t callback)> lambda,
                      llvm::function_ref<void(size_t callback)> print_block) {
  ModelCode& code = text.definitions.code();
  code.runtime_headers.insert(call.routine->header);
  code.is_parallel |= call.uses_threads;
  std::string line = "rt::" + call.routine->function + "(";
  bool is_open = false;  // Whether `line` starts by ending a lambda.
  llvm::ListSeparator comma;
  for (const Argument& argument : ArgumentsOf(call, text)) {
    line += llvm::StringRef(comma).str() + argument.text;
    if (!argument.callback) continue;
    line += lambda(*argument.callback);
    is_open ? text.out.Reopen(line) : text.out.Open(line);
    print_block(*argument.callback);
    line = "}" + argument.closing;
    is_open = true;
  }
  is_open ? text.out.Close(line + ");") : text.out.Line(line + ");");
}

void PrintUserCall(const ir::CallUser& call, const FunctionText& text) {
  const auto& target = call.op->Get<CustomCall>();
  text.definitions.code().runtime_headers.insert("runtime/user_call.h");
  text.definitions.code().user_functions.insert(target.symbol);
  const auto pointers = [&](llvm::ArrayRef<const ir::Buffer*> buffers) {
    Strings names;
    for (const ir::Buffer* buffer : buffers) names.push_back(text.pointers.Address(*buffer));
    return Braced(names);
  };
  const std::string succeeds =
      CallText("rt::CallUser", {"context", "::" + target.symbol, Quoted(target.symbol),
                                ShapesText(call, text.definitions),
                                text.definitions.OfText(target.config, *call.op),
                                pointers(call.operands), pointers(call.results)});
  text.out.Line("if (!" + succeeds + ") return;");
}

}  // namespace hlo2cpp

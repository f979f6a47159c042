#include "compiler/emit/code/function_printer.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/emit/code/call_printer.h"
#include "compiler/emit/code/comments.h"
#include "compiler/emit/code/unnamed_values.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using ir::Block;
using ir::Op;
using Role = ir::Function::Role;
using Strings = std::vector<std::string>;

// A longer expression gets a name even if it is used once.
constexpr size_t kMaxNestedText = 48;
constexpr const char* kLoopNames[] = {"i", "j", "k", "l", "m", "n"};
constexpr const char* kCopyHeader = "runtime/ops/copy.h";

Identifiers ReservedNames(const ir::Function& function, const CallingConvention& convention) {
  Identifiers names;
  if (convention.uses_sizes) names.Reserve("sizes");
  for (const char* name : {"context", "args", "results"}) names.Reserve(name);
  if (!function.is_kernel()) {
    for (const char* name : {Pointers::kTaskScratch, "first_task", "end_task", "batch", "row_begin",
                             "row_end", "column_begin", "column_end", "first", "second"}) {
      names.Reserve(name);
    }
  }
  return names;
}

class FunctionPrinter {
 public:
  FunctionPrinter(const ir::Function& function, const CallingConventions& conventions,
                  Definitions& definitions)
      : function_(function),
        conventions_(conventions),
        convention_(conventions.Of(function)),
        definitions_(definitions),
        code_(definitions.code()),
        names_(ReservedNames(function, convention_)),
        pointers_(function, convention_, out_, names_, definitions),
        expressions_(names_, pointers_, code_.runtime_headers),
        unnamed_(function.body) {}

  void Print() {
    const std::string signature = Signature();
    out_.set_depth(1);
    CodeWriter whole;
    if (function_.is_kernel()) {
      llvm::DenseMap<const ir::Buffer*, std::string> parameters;
      for (const ir::Buffer* each : function_.parameters)
        parameters[each] = pointers_.NameOf(*each);
      whole.Append(CommentOn(function_.formula, names_,
                             [&](const ir::Buffer* buffer) { return parameters.lookup(buffer); }));
    }
    PrintBlock(function_.body);
    whole.Open(signature);
    if (convention_.uses_sizes && !function_.is_kernel())
      whole.Line("[[maybe_unused]] const Sizes sizes = SizesAt(context.sizes);");
    for (const std::string& declaration : expressions_.Declarations()) whole.Line(declaration);
    whole.Append(out_.text());
    whole.Close();
    code_.functions += whole.text() + "\n";
  }

 private:
  // Any value.
  template <typename Kind>
  void Print(const Op& op, const Kind& /*kind*/) {
    assert(op.type != ElementType::kToken && "a statement has no printer");
    const std::string text = expressions_.Define(op);
    const bool declares = op.Is<ir::Variable, ir::Bind>();
    const bool is_short = text.size() <= (op.name.empty() ? kMaxNestedText : kMaxNestedText / 2);
    const bool is_named = op.Is<ir::Load>() && IsIdentifier(text) && !op.buffer()->is_written &&
                          !op.buffer()->may_overlap;
    if (op.AsConstant() != nullptr || is_named || unnamed_.IsCurrentRead(op) ||
        (!declares && unnamed_.CanNest(op) && is_short))
      return;
    const std::string name = names_.Claim(NameFor(op));
    const std::string type = op.Is<ir::Bind>() ? "int64_t"
                             : op.lanes        ? "auto"
                                               : ValueTypeName(op.type);
    out_.Line((op.Is<ir::Variable>() ? "" : "const ") + type + " " + name + " = " + text + ";");
    expressions_.Rename(op, name);
    if (const auto* bind = op.GetIf<ir::Bind>()) expressions_.NameVariable(bind->variable.id, name);
  }

  void Print(const Op& op, ir::Assign /*kind*/) {
    const std::string variable = expressions_.Text(op.operands[0]);
    const std::string value = expressions_.AssignedText(op.operands[1]);
    if (value != variable) out_.Line(variable + " = " + value + ";");
  }

  // Pointers into an instance's memory can wait until they are used.
  void Print(const Op& /*op*/, const ir::Allocate& allocate) {
    if (allocate.buffer->storage == ir::Buffer::Storage::kStack) pointers_.NameOf(*allocate.buffer);
  }

  void Print(const Op& op, const ir::Store& /*store*/) {
    out_.Line(expressions_.StoreText(op) + ";");
  }

  void Print(const Op& /*op*/, const ir::Copy& copy) {
    const std::string to = expressions_.Address(copy.target);
    const std::string from = expressions_.Address(copy.source);
    const std::string count = expressions_.Text(copy.count);
    if (copy.by_element && copy.count == 1)
      return out_.Line(expressions_.Element(copy.target) + " = " +
                       expressions_.Element(copy.source) + ";");
    code_.runtime_headers.insert(kCopyHeader);
    if (copy.by_element)
      return out_.Line(CallText("rt::CopyEach<" + count + ">", {from, to}) + ";");
    const bool may_be_one = copy.source.buffer->alias == copy.target.buffer;
    out_.Line((may_be_one ? "if (" + from + " != " + to + ") " : "") +
              CallText("rt::Copy", {from, count, to}) + ";");
  }

  void Print(const Op& /*op*/, const ir::CopyTransposed& copy) {
    code_.runtime_headers.insert("runtime/ops/transpose-inl.h");
    out_.Line(CallText("rt::CopyTransposed",
                       {expressions_.Address(copy.source), copy.source_stride.ToCpp(),
                        expressions_.Text(copy.rows), expressions_.Text(copy.columns),
                        expressions_.Address(copy.target), copy.target_stride.ToCpp()}) +
              ";");
  }

  void Print(const Op& op, const ir::For& loop) {
    pointers_.EnterBlock();
    std::string name = loop.variable.name;
    if (name.empty()) name = kLoopNames[loop_depth_ % std::size(kLoopNames)];
    name = names_.Claim(name);
    expressions_.NameVariable(loop.variable.id, name);
    const std::string end = expressions_.Text(loop.end);
    const bool goes_back = op.lanes && loop.may_repeat;
    const std::string index = std::exchange(name, goes_back ? names_.Claim("next") : name);
    std::string step = "++" + name;
    if (op.lanes) {
      expressions_.set_vector_loop(&op);
      step = name + " += " + (loop.vectors > 1 ? std::to_string(loop.vectors) + " * " : "") +
             expressions_.LaneCount(op.lanes);
    }
    if (loop.hints_unrolling) out_.Line("HWY_UNROLL(16)");
    out_.Open("for (int64_t " + name + " = " + expressions_.Text(loop.begin) + "; " + name + " < " +
              end + "; " + step + ")");
    if (goes_back) {
      out_.Line("const int64_t " + index + " = HWY_MIN(" + name + ", " + end + " - " +
                expressions_.LaneCount(op.lanes) + ");");
    }
    if (loop.is_partial) {
      out_.Line("const size_t count = rt::LanesLeft(" + expressions_.LaneCount(op.lanes) + ", " +
                end + " - " + name + ");");
    }
    ++loop_depth_;
    PrintBlock(op.body());
    --loop_depth_;
    pointers_.LeaveBlock();
    out_.Close();
  }

  void Print(const Op& op, const ir::ParallelFor& loop) {
    code_.is_parallel = true;
    bool uses_scratch = false;
    Walk(op.body(), [&](const Op& inner) { uses_scratch |= inner.Is<ir::Allocate, ir::Lap>(); });
    const std::string scratch =
        uses_scratch ? std::string("std::byte* ") + Pointers::kTaskScratch : "std::byte*";
    out_.Open(WorkersText(loop.threshold) + ".RunRanges(" + loop.task_count.ToCpp() + ", " +
              Lambda({loop.first, loop.end}, op.body(), scratch));
    pointers_.set_in_task(true);
    PrintScope(op.body());
    pointers_.set_in_task(false);
    out_.Close("});");
  }

  void Print(const Op& op, const ir::While& loop) {
    Strings pairs;
    for (const auto [current, next] : loop.double_buffers) {
      code_.runtime_headers.insert(kCopyHeader);
      const Strings arguments = {pointers_.NameOf(*current), pointers_.NameOf(*next),
                                 next->element_count().ToCpp()};
      pairs.push_back(names_.Claim(arguments[0] + "_buffers"));
      out_.Line(CallText("rt::DoubleBuffer " + pairs.back(), arguments) + ";");
    }
    pointers_.EnterBlock();
    if (loop.trips) {
      const std::string trip = names_.Claim("trip");
      out_.Open("for (int64_t " + trip + " = 0; " + trip + " < " + loop.trips->ToCpp() + "; ++" +
                trip + ")");
    } else {
      out_.Open("while (true)");
    }
    PrintBlock(op.body());
    for (const std::string& pair : pairs) out_.Line(pair + ".Swap();");
    pointers_.LeaveBlock();
    out_.Close();
    for (const std::string& pair : pairs) out_.Line(pair + ".Finish();");
  }

  void Print(const Op& op, ir::BreakUnless /*kind*/) {
    out_.Line("if (" + expressions_.NegatedText(op.operands[0]) + ") break;");
  }

  void Print(const Op& op, ir::If /*kind*/) {
    for (size_t i = 0; i < op.blocks.size(); ++i) {
      const std::string test =
          i < op.operands.size() ? "if (" + expressions_.Text(op.operands[i]) + ")" : "";
      i == 0 ? out_.Open(test) : out_.Reopen(test.empty() ? "} else" : "} else " + test);
      PrintScope(op.blocks[i]);
    }
    out_.Close();
  }

  void Print(const Op& op, ir::Yield /*kind*/) {
    out_.Line("return " + expressions_.Text(op.operands[0]) + ";");
  }

  void Print(const Op& op, const ir::Call& call) {
    Strings arguments;
    const CallingConvention& callee = conventions_.Of(*call.callee);
    if (callee.takes_context) arguments.emplace_back("context");
    if (callee.takes_args) arguments.emplace_back("args");
    if (callee.takes_results) arguments.emplace_back("results");
    if (callee.takes_call_number) arguments.push_back(std::to_string(conventions_.NumberOf(call)));
    if (callee.uses_sizes && call.callee->is_kernel()) arguments.emplace_back("sizes");
    for (const Index& index : call.indices) arguments.push_back(expressions_.Text(index));
    for (const auto [parameter, start] : llvm::zip(call.callee->parameters, call.arguments)) {
      if (!callee.IsPassed(parameter)) continue;
      arguments.push_back(IsScalar(*parameter) ? expressions_.Element(start)
                                               : expressions_.Address(start));
    }
    const std::string text = CallText(definitions_.Of(*call.callee), arguments);
    if (call.callee->returns_pred()) {
      assert(unnamed_.CanNest(op) && "only a Yield takes a call's answer");
      return expressions_.Rename(op, text);
    }
    out_.Line(text + ";");
    if (!call.callee->is_kernel() && !code_.user_functions.empty())
      out_.Line("if (context.user_calls->failed != nullptr) return;");
  }

  void Print(const Op& op, const ir::CallRoutine& call) {
    // Declared outside the lambdas, the pointers can serve later statements too.
    for (const auto [callback, block] : llvm::zip(call.callbacks, op.blocks)) {
      const auto& kernel = block.front()->Get<ir::Call>();
      for (const auto [parameter, start] : llvm::zip(kernel.callee->parameters, kernel.arguments)) {
        if (start.buffer != callback.block && conventions_.Of(*kernel.callee).IsPassed(parameter))
          pointers_.NameOf(*start.buffer);
      }
    }
    const auto lambda = [&](size_t i) {
      const ir::Callback& callback = call.callbacks[i];
      return Lambda(callback.parameters, op.blocks[i],
                    callback.block != nullptr ? pointers_.Parameter(*callback.block) : "");
    };
    PrintRoutineCall(call, Text(), lambda, [&](size_t i) { PrintScope(op.blocks[i]); });
  }

  void Print(const Op& /*op*/, const ir::CallUser& call) { PrintUserCall(call, Text()); }

  void Print(const Op& /*op*/, const ir::Lap& lap) {
    code_.is_profiled = true;
    const std::string kernel = std::to_string(lap.kernel);
    switch (lap.event) {
      case ir::Lap::Event::kStartOfRun:
        return out_.Line("ProfilerOf(context).StartRun();");
      case ir::Lap::Event::kEndOfTile:  // Only the first worker keeps time.
        return out_.Line(llvm::Twine(pointers_.is_in_task()
                                         ? "if (scratch == context.workers.scratch()) "
                                         : "") +
                         "ProfilerOf(context).Charge(" + kernel + ");");
      case ir::Lap::Event::kEndOfCall:
        return out_.Line("ProfilerOf(context).Finish(" + kernel +
                         (lap.count > 1 ? ", /*count=*/" + std::to_string(lap.count) : "") + ");");
    }
  }

  void Print(const Op& /*op*/, const ir::Probe& probe) {
    code_.runtime_headers.insert("runtime/probe.h");
    out_.Line(CallText("rt::Probe", {"context", std::to_string(probe.number),
                                     pointers_.Address(*probe.buffer)}) +
              ";");
  }

  FunctionText Text() { return {definitions_, out_, pointers_, expressions_}; }

  std::string Signature() {
    const std::string unused = function_.is_kernel() ? "" : "[[maybe_unused]] ";
    Strings parameters;
    if (convention_.takes_context) parameters.push_back(unused + "const rt::Context& context");
    if (convention_.takes_args) parameters.push_back(unused + "const void* const* args");
    if (convention_.takes_results) parameters.push_back(unused + "void* const* results");
    if (convention_.takes_call_number)
      parameters.push_back("int64_t " + names_.Claim(pointers_.CallNumber()));
    if (convention_.uses_sizes && function_.is_kernel()) parameters.emplace_back("Sizes sizes");
    for (const ir::Binding& parameter : function_.index_parameters) {
      const std::string name = names_.Claim(parameter.name);
      expressions_.NameVariable(parameter.id, name);
      parameters.push_back("int64_t " + name);
    }
    llvm::DenseSet<const ir::Buffer*> used;
    Walk(function_.body, [&](const Op& op) {
      ir::ForEachField<const ir::Buffer*>(op,
                                          [&](const ir::Buffer* buffer) { used.insert(buffer); });
    });
    for (const ir::Buffer* buffer : function_.parameters) {
      if (!convention_.IsPassed(buffer)) continue;
      parameters.push_back((used.contains(buffer) ? "" : unused) + pointers_.Parameter(*buffer));
    }
    const std::string specifier = function_.is_entry()           ? ""
                                  : function_.is_inline          ? "HWY_INLINE "
                                  : function_.hints_interleaving ? "HLO2CPP_INTERLEAVED "
                                                                 : "HWY_NOINLINE ";
    return CallText(
        specifier + (function_.returns_pred() ? "bool " : "void ") + definitions_.Of(function_),
        parameters);
  }

  // The start of a lambda. Indices that its body does not use go unnamed.
  std::string Lambda(llvm::ArrayRef<ir::Binding> indices, const Block& body,
                     const std::string& last_parameter) {
    llvm::DenseSet<VariableId> used;
    Walk(body, [&](const Op& op) { ForEachVariable(op, [&](VariableId id) { used.insert(id); }); });
    Strings parameters;
    for (const ir::Binding& index : indices) {
      expressions_.NameVariable(index.id, index.name);
      parameters.push_back(used.contains(index.id) ? "int64_t " + index.name : "int64_t");
    }
    if (!last_parameter.empty()) parameters.push_back(last_parameter);
    return CallText("[&]", parameters);
  }

  std::string NameFor(const Op& op) {
    if (op.buffer() != nullptr)
      return pointers_.NameOf(*op.buffer()) + (IsScalar(*op.buffer()) ? "_now" : "_at");
    if (!op.name.empty()) return op.name;
    if (op.opcode()) return Name(*op.opcode()).str();
    return op.operands.empty() ? "value" : NameFor(*op.operands[0]);
  }

  // Says which of the user's layers a statement belongs to, where that changes.
  void CommentOnScopes(const Op& op) {
    if (op.record == nullptr && !op.Is<ir::Call>()) return;
    llvm::SmallVector<llvm::StringRef> scopes;
    llvm::StringRef(op.record != nullptr ? op.record->scopes : op.name).split(scopes, ", ");
    for (llvm::StringRef& scope : scopes) scope.consume_front(function_.scope + "/");
    llvm::erase_if(scopes, [&](llvm::StringRef scope) { return scope == function_.scope; });
    const std::string text = llvm::join(scopes, ", ");
    if (!text.empty() && std::exchange(scopes_, text) != text) out_.Line("// " + CommentSafe(text));
  }

  void PrintBlock(const Block& block) {
    for (const auto& op : block) {
      CommentOnScopes(*op);
      std::visit([&](const auto& kind) { Print(*op, kind); }, op->kind);
    }
  }

  void PrintScope(const Block& block) {
    pointers_.EnterBlock();
    PrintBlock(block);
    pointers_.LeaveBlock();
  }

  const ir::Function& function_;
  const CallingConventions& conventions_;
  const CallingConvention& convention_;
  Definitions& definitions_;
  ModelCode& code_;
  Identifiers names_;
  CodeWriter out_;
  Pointers pointers_;
  Expressions expressions_;
  const UnnamedValues unnamed_;
  size_t loop_depth_ = 0;
  std::string scopes_;
};

}  // namespace

void PrintFunction(const ir::Function& function, const CallingConventions& conventions,
                   Definitions& definitions) {
  FunctionPrinter(function, conventions, definitions).Print();
}

}  // namespace hlo2cpp

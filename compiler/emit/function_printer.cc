#include "compiler/emit/function_printer.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/emit/call_printer.h"
#include "compiler/emit/comments.h"
#include "llvm/ADT/DenseSet.h"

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

Identifiers ReservedNames(const ir::Function& function) {
  Identifiers names;
  if (function.is_kernel()) {
    for (const char* name : kLoopNames) names.Reserve(name);
  } else {
    for (const char* name :
         {"context", "args", "results", Pointers::kTaskScratch, "tile", "first_task", "end_task",
          "batch", "row_begin", "row_end", "column_begin", "column_end", "first", "second"}) {
      names.Reserve(name);
    }
  }
  return names;
}

// Finds the values that may be written inside their one user, since no statement lies between them.
class NestedValues {
 public:
  explicit NestedValues(const Block& body) { Visit(body); }
  bool Contains(const Op& op) const { return nested_.contains(&op); }

 private:
  void Visit(const Block& block) {
    for (const auto& op : block) {
      for (const Op* operand : op->operands) {
        if (++uses_[operand] == 1 && stretch_of_[operand] == stretch_) {
          nested_.insert(operand);
        } else {
          nested_.erase(operand);
        }
      }
      stretch_of_[op.get()] = stretch_;
      if (op->type == ElementType::kToken) ++stretch_;
      for (const Block& inner : op->blocks) {
        Visit(inner);
        ++stretch_;
      }
    }
  }

  llvm::DenseMap<const Op*, int> stretch_of_;
  llvm::DenseMap<const Op*, int> uses_;
  llvm::DenseSet<const Op*> nested_;
  int stretch_ = 0;
};

class FunctionPrinter {
 public:
  FunctionPrinter(const ir::Function& function, Definitions& definitions)
      : function_(function),
        definitions_(definitions),
        code_(definitions.code()),
        names_(ReservedNames(function)),
        pointers_(out_, names_, definitions),
        expressions_(names_, pointers_, code_.runtime_headers),
        nested_(function.body) {}

  void Print() {
    const std::string signature = Signature();
    out_.set_depth(1);
    PrintBlock(function_.body);
    CodeWriter whole;
    for (const Instruction* result : function_.results) whole.Append(CommentOn(*result));
    whole.Open(signature);
    for (const std::string& declaration : expressions_.Declarations()) whole.Line(declaration);
    whole.Append(out_.text());
    whole.Close();
    code_.functions += whole.text() + (function_.role == Role::kRun ? "" : "\n");
  }

 private:
  // Any value.
  template <typename Kind>
  void Print(const Op& op, const Kind& /*kind*/) {
    assert(op.type != ElementType::kToken && "a statement has no printer");
    const std::string text = expressions_.Define(op);
    const bool declares = op.Is<ir::Variable, ir::Bind>();
    const bool is_short = text.size() <= (op.name.empty() ? kMaxNestedText : kMaxNestedText / 2);
    if (op.AsConstant() != nullptr || (!declares && nested_.Contains(op) && is_short)) return;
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
    if (allocate.buffer->storage == ir::Buffer::Storage::kStack) pointers_.Of(*allocate.buffer);
  }

  void Print(const Op& op, const ir::Store& /*store*/) {
    out_.Line(expressions_.StoreText(op) + ";");
  }

  void Print(const Op& /*op*/, const ir::Copy& copy) {
    const std::string to = expressions_.Address(copy.target);
    const std::string from = expressions_.Address(copy.source);
    const std::string count = expressions_.Text(copy.count);
    if (copy.by_element && copy.count == 1)
      return out_.Line(Element(copy.target) + " = " + Element(copy.source) + ";");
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
                       {expressions_.Address(copy.source), std::to_string(copy.source_stride),
                        expressions_.Text(copy.rows), expressions_.Text(copy.columns),
                        expressions_.Address(copy.target), std::to_string(copy.target_stride)}) +
              ";");
  }

  void Print(const Op& op, const ir::For& loop) {
    std::string name = loop.variable.name;
    if (name.empty())
      name = loop_depth_ < std::size(kLoopNames) ? kLoopNames[loop_depth_] : names_.Claim("i");
    expressions_.NameVariable(loop.variable.id, name);
    const std::string end = expressions_.Text(loop.end);
    std::string step = "++" + name;
    if (op.lanes) {
      expressions_.set_vector_loop(&op);
      step = name + " += " + (loop.vectors > 1 ? std::to_string(loop.vectors) + " * " : "") +
             expressions_.LaneCount(op.lanes);
    }
    if (loop.hints_unrolling) out_.Line("HWY_UNROLL(16)");
    out_.Open("for (int64_t " + name + " = " + expressions_.Text(loop.begin) + "; " + name + " < " +
              end + "; " + step + ")");
    if (loop.is_partial) {
      out_.Line("const size_t count = rt::LanesLeft(" + expressions_.LaneCount(op.lanes) + ", " +
                end + " - " + name + ");");
    }
    ++loop_depth_;
    PrintScope(op.body());
    --loop_depth_;
    out_.Close();
  }

  void Print(const Op& op, const ir::ParallelFor& loop) {
    code_.is_parallel = true;
    bool uses_scratch = false;
    Walk(op.body(), [&](const Op& inner) { uses_scratch |= inner.Is<ir::Allocate, ir::Lap>(); });
    const std::string scratch =
        uses_scratch ? std::string("std::byte* ") + Pointers::kTaskScratch : "std::byte*";
    out_.Open("context.workers.RunRanges(" + std::to_string(loop.task_count) + ", " +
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
      const Strings arguments = {pointers_.Of(*current), pointers_.Of(*next),
                                 std::to_string(next->element_count())};
      pairs.push_back(names_.Claim(arguments[0] + "_buffers"));
      out_.Line(CallText("rt::DoubleBuffer " + pairs.back(), arguments) + ";");
    }
    out_.Open("while (true)");
    pointers_.EnterBlock();
    for (const auto& each : llvm::ArrayRef<std::unique_ptr<Op>>(op.blocks[0]).drop_back())
      PrintOp(*each);
    out_.Line("if (" + expressions_.NegatedText(op.blocks[0].back()->operands[0]) + ") break;");
    PrintBlock(op.blocks[1]);
    for (const std::string& pair : pairs) out_.Line(pair + ".Swap();");
    pointers_.LeaveBlock();
    out_.Close();
    for (const std::string& pair : pairs) out_.Line(pair + ".Finish();");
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
    if (!call.callee->is_kernel())
      arguments = {"context", function_.role == Role::kPrepare ? "/*args=*/nullptr" : "args"};
    for (const Index& index : call.indices) arguments.push_back(expressions_.Text(index));
    for (const ir::Buffer* buffer : call.buffers) arguments.push_back(pointers_.Of(*buffer));
    const std::string text = CallText(definitions_.Of(*call.callee), arguments);
    if (call.callee->returns_pred()) {
      assert(nested_.Contains(op) && "only a Yield takes a call's answer");
      return expressions_.Rename(op, text);
    }
    out_.Line(text + ";");
    if (!call.callee->is_kernel() && !code_.user_functions.empty())
      out_.Line("if (context.user_calls->has_failed) return;");
  }

  void Print(const Op& op, const ir::CallRoutine& call) {
    // Declared outside the lambdas, the pointers can serve later statements too.
    for (const Block& block : op.blocks) {
      Walk(block, [&](const Op& inner) {
        ir::ForEachField<const ir::Buffer*>(inner, [&](const ir::Buffer* buffer) {
          if (buffer->storage != ir::Buffer::Storage::kParameter) pointers_.Of(*buffer);
        });
      });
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
    out_.Line(CallText("rt::Probe",
                       {"context", std::to_string(probe.number), pointers_.Of(*probe.buffer)}) +
              ";");
  }

  FunctionText Text() { return {definitions_, out_, pointers_, expressions_}; }

  std::string Signature() {
    const std::string unused = function_.is_kernel() ? "" : "[[maybe_unused]] ";
    Strings parameters;
    if (!function_.is_kernel()) parameters.push_back(unused + "const rt::Context& context");
    if (!function_.is_kernel() && function_.role != Role::kPrepare)
      parameters.push_back(unused + "const void* const* args");
    if (function_.role == Role::kRun) parameters.push_back(unused + "void* const* results");
    for (const ir::Binding& parameter : function_.index_parameters) {
      const std::string name = names_.Claim(parameter.name);
      expressions_.NameVariable(parameter.id, name);
      parameters.push_back("int64_t " + name);
    }
    for (const ir::Buffer* buffer : function_.parameters) {
      parameters.push_back(unused +
                           pointers_.Parameter(*buffer, /*is_restricted=*/function_.is_kernel() &&
                                                            !buffer->may_overlap));
    }
    const std::string specifier = function_.is_entry()  ? ""
                                  : function_.is_inline ? "HWY_INLINE "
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

  std::string Element(const ir::Access& access) {
    return pointers_.Of(*access.buffer) + "[" + expressions_.Text(access.Offset()) + "]";
  }

  std::string NameFor(const Op& op) {
    if (op.buffer() != nullptr) return pointers_.Of(*op.buffer()) + "_at";
    if (!op.name.empty()) return op.name;
    if (op.opcode()) return Name(*op.opcode()).str();
    return op.operands.empty() ? "value" : NameFor(*op.operands[0]);
  }

  void PrintOp(const Op& op) {
    // Says which of the user's layers a statement belongs to, where that changes.
    if (op.record != nullptr && std::exchange(scopes_, op.record->scopes) != op.record->scopes &&
        !scopes_.empty()) {
      out_.Line("// " + CommentSafe(scopes_));
    }
    std::visit([&](const auto& kind) { Print(op, kind); }, op.kind);
  }

  void PrintBlock(const Block& block) {
    for (const auto& op : block) PrintOp(*op);
  }

  void PrintScope(const Block& block) {
    pointers_.EnterBlock();
    PrintBlock(block);
    pointers_.LeaveBlock();
  }

  const ir::Function& function_;
  Definitions& definitions_;
  ModelCode& code_;
  Identifiers names_;
  CodeWriter out_;
  Pointers pointers_;
  Expressions expressions_;
  const NestedValues nested_;
  size_t loop_depth_ = 0;
  std::string scopes_;
};

}  // namespace

void PrintFunction(const ir::Function& function, Definitions& definitions) {
  FunctionPrinter(function, definitions).Print();
}

}  // namespace hlo2cpp

#include "compiler/ir/print.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp::ir {
namespace {

using Storage = Buffer::Storage;

template <typename Enumeration>
const char* Spell(Enumeration value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<size_t>(value)];
}

// Gives each thing its own name, with a number after it if that is taken.
class Names {
 public:
  const std::string& Of(const void* thing, const std::string& wanted) {
    std::string& name = names_[thing];
    if (!name.empty()) return name;
    const int64_t earlier = counts_[wanted]++;
    return name = earlier == 0 ? wanted : wanted + "#" + std::to_string(earlier + 1);
  }

 private:
  llvm::DenseMap<const void*, std::string> names_;
  llvm::StringMap<int64_t> counts_;
};

class Printer {
 public:
  Printer(llvm::raw_ostream& out, Names& functions, bool is_planned)
      : out_(out), functions_(functions), is_planned_(is_planned) {}

  void PrintFunction(const Function& function) {
    for (const std::string& note : function.notes) out_ << "// " << note << '\n';
    out_ << (function.is_inline ? "inline " : "")
         << (function.is_kernel() ? "kernel " : "function ") << NameOf(function) << '(';
    llvm::ListSeparator comma;
    for (const Binding& parameter : function.index_parameters) out_ << comma << Define(parameter);
    for (const Buffer* parameter : function.parameters) Declare(out_ << comma, *parameter);
    out_ << ")\n";
    PrintBlock(function.body, 2);
  }

  void Declare(llvm::raw_ostream& out, const Buffer& buffer) {
    out << NameOf(&buffer) << ": ";
    if (buffer.storage == Storage::kParameter && buffer.is_written) out << "out ";
    if (buffer.storage == Storage::kParameter && buffer.may_overlap) out << "overlapping ";
    out << Name(buffer.type) << Text(buffer.extents);
    if (buffer.storage == Storage::kParameter) return;
    out << Spell(buffer.storage, {" argument", " result", " weight", " constant", " in instance",
                                  "", " on stack", " in arena", " in worker"});
    const bool has_offset =
        is_planned_ && buffer.storage >= Storage::kInstance && buffer.storage != Storage::kStack;
    if (buffer.storage <= Storage::kWeight || has_offset)
      out << (has_offset ? " at " : " ") << buffer.number;
  }

  void operator()(const Constant& op) { out_ << "constant " << llvm::format_hex(op.bits, 3); }
  void operator()(const IndexValue& op) { out_ << "index " << Text(op.index) << Stride(op.stride); }
  void operator()(const InRange& op) { out_ << "in-range " << Text(op.index) << Text(op.range); }
  void operator()(const Bind& op) { out_ << "bind " << Define(op.variable) << Text(op.range); }
  void operator()(const Load& op) {
    out_ << "load " << Text(op.access) << Stride(op.stride)
         << (op.may_quiet_nans ? " quietly" : "");
  }
  void operator()(const LoadMember& op) {
    out_ << "load " << Text(op.access) << " member " << op.member << " of " << op.group_size;
  }
  void operator()(const Gather& op) {
    out_ << "gather " << NameOf(op.buffer);
    if (op.table_size != 0) out_ << " table=" << op.table_size;
  }
  void operator()(const GatherWords& op) { out_ << "gather-words " << NameOf(op.buffer); }
  void operator()(const Compute& op) {
    out_ << Name(op.opcode) << Flag(op.arithmetic == Arithmetic::kFast, " fast");
  }
  void operator()(const Compare& op) {
    out_ << "compare " << Spell(op.direction, {"==", "!=", "<", "<=", ">", ">="});
  }
  void operator()(const MultiplyAdd& op) {
    out_ << "multiply-add" << Flag(op.must_fuse, " fused") << Flag(op.negates_product, " -product")
         << Flag(op.negates_addend, " -addend");
  }
  void operator()(DivideByConstant /*op*/) { out_ << "divide-by-constant"; }
  void operator()(DivideByScalar op) { out_ << Name(op.opcode) << "-by-scalar"; }
  void operator()(const Saturating& op) {
    out_ << "saturating " << Spell(op.function, {"add", "subtract", "average"});
  }
  void operator()(const Round& op) {
    out_ << "round " << Name(op.narrow) << Flag(op.has_narrow_nans, " narrow-nans");
  }
  void operator()(const Encode& op) { out_ << "encode " << Name(op.narrow); }
  void operator()(const Decode& op) { out_ << "decode " << Name(op.narrow); }
  void operator()(Splat /*op*/) { out_ << "splat"; }
  void operator()(const FoldLanes& op) { out_ << "fold-lanes " << Name(op.monoid); }
  void operator()(const ScanLanes& op) { out_ << "scan-lanes " << Name(op.monoid); }
  void operator()(LastLane /*op*/) { out_ << "last-lane"; }
  void operator()(ActiveLanes /*op*/) { out_ << "active-lanes"; }
  void operator()(const Variable& op) {
    out_ << "variable" << (op.monoid ? " " + Name(*op.monoid).str() : "");
  }
  void operator()(Read /*op*/) { out_ << "read"; }
  void operator()(Assign /*op*/) { out_ << "assign"; }
  void operator()(const Allocate& op) { Declare(out_ << "allocate ", *op.buffer); }
  void operator()(const Store& op) {
    out_ << "store " << Text(op.access) << Stride(op.stride) << (op.rounds ? " rounding" : "");
  }
  void operator()(const Copy& op) {
    out_ << "copy " << Text(op.count) << " from " << Text(op.source) << " to " << Text(op.target);
  }
  void operator()(const CopyTransposed& op) {
    out_ << "copy-transposed " << Text(op.rows) << " by " << Text(op.columns) << " from "
         << Text(op.source) << Stride(op.source_stride);
    out_ << " to " << Text(op.target) << Stride(op.target_stride);
  }
  void operator()(const For& op) {
    out_ << "for " << Define(op.variable) << " in [" << Text(op.begin) << ", " << Text(op.end)
         << ") " << Spell(op.order, {"parallel", "reduction", "scan", "sequential"});
    if (op.vectors > 1) out_ << " vectors=" << op.vectors;
    out_ << Flag(op.is_partial, " partial") << Flag(op.may_repeat, " repeatable")
         << Flag(op.hints_unrolling, " unroll") << Flag(op.is_copy, " copy");
  }
  void operator()(const ParallelFor& op) {
    out_ << "parallel-for [" << Define(op.first);
    out_ << ", " << Define(op.end) << ") of " << op.task_count.ToCpp();
  }
  void operator()(const While& op) {
    out_ << "while" << (op.trips ? " trips=" + op.trips->ToCpp() : "");
    for (const auto [current, next] : op.double_buffers)
      out_ << " double-buffer(" << NameOf(current) << ", " << NameOf(next) << ')';
  }
  void operator()(BreakUnless /*op*/) { out_ << "break-unless"; }
  void operator()(If /*op*/) { out_ << "if"; }
  void operator()(Yield /*op*/) { out_ << "yield"; }
  void operator()(const Call& op) {
    llvm::ListSeparator comma;
    out_ << "call " << NameOf(*op.callee) << '(';
    for (const Index& index : op.indices) out_ << comma << Text(index);
    for (const Access& start : op.arguments)
      out_ << comma << (start.Offset() == 0 ? NameOf(start.buffer) : Text(start));
    out_ << ')';
  }
  void operator()(const CallRoutine& op) {
    llvm::ListSeparator comma;
    out_ << "routine " << op.routine->function << '(';
    for (const Access& access : llvm::concat<const Access>(op.operands, op.results))
      out_ << comma << Text(access);
    for (const Buffer* scratch : {op.shared_scratch, op.worker_scratch}) {
      if (scratch != nullptr) out_ << comma << NameOf(scratch);
    }
    out_ << ')' << Flag(op.uses_threads, " on threads");
    if (op.routine->tile) out_ << " for " << Text(op.tile_size);
  }
  void operator()(const CallUser& op) {
    llvm::ListSeparator comma;
    out_ << "call-user " << op.op->Get<CustomCall>().symbol << '(';
    for (const Buffer* buffer : llvm::concat<const Buffer* const>(op.operands, op.results))
      out_ << comma << NameOf(buffer);
    out_ << ')';
  }
  void operator()(const Lap& op) {
    out_ << "lap " << Spell(op.event, {"start-of-run ", "end-of-tile ", "end-of-call "})
         << op.kernel;
  }
  void operator()(const Probe& op) { out_ << "probe " << op.number << ' ' << NameOf(op.buffer); }

 private:
  static const char* Flag(bool is_set, const char* text) { return is_set ? text : ""; }
  static std::string Stride(Extent stride) {
    return stride == 0 ? "" : " stride=" + stride.ToCpp();
  }

  std::string NameOf(const Function& function) {
    return functions_.Of(
        &function, function.name.empty() ? function.verb : function.verb + "." + function.name);
  }
  std::string NameOf(const Buffer* buffer) { return buffers_.Of(buffer, "@" + buffer->name); }
  std::string Define(const Binding& variable) {
    const std::string name =
        variable.name.empty() ? "i" + std::to_string(unnamed_variables_++) : variable.name;
    return variables_[variable.id] = name;
  }

  static std::string Text(Bounds range) {
    return " " + range.min.ToCpp() + ".." + range.max.ToCpp();
  }
  std::string Text(const Index& index) {
    return index.ToString([&](VariableId id) {
      return id == kLaneCount ? "lanes" : variables_.count(id) != 0 ? variables_[id] : "undefined";
    });
  }
  std::string Text(const Position& position) {
    std::vector<std::string> indices;
    for (const Index& index : position) indices.push_back(Text(index));
    return "[" + llvm::join(indices, ", ") + "]";
  }
  std::string Text(const Access& access) { return NameOf(access.buffer) + Text(access.position); }

  void PrintBlock(const Block& block, unsigned indent) {
    for (const auto& op : block) {
      out_.indent(indent);
      if (op->type != ElementType::kToken) {
        out_ << '%' << numbers_.try_emplace(op.get(), numbers_.size()).first->second << " = "
             << Name(op->type) << ' ';
      }
      std::visit(*this, op->kind);
      for (const Op* operand : op->operands) {
        out_ << " %"
             << (numbers_.count(operand) != 0 ? std::to_string(numbers_[operand]) : "undefined");
      }
      if (op->lanes)
        out_ << " x" << op->lanes.cap
             << (op->lanes.bits != 32 ? " bits=" + std::to_string(op->lanes.bits) : "");
      out_ << '\n';
      for (size_t i = 0; i < op->blocks.size(); ++i) {
        PrintLabel(*op, i, indent);
        PrintBlock(op->blocks[i], indent + 2);
      }
    }
  }

  void PrintLabel(const Op& op, size_t block, unsigned indent) {
    if (const auto* call = op.GetIf<CallRoutine>()) {
      const Callback& callback = call->callbacks[block];
      out_.indent(indent) << Spell(callback.role, {"prologue(", "epilogue(", "comparator("});
      llvm::interleaveComma(callback.parameters, out_,
                            [&](const Binding& each) { out_ << Define(each); });
      if (callback.block != nullptr) Declare(out_ << ", ", *callback.block);
      out_ << ")\n";
    } else if (block > 0) {
      out_.indent(indent) << "else\n";
    }
  }

  llvm::raw_ostream& out_;
  Names& functions_;
  const bool is_planned_;
  Names buffers_;
  llvm::DenseMap<const Op*, size_t> numbers_;
  llvm::DenseMap<VariableId, std::string> variables_;
  int64_t unnamed_variables_ = 0;
};

}  // namespace

std::string Print(const Program& program) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (program.is_planned)
    out << "arena: " << program.arena_bytes << " bytes, and " << program.worker_bytes
        << " for each worker\n";
  Names functions;
  // Kernels name their own buffers. The other functions share theirs.
  Printer shared(out, functions, program.is_planned);
  for (const Buffer& buffer : program.buffers) {
    if (buffer.storage >= Storage::kParameter) continue;
    shared.Declare(out, buffer);
    out << '\n';
  }
  for (const auto& function : program.functions) {
    Printer own(out, functions, program.is_planned);
    out << '\n';
    (function->is_kernel() ? own : shared).PrintFunction(*function);
  }
  return text;
}

std::string Print(const Function& function) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Names functions;
  Printer(out, functions, /*is_planned=*/false).PrintFunction(function);
  return text;
}

}  // namespace hlo2cpp::ir

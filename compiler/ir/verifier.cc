#include "compiler/ir/verifier.h"

#include <optional>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace hlo2cpp::ir {
namespace {

using Storage = Buffer::Storage;
using Type = ElementType;

// What each op's own fields and operands must satisfy, wherever it stands.
struct Typing {
  const Op& op;

  const Op& operand(size_t i) const { return *op.operands[i]; }
  bool Has(size_t operands, size_t blocks = 0) const {
    return op.operands.size() == operands && op.blocks.size() == blocks;
  }
  bool IsLikeResult(const Op* value) const {
    return value->type == op.type && value->lanes == op.lanes;
  }
  bool IsUniform(size_t operands) const {
    return Has(operands) &&
           llvm::all_of(op.operands, [&](const Op* each) { return IsLikeResult(each); });
  }
  bool Converts(Type from, Type to) const {
    return Has(1) && operand(0).type == from && op.type == to && operand(0).lanes == op.lanes;
  }
  // Whether a value of this type can stand for one of `stored`.
  bool Holds(Type type, Type stored) const {
    if (!op.lanes.is_narrow()) return type == RegisterType(stored);
    return !IsFloat(stored) && 8 * ByteWidth(stored) <= BitWidth(type);
  }
  bool Loads() const { return Holds(op.type, op.buffer()->type); }
  bool Gathers() const {
    return op.lanes && Converts(op.lanes.bits == 8 ? Type::kU8 : Type::kS32, op.type);
  }
  bool FitsARegister() const {
    if (op.type == Type::kToken || op.type == Type::kPred) return true;
    if (op.lanes.is_narrow()) return IsInteger(op.type) && BitWidth(op.type) == op.lanes.bits;
    // These go into and come out of narrow lanes.
    const bool is_at_edge = op.Is<Constant, FoldLanes>() || op.Computes(Opcode::kConvert);
    return op.type == RegisterType(op.type) || (is_at_edge && !op.lanes && IsInteger(op.type));
  }
  static bool IsScalarPred(const Op* value) { return value->type == Type::kPred && !value->lanes; }
  static bool Copies(const Access& source, const Access& target) {
    return source.buffer->type == target.buffer->type && target.buffer->is_written;
  }

  bool operator()(const Constant& /*kind*/) const { return Has(0) && !op.lanes; }
  bool operator()(const IndexValue& /*kind*/) const { return Has(0) && IsInteger(op.type); }
  bool operator()(const InRange& /*kind*/) const { return Has(0) && IsScalarPred(&op); }
  bool operator()(const Bind& /*kind*/) const {
    return IsUniform(1) && IsInteger(op.type) && !op.lanes;
  }
  bool operator()(const Load& /*kind*/) const { return Has(0) && Loads(); }
  bool operator()(const LoadMember& kind) const {
    return Has(0) && Loads() && op.lanes && kind.member < kind.group_size;
  }
  bool operator()(const Gather& kind) const {
    return Gathers() && Loads() &&
           (kind.table_size == 0 ? !op.lanes.is_narrow()
                                 : kind.buffer->element_count() == kind.table_size);
  }
  bool operator()(const GatherWords& kind) const {
    return Gathers() && op.type == Type::kU32 &&
           IsAtMost(kind.element_count, kind.buffer->element_count());
  }
  bool operator()(const Compute& kind) const {
    if (kind.opcode == Opcode::kConvert) return Has(1) && Converts(operand(0).type, op.type);
    if (kind.opcode == Opcode::kBitcastConvert)
      return Has(1) && Converts(operand(0).type, op.type) &&
             BitWidth(operand(0).type) == BitWidth(op.type);
    if (kind.opcode == Opcode::kSelect) {
      return Has(3) && operand(0).type == Type::kPred && operand(0).lanes == op.lanes &&
             IsLikeResult(op.operands[1]) && IsLikeResult(op.operands[2]);
    }
    const OpcodeInfo& info = Info(kind.opcode);
    return kind.opcode != Opcode::kCompare && kind.opcode != Opcode::kMultiplyAdd &&
           (info.operand_kinds & Info(op.type).kind) != 0 && IsUniform(info.arity);
  }
  bool operator()(const Compare& /*kind*/) const {
    return Has(2) && op.type == Type::kPred && operand(0).type == operand(1).type &&
           operand(0).lanes == op.lanes && operand(1).lanes == op.lanes;
  }
  bool operator()(const MultiplyAdd& /*kind*/) const { return IsUniform(3) && IsFloat(op.type); }
  bool operator()(DivideByConstant /*kind*/) const {
    return IsUniform(2) && operand(1).AsConstant() != nullptr;
  }
  bool operator()(DivideByScalar /*kind*/) const {
    return Has(2) && op.lanes && IsInteger(op.type) && IsLikeResult(&operand(0)) &&
           operand(1).type == op.type && !operand(1).lanes;
  }
  bool operator()(const Saturating& /*kind*/) const { return IsUniform(2) && op.lanes.is_narrow(); }
  bool operator()(const Round& kind) const { return IsUniform(1) && Holds(op.type, kind.narrow); }
  bool operator()(const Encode& kind) const {
    return Converts(RegisterType(kind.narrow), Type::kU32);
  }
  bool operator()(const Decode& kind) const {
    return Converts(Type::kU32, RegisterType(kind.narrow));
  }
  bool operator()(Splat /*kind*/) const {
    return Has(1) && op.lanes && !operand(0).lanes && operand(0).type == op.type;
  }
  bool operator()(const FoldLanes& /*kind*/) const {
    return Has(1) && !op.lanes && operand(0).lanes && operand(0).type == op.type;
  }
  bool operator()(const ScanLanes& /*kind*/) const { return IsUniform(2) && op.lanes; }
  bool operator()(LastLane /*kind*/) const {
    return Has(1) && operand(0).lanes && operand(0).type == op.type;
  }
  bool operator()(ActiveLanes /*kind*/) const {
    return Has(0) && op.lanes && op.type == Type::kPred;
  }
  bool operator()(const Variable& /*kind*/) const { return IsUniform(1); }
  bool operator()(Read /*kind*/) const { return IsUniform(1) && operand(0).Is<Variable>(); }
  bool operator()(Assign /*kind*/) const {
    return Has(2) && operand(0).Is<Variable>() && Typing{operand(0)}.IsLikeResult(op.operands[1]);
  }
  bool operator()(const Allocate& kind) const { return Has(0) && kind.buffer->is_allocated(); }
  bool operator()(const Store& kind) const {
    const Buffer& buffer = *kind.access.buffer;
    const size_t count = op.lanes && op.operands.size() > 1 ? kind.stride.value() : 1;
    return Has(count) && buffer.is_written && llvm::all_of(op.operands, [&](const Op* value) {
             return Holds(value->type, buffer.type) && value->lanes == op.lanes;
           });
  }
  bool operator()(const Copy& kind) const { return Has(0) && Copies(kind.source, kind.target); }
  bool operator()(const CopyTransposed& kind) const {
    return Has(0) && Copies(kind.source, kind.target);
  }
  bool operator()(const For& kind) const {
    return Has(0, 1) && (op.lanes || (kind.vectors == 1 && !kind.is_partial));
  }
  bool operator()(const ParallelFor& kind) const { return Has(0, 1) && kind.task_count.max() > 1; }
  bool operator()(const While& kind) const {
    const auto breaks = [](const auto& each) { return each->template Is<BreakUnless>(); };
    return Has(0, 1) && (kind.trips || llvm::any_of(op.body(), breaks)) &&
           llvm::all_of(kind.double_buffers, [](DoubleBuffer pair) {
             return pair.current->type == pair.next->type &&
                    pair.current->element_count() == pair.next->element_count();
           });
  }
  bool operator()(BreakUnless /*kind*/) const { return Has(1) && operand(0).type == Type::kPred; }
  bool operator()(If /*kind*/) const {
    const size_t conditions = op.operands.size();
    return conditions > 0 && (Has(conditions, conditions) || Has(conditions, conditions + 1)) &&
           llvm::all_of(op.operands, IsScalarPred);
  }
  bool operator()(Yield /*kind*/) const { return Has(1) && IsScalarPred(op.operands[0]); }
  bool operator()(const Call& kind) const {
    const Function& callee = *kind.callee;
    const auto fits = [](const Access& start, const Buffer* parameter) {
      const Buffer& given = *start.buffer;
      return given.type == parameter->type && start.Offset().AsNumber() &&
             !IsLess(given.element_count() - start.Offset().constant(),
                     parameter->element_count()) &&
             (given.is_written || !parameter->is_written);
    };
    return Has(0) && op.type == (callee.returns_pred() ? Type::kPred : Type::kToken) &&
           kind.indices.size() == callee.index_parameters.size() &&
           std::equal(kind.arguments.begin(), kind.arguments.end(), callee.parameters.begin(),
                      callee.parameters.end(), fits);
  }
  bool operator()(const CallRoutine& kind) const {
    return Has(0, kind.callbacks.size()) && kind.operands.size() == kind.routine->operands.size() &&
           kind.results.size() == kind.routine->results.size() &&
           llvm::all_of(kind.results,
                        [](const Access& result) { return result.buffer->is_written; });
  }
  bool operator()(const CallUser& /*kind*/) const { return Has(0); }
  bool operator()(const Lap& /*kind*/) const { return Has(0); }
  bool operator()(const Probe& /*kind*/) const { return Has(0); }
};

// What is defined at some point of a function. A block's definitions end with it.
template <typename T>
class Scope {
 public:
  bool Define(T thing) { return defined_.insert(thing); }
  bool Has(T thing) const { return defined_.count(thing) != 0; }
  size_t size() const { return defined_.size(); }
  void Truncate(size_t size) {
    while (defined_.size() > size) defined_.pop_back();
  }

 private:
  llvm::SetVector<T> defined_;
};

class FunctionVerifier {
 public:
  FunctionVerifier(const Program& program, const Function& function,
                   const llvm::DenseSet<const Function*>& earlier)
      : program_(program), function_(function), earlier_(earlier) {}

  // Returns the first fault.
  std::optional<std::string> Run() {
    for (const Binding& parameter : function_.index_parameters) variables_.Define(parameter.id);
    for (const Buffer* parameter : function_.parameters) DefineBuffer(parameter);
    VerifyBlock(function_.body, function_.is_kernel() && function_.returns_pred());
    return fault_;
  }

 private:
  void Require(bool holds, const char* problem) {
    if (!holds && !fault_) fault_ = "op " + std::to_string(position_) + " " + problem;
  }

  void DefineBuffer(const Buffer* buffer) {
    for (const Index& extent : buffer->extents)
      extent.ForEachVariable([&](VariableId id) { UseVariable(id); });
    Require(buffers_.Define(buffer), "defines a buffer again");
  }

  void UseVariable(VariableId id) {
    Require(id == kLaneCount ? vector_loop_ != nullptr : variables_.Has(id),
            "uses an index variable out of scope");
  }

  void UseBuffer(const Buffer* buffer) {
    if (buffer == nullptr) return;
    const bool is_global = buffer->storage < Storage::kParameter && !function_.is_kernel();
    Require(is_global || buffers_.Has(buffer), "uses a buffer out of scope");
  }

  void VerifyBlock(const Block& block, bool yields) {
    Require(!yields || !block.empty(), "has a block that yields nothing");
    for (const auto& op : block) {
      ++position_;
      Require(op->Is<Yield>() == (yields && op == block.back()),
              "is out of place as a yield, or as none");
      VerifyOp(*op);
      if (fault_) return;
    }
  }

  void VerifyOp(const Op& op) {
    // First, since a faulty stage may have left these dangling.
    for (const Op* operand : op.operands)
      Require(values_.Has(operand), "uses a value out of scope");
    if (const auto* call = op.GetIf<Call>())
      Require(earlier_.contains(call->callee), "calls a function that does not come before");
    if (fault_) return;
    Require(std::visit(Typing{op}, op.kind), "has the wrong operands, blocks, types or lanes");
    Require(Typing{op}.FitsARegister(), "has a type that no register holds");
    for (size_t i = op.Is<Read, Assign>() ? 1 : 0; i < op.operands.size(); ++i) {
      Require(!op.operands[i]->Is<Variable>(), "uses a variable without reading it");
    }
    ForEachVariable(op, [&](VariableId id) { UseVariable(id); });
    VerifyPlace(op);

    if (op.type != Type::kToken) values_.Define(&op);
    if (const auto* bind = op.GetIf<Bind>()) DefineVariable(bind->variable);
    if (const auto* allocate = op.GetIf<Allocate>()) DefineBuffer(allocate->buffer);
    VerifyBuffers(op);
    for (size_t i = 0; i < op.blocks.size() && !fault_; ++i) VerifyNestedBlock(op, i);
  }

  void VerifyPlace(const Op& op) {
    if (op.lanes && (op.buffer() != nullptr || op.Is<ActiveLanes>())) {
      Require(vector_loop_ != nullptr && vector_loop_->lanes == op.lanes,
              "is outside a vector loop of its lanes");
    }
    if (op.Is<BreakUnless>()) Require(is_in_while_, "is not in the body of a while");
    if (op.Is<For>() && op.lanes)
      Require(vector_loop_ == nullptr, "is a vector loop within another");
    const auto* call = op.GetIf<CallRoutine>();
    if (op.Is<ParallelFor>() || (call != nullptr && call->uses_threads)) {
      Require(!is_in_task_ && !function_.is_kernel(), "uses threads within a task");
    }
    if (call != nullptr && call->uses_threads && call->worker_scratch != nullptr &&
        program_.is_planned) {
      Require(call->worker_scratch->number == 0,
              "uses threads, but not the start of their scratch");
    }
  }

  void VerifyBuffers(const Op& op) {
    const size_t outside = buffers_.size();
    if (const auto* call = op.GetIf<CallRoutine>()) {
      for (const Callback& callback : call->callbacks) {
        if (callback.block != nullptr) DefineBuffer(callback.block);
      }
    }
    ForEachField<const Buffer*>(op, [&](const Buffer* buffer) { UseBuffer(buffer); });
    ForEachField<Access>(op, [&](const Access& access) {
      Require(access.position.size() == access.buffer->extents.size(),
              "has a position of the wrong rank");
    });
    buffers_.Truncate(outside);
  }

  void DefineVariable(const Binding& variable) {
    Require(variables_.Define(variable.id), "defines an index variable again");
  }

  void VerifyNestedBlock(const Op& op, size_t i) {
    const size_t values = values_.size(), variables = variables_.size(), buffers = buffers_.size();
    const llvm::SaveAndRestore<const Op*> loop(vector_loop_,
                                               op.Is<For>() && op.lanes ? &op : vector_loop_);
    const llvm::SaveAndRestore<bool> task(is_in_task_,
                                          is_in_task_ || op.Is<ParallelFor, CallRoutine>());
    const llvm::SaveAndRestore<bool> in_while(is_in_while_, op.Is<While>());
    bool yields = false;
    if (const auto* call = op.GetIf<CallRoutine>()) {
      const Callback& callback = call->callbacks[i];
      for (const Binding& parameter : callback.parameters) DefineVariable(parameter);
      if (callback.block != nullptr) DefineBuffer(callback.block);
      yields = callback.role == Callback::Role::kComparator;
    } else {
      ForEachField<Binding>(op, [&](const Binding& variable) { DefineVariable(variable); });
    }
    VerifyBlock(op.blocks[i], yields);
    values_.Truncate(values);
    variables_.Truncate(variables);
    buffers_.Truncate(buffers);
  }

  const Program& program_;
  const Function& function_;
  const llvm::DenseSet<const Function*>& earlier_;
  Scope<const Op*> values_;
  Scope<VariableId> variables_;
  Scope<const Buffer*> buffers_;
  const Op* vector_loop_ = nullptr;
  bool is_in_task_ = false;
  bool is_in_while_ = false;  // Directly.
  int64_t position_ = 0;
  std::optional<std::string> fault_;
};

}  // namespace

llvm::Error Verify(const Program& program) {
  if (program.functions.empty() || program.functions.back()->role != Function::Role::kRun) {
    return ErrorAt({}, "the last function is not Run");
  }
  llvm::DenseSet<const Function*> earlier;
  for (const auto& function : program.functions) {
    if (const auto fault = FunctionVerifier(program, *function, earlier).Run()) {
      return ErrorAt({}, "in " + function->verb + " '" + function->name + "', " + *fault);
    }
    earlier.insert(function.get());
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp::ir

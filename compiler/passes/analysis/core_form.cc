#include "compiler/passes/analysis/core_form.h"

#include "compiler/passes/analysis/graph.h"
#include "compiler/routines/routines.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

bool IsCoreOp(const Instruction& op) {
  switch (op.opcode) {
    case Opcode::kClamp:
    case Opcode::kCopy:
    case Opcode::kMultiplyHigh:
      return false;
    case Opcode::kCompare:
      return !op.Get<Comparison>().total_order;
    case Opcode::kConditional:
    case Opcode::kWhile:
      return op.GetIf<FlatOperands>() != nullptr;
    case Opcode::kBroadcast:
    case Opcode::kCall:
    case Opcode::kConcatenate:
    case Opcode::kConstant:
    case Opcode::kConvolution:
    case Opcode::kDot:
    case Opcode::kDynamicSlice:
    case Opcode::kDynamicUpdateSlice:
    case Opcode::kGather:
    case Opcode::kGetTupleElement:
    case Opcode::kIota:
    case Opcode::kPad:
    case Opcode::kParameter:
    case Opcode::kReduce:
    case Opcode::kReduceWindow:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kScatter:
    case Opcode::kSize:
    case Opcode::kSlice:
    case Opcode::kTranspose:
    case Opcode::kTuple:
      return true;
    default:
      return WorksOnElements(op) || IsRoutine(op);
  }
}

bool IsComplexArray(const Shape& shape) { return shape.is_array() && IsComplex(shape.type()); }

bool IsReshapedEmptyConstant(const Instruction& op) {
  return op.Is(Opcode::kReshape) && IsEmptyArray(op.shape) && op.operand(0)->Is(Opcode::kConstant);
}

// These return what is wrong, or null.

const char* ResultProblem(const Instruction& op) {
  if (!IsCoreOp(op)) return "should have been expanded";
  const auto is_array = [](const Shape& shape) { return shape.is_array(); };
  if (op.shape.is_token() || !llvm::all_of(op.shape.elements(), is_array)) return "is not flat";
  const bool is_given = op.Is(Opcode::kParameter) || op.Is(Opcode::kConstant);
  if (is_given && !op.shape.is_array()) return "is not an array";
  if (is_given || op.Is(Opcode::kGetTupleElement) || IsRoutine(op) || IsReshapedEmptyConstant(op))
    return nullptr;
  if (IsEmptyArray(op.shape)) return "is empty";
  return IsComplexArray(op.shape) && !op.Is(Opcode::kComplex) ? "is complex" : nullptr;
}

const char* OperandProblem(const Instruction& op, const Shape& operand) {
  if (operand.is_tuple()) return op.Is(Opcode::kGetTupleElement) ? nullptr : "reads a tuple";
  if (WorksOnElements(op) && operand.dims() != op.shape.dims()) return "broadcasts an operand";
  if (op.Is(Opcode::kTuple) || IsRoutine(op) || IsReshapedEmptyConstant(op)) return nullptr;
  if (IsEmptyArray(operand)) return "reads an empty array";
  const bool splits = op.Is(Opcode::kReal) || op.Is(Opcode::kImag);
  return IsComplexArray(operand) && !splits ? "reads a complex array" : nullptr;
}

const char* CalleeProblem(const Instruction& op, const Computation& callee, int64_t callers) {
  if (!IsControlFlow(op))
    return IsScalarComputation(callee) ? nullptr : "applies more than scalars";
  if (!op.Is(Opcode::kCall) && callers != 1) return "shares a computation";
  const bool is_condition = op.Is(Opcode::kWhile) && &callee == op.callees[0];
  return is_condition || callee.root->Is(Opcode::kTuple) ? nullptr : "is not given a tuple";
}

llvm::Error Violation(const Instruction& op, const char* problem) {
  return ErrorAt(op.origin.location, "internal error: after optimisation, " + Name(op.opcode) +
                                         " '" + op.name() + "' " + problem);
}

}  // namespace

llvm::Error CheckCoreForm(const Module& module) {
  if (!module.entry->root->Is(Opcode::kTuple)) return Violation(*module.entry->root, "is the root");
  const UseCounts uses = CountUses(module);
  llvm::DenseMap<const Computation*, int64_t> callers;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      for (const Computation* callee : op->callees) ++callers[callee];
    }
  }
  for (const auto& computation : module.computations) {
    if (computation.get() != module.entry && callers.lookup(computation.get()) == 0) {
      return Violation(*computation->root, "is in an unused computation");
    }
    for (const auto& op : computation->instructions) {
      if (uses.lookup(op.get()) == 0 && !op->Is(Opcode::kParameter))
        return Violation(*op, "is dead");
      if (op->Is(Opcode::kTuple) && op.get() != computation->root) {
        return Violation(*op, "is not the root");
      }
      if (const char* problem = ResultProblem(*op)) return Violation(*op, problem);
      for (const Instruction* operand : op->operands) {
        if (const char* problem = OperandProblem(*op, operand->shape))
          return Violation(*op, problem);
      }
      for (const Computation* callee : op->callees) {
        const char* problem = CalleeProblem(*op, *callee, callers.lookup(callee));
        if (problem != nullptr) return Violation(*op, problem);
      }
    }
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp

#include "compiler/hlo/verify/shape_inference.h"

#include <utility>

#include "compiler/hlo/graph/attribute_fields.h"
#include "compiler/hlo/verify/shape_rules.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace rules {
namespace {

using message::Counted;

bool IsFlat(const Checker& c) { return c.instruction().GetIf<FlatOperands>() != nullptr; }

// The right number of operands and callees, and the right struct of attributes.
bool IsWellFormed(Checker& c) {
  const Instruction& instruction = c.instruction();
  const bool is_conditional = instruction.Is(Opcode::kConditional);
  const int arity =
      instruction.Is(Opcode::kWhile) && !IsFlat(c) ? 1 : Info(instruction.opcode).arity;
  const size_t callees = syntax::CalleeAttributes(instruction.opcode).size();
  const bool has_its_attributes =
      instruction.attributes.index() == syntax::DefaultAttributes(instruction.opcode).index() ||
      (IsFlat(c) && (is_conditional || instruction.Is(Opcode::kWhile))) ||
      (instruction.GetIf<ElidedConstant>() != nullptr && instruction.Is(Opcode::kConstant));
  return c.Require(arity == kVariadic || static_cast<int>(c.operands().size()) == arity, "has ",
                   Counted{c.operands().size(), "operand"}, ", but needs ", arity) &&
         c.Require(is_conditional || instruction.callees.size() == callees, "calls ",
                   Counted{instruction.callees.size(), "computation"}, ", but needs ", callees) &&
         c.Require(has_its_attributes, "has the attributes of another opcode");
}

Inferred InferConstant(Checker& c) {
  if (const Literal* literal = c.instruction().literal()) return literal->shape();
  if (!c.Require(c.instruction().GetIf<ElidedConstant>() != nullptr, "has no value") ||
      !c.DeclaresArray()) {
    return {};
  }
  return c.declared();
}

Inferred InferTupleElement(Checker& c) {
  const std::vector<Shape>& elements = c.operand(0).elements();
  const int64_t index = c.instruction().Get<TupleIndex>().index;
  if (!c.Require(c.operand(0).is_tuple(), "needs a tuple, but has ", c.operand(0)) ||
      !c.Require(index >= 0 && index < static_cast<int64_t>(elements.size()), "takes element ",
                 index, " of a tuple of ", elements.size())) {
    return {};
  }
  return elements[index];
}

Inferred InferSize(Checker& c) {
  const Shape& shape = c.declared();
  if (!c.Require(shape.is_array() && shape.rank() == 0 && IsInteger(shape.type()),
                 "is declared as ", shape, ", but gives an integer scalar"))
    return {};
  return shape;
}

Inferred InferAfterAll(Checker& c) {
  for (size_t i = 0; i < c.operands().size(); ++i) {
    if (!c.OperandIs(i, Shape::Token())) return {};
  }
  return Shape::Token();
}

Inferred InferCall(Checker& c) {
  if (!c.CalleeTakes(0, ShapesOf(c.operands()))) return {};
  return c.instruction().callees[0]->root->shape;
}

Inferred InferWhile(Checker& c) {
  const std::vector<Shape> parameters = ShapesOf(c.operands());
  const Shape state = IsFlat(c) ? Shape::Tuple(parameters) : parameters[0];
  if ((IsFlat(c) && !c.OperandsAreArrays()) ||
      !c.CalleeIs(0, parameters, Shape(ElementType::kPred)) || !c.CalleeIs(1, parameters, state)) {
    return {};
  }
  return state;
}

Inferred InferConditional(Checker& c) {
  const size_t branches = c.instruction().callees.size();
  if (!c.HasOperandsAtLeast(1) || !c.Require(branches > 0, "has no branch")) return {};
  const Shape& selector = c.operand(0);
  const std::vector<Shape> arguments = ShapesOf(c.operands().drop_front());
  const Shape& result = c.instruction().callees[0]->root->shape;
  if (!c.Require(selector == Shape(ElementType::kS32) ||
                     (selector == Shape(ElementType::kPred) && branches == 2),
                 "needs s32[], or pred[] and two branches, but has ", selector, " and ",
                 branches)) {
    return {};
  }
  const bool has_its_form =
      IsFlat(c)
          ? c.OperandsAreArrays() &&
                c.Require(result == Shape::Tuple(result.Leaves()),
                          "is flat, so needs a tuple of arrays, but returns ", result)
          : c.Require(arguments.size() == branches, "has ", Counted{arguments.size(), "argument"},
                      ", but needs one a branch, which makes ", branches);
  if (!has_its_form) return {};
  const llvm::ArrayRef<Shape> all = arguments;
  for (size_t i = 0; i < branches; ++i) {
    if (!c.CalleeIs(i, IsFlat(c) ? all : all.slice(i, 1), result)) return {};
  }
  return result;
}

// On one device a collective returns its operands. CheckCollective sees to any other.
Inferred InferCollective(Checker& c) {
  const Instruction& instruction = c.instruction();
  if (!c.HasOperandsAtLeast(1)) return {};
  if (instruction.Get<Collective>().devices != 1) return c.declared();
  if (!instruction.callees.empty() && !c.CalleeCombines(0, c.operands().take_front())) return {};
  const Shape tuple = Shape::Tuple(ShapesOf(c.operands()));
  if (instruction.Is(Opcode::kAllToAll) && c.declared().is_tuple()) return tuple;
  const Shape& result = c.operands().size() == 1 ? c.operand(0) : tuple;
  return instruction.Is(Opcode::kAllGatherStart) ? Shape::Tuple({result, result}) : result;
}

Inferred InferDone(Checker& c, Opcode start) {
  const Shape& started = c.operand(0);
  const bool returns_pair = start != Opcode::kAllReduceStart;
  if (!c.Require(c.operands()[0]->Is(start) && (!returns_pair || started.elements().size() >= 2),
                 "needs the result of ", Name(start), " as its operand")) {
    return {};
  }
  return returns_pair ? started.elements()[1] : started;
}

// The ops whose operands are all arrays.
Inferred InferArrayOp(Checker& c) {
  switch (c.instruction().opcode) {
    // clang-format off
    case Opcode::kAllGather:
    case Opcode::kAllGatherStart:
    case Opcode::kAllReduce:
    case Opcode::kAllReduceStart:
    case Opcode::kAllToAll:
    case Opcode::kCollectiveBroadcast:
    case Opcode::kCollectivePermute:
    case Opcode::kReduceScatter:      return InferCollective(c);
    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:  return InferBatchNorm(c);
    case Opcode::kBitcast:            return InferBitcast(c);
    case Opcode::kBitcastConvert:     return InferBitcastConvert(c);
    case Opcode::kBroadcast:          return InferBroadcast(c);
    case Opcode::kCholesky:           return InferCholesky(c);
    case Opcode::kConcatenate:        return InferConcatenate(c);
    case Opcode::kConstant:           return InferConstant(c);
    case Opcode::kConvolution:        return InferConvolution(c);
    case Opcode::kDot:                return InferDot(c);
    case Opcode::kDynamicSlice:       return InferDynamicSlice(c);
    case Opcode::kDynamicUpdateSlice: return InferDynamicUpdateSlice(c);
    case Opcode::kFft:
    case Opcode::kFftWithTable:       return InferFft(c);
    case Opcode::kGather:             return InferGather(c);
    case Opcode::kIota:               return InferIota(c);
    case Opcode::kMap:                return InferMap(c);
    case Opcode::kPad:                return InferPad(c);
    case Opcode::kReduce:             return InferReduce(c);
    case Opcode::kReduceWindow:       return InferReduceWindow(c);
    case Opcode::kReshape:            return InferReshape(c);
    case Opcode::kReverse:            return InferReverse(c);
    case Opcode::kRng:                return InferRng(c);
    case Opcode::kRngBitGenerator:    return InferRngBitGenerator(c);
    case Opcode::kScatter:            return InferScatter(c);
    case Opcode::kSelectAndScatter:   return InferSelectAndScatter(c);
    case Opcode::kSize:               return InferSize(c);
    case Opcode::kSlice:              return InferSlice(c);
    case Opcode::kSort:               return InferSort(c);
    case Opcode::kTopK:               return InferTopK(c);
    case Opcode::kTranspose:          return InferTranspose(c);
    case Opcode::kTriangularSolve:    return InferTriangularSolve(c);
    // clang-format on
    case Opcode::kGetDimensionSize:
      return c.NamesOneDimOf(c.operand(0)) ? Inferred(Shape(ElementType::kS32)) : std::nullopt;
    default:
      assert(IsElementwise(c.instruction().opcode) && "an opcode has no shape rule");
      return InferElementwise(c);
  }
}

Inferred Infer(Checker& c) {
  if (!IsWellFormed(c)) return {};
  switch (c.instruction().opcode) {
    case Opcode::kCustomCall:  // Each target's own code checks it.
    case Opcode::kFftTable:
    case Opcode::kMapWhile:
    case Opcode::kPack:
    case Opcode::kParameter:
    case Opcode::kScalarGraph:
    case Opcode::kSoftmaxDot:
    case Opcode::kUnpack:
      return c.declared();
    case Opcode::kCopy:
    case Opcode::kDomain:
    case Opcode::kOptBarrier:
      return c.operand(0);
    case Opcode::kAddDependency:
      return c.OperandIs(1, Shape::Token()) ? Inferred(c.operand(0)) : std::nullopt;
    case Opcode::kAfterAll:
      return InferAfterAll(c);
    case Opcode::kTuple:
      return Shape::Tuple(ShapesOf(c.operands()));
    case Opcode::kGetTupleElement:
      return InferTupleElement(c);
    case Opcode::kCall:
    case Opcode::kFusion:
      return InferCall(c);
    case Opcode::kWhile:
      return InferWhile(c);
    case Opcode::kConditional:
      return InferConditional(c);
    case Opcode::kPartitionId:
    case Opcode::kReplicaId:
      return Shape(ElementType::kU32);
    case Opcode::kCopyStart:
      return Shape::Tuple({c.operand(0), c.operand(0), Shape(ElementType::kU32)});
    case Opcode::kCopyDone:
      return InferDone(c, Opcode::kCopyStart);
    case Opcode::kAllGatherDone:
      return InferDone(c, Opcode::kAllGatherStart);
    case Opcode::kAllReduceDone:
      return InferDone(c, Opcode::kAllReduceStart);
    default:
      return c.OperandsAreArrays() ? InferArrayOp(c) : std::nullopt;
  }
}

}  // namespace
}  // namespace rules

bool CanInferShape(Opcode opcode) {
  constexpr Opcode kNeedDeclaredShape[] = {
      Opcode::kBitcast,  Opcode::kBitcastConvert,  Opcode::kBroadcast,
      Opcode::kConstant, Opcode::kConvert,         Opcode::kCustomCall,
      Opcode::kIota,     Opcode::kParameter,       Opcode::kReshape,
      Opcode::kRng,      Opcode::kRngBitGenerator, Opcode::kSize};
  return !llvm::is_contained(kNeedDeclaredShape, opcode);
}

llvm::Expected<Shape> InferShape(const Instruction& instruction) {
  rules::Checker checker(instruction);
  if (rules::Inferred shape = rules::Infer(checker)) return std::move(*shape);
  return checker.Error();
}

SizeNeeds NeedsOf(const Instruction& instruction) {
  rules::Checker checker(instruction);
  rules::Infer(checker);
  return checker.needs();
}

}  // namespace hlo2cpp

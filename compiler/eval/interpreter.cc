#include "compiler/eval/interpreter.h"

#include <algorithm>

#include "compiler/eval/collectives.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/scalar_function.h"
#include "compiler/hlo/calls/cublas_config.h"
#include "compiler/hlo/calls/elementwise_calls.h"
#include "compiler/hlo/graph/device_groups.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp::eval {
namespace {

size_t CountArrays(const Shape& shape) {
  size_t count = shape.is_array() ? 1 : 0;
  for (const Shape& element : shape.elements()) count += CountArrays(element);
  return count;
}

bool HasElements(const Shape& shape) {
  return shape.is_array() ? shape.element_count().value() > 0
                          : llvm::any_of(shape.elements(), HasElements);
}

Value Share(llvm::ArrayRef<Array> arrays) { return {arrays.begin(), arrays.end()}; }
Value Own(Literal literal) { return {std::make_shared<const Literal>(std::move(literal))}; }

Value Own(Results results) {
  Value value;
  for (Literal& result : results) value.append(Own(std::move(result)));
  return value;
}

Value TupleElement(const Instruction& instruction, llvm::ArrayRef<Array> tuple) {
  const std::vector<Shape>& elements = instruction.operand(0)->shape.elements();
  size_t first = 0;
  for (int64_t i = 0; i < instruction.Get<TupleIndex>().index; ++i) {
    first += CountArrays(elements[i]);
  }
  return Share(tuple.slice(first, CountArrays(instruction.shape)));
}

// An asynchronous start returns its operands, their copies, and then any context, which is zero.
Value Start(const Instruction& instruction, llvm::ArrayRef<Array> operands) {
  Value value = Own(ZeroResults(instruction));
  llvm::copy(operands, llvm::copy(operands, value.begin()));
  return value;
}

Results CustomCallResults(const Instruction& call, Operands operands) {
  const std::string& target = call.Get<CustomCall>().target;
  if (target == "TopK") return TopK(call, *operands[0], /*largest=*/true);
  if (IsCublasProduct(call)) return CublasProduct(call, operands);
  if (IsLapackCall(call)) return LapackCall(call, operands);
  if (const std::optional<Opcode> opcode = ElementwiseOpcodeOf(call)) {
    return {Elementwise({*opcode, call.shape, call.operands, {}, {}, {}}, operands)};
  }
  Results unchanged;  // Sharding.
  for (const Literal* operand : operands) unchanged.push_back(*operand);
  return unchanged;
}

Value Compute(const Instruction& op, Operands in, Interpreter& interpreter) {
  const auto callee = [&](size_t i) { return ScalarFunction(*op.callees[i], interpreter); };
  // clang-format off
  switch (op.opcode) {
    case Opcode::kBatchNormGrad: return Own(BatchNormGrad(op, in));
    case Opcode::kBatchNormInference: return Own(BatchNormInference(op, in));
    case Opcode::kBatchNormTraining: return Own(BatchNormTraining(op, in));
    case Opcode::kBitcast: return Own(Bitcast(op, *in[0]));
    case Opcode::kBitcastConvert:
    case Opcode::kReshape: return Own(Reinterpret(*in[0], op.shape));
    case Opcode::kBroadcast: return Own(Broadcast(op, *in[0]));
    case Opcode::kCholesky: return Own(Cholesky(op, in));
    case Opcode::kConcatenate: return Own(Concatenate(op, in));
    case Opcode::kConvolution: return Own(Convolution(op, *in[0], *in[1]));
    case Opcode::kCustomCall: return Own(CustomCallResults(op, in));
    case Opcode::kDot: return Own(Dot(op, *in[0], *in[1]));
    case Opcode::kDynamicSlice: return Own(DynamicSlice(op, in));
    case Opcode::kDynamicUpdateSlice: return Own(DynamicUpdateSlice(in));
    case Opcode::kFft:
    case Opcode::kFftWithTable: return Own(Fft(op, *in[0]));
    case Opcode::kFftTable: return Own(ZeroResults(op));
    case Opcode::kGather: return Own(Gather(op, *in[0], *in[1]));
    case Opcode::kGetDimensionSize:
      return Own(Literal::ScalarFromBits(op.type(), in[0]->shape().dim(op.dimensions()[0]).value()));
    case Opcode::kIota: return Own(Iota(op));
    case Opcode::kMap: return Own(Map(op, in, callee(0)));
    case Opcode::kMapWhile: return Own(MapWhile(op, in, callee(0)));
    case Opcode::kPack: return Own(Pack(op, in));
    case Opcode::kPad: return Own(Pad(op, *in[0], *in[1]));
    case Opcode::kPartitionId:
    case Opcode::kReplicaId: return Own(ZeroResults(op));
    case Opcode::kReduce: return Own(Reduce(op, in, callee(0)));
    case Opcode::kReduceWindow: return Own(ReduceWindow(op, in, callee(0)));
    case Opcode::kReverse: return Own(Reverse(op, *in[0]));
    case Opcode::kRngBitGenerator: return Own(RngBitGenerator(op, *in[0]));
    case Opcode::kScalarGraph: return Own(ScalarGraphResults(op, in));
    case Opcode::kScatter: return Own(Scatter(op, in, callee(0)));
    case Opcode::kSelectAndScatter: return Own(SelectAndScatter(op, in, callee(0), callee(1)));
    case Opcode::kSize: return Own(Literal::ScalarFromBits(op.type(), op.Get<SizeValue>().extent.value()));
    case Opcode::kSlice: return Own(Slice(op, *in[0]));
    case Opcode::kSoftmaxDot: return Own(SoftmaxDot(op, *in[0], *in[1]));
    case Opcode::kSort: return Own(Sort(op, in, callee(0)));
    case Opcode::kTopK: return Own(TopK(op, *in[0], op.Get<TopKOrder>().largest));
    case Opcode::kTranspose: return Own(Transpose(*in[0], op.dimensions()));
    case Opcode::kTriangularSolve: return Own(TriangularSolve(op, in));
    case Opcode::kUnpack: return Own(Unpack(op, *in[0]));
    default:
      if (!IsElementwise(op.opcode)) llvm_unreachable("the op cannot be evaluated");
      return Own(Elementwise(op, in));
  }
  // clang-format on
}

}  // namespace

Value Interpreter::Call(const Computation& computation, llvm::ArrayRef<Array> arguments) {
  const Plan& plan = PlanOf(computation);
  std::vector<Value> values(plan.steps.size());
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    const Plan::Step& step = plan.steps[i];
    Value operands = Share(arguments.slice(step.first_argument, step.argument_count));
    for (size_t operand : step.operands) operands.append(values[operand]);
    for (size_t operand : step.operands) {
      if (plan.steps[operand].last_use == i) values[operand].clear();
    }
    values[i] = Run(*computation.instructions[i], operands);
    if (observer_) observer_(*computation.instructions[i], operands, values[i]);
  }
  return std::move(values[plan.root]);
}

Value Interpreter::Run(const Instruction& instruction, llvm::ArrayRef<Array> operands) {
  if (!HasElements(instruction.shape)) return Own(ZeroResults(instruction));
  if (peers_ != nullptr && InvolvesRanks(*module_, instruction)) {
    llvm::SmallVector<const Literal*, 4> literals;
    for (const Array& operand : operands) literals.push_back(operand.get());
    return Own(CollectiveResults(*module_, instruction, literals, *peers_, *this));
  }
  switch (instruction.opcode) {
    case Opcode::kAddDependency:
    case Opcode::kAllGather:
    case Opcode::kAllGatherDone:
    case Opcode::kAllReduce:
    case Opcode::kAllReduceDone:
    case Opcode::kAllReduceStart:
    case Opcode::kAllToAll:
    case Opcode::kCollectiveBroadcast:
    case Opcode::kCopy:
    case Opcode::kCopyDone:
    case Opcode::kDomain:
    case Opcode::kOptBarrier:
    case Opcode::kParameter:
    case Opcode::kReduceScatter:
    case Opcode::kTuple:
      return Share(operands.take_front(CountArrays(instruction.shape)));
    case Opcode::kAllGatherStart:
    case Opcode::kCopyStart:
      return Start(instruction, operands);
    case Opcode::kCall:
    case Opcode::kFusion:
      return Call(*instruction.callees[0], operands);
    case Opcode::kCollectivePermute:
      return instruction.Get<Collective>().receives ? Share(operands)
                                                    : Own(ZeroResults(instruction));
    case Opcode::kConditional:
      return RunConditional(instruction, operands);
    case Opcode::kConstant:
      if (const auto* elided = instruction.GetIf<ElidedConstant>()) {
        return {elided_constants_[elided->number]};
      }
      return {instruction.Get<ConstantValue>().literal};
    case Opcode::kGetTupleElement:
      return TupleElement(instruction, operands);
    case Opcode::kWhile:
      return RunWhile(instruction, operands);
    default: {
      llvm::SmallVector<const Literal*, 4> literals;
      for (const Array& operand : operands) literals.push_back(operand.get());
      return Compute(instruction, literals, *this);
    }
  }
}

const Interpreter::Plan& Interpreter::PlanOf(const Computation& computation) {
  Plan& plan = plans_[&computation];
  if (!plan.steps.empty()) return plan;
  llvm::DenseMap<const Instruction*, size_t> position;
  plan.steps.resize(computation.instructions.size());
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    position[computation.instructions[i].get()] = i;
    for (const Instruction* operand : computation.instructions[i]->operands) {
      plan.steps[i].operands.push_back(position.lookup(operand));
      plan.steps[position.lookup(operand)].last_use = i;
    }
  }
  size_t next_argument = 0;
  for (const Instruction* parameter : computation.parameters) {
    Plan::Step& step = plan.steps[position.lookup(parameter)];
    step.first_argument = next_argument;
    step.argument_count = CountArrays(parameter->shape);
    next_argument += step.argument_count;
  }
  plan.root = position.lookup(computation.root);
  plan.steps[plan.root].last_use = plan.steps.size();
  return plan;
}

Value Interpreter::RunConditional(const Instruction& instruction, llvm::ArrayRef<Array> operands) {
  const Literal& selector = *operands.front();
  // Seen as unsigned, a negative index is past the end too.
  const size_t branch = selector.type() == ElementType::kPred
                            ? 1 - selector.GetBits(0)
                            : std::min<size_t>(selector.GetBits(0), instruction.callees.size() - 1);
  llvm::ArrayRef<Array> arguments = operands.drop_front();
  if (instruction.GetIf<FlatOperands>() == nullptr) {
    const auto count = [&](size_t i) { return CountArrays(instruction.operand(1 + i)->shape); };
    for (size_t i = 0; i < branch; ++i) arguments = arguments.drop_front(count(i));
    arguments = arguments.take_front(count(branch));
  }
  return Call(*instruction.callees[branch], arguments);
}

Value Interpreter::RunWhile(const Instruction& instruction, llvm::ArrayRef<Array> operands) {
  const Computation& condition = *instruction.callees[0];
  const Computation& body = *instruction.callees[1];
  Value state = Share(operands);
  while (Call(condition, state).front()->GetBits(0) != 0) state = Call(body, state);
  return state;
}

}  // namespace hlo2cpp::eval

#include "compiler/commands/verify/tolerances.h"

#include <algorithm>
#include <cmath>

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

constexpr double kOfF64 = 1e-9, kOfF32 = 1e-4;

// 4 ulp for the 16-bit floats, and 1 ulp for coarser ones.
double ToleranceOf(int64_t mantissa_bits) {
  if (mantissa_bits >= Info(ElementType::kF64).mantissa_bits) return kOfF64;
  const int ulps = mantissa_bits >= Info(ElementType::kBF16).mantissa_bits ? 4 : 1;
  return std::max(kOfF32, std::ldexp(ulps, -static_cast<int>(mantissa_bits)));
}

size_t CountArrays(const Shape& shape) {
  size_t count = shape.is_array() ? 1 : 0;
  for (const Shape& element : shape.elements()) count += CountArrays(element);
  return count;
}

std::vector<double> Joined(llvm::ArrayRef<const std::vector<double>*> values) {
  std::vector<double> joined;
  for (const std::vector<double>* value : values) llvm::append_range(joined, *value);
  return joined;
}

double Largest(llvm::ArrayRef<double> tolerances) {
  return tolerances.empty() ? kOfF64 : *std::max_element(tolerances.begin(), tolerances.end());
}

// Returns whether any rose.
bool Raise(std::vector<double>& tolerances, llvm::ArrayRef<double> least) {
  tolerances.resize(least.size());
  bool has_risen = false;
  for (const auto [tolerance, floor] : llvm::zip(tolerances, least)) {
    has_risen |= floor > tolerance;
    tolerance = std::max(tolerance, floor);
  }
  return has_risen;
}

bool Widens(ElementType from, ElementType to) {
  const int digits = IsFloat(from) ? Info(from).mantissa_bits + 1 : BitWidth(from);
  return digits <= Info(to).mantissa_bits + 1 && BitWidth(from) <= BitWidth(to);
}

}  // namespace

bool Rounds(const Instruction& op) {
  switch (op.opcode) {
    case Opcode::kCeil:
    case Opcode::kClamp:
    case Opcode::kComplex:
    case Opcode::kCopy:
    case Opcode::kFloor:
    case Opcode::kImag:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
    case Opcode::kNegate:
    case Opcode::kReal:
    case Opcode::kRoundNearestAfz:
    case Opcode::kRoundNearestEven:
    case Opcode::kSelect:
      return false;
    case Opcode::kAbs:
    case Opcode::kSign:
      return IsComplex(op.operand(0)->type());
    case Opcode::kConvert:
      return IsFloat(RealType(op.type())) &&
             !Widens(RealType(op.operand(0)->type()), RealType(op.type()));
    case Opcode::kBatchNormGrad:
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:
    case Opcode::kCholesky:
    case Opcode::kConvolution:
    case Opcode::kCustomCall:
    case Opcode::kDot:
    case Opcode::kFft:
    case Opcode::kFftWithTable:
    case Opcode::kScalarGraph:
    case Opcode::kSoftmaxDot:
    case Opcode::kTriangularSolve:
      return true;
    case Opcode::kMap:
    case Opcode::kMapWhile:
    case Opcode::kReduce:
    case Opcode::kReduceWindow:
    case Opcode::kScatter:
    case Opcode::kSelectAndScatter:
      return llvm::any_of(op.callees.back()->instructions,
                          [](const auto& step) { return Rounds(*step); });
    default:
      return IsElementwise(op.opcode) && IsFloat(RealType(op.type()));
  }
}

Tolerances::Tolerances(const Module& module, std::optional<double> chosen)
    : root_(module.entry->root), chosen_(chosen) {
  size_t count = 0;
  for (const Instruction* parameter : module.entry->parameters) {
    count += CountArrays(parameter->shape);
  }
  OfCall(*module.entry, Leaves(count, kOfF64));
}

double Tolerances::Of(const Instruction& op, size_t leaf) const {
  if (chosen_) return *chosen_;
  const auto found = largest_.find(&op);
  return found == largest_.end() ? kOfF64 : found->second[leaf];
}

Tolerances::Leaves Tolerances::OfCall(const Computation& computation, const Leaves& arguments) {
  if (const auto known = calls_.find({&computation, arguments}); known != calls_.end()) {
    return known->second;
  }
  std::map<const Instruction*, Leaves> values;
  llvm::ArrayRef<double> rest = arguments;
  for (const Instruction* parameter : computation.parameters) {
    values[parameter] = rest.take_front(CountArrays(parameter->shape));
    rest = rest.drop_front(values[parameter].size());
  }
  for (const auto& op : computation.instructions) {
    std::vector<const Leaves*> operands;
    for (const Instruction* operand : op->operands) operands.push_back(&values[operand]);
    if (!op->Is(Opcode::kParameter)) values[op.get()] = OfInstruction(*op, operands);
    Raise(largest_[op.get()], values[op.get()]);
  }
  return calls_[{&computation, arguments}] = values[computation.root];
}

Tolerances::Leaves Tolerances::OfInstruction(const Instruction& op,
                                             llvm::ArrayRef<const Leaves*> operands) {
  switch (op.opcode) {
    case Opcode::kGetTupleElement: {
      const llvm::ArrayRef<Shape> elements = op.operand(0)->shape.elements();
      size_t first = 0;
      for (const Shape& element : elements.take_front(op.Get<TupleIndex>().index)) {
        first += CountArrays(element);
      }
      return llvm::ArrayRef<double>(*operands[0]).slice(first, CountArrays(op.shape));
    }
    case Opcode::kCopy:
    case Opcode::kDomain:
    case Opcode::kOptBarrier:
    case Opcode::kSort:
    case Opcode::kTuple:
      return Joined(operands);
    case Opcode::kDynamicSlice:
    case Opcode::kGather:
      return *operands[0];
    case Opcode::kDynamicUpdateSlice:
      return {Largest(Joined(operands.take_front(2)))};
    case Opcode::kCall:
    case Opcode::kFusion:
      return OfCall(*op.callees[0], Joined(operands));
    case Opcode::kConditional:
      return OfConditional(op, operands.drop_front());
    case Opcode::kWhile: {
      Leaves state = Joined(operands);
      while (Raise(state, OfCall(*op.callees[1], state))) continue;
      OfCall(*op.callees[0], state);
      return state;
    }
    default:
      return OfArithmetic(op, Joined(operands));
  }
}

Tolerances::Leaves Tolerances::OfConditional(const Instruction& op,
                                             llvm::ArrayRef<const Leaves*> operands) {
  const bool share_operands = op.GetIf<FlatOperands>() != nullptr;
  Leaves result;
  for (size_t i = 0; i < op.callees.size(); ++i) {
    Raise(result, OfCall(*op.callees[i], share_operands ? Joined(operands) : *operands[i]));
  }
  return result;
}

Tolerances::Leaves Tolerances::OfArithmetic(const Instruction& op, const Leaves& operands) {
  double inherited = Largest(operands);
  for (const Computation* callee : op.callees) {
    inherited =
        std::max(inherited, Largest(OfCall(*callee, Leaves(callee->parameters.size(), inherited))));
  }
  const auto* precision = op.GetIf<Precision>();
  Leaves result;
  for (const Shape& leaf : op.shape.Leaves()) {
    const ElementType type = RealType(leaf.type());
    double tolerance = type == ElementType::kPred ? kOfF64 : inherited;
    if (IsFloat(type) && Rounds(op)) {
      tolerance = std::max(tolerance, ToleranceOf(Info(type).mantissa_bits));
    }
    if (precision != nullptr)
      tolerance = std::max(tolerance, ToleranceOf(precision->mantissa_bits));
    result.push_back(tolerance);
  }
  return result;
}

}  // namespace hlo2cpp

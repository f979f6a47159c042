#include "compiler/commands/verify/rounding_noise.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>
#include <utility>

#include "compiler/commands/verify/comparison.h"
#include "compiler/commands/verify/tolerances.h"
#include "compiler/eval/element.h"
#include "compiler/eval/evaluator.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

using eval::Complex;
using eval::Real;
using SharedArray = std::shared_ptr<const Literal>;

constexpr int kTrials = 4;
// A disturbance is about twice the difference between two honest roundings, so this is 16 of their
// deviations. Student's t with four samples passes that once in 10,000 times.
constexpr double kDeviationsExplained = 8;

bool IsInexact(ElementType type) { return IsFloat(RealType(type)); }

// Whether the op makes `result` from floats by a step function.
bool IsDecision(const Instruction& op, SharedArrays operands, const Literal& result) {
  if (op.Is(Opcode::kFloor) || op.Is(Opcode::kCeil) || op.Is(Opcode::kRoundNearestAfz) ||
      op.Is(Opcode::kRoundNearestEven) || (op.Is(Opcode::kSign) && IsFloat(op.type()))) {
    return true;
  }
  const bool only_passes_on =
      op.Is(Opcode::kParameter) || op.Is(Opcode::kTuple) || op.Is(Opcode::kGetTupleElement);
  return !only_passes_on && !IsInexact(result.type()) &&
         llvm::any_of(operands, [](const SharedArray& array) { return IsInexact(array->type()); });
}

// About how many terms are summed for an element of the result.
int64_t TermsOf(const Instruction& op) {
  const Shape& first = op.operand(0)->shape;
  if (const auto* dot = op.GetIf<DotDims>())
    return Product(Pick(first.dims(), dot->lhs_contracting)).value();
  if (const auto* convolution = op.GetIf<ConvolutionDims>()) {
    const Shape& kernel = op.operand(1)->shape;
    return kernel.element_count().value() /
           std::max<int64_t>(kernel.dim(convolution->kernel[0]).value(), 1);
  }
  if (op.Is(Opcode::kReduce)) return Product(Pick(first.dims(), op.dimensions())).value();
  int64_t longest = 1;
  for (const Shape& leaf : first.Leaves()) {
    for (const int64_t size : leaf.dims().values()) longest = std::max(longest, size);
  }
  return longest;
}

class Experiment {
 public:
  // Observes the undisturbed run.
  void Record(const Instruction& op, SharedArrays operands, SharedArrays result) {
    for (const SharedArray& array : result) {
      if (IsDecision(op, operands, *array)) decisions_[&op].push_back(array);
    }
    if (!Rounds(op)) return;
    for (const SharedArrays arrays : {operands, result}) {
      for (const SharedArray& array : arrays) NoteMagnitudes(*array);
    }
  }

  void StartTrial() { replayed_.clear(); }

  void Disturb(const Instruction& op, SharedArrays operands, ReplaceableArrays result) {
    // A conversion has one right answer everywhere.
    if (Rounds(op) && !op.Is(Opcode::kConvert) && !operands.empty()) {
      if (!IsElementwise(op.opcode)) RunOnDisturbedOperands(op, operands, result);
      for (SharedArray& array : result) {
        // One ulp of an 8-bit float is its whole tolerance.
        if (ByteWidth(array->type()) > 1) array = Disturbed(array, array->type(), 1);
      }
    }
    for (SharedArray& array : result) {
      if (!IsDecision(op, operands, *array)) continue;
      const std::vector<SharedArray>& history = decisions_[&op];
      if (size_t& next = replayed_[&op]; next < history.size()) array = history[next++];
    }
  }

  double largest_magnitude() const { return largest_magnitude_; }

 private:
  void NoteMagnitudes(const Literal& array) {
    if (!IsInexact(array.type())) return;
    for (int64_t i = 0, size = array.size(); i < size; ++i) {
      const auto magnitude = static_cast<double>(std::abs(ValueAt(array, i)));
      if (std::isfinite(magnitude)) largest_magnitude_ = std::max(largest_magnitude_, magnitude);
    }
  }

  // The interpreter sums exactly. A sum of n rounded terms is the exact one of terms that are each
  // off by about the square root of n roundings, which are f32's for any narrower float.
  void RunOnDisturbedOperands(const Instruction& op, SharedArrays operands,
                              ReplaceableArrays result) {
    const double ulps = std::max(1.0, std::sqrt(static_cast<double>(TermsOf(op))) / 2);
    std::vector<SharedArray> disturbed;
    std::vector<const Literal*> pointers;
    for (const SharedArray& array : operands) {
      const ElementType type = IsNarrowFloat(array->type()) ? ElementType::kF32 : array->type();
      pointers.push_back(disturbed.emplace_back(Disturbed(array, type, ulps)).get());
    }
    auto again = llvm::expectedToOptional(EvaluateInstruction(op, pointers));
    if (!again) return;
    for (const auto [array, value] : llvm::zip(result, *again)) {
      array = std::make_shared<const Literal>(std::move(value));
    }
  }

  // Moves each float by up to `ulps` units in the last place of `precision`.
  SharedArray Disturbed(const SharedArray& array, ElementType precision, double ulps) {
    if (!IsInexact(array->type())) return array;
    const int mantissa_bits = Info(RealType(precision)).mantissa_bits;
    const auto move = [&](Real x) {
      if (x == 0 || !std::isfinite(x)) return x;
      const Real from_minus_one_to_one = static_cast<Real>(random_() >> 11) * 0x1p-52L - 1;
      return x + std::ldexp(ulps * from_minus_one_to_one, std::ilogb(x) - mantissa_bits);
    };
    auto moved = std::make_shared<Literal>(array->shape());
    for (int64_t i = 0, size = array->size(); i < size; ++i) {
      const Complex value = ValueAt(*array, i);
      const Complex near{move(value.real()), move(value.imag())};
      eval::Store(eval::FromComplex(array->type(), near), *moved, i);
    }
    return moved;
  }

  llvm::DenseMap<const Instruction*, std::vector<SharedArray>> decisions_;
  llvm::DenseMap<const Instruction*, size_t> replayed_;
  double largest_magnitude_ = 0;
  std::mt19937_64 random_;
};

void AddTrial(const Literal& disturbed, const Literal& undisturbed,
              std::vector<double>& deviations) {
  for (int64_t i = 0, size = undisturbed.size(); i < size; ++i) {
    const auto moved =
        static_cast<double>(std::abs(ValueAt(disturbed, i) - ValueAt(undisturbed, i)));
    if (std::isfinite(moved)) deviations[i] = std::hypot(deviations[i], moved / std::sqrt(kTrials));
  }
}

}  // namespace

llvm::Expected<RoundingNoise> MeasureRoundingNoise(const Module& module,
                                                   llvm::ArrayRef<Literal> inputs) {
  Experiment experiment;
  auto undisturbed = Evaluate(module, inputs, [&](auto&&... step) { experiment.Record(step...); });
  if (!undisturbed) return undisturbed.takeError();
  RoundingNoise noise;
  noise.largest_magnitude = experiment.largest_magnitude();
  for (const Literal& result : *undisturbed) noise.deviations.emplace_back(result.size());
  for (int trial = 0; trial < kTrials; ++trial) {
    experiment.StartTrial();
    auto disturbed = Evaluate(module, inputs, [&](auto&&... step) { experiment.Disturb(step...); });
    if (!disturbed) return disturbed.takeError();
    for (size_t i = 0; i < disturbed->size(); ++i) {
      AddTrial((*disturbed)[i], (*undisturbed)[i], noise.deviations[i]);
    }
  }
  return noise;
}

std::vector<double> ErrorsExplained(const RoundingNoise& noise, size_t result, double tolerance) {
  std::vector<double> errors = noise.deviations[result];
  // Among many elements, some barely move in so few trials.
  const double typical = MedianOfPositive(errors);
  for (double& error : errors) {
    error = std::min(kDeviationsExplained * std::max(error, typical),
                     tolerance * noise.largest_magnitude);
  }
  return errors;
}

}  // namespace hlo2cpp

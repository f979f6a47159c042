// The batch-norm ops, which treat each feature alone.
#include <cmath>

#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/wide.h"

namespace hlo2cpp::eval {
namespace {

using Values = std::vector<Real>;

// The first operand, seen as one set of elements for each feature.
class Features {
 public:
  explicit Features(const Instruction& instruction)
      : shape_(instruction.operand(0)->shape), dim_(instruction.Get<BatchNorm>().feature_dim) {}

  // Visits every element, with its feature and its offset.
  void ForEach(llvm::function_ref<void(int64_t, int64_t)> visit) const {
    ForEachIndex(shape_.dims().values(), [&](Index index, int64_t i) { visit(index[dim_], i); });
  }

  // The sum of term(feature, offset) over each feature's elements.
  Values Sums(llvm::function_ref<Real(int64_t, int64_t)> term) const {
    Values sums(shape_.dim(dim_).value());
    ForEach([&](int64_t feature, int64_t i) { sums[feature] += term(feature, i); });
    return sums;
  }

  Values Means(llvm::function_ref<Real(int64_t, int64_t)> term) const {
    Values means = Sums(term);
    for (Real& mean : means) mean /= Population();
    return means;
  }

  Real Population() const {
    return static_cast<Real>(Product(Pick(shape_.dims().values(), OtherDims(shape_.rank(), dim_))));
  }

 private:
  const Shape& shape_;
  int64_t dim_;
};

// The first operand, less its mean and divided by its deviation.
Values Standardised(const Instruction& instruction, Values x, const Values& mean,
                    const Values& variance) {
  const Real epsilon = instruction.Get<BatchNorm>().epsilon;
  Features(instruction).ForEach([&](int64_t f, int64_t i) {
    x[i] = (x[i] - mean[f]) / std::sqrt(variance[f] + epsilon);
  });
  return x;
}

// The operands start with the input, the scale and the offset.
Literal Normalised(const Instruction& instruction, Operands operands, const Values& mean,
                   const Values& variance) {
  const Values scale = Widen<Real>(*operands[1]);
  const Values offset = Widen<Real>(*operands[2]);
  Values y = Standardised(instruction, Widen<Real>(*operands[0]), mean, variance);
  Features(instruction).ForEach([&](int64_t f, int64_t i) { y[i] = y[i] * scale[f] + offset[f]; });
  return Narrow(instruction.shape.Leaves().front(), y);
}

}  // namespace

Literal BatchNormInference(const Instruction& instruction, Operands operands) {
  return Normalised(instruction, operands, Widen<Real>(*operands[3]), Widen<Real>(*operands[4]));
}

Results BatchNormTraining(const Instruction& instruction, Operands operands) {
  const Features features(instruction);
  const Values x = Widen<Real>(*operands[0]);
  const Values mean = features.Means([&](int64_t, int64_t i) { return x[i]; });
  const Values variance =
      features.Means([&](int64_t f, int64_t i) { return (x[i] - mean[f]) * (x[i] - mean[f]); });
  const std::vector<Shape>& shapes = instruction.shape.elements();
  return {Normalised(instruction, operands, mean, variance), Narrow(shapes[1], mean),
          Narrow(shapes[2], variance)};
}

Results BatchNormGrad(const Instruction& instruction, Operands operands) {
  const Features features(instruction);
  const Real epsilon = instruction.Get<BatchNorm>().epsilon;
  const Real population = features.Population();
  const Values scale = Widen<Real>(*operands[1]);
  const Values variance = Widen<Real>(*operands[3]);
  const Values dy = Widen<Real>(*operands[4]);
  const Values z =
      Standardised(instruction, Widen<Real>(*operands[0]), Widen<Real>(*operands[2]), variance);
  const Values d_scale = features.Sums([&](int64_t, int64_t i) { return dy[i] * z[i]; });
  const Values d_offset = features.Sums([&](int64_t, int64_t i) { return dy[i]; });
  Values dx(z.size());
  features.ForEach([&](int64_t f, int64_t i) {
    dx[i] = scale[f] / std::sqrt(variance[f] + epsilon) *
            (dy[i] - (d_offset[f] + z[i] * d_scale[f]) / population);
  });
  const std::vector<Shape>& shapes = instruction.shape.elements();
  return {Narrow(shapes[0], dx), Narrow(shapes[1], d_scale), Narrow(shapes[2], d_offset)};
}

}  // namespace hlo2cpp::eval

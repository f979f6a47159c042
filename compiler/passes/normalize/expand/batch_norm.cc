#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp {
namespace {

class BatchNormExpander {
 public:
  BatchNormExpander(Module& module, Builder& b, const Instruction& norm)
      : module_(module),
        b_(b),
        norm_(norm),
        shape_(norm.operand(0)->shape.WithType(ArithmeticType(norm.operand(0)->type()))),
        feature_dim_(norm.Get<BatchNorm>().feature_dim),
        batch_dims_(OtherDims(shape_.rank(), feature_dim_)),
        batch_size_(Product(Pick(shape_.dims(), batch_dims_))) {}

  // (x, scale, offset, mean, variance) to the normalised x.
  Instruction* Inference() {
    return Normalize(Input(0) - Spread(Input(3)), Input(4)).Convert(norm_.type()).get();
  }

  // (x, scale, offset) to the normalised x, the mean and the variance.
  Instruction* Training() {
    const Expr x = Input(0);
    const Expr mean = PerExample(Sum(x));
    const Expr centered = x - Spread(mean);
    const Expr variance = PerExample(Sum(centered * centered));
    return Results({Normalize(centered, variance), mean, variance});
  }

  // (x, scale, mean, variance, the result's gradient) to the gradients of x, scale and offset.
  Instruction* Gradient() {
    const Expr gradient = Input(4);
    const Expr inverse_deviation = InverseDeviation(Input(3));
    const Expr standardized = (Input(0) - Spread(Input(2))) * Spread(inverse_deviation);
    const Expr of_scale = Sum(gradient * standardized);
    const Expr of_offset = Sum(gradient);
    const Expr residual =
        gradient - Spread(PerExample(of_offset)) - standardized * Spread(PerExample(of_scale));
    return Results({residual * Spread(Input(1) * inverse_deviation), of_scale, of_offset});
  }

 private:
  Expr Input(size_t i) { return {b_, b_.Convert(norm_.operand(i), shape_.type())}; }

  Expr Spread(Expr per_feature) {
    return {b_, b_.Broadcast(per_feature.get(), shape_.dims(), feature_dim_)};
  }

  Expr Sum(Expr x) {
    Computation& add = AddBinaryCallee(module_, b_.computation(), Opcode::kAdd, x.type());
    return {b_, b_.Reduce(x.get(), b_.Splat(Shape(x.type()), 0), batch_dims_, &add)};
  }

  Expr PerExample(Expr sum) { return sum / Expr(b_, b_.SplatSize(sum.shape(), batch_size_)); }

  Expr InverseDeviation(Expr variance) const {
    return Apply(Opcode::kRsqrt, variance + norm_.Get<BatchNorm>().epsilon);
  }

  Expr Normalize(Expr centered, Expr variance) {
    return centered * Spread(Input(1) * InverseDeviation(variance)) + Spread(Input(2));
  }

  Instruction* Results(llvm::ArrayRef<Expr> values) {
    llvm::SmallVector<Instruction*, 3> results;
    for (const Shape& shape : norm_.shape.elements()) {
      results.push_back(values[results.size()].Convert(shape.type()).get());
    }
    return b_.Tuple(results);
  }

  Module& module_;
  Builder& b_;
  const Instruction& norm_;
  const Shape shape_;
  const int64_t feature_dim_;
  const Dims batch_dims_;
  const Extent batch_size_;
};

}  // namespace

Instruction* ExpandBatchNorm(Module& module, Builder& b, const Instruction& norm) {
  BatchNormExpander expander(module, b, norm);
  if (norm.Is(Opcode::kBatchNormInference)) return expander.Inference();
  return norm.Is(Opcode::kBatchNormTraining) ? expander.Training() : expander.Gradient();
}

}  // namespace hlo2cpp

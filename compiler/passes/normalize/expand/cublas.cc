#include <cmath>
#include <utility>

#include "compiler/hlo/calls/cublas_config.h"
#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/expression.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

Expr Scale(Expr x, std::complex<double> factor) {
  if (factor == 1.0) return x;
  if (!IsComplex(x.type())) return x * factor.real();
  Literal scalar{Shape(x.type())};
  scalar.SetComplex(0, factor);
  Builder& b = x.builder();
  return x * Expr(b, b.Broadcast(b.Constant(std::move(scalar)), x.shape().dims()));
}

Expr Activate(Expr x, CublasConfig::Activation activation) {
  switch (activation) {
    case CublasConfig::Activation::kNone:
      break;
    case CublasConfig::Activation::kRelu:
      return Apply(Opcode::kMaximum, x, 0);
    case CublasConfig::Activation::kGelu: {
      const Expr inner = std::sqrt(2 / llvm::numbers::pi) * (x + 0.044715 * x * x * x);
      return 0.5 * x * (1 + Apply(Opcode::kTanh, inner));
    }
    case CublasConfig::Activation::kSilu:
      return x * Apply(Opcode::kLogistic, x);
  }
  return x;
}

}  // namespace

Instruction* ExpandCublasProduct(Builder& b, const Instruction& call) {
  const CublasConfig config = llvm::cantFail(ParseCublasConfig(call));
  const Shape& shape = call.shape.is_tuple() ? call.shape.elements()[0] : call.shape;
  const ElementType type = ArithmeticType(shape.type());

  Expr sum(b, b.Add(Opcode::kDot, shape.WithType(type), {call.operand(0), call.operand(1)},
                    config.dims));
  sum = Scale(sum, config.alpha);
  if (config.beta != 0) sum = sum + Scale({b, b.Convert(call.operand(2), type)}, config.beta);
  if (config.has_bias) {
    Instruction* bias = b.Convert(call.operand(config.beta != 0 ? 3 : 2), type);
    sum = sum + Expr(b, b.Broadcast(bias, shape.dims(), config.bias_dim));
  }
  Instruction* product = Activate(sum, config.activation).Convert(shape.type()).get();
  if (!call.shape.is_tuple()) return product;

  const llvm::ArrayRef<Shape> shapes = call.shape.elements();
  llvm::SmallVector<Instruction*, 3> results = {product};
  if (config.has_auxiliary) results.push_back(sum.Convert(shapes[1].type()).get());
  for (const Shape& workspace : shapes.drop_front(results.size())) {
    results.push_back(b.Splat(workspace, 0));
  }
  return b.Tuple(results);
}

}  // namespace hlo2cpp

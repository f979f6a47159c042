// The ops that sum products.
#include <cmath>
#include <type_traits>

#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/wide.h"
#include "compiler/hlo/calls/cublas_config.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp::eval {
namespace {

// The operand's values in the order batch, free, contracting.
template <typename T>
std::vector<T> Rows(const Literal& operand, const Dims& batch, const Dims& contracting) {
  Dims order = batch;
  order.append(OtherDims(operand.shape().rank(), batch, contracting));
  order.append(contracting);
  return Widen<T>(Transpose(operand, order));
}

template <typename T>
std::vector<T> WideDot(const DotDims& dims, const Literal& lhs, const Literal& rhs) {
  const auto free_count = [](const Shape& shape, const Dims& batch, const Dims& contracting) {
    return Product(Pick(shape.dims().values(), OtherDims(shape.rank(), batch, contracting)));
  };
  const int64_t batches = Product(Pick(lhs.dims(), dims.lhs_batch));
  const int64_t depth = Product(Pick(lhs.dims(), dims.lhs_contracting));
  const int64_t rows = free_count(lhs.shape(), dims.lhs_batch, dims.lhs_contracting);
  const int64_t columns = free_count(rhs.shape(), dims.rhs_batch, dims.rhs_contracting);
  const std::vector<T> a = Rows<T>(lhs, dims.lhs_batch, dims.lhs_contracting);
  const std::vector<T> b = Rows<T>(rhs, dims.rhs_batch, dims.rhs_contracting);
  std::vector<T> result(batches * rows * columns);
  ForEachIndex({batches, rows, columns}, [&](Index index, int64_t i) {
    const T* row = a.data() + (index[0] * rows + index[1]) * depth;
    const T* column = b.data() + (index[0] * columns + index[2]) * depth;
    T sum = 0;
    for (int64_t k = 0; k < depth; ++k) sum += row[k] * column[k];
    result[i] = sum;
  });
  return result;
}

template <typename T>
std::vector<T> WideConvolution(const ConvolutionDims& dims, const Literal& input,
                               const Literal& kernel, const Shape& output) {
  const auto strides = [](const Shape& shape, const Dims& order) {
    return Pick(RowMajorStrides(shape.dims().values()), order);
  };
  const auto spatial = [](const Dims& all) { return Index(all).drop_front(2); };
  const Dims input_strides = strides(input.shape(), dims.input);
  const Dims kernel_strides = strides(kernel.shape(), dims.kernel);
  const Dims output_strides = strides(output, dims.output);
  const Dims sizes = Pick(output.dims().values(), dims.output);
  const int64_t batches = sizes[0];
  const int64_t features = sizes[1];
  const int64_t depth = kernel.shape().dim(dims.kernel[1]).value();

  const std::vector<T> x = Widen<T>(input);
  const std::vector<T> w = Widen<T>(kernel);
  std::vector<T> result(output.element_count().value());
  WindowWalker walker(dims.window, input.shape(), spatial(dims.input), spatial(kernel_strides));
  ForEachIndex(spatial(sizes), [&](Index position, int64_t) {
    const std::vector<WindowWalker::Tap>& taps = walker.TapsAt(position);
    const int64_t target = OffsetOf(position, spatial(output_strides));
    ForEachIndex({batches, features}, [&](Index index, int64_t) {
      const int64_t feature = index[1];
      const int64_t feature_group = feature / (features / dims.feature_groups);
      const int64_t batch_group = feature / (features / dims.batch_groups);
      const int64_t x_start =
          OffsetOf({batch_group * batches + index[0], feature_group * depth}, input_strides);
      const int64_t w_start = feature * kernel_strides[0];
      T sum = 0;
      for (const WindowWalker::Tap& tap : taps) {
        for (int64_t k = 0; k < depth; ++k) {
          sum += x[x_start + tap.base + k * input_strides[1]] *
                 w[w_start + tap.kernel + k * kernel_strides[1]];
        }
      }
      result[target + OffsetOf(index, output_strides)] = sum;
    });
  });
  return result;
}

Real Activate(CublasConfig::Activation activation, Real x) {
  switch (activation) {
    case CublasConfig::Activation::kNone:
      return x;
    case CublasConfig::Activation::kRelu:
      return x <= 0 ? 0 : x;
    case CublasConfig::Activation::kGelu: {
      const Real pi = std::acos(Real{-1});
      return x / 2 * (1 + std::tanh(std::sqrt(2 / pi) * (x + 0.044715L * x * x * x)));
    }
    case CublasConfig::Activation::kSilu:
      return x / (1 + std::exp(-x));
  }
  llvm_unreachable("unknown activation");
}

template <typename T>
T Coefficient(std::complex<double> value) {
  if constexpr (std::is_same_v<T, Complex>) {
    return value;
  } else if constexpr (std::is_same_v<T, Real>) {
    return value.real();
  } else {
    return FromComplex(ElementType::kS64, value).bits;
  }
}

template <typename T>
void WideCublasProduct(const CublasConfig& config, Operands operands, Results& results) {
  const Shape shape = results[0].shape();
  const std::vector<T> addend = config.beta != 0 ? Widen<T>(*operands[2]) : std::vector<T>();
  const std::vector<T> bias = config.has_bias ? Widen<T>(*operands.back()) : std::vector<T>();
  std::vector<T> values = WideDot<T>(config.dims, *operands[0], *operands[1]);
  ForEachIndex(shape.dims().values(), [&](Index index, int64_t i) {
    values[i] *= Coefficient<T>(config.alpha);
    if (config.beta != 0) values[i] += Coefficient<T>(config.beta) * addend[i];
    if (config.has_bias) values[i] += bias[index[config.bias_dim]];
  });
  if (config.has_auxiliary) results[1] = Narrow(shape, values);
  if constexpr (std::is_same_v<T, Real>) {
    for (Real& value : values) value = Activate(config.activation, value);
  }
  results[0] = Narrow(shape, values);
}

}  // namespace

Literal Convolution(const Instruction& instruction, const Literal& input, const Literal& kernel) {
  const Shape& shape = instruction.shape;
  return WithWideType(shape.type(), [&](auto zero) {
    return Narrow(shape, WideConvolution<decltype(zero)>(instruction.Get<ConvolutionDims>(), input,
                                                         kernel, shape));
  });
}

Results CublasProduct(const Instruction& instruction, Operands operands) {
  const CublasConfig config = llvm::cantFail(ParseCublasConfig(instruction));
  Results results = ZeroResults(instruction);
  WithWideType(results[0].type(),
               [&](auto zero) { WideCublasProduct<decltype(zero)>(config, operands, results); });
  return results;
}

Results SoftmaxDot(const Instruction& instruction, const Literal& scores, const Literal& values) {
  Results results = ZeroResults(instruction);
  Literal powers(scores.shape().WithType(ElementType::kF64));
  const int64_t length = scores.dims().back();
  for (int64_t row = 0; row < results[1].size(); ++row) {
    double maximum = -INFINITY, sum = 0;
    for (int64_t i = 0; i < length; ++i)
      maximum = std::fmax(maximum, scores.GetFloat(row * length + i));
    for (int64_t i = row * length; i < (row + 1) * length; ++i) {
      powers.SetFloat(i, std::exp(scores.GetFloat(i) - (maximum == -INFINITY ? 0 : maximum)));
      sum += powers.GetFloat(i);
    }
    results[1].SetFloat(row, maximum);
    results[2].SetFloat(row, sum);
  }
  results[0] =
      Narrow(results[0].shape(), WideDot<Real>(instruction.Get<DotDims>(), powers, values));
  return results;
}

Literal Dot(const Instruction& instruction, const Literal& lhs, const Literal& rhs) {
  return WithWideType(instruction.type(), [&](auto zero) {
    return Narrow(instruction.shape, WideDot<decltype(zero)>(instruction.Get<DotDims>(), lhs, rhs));
  });
}

}  // namespace hlo2cpp::eval

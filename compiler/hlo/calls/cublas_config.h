// The matrix products that dumps made for a GPU hold as custom calls. Each computes
//   activation(alpha * dot(a, b) + beta * c + bias)
// from the operands a, b, then c if beta is not 0, then the bias vector if it has one. The result
// is that array, or a tuple: the array, its value before the activation if `has_auxiliary`, and a
// workspace whose contents mean nothing.
#ifndef HLO2CPP_COMPILER_HLO_CALLS_CUBLAS_CONFIG_H_
#define HLO2CPP_COMPILER_HLO_CALLS_CUBLAS_CONFIG_H_

#include <complex>
#include <cstdint>

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct CublasConfig {
  enum class Activation : uint8_t { kNone, kRelu, kGelu, kSilu };

  DotDims dims;
  std::complex<double> alpha;
  double beta = 0;
  bool has_bias = false;
  int64_t bias_dim = 0;  // The dimension of the product that the bias runs along.
  Activation activation = Activation::kNone;
  bool has_auxiliary = false;
};

// Whether this is a custom call to __cublas$gemm or __cublas$lt$matmul.
bool IsCublasProduct(const Instruction& instruction);

// Reads the JSON in `backend_config`, and checks that the operands and results agree with it.
llvm::Expected<CublasConfig> ParseCublasConfig(const Instruction& call);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_CALLS_CUBLAS_CONFIG_H_

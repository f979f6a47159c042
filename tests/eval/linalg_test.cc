// The interpreter's factorisations, on the matrices that test the runtime's.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "compiler/eval/evaluator.h"
#include "llvm/Support/FormatVariadic.h"
#include "tests/runtime/linalg/dense.h"
#include "tests/runtime/linalg/samples.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using runtime::Dense;
using runtime::kAny;
using Results = std::vector<Dense>;

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

Dense ToDense(const Literal& literal) {
  const Shape& shape = literal.shape();
  const auto size = [&](int64_t dim) { return dim < shape.rank() ? shape.dim(dim).value() : 1; };
  return runtime::Tabulate(size(0), size(1), [&](size_t i, size_t j) -> runtime::Number {
    const int64_t at = static_cast<int64_t>(i) * size(1) + static_cast<int64_t>(j);
    if (IsComplex(literal.type())) return literal.GetComplex(at);
    return IsFloat(literal.type()) ? literal.GetFloat(at)
                                   : static_cast<double>(literal.GetInteger(at));
  });
}

// The results are rounded once, so the tolerance is that of the products that check them.
testing::AssertionResult Near(const Dense& got, const Dense& want) {
  const double error = RelativeError(got, want, NormEstimate(want)) / kEpsilon;
  if (error <= 8) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "off by " << error << " epsilon";
}

testing::AssertionResult Orthonormal(const Dense& q) {
  return Near(Adjoint(q) * q, runtime::Identity(q.cols));
}

// The parameter says whether elements are complex.
class Lapack : public testing::TestWithParam<bool> {
 protected:
  // In `results`, {0} is the element type, and {1}, {2} and {3} are the rows, the columns and the
  // lesser of them.
  static Results Call(const std::string& routine, const char* results, const char* config,
                      const Dense& a) {
    const char* type = GetParam() ? "c128" : "f64";
    const std::string hlo =
        llvm::formatv("ENTRY main {{ a = {0}[{1},{2}] parameter(0) ROOT r = ", type, a.rows, a.cols)
            .str() +
        llvm::formatv(results, type, a.rows, a.cols, std::min(a.rows, a.cols)).str() +
        " custom-call(a), custom_call_target=\"lapack_" + (GetParam() ? "z" : "d") + routine +
        "_ffi\", api_version=API_VERSION_TYPED_FFI, backend_config={" + config + "} }";
    const Module module = ParseAndVerify(hlo);
    Literal operand(ArgumentShapes(module).front());
    for (int64_t i = 0; i < operand.size(); ++i) {
      if (GetParam()) {
        operand.SetComplex(i, a.elements[i]);
      } else {
        operand.SetFloat(i, a.elements[i].real());
      }
    }
    Results matrices;
    for (const Literal& result : llvm::cantFail(Evaluate(module, operand))) {
      matrices.push_back(ToDense(result));
    }
    return matrices;
  }

  static Results Svd(const Dense& a) {
    return Call("gesdd", "({0}[{1},{2}], f64[{3}], {0}[{1},{1}], {0}[{2},{2}], s32[])",
                "mode = 65 : ui8", a);
  }
  static Results Eigh(const Dense& a) {
    return Call(GetParam() ? "heevd" : "syevd", "({0}[{1},{2}], f64[{3}], s32[])",
                "mode = 86 : ui8, uplo = 76 : ui8", a);
  }

  // Also near underflow and near overflow.
  static void ForEachSample(size_t rows, size_t cols,
                            const std::function<void(const Dense&, double scale)>& check) {
    for (const auto& sample : runtime::Sampler(GetParam(), kEpsilon).Draw(rows, cols)) {
      for (const double scale : {1.0, 0x1p-960, 0x1p1016}) {
        SCOPED_TRACE(testing::Message() << sample.kind << ", " << rows << " rows, times " << scale);
        check(sample.matrix, scale);
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Lapack, testing::Bool());

TEST_P(Lapack, SvdRebuildsTheMatrix) {
  for (const size_t rows : {2, 5, 7}) {
    ForEachSample(rows, 5, [](const Dense& a, double scale) {
      const Results r = Svd(a * scale);
      EXPECT_TRUE(Orthonormal(r[2]));
      EXPECT_TRUE(Orthonormal(r[3]));
      EXPECT_TRUE(Near(r[2] * TopLeft(Diagonal(r[1] * (1 / scale)), a.rows, a.cols) * r[3], a));
    });
  }
}

TEST_P(Lapack, SingularValuesAloneComeWithVectorsOfEitherShape) {
  for (const char* results : {"({0}[1,2], f64[1], {0}[1,1], {0}[1,2], s32[])",
                              "({0}[1,2], f64[1], {0}[1,1], {0}[2,2], s32[])"}) {
    EXPECT_EQ(Call("gesdd", results, "mode = 78 : ui8", {1, 2, {3, 4}})[1](0, 0).real(), 5);
  }
}

TEST_P(Lapack, HermitianEigenvectorsDiagonaliseTheMatrix) {
  for (const size_t n : {3, 6}) {
    ForEachSample(n, n, [](const Dense& half, double scale) {
      const Dense a = half + Adjoint(half);
      const Results r = Eigh(a * scale);
      EXPECT_TRUE(Orthonormal(r[0]));
      EXPECT_TRUE(Near(r[0] * Diagonal(r[1] * (1 / scale)) * Adjoint(r[0]), a));
      for (size_t k = 1; k < a.rows; ++k) EXPECT_LE(r[1](k - 1, 0).real(), r[1](k, 0).real());
    });
  }
}

TEST_P(Lapack, QrKeepsInnerProducts) {
  ForEachSample(6, 4, [](const Dense& a, double scale) {
    const Results r = Call("geqrf", "({0}[{1},{2}], {0}[{3}])", "", a * scale);
    const Dense upper = Band(r[0], 0, kAny) * (1 / scale);
    EXPECT_TRUE(Near(Adjoint(upper) * upper, Adjoint(a) * a));
  });
}

TEST_P(Lapack, SmallEigenvaluesKeepTheirDigits) {
  const Dense values = Eigh({3, 3, {1, 1e-20, 0, 1e-20, 3e-40, 0, 0, 0, 0}})[1];
  EXPECT_EQ(values(0, 0).real(), 0);
  EXPECT_DOUBLE_EQ(values(1, 0).real(), 2e-40);
}

TEST_P(Lapack, WhatIsNotFiniteFailsAsInCompiledCode) {
  for (const double bad : {NAN, INFINITY}) {
    const Dense a{2, 2, {1, 0, bad, 1}};
    EXPECT_EQ(Svd(a).back()(0, 0).real(), -4);
    EXPECT_TRUE(AllNan(Svd(a)[1]));
    EXPECT_EQ(Eigh(a).back()(0, 0).real(), 1);
    EXPECT_TRUE(AllNan(Eigh(a)[0]));
    EXPECT_EQ(Call("potrf", "({0}[{1},{2}], s32[])", "uplo = 76 : ui8", a)[1](0, 0).real(), 2);
  }
}

}  // namespace
}  // namespace hlo2cpp

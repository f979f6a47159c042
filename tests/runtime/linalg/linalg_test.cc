#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "tests/runtime/linalg/dense.h"
#include "tests/runtime/linalg/library.h"

namespace hlo2cpp::runtime {
namespace {

constexpr MatrixTriangle kLower = MatrixTriangle::kLower, kUpper = MatrixTriangle::kUpper;
constexpr std::pair<size_t, size_t> kShapes[] = {{0, 3},  {3, 0},   {1, 1},  {7, 1},
                                                 {5, 19}, {37, 18}, {17, 17}};
constexpr size_t kOrders[] = {0, 1, 2, 5, 19, 67};

Dense Column(std::vector<Number> elements) { return {elements.size(), 1, std::move(elements)}; }
int InfoOf(const Results& results) { return static_cast<int>(results.back()(0, 0).real()); }
size_t IndexAt(const Dense& from_one, size_t i) {
  return static_cast<size_t>(from_one(i, 0).real()) - 1;
}

Dense Triangle(const Dense& a, MatrixTriangle triangle, Number other = 0) {
  return triangle == kLower ? Band(a, -kAny, 0, other) : Band(a, 0, kAny, other);
}

// The product of the reflectors that lie below diagonal `-offset`, worked out from the definition.
Dense ReflectorProduct(const Dense& packed, const Dense& tau, size_t offset = 0) {
  Dense q = Identity(packed.rows);
  for (size_t r = 0; r < tau.rows; ++r) {
    const Dense v = Tabulate(packed.rows, 1, [&](size_t i, size_t) {
      return i > r + offset ? packed(i, r) : Number(i == r + offset ? 1 : 0);
    });
    q = q + q * v * Column({-tau(r, 0)}) * Adjoint(v);
  }
  return q;
}

Dense Eigenvalues(const Dense& values, const Dense& imaginary) {
  return imaginary.cols == 0 ? values : values + imaginary * Column({Number(0, 1)});
}

class Linalg : public testing::TestWithParam<size_t> {
 protected:
  Dense Random(size_t rows, size_t cols) const { return RandomDense(rows, cols, lib_.complex); }
  Dense Hermitian(size_t n) const { return Random(n, n) + Adjoint(Random(n, n)); }
  Dense Positive(size_t n) const { return Hermitian(n) + Identity(n) * (4 * std::sqrt(n)); }

  testing::AssertionResult Near(const Dense& got, const Dense& want) const {
    const double error = RelativeError(got, want) / lib_.epsilon;
    if (error <= 16 + 2 * static_cast<double>(std::max(want.rows, want.cols)))
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << want.rows << " by " << want.cols << " is off by " << error << " epsilon";
  }
  testing::AssertionResult Orthonormal(const Dense& q) const {
    return Near(TopLeft(Adjoint(q) * q, q.rows, q.rows), TopLeft(Identity(q.cols), q.rows, q.rows));
  }

  // Random matrices, and those on which careless iterations stall, overflow or divide by zero.
  std::vector<Dense> SquareMatrices() const {
    std::vector<Dense> matrices;
    for (const size_t n : kOrders) matrices.push_back(Random(n, n));
    const Dense a = Random(9, 9);
    const auto add = [&](Number (*element)(size_t, size_t)) {
      matrices.push_back(Tabulate(9, 9, element));
    };
    add([](size_t, size_t) { return Number(1); });
    add([](size_t i, size_t j) { return Number((j + 1) % 9 == i ? 1 : 0); });
    add([](size_t i, size_t j) { return Number(j == i + 1 || (j == i && i != 4) ? 1 : 0); });
    add([](size_t i, size_t j) { return Number(j == i + 1 ? 1 : 0); });
    add([](size_t i, size_t j) {
      return Number(std::ldexp(1.0 + (i * j + i) % 3, -5 * static_cast<int>(i + j)));
    });
    matrices.insert(matrices.end(), {a * 0, Identity(9), a * lib_.large, a * (1 / lib_.large)});
    return matrices;
  }

  const Library& lib_ = Libraries()[GetParam()];
};

INSTANTIATE_TEST_SUITE_P(, Linalg, testing::Range<size_t>(0, Libraries().size()),
                         [](const auto& info) { return Libraries()[info.param].name; });

TEST_P(Linalg, CholeskyReadsAndWritesOneTriangle) {
  for (const auto& c : lib_.choleskys) {
    const Dense a = Positive(c.n);
    const Dense factor = c.cholesky(Triangle(a, c.triangle, NAN))[0];
    EXPECT_TRUE(
        Near(c.triangle == kLower ? factor * Adjoint(factor) : Adjoint(factor) * factor, a));
    const Results potrf = c.potrf(Triangle(a, c.triangle, 7));
    EXPECT_EQ(RelativeError(potrf[0], Triangle(factor, c.triangle, 7)), 0);
    EXPECT_EQ(InfoOf(potrf), 0);
  }
}

TEST_P(Linalg, CholeskyReportsTheFirstMinorThatIsNotPositive) {
  for (const auto& c : lib_.choleskys) {
    if (c.n == 0) continue;
    Dense a = Positive(c.n);
    a(1, 1) = a(2, 2) = -1;
    EXPECT_EQ(InfoOf(c.potrf(a)), 2);
    EXPECT_TRUE(AllNan(Band(c.cholesky(a)[0], 0, 0, NAN)));
    a(1, 1) = NAN;
    EXPECT_EQ(InfoOf(c.potrf(a)), 0);
    EXPECT_TRUE(AllNan(Band(c.cholesky(a)[0], 0, 0, NAN)));
  }
}

TEST_P(Linalg, LuRebuildsThePermutedMatrix) {
  for (const auto& c : lib_.lus) {
    Dense a = Random(c.rows, c.cols);
    const Results r = c.getrf(a);
    const size_t k = r[1].rows;
    for (size_t i = 0; i < k; ++i) {
      for (size_t j = 0; j < c.cols; ++j) std::swap(a(i, j), a(IndexAt(r[1], i), j));
    }
    const Dense l = TopLeft(Band(r[0], -kAny, -1), c.rows, k) + TopLeft(Identity(k), c.rows, k);
    EXPECT_TRUE(Near(l * TopLeft(Band(r[0], 0, kAny), k, c.cols), a));
    EXPECT_EQ(InfoOf(r), 0);
  }
}

TEST_P(Linalg, LuTakesTheFirstLargestPivotAndGoesOnPastAZeroOne) {
  const Results r = lib_.lus[1].getrf({3, 3, {1, 2, 3, -2, -4, 2, 2, 4, 5}});
  EXPECT_EQ(RelativeError(r[0], {3, 3, {-2, -4, 2, -0.5, 0, 4, -1, 0, 7}}), 0);
  EXPECT_EQ(RelativeError(r[1], Column({2, 2, 3})), 0);
  EXPECT_EQ(InfoOf(r), 2);
}

TEST_P(Linalg, TriangularSolveIgnoresWhatItsOptionsExclude) {
  for (const auto& c : lib_.solves) {
    const size_t n = c.side == MatrixSide::kLeft ? c.rows : c.cols;
    Dense a = Triangle(Random(n, n) * 0.25 + Identity(n), c.triangle);
    Dense stored = Triangle(a, c.triangle, NAN);
    for (size_t i = 0; i < n && c.diagonal == MatrixDiagonal::kUnit; ++i) {
      a(i, i) = 1;
      stored(i, i) = NAN;
    }
    if (c.op != MatrixOp::kNone) a = c.op == MatrixOp::kAdjoint ? Adjoint(a) : Transpose(a);
    const Dense b = Random(c.rows, c.cols);
    const Dense x = c.trsm(stored, b)[0];
    EXPECT_TRUE(Near(c.side == MatrixSide::kLeft ? a * x : x * a, b));
  }
}

TEST_P(Linalg, QrRebuildsTheMatrixAtAnyScale) {
  for (const auto& [m, n] : kShapes) {
    for (const double scale : {1.0, lib_.large, 1 / lib_.large}) {
      const Dense a = Random(m, n) * scale;
      const Results r = lib_.geqrf(a);
      const Dense q = ReflectorProduct(r[0], r[1]);
      EXPECT_TRUE(Orthonormal(q));
      EXPECT_TRUE(Near(q * Band(r[0], 0, kAny), a));
      EXPECT_TRUE(Near(lib_.orgqr(TopLeft(r[0], m, m), r[1])[0], q));
    }
  }
}

TEST_P(Linalg, AReflectorFlipsTheSignUnlessThereIsNothingToClear) {
  const Results r = lib_.geqrf({2, 2, {3, 0, 4, 5}});
  EXPECT_TRUE(Near(r[0], {2, 2, {-5, -4, 0.5, 3}}));
  EXPECT_TRUE(Near(r[1], Column({1.6, 0})));
}

TEST_P(Linalg, QIsAppliedFromEitherSide) {
  const Results r = lib_.geqrf(Random(19, 5));
  const Dense q = ReflectorProduct(r[0], r[1]), c = Random(19, 7);
  for (const MatrixOp op : {MatrixOp::kNone, MatrixOp::kAdjoint}) {
    const Dense factor = op == MatrixOp::kNone ? q : Adjoint(q);
    EXPECT_TRUE(Near(lib_.ormqr(MatrixSide::kLeft, op, r[0], r[1], c)[0], factor * c));
    EXPECT_TRUE(
        Near(lib_.ormqr(MatrixSide::kRight, op, r[0], r[1], Adjoint(c))[0], Adjoint(c) * factor));
  }
}

TEST_P(Linalg, PivotedQrPutsPinnedColumnsFirstAndThenTheLongest) {
  const Dense a = Random(11, 5);
  const Results r = lib_.geqp3(a, Column({0, 0, 0, 9, 0}));
  EXPECT_EQ(IndexAt(r[1], 0), 3U);
  const Dense permuted =
      Tabulate(11, 5, [&](size_t i, size_t j) { return a(i, IndexAt(r[1], j)); });
  EXPECT_TRUE(Near(ReflectorProduct(r[0], r[2]) * Band(r[0], 0, kAny), permuted));
  for (size_t k = 2; k < 5; ++k) EXPECT_GE(std::abs(r[0](k - 1, k - 1)), std::abs(r[0](k, k)));
}

TEST_P(Linalg, SvdRebuildsTheMatrixInEveryMode) {
  std::vector<Dense> matrices = SquareMatrices();
  for (const auto& [m, n] : kShapes) matrices.push_back(Random(m, n));
  for (const Dense& a : matrices) {
    const Dense values = lib_.gesvd(SingularVectors::kNone, a)[1];
    for (size_t k = 0; k < values.rows; ++k) {
      EXPECT_GE(values(k, 0).real(), k + 1 < values.rows ? values(k + 1, 0).real() : 0);
    }
    for (const SingularVectors mode : {SingularVectors::kThin, SingularVectors::kFull}) {
      const Results r = lib_.gesvd(mode, a);
      EXPECT_EQ(InfoOf(r), 0);
      EXPECT_TRUE(Orthonormal(r[2]));
      EXPECT_TRUE(Orthonormal(Adjoint(r[3])));
      EXPECT_TRUE(Near(r[2] * TopLeft(Diagonal(values), r[2].cols, r[3].rows) * r[3], a));
    }
  }
}

TEST_P(Linalg, HermitianEigenvectorsDiagonaliseTheMatrix) {
  for (const Dense& half : SquareMatrices()) {
    const Dense a = half + Adjoint(half);
    for (const MatrixTriangle triangle : {kLower, kUpper}) {
      const Results r = lib_.syev(triangle, Triangle(a, triangle, NAN));
      EXPECT_EQ(InfoOf(r), 0);
      EXPECT_TRUE(Orthonormal(r[0]));
      EXPECT_TRUE(Near(r[0] * Diagonal(r[1]) * Adjoint(r[0]), a));
    }
  }
}

TEST_P(Linalg, TheSecondDifferenceMatrixHasItsKnownEigenvaluesInOrder) {
  const Dense a = Band(Tabulate(13, 13, [](size_t i, size_t j) { return i == j ? 2 : -1; }), -1, 1);
  const Dense want = Tabulate(13, 1, [](size_t k, size_t) {
    return 2 - 2 * std::cos(static_cast<double>(k + 1) * M_PI / 14);
  });
  EXPECT_TRUE(Near(lib_.syev(kLower, a)[1], want));
}

TEST_P(Linalg, TridiagonalFormIsSimilarToTheMatrix) {
  const auto reversed = [](Dense a) {
    std::reverse(a.elements.begin(), a.elements.end());
    return a;
  };
  for (const size_t n : kOrders) {
    const Dense a = Hermitian(n);
    const Results r = lib_.sytrd(kLower, Triangle(a, kLower, 7));
    const Dense below =
        Tabulate(n, n, [&](size_t i, size_t j) { return i == j + 1 ? r[2](j, 0) : 0; });
    const Dense q = ReflectorProduct(r[0], r[3], 1);
    EXPECT_TRUE(Near(q * (below + Diagonal(r[1]) + Adjoint(below)) * Adjoint(q), a));
    EXPECT_EQ(RelativeError(Band(r[0], -1, kAny), Triangle(below + Diagonal(r[1]), kLower, 7)), 0);
    const Results upper = lib_.sytrd(kUpper, reversed(Triangle(a, kLower, 7)));
    for (size_t i = 0; i < r.size(); ++i) EXPECT_EQ(RelativeError(reversed(upper[i]), r[i]), 0);
  }
}

TEST_P(Linalg, HessenbergFormIsSimilarToTheMatrix) {
  for (const size_t n : kOrders) {
    const Results r = lib_.gehrd(Random(n, n));
    const Dense q = ReflectorProduct(r[0], r[1], 1);
    EXPECT_TRUE(Near(q * Band(r[0], -1, kAny) * Adjoint(q), Random(n, n)));
  }
}

TEST_P(Linalg, SchurFormIsTriangularButForStandardBlocks) {
  for (const Dense& a : SquareMatrices()) {
    const Results r = lib_.gees(a);
    EXPECT_EQ(InfoOf(r), 0);
    EXPECT_TRUE(Orthonormal(r[1]));
    EXPECT_TRUE(Near(r[1] * r[0] * Adjoint(r[1]), a));
    const Dense values = Eigenvalues(r[2], r[3]);
    Dense rest = Band(r[0], -kAny, -1);
    for (size_t k = 0; k < a.rows && !lib_.complex; ++k) {
      if (values(k, 0).imag() <= 0) continue;
      EXPECT_EQ(values(k + 1, 0), std::conj(values(k, 0)));
      rest(k + 1, k) = 0;
    }
    EXPECT_EQ(RelativeError(rest, a * 0), 0);
  }
}

TEST_P(Linalg, LeftAndRightEigenvectorsHaveUnitLength) {
  for (const Dense& a : SquareMatrices()) {
    const Results r = lib_.geev(a);
    const Dense values = Diagonal(Eigenvalues(r[0], r[1]));
    EXPECT_EQ(InfoOf(r), 0);
    // Adding `a` measures the residuals against the matrix, as the products may vanish.
    EXPECT_TRUE(Near(a + Adjoint(r[2]) * a, a + values * Adjoint(r[2])));
    EXPECT_TRUE(Near(a + a * r[3], a + r[3] * values));
    for (const Dense& v : {r[2], r[3]})
      EXPECT_TRUE(Near(Band(Adjoint(v) * v, 0, 0), Identity(a.rows)));
  }
}

TEST_P(Linalg, TheEigenvaluesOfALowerJordanBlockAreExact) {
  const Dense a = Band(Tabulate(5, 5, [](size_t i, size_t j) { return i == j ? 3 : 1; }), -1, 0);
  const Results r = lib_.geev(a);
  EXPECT_EQ(RelativeError(Eigenvalues(r[0], r[1]), Column({3, 3, 3, 3, 3})), 0);
}

TEST_P(Linalg, IterationsRefuseWhatIsNotFinite) {
  for (const double bad : {NAN, INFINITY}) {
    Dense a = Hermitian(5);
    a(3, 1) = bad;
    const Results svd = lib_.gesvd(SingularVectors::kThin, a), eigen = lib_.syev(kLower, a);
    EXPECT_EQ(InfoOf(svd), -4);
    EXPECT_EQ(InfoOf(lib_.geev(a)), -4);
    EXPECT_GT(InfoOf(lib_.gees(a)), 0);
    EXPECT_GT(InfoOf(eigen), 0);
    EXPECT_TRUE(AllNan(svd[1]) && AllNan(eigen[1]));
  }
}

TEST_P(Linalg, TridiagonalSolveExchangesRows) {
  const Dense a = Band(Random(12, 12), -1, -1) + Band(Random(12, 12) * 0.125, 0, 0) +
                  Band(Adjoint(Random(12, 12)), 1, 1);
  const Dense b = a * Random(12, 3);
  const Results r = lib_.gtsv(a, b);
  EXPECT_EQ(InfoOf(r), 0);
  EXPECT_TRUE(Near(a * r[3], b));
  EXPECT_EQ(RelativeError(lib_.perturbed_gtsv(a, b)[0], r[3]), 0);
}

TEST_P(Linalg, AZeroTridiagonalPivotIsReportedOrPerturbed) {
  const Dense a{2, 2, {1, 1, 1, 1}}, b = Column({0, 1});
  EXPECT_EQ(InfoOf(lib_.gtsv(a, b)), 2);
  EXPECT_TRUE(Near(lib_.perturbed_gtsv(a, b)[0], Column({-1, 1}) * (1 / lib_.epsilon)));
}

}  // namespace
}  // namespace hlo2cpp::runtime

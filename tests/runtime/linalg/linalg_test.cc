// What each routine promises beyond a small residual, and sizes that reach every tile and panel.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "tests/runtime/linalg/dense.h"
#include "tests/runtime/linalg/fixture.h"
#include "tests/runtime/linalg/samples.h"

namespace hlo2cpp::runtime {
namespace {

constexpr std::pair<size_t, size_t> kShapes[] = {{0, 3},  {3, 0},   {1, 1},  {7, 1},
                                                 {5, 19}, {37, 18}, {17, 17}};
constexpr size_t kOrders[] = {0, 1, 2, 5, 19, 67};

class Linalg : public LibraryTest {
 protected:
  Dense Random(size_t rows, size_t cols) const { return RandomDense(rows, cols, lib_.complex); }
  Dense Hermitian(size_t n) const { return Random(n, n) + Adjoint(Random(n, n)); }
  Dense Positive(size_t n) const { return Hermitian(n) + Identity(n) * (4 * std::sqrt(n)); }

  // Whether each value is accurate for its own size, however small, in whatever order they come.
  testing::AssertionResult EachNear(Dense got, Dense want) const {
    for (Dense* values : {&got, &want}) {
      std::sort(values->elements.begin(), values->elements.end(),
                [](Number a, Number b) { return std::abs(a) < std::abs(b); });
    }
    return Near(Tabulate(want.rows, 1, [&](size_t i, size_t) { return got(i, 0) / want(i, 0); }),
                Column(std::vector<Number>(want.rows, 1)));
  }
};

INSTANTIATE_TEST_SUITE_P(, Linalg, LibraryTest::All(), LibraryTest::Name);

Dense Reversed(Dense a) {
  std::reverse(a.elements.begin(), a.elements.end());
  return a;
}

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
    EXPECT_EQ(InfoOf(c.potrf(a)), 2);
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

TEST_P(Linalg, TriangularSolveDividesByPivotsThatHaveNoReciprocal) {
  for (const auto& c : lib_.solves) {
    if (c.diagonal == MatrixDiagonal::kUnit) continue;
    const Dense a = Identity(c.side == MatrixSide::kLeft ? c.rows : c.cols);
    const Dense x = Tabulate(c.rows, c.cols, [](size_t i, size_t j) { return (i + j) % 2; });
    for (const double pivot : {2 / lib_.least, lib_.flushes ? lib_.least : lib_.least / 8}) {
      EXPECT_TRUE(Near(c.trsm(a * pivot, x * pivot)[0], x)) << pivot;
    }
  }
}

TEST_P(Linalg, QIsTheProductOfTheReflectors) {
  for (const auto& [m, n] : kShapes) {
    const Results r = lib_.geqrf(Random(m, n));
    const Dense q = ReflectorProduct(r[0], r[1]);
    EXPECT_TRUE(Near(q * Band(r[0], 0, kAny), Random(m, n)));
    EXPECT_TRUE(Near(lib_.orgqr(TopLeft(r[0], m, m), r[1])[0], q));
  }
}

TEST_P(Linalg, ALargeQrGoesByBlocksOfReflectors) {
  for (const auto& [m, n] : {std::pair<size_t, size_t>{135, 129}, {97, 110}}) {
    Dense a = Random(m, n);
    for (size_t i = 0; i < m; ++i) a(i, 3) = 0;  // Its reflector does nothing.
    const Results r = lib_.geqrf(a);
    const Dense q = lib_.orgqr(TopLeft(r[0], m, m), r[1])[0];
    EXPECT_TRUE(Orthonormal(q));
    EXPECT_TRUE(Near(q * Band(r[0], 0, kAny), a));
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

TEST_P(Linalg, IterationsRebuildAMatrixOfManyVectors) {
  const Dense a = Random(99, 99), hermitian = Hermitian(99);  // Enough for a block of reflectors.
  const Results svd = lib_.gesvd(SingularVectors::kThin, true, a),
                eigh = lib_.syev(kLower, hermitian);
  EXPECT_TRUE(Near(svd[2] * Diagonal(svd[1]) * svd[3], a));
  EXPECT_TRUE(Near(eigh[0] * Diagonal(eigh[1]) * Adjoint(eigh[0]), hermitian));
  const Results schur = lib_.gees(a), eig = lib_.geev(a);
  EXPECT_TRUE(Near(schur[1] * schur[0] * Adjoint(schur[1]), a));
  EXPECT_TRUE(Near(a + a * eig[3], a + eig[3] * Diagonal(Eigenvalues(eig[0], eig[1]))));
}

TEST_P(Linalg, SingularVectorsThatAreNotAskedForAreZero) {
  for (const SingularVectors shape : {SingularVectors::kThin, SingularVectors::kFull}) {
    for (const Dense& a : {Random(21, 3), Random(3, 21)}) {
      const Results r = lib_.gesvd(shape, false, a);
      EXPECT_EQ(RelativeError(r[1], lib_.gesvd(shape, true, a)[1]), 0);
      EXPECT_EQ(LargestElement(r[2]) + LargestElement(r[3]), 0);
    }
  }
}

TEST_P(Linalg, EverySingularValueOfARotationIsOne) {
  Sampler sampler(lib_.complex, lib_.epsilon);
  for (int draw = 0; draw < 1000; ++draw) {
    const Results r = lib_.gesvd(SingularVectors::kFull, true, sampler.Unitary(3));
    ASSERT_TRUE(Near(r[1], Column({1, 1, 1}))) << draw;
  }
}

// Each value is a diagonal element, or the Schur complement of one, to far better than rounding.
TEST_P(Linalg, TheSmallValuesOfAGradedMatrixAreAccurate) {
  const double g = lib_.epsilon;
  const Dense a =
      Dense{3, 3, {1, g, 0, g, 3 * g * g, g * g * g, 0, g * g * g, g * g * g * g}} * (1 / g);
  const Dense want = Column({1 / g, 2 * g, g * g * g / 2});
  for (const Dense& graded : {a, Reversed(a)}) {
    EXPECT_TRUE(EachNear(lib_.syev(kLower, graded)[1], want));
    const Results r = lib_.geev(graded);
    EXPECT_TRUE(EachNear(Eigenvalues(r[0], r[1]), want));
  }
  EXPECT_TRUE(EachNear(SingularValues(a), want));
}

TEST_P(Linalg, TheSingularValuesOfABidiagonalMatrixMultiplyToItsDeterminant) {
  Sampler sampler(lib_.complex, lib_.epsilon);
  for (int draw = 0; draw < 100; ++draw) {
    const Dense powers = sampler.Random(5, 5);
    const Dense a = Band(Tabulate(5, 5,
                                  [&](size_t i, size_t j) {
                                    return std::pow(lib_.epsilon, powers(i, j).real() / 2);
                                  }),
                         0, 1);
    const Dense values = SingularValues(a);
    Number ratio = 1;
    for (size_t k = 0; k < 5; ++k) ratio *= values(k, 0) / a(k, k);
    // A sweep with a shift may cost the smallest value half of its digits, and no more.
    ASSERT_NEAR(ratio.real(), 1, std::sqrt(lib_.epsilon)) << draw;
  }
}

TEST_P(Linalg, ValuesFurtherApartThanTheLeastNormalNumberIsFromOneSurvive) {
  const double small = std::sqrt(lib_.least) / 1024;
  const Dense want = Column({1 / small, 3 * small, small}), a = Diagonal(want);
  EXPECT_TRUE(EachNear(SingularValues(a), want));
  EXPECT_TRUE(EachNear(lib_.syev(kLower, a)[1], want));
  EXPECT_TRUE(EachNear(lib_.geev(a)[0], want));
}

TEST_P(Linalg, ACompanionMatrixGivesRootsOfVeryDifferentSizes) {
  const double g = lib_.epsilon / 4;
  const Results r = lib_.geev({3, 3, {1 / g, -1 / g, 1, 1, 0, 0, 0, 1, 0}});
  EXPECT_TRUE(EachNear(Eigenvalues(r[0], r[1]), Column({1 / g, 1, g})));
}

TEST_P(Linalg, ARepeatedEigenvalueOfAHermitianMatrixHasIndependentVectors) {
  Sampler sampler(lib_.complex, lib_.epsilon);
  for (int draw = 0; draw < 300; ++draw) {
    const Dense q = sampler.Unitary(5);
    const Dense vectors = lib_.geev(q * Diagonal(Column({2, 2, 2, 1, 1})) * Adjoint(q))[3];
    ASSERT_TRUE(Near(Band(Adjoint(vectors) * vectors, 0, 0), Identity(5))) << draw;
    const Dense squares = lib_.geev(Adjoint(vectors) * vectors)[0];
    for (const Number square : squares.elements) ASSERT_GT(square.real(), 1e-4) << draw;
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
  for (const size_t n : kOrders) {
    const Dense a = Hermitian(n);
    const Results r = lib_.sytrd(kLower, Triangle(a, kLower, 7));
    const Dense below =
        Tabulate(n, n, [&](size_t i, size_t j) { return i == j + 1 ? r[2](j, 0) : 0; });
    const Dense q = ReflectorProduct(r[0], r[3], 1);
    EXPECT_TRUE(Near(q * (below + Diagonal(r[1]) + Adjoint(below)) * Adjoint(q), a));
    EXPECT_EQ(RelativeError(Band(r[0], -1, kAny), Triangle(below + Diagonal(r[1]), kLower, 7)), 0);
    const Results upper = lib_.sytrd(kUpper, Reversed(Triangle(a, kLower, 7)));
    for (size_t i = 0; i < r.size(); ++i) EXPECT_EQ(RelativeError(Reversed(upper[i]), r[i]), 0);
  }
}

TEST_P(Linalg, HessenbergFormIsSimilarToTheMatrix) {
  for (const size_t n : kOrders) {
    const Results r = lib_.gehrd(Random(n, n));
    const Dense q = ReflectorProduct(r[0], r[1], 1);
    EXPECT_TRUE(Near(q * Band(r[0], -1, kAny) * Adjoint(q), Random(n, n)));
  }
}

TEST_P(Linalg, TheEigenvaluesOfALowerJordanBlockAreExact) {
  const Dense a = Band(Tabulate(5, 5, [](size_t i, size_t j) { return i == j ? 3 : 1; }), -1, 0);
  const Results r = lib_.geev(a);
  EXPECT_EQ(RelativeError(Eigenvalues(r[0], r[1]), Column({3, 3, 3, 3, 3})), 0);
}

TEST_P(Linalg, IterationsRefuseWhatIsNotFinite) {
  for (const double bad : {NAN, INFINITY, -INFINITY}) {
    for (const Dense& good : {Hermitian(5), Identity(5)}) {
      for (const size_t col : {1, 3}) {
        Dense a = good;
        a(3, col) = lib_.complex && col == 1 ? Number(1, bad) : bad;
        const Results svd = lib_.gesvd(SingularVectors::kThin, true, a),
                      eigh = lib_.syev(kLower, a);
        const Results eig = lib_.geev(a), schur = lib_.gees(a);
        EXPECT_EQ(InfoOf(svd), -4);
        EXPECT_EQ(InfoOf(eig), -4);
        EXPECT_GT(InfoOf(schur), 0);
        EXPECT_GT(InfoOf(eigh), 0);
        for (const Dense& result : {svd[1], svd[2], svd[3], eigh[0], eigh[1], eig[0], eig[2],
                                    eig[3], schur[0], schur[1], schur[2]}) {
          EXPECT_TRUE(AllNan(result));
        }
      }
    }
  }
}

TEST_P(Linalg, DirectMethodsHideNothingThatIsNotFinite) {
  const auto shows = [](const Dense& result) { return std::isinf(LargestElement(result)); };
  for (const double bad : {NAN, INFINITY}) {
    for (const Dense& good : {Positive(3), Identity(3), Identity(3) * 0}) {
      for (size_t at = 0; at < 9; ++at) {
        SCOPED_TRACE(testing::Message() << bad << " at " << at);
        Dense a = good;
        a.elements[at] = bad;
        EXPECT_TRUE(shows(lib_.lus[1].getrf(a)[0]));
        EXPECT_TRUE(shows(lib_.geqrf(a)[0]));
        EXPECT_TRUE(shows(lib_.geqp3(a, Column({0, 0, 0}))[0]));
        EXPECT_TRUE(shows(lib_.gehrd(a)[0]));
        EXPECT_TRUE(shows(lib_.sytrd(kLower, a)[0]));
        EXPECT_TRUE(shows(lib_.choleskys[1].cholesky(a + Transpose(a))[0]));
        EXPECT_TRUE(shows(lib_.gtsv(good, a)[3]));
        EXPECT_TRUE(shows(lib_.perturbed_gtsv(good, a)[0]));
      }
    }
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

// Each factorisation on every kind of sample, judged as LAPACK's tests judge: the factors must have
// their promised form, and give the matrix back up to rounding.
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "tests/runtime/linalg/dense.h"
#include "tests/runtime/linalg/fixture.h"
#include "tests/runtime/linalg/samples.h"

namespace hlo2cpp::runtime {
namespace {

using Shapes = std::vector<std::pair<size_t, size_t>>;

// A defective eigenvalue converges only linearly, so rounding errors add up over more sweeps.
constexpr double kSlowConvergence = 3;

Shapes Squares() { return {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}, {9, 9}, {19, 19}}; }
Shapes AllShapes() {
  Shapes shapes = Squares();
  shapes.insert(shapes.end(), {{0, 3}, {3, 0}, {7, 1}, {2, 3}, {5, 18}, {21, 10}});
  return shapes;
}

Dense HermitianPart(const Dense& a) { return (a + Adjoint(a)) * 0.5; }

class Residual : public LibraryTest {
 protected:
  // A check factors `a * scale`, and divides the scale out before it multiplies the factors.
  using Check = std::function<void(const Dense& a, double scale)>;

  // Scales are powers of two. The least leaves rounding errors just above underflow.
  std::vector<double> Scales() const { return {1, lib_.least / lib_.epsilon, 1 / lib_.least / 64}; }

  void ForEachSample(const Shapes& shapes, const std::vector<double>& scales, const Check& check) {
    if (HasFailure()) return;
    for (const auto& [rows, cols] : shapes) {
      for (const Sample& sample : sampler_.Draw(rows, cols)) {
        for (const double scale : scales) {
          check(sample.matrix, scale);
          if (!HasFailure()) continue;
          FAIL() << sample.kind << ", " << rows << " by " << cols << ", times " << scale;
        }
      }
    }
  }
  void ForEachSample(const Shapes& shapes, const Check& check) {
    ForEachSample(shapes, Scales(), check);
  }

  // Iterations fail by chance, so they also get many small matrices and a few larger ones.
  void ForManySamples(const Shapes& shapes, const Check& check) {
    ForEachSample(shapes, check);
    for (const size_t n : {2, 3, 4, 6}) ForEachSample(Shapes(12, {n, n}), {1}, check);
    if (lib_.flushes) ForEachSample({{35, 35}}, {1}, check);
  }

  // Orthogonal transformations err in proportion to the norm, not to the largest element.
  testing::AssertionResult Rebuilds(const Dense& product, const Dense& a) const {
    return Near(product, a, NormEstimate(a));
  }

  // A sum or product of samples may be far below 1, and then loses more to underflow than to
  // rounding.
  double AboveUnderflow(double size, double scale) const {
    return std::max(size, lib_.least / lib_.epsilon / scale);
  }

  Sampler sampler_{lib_.complex, lib_.epsilon};
};

INSTANTIATE_TEST_SUITE_P(, Residual, LibraryTest::All(), LibraryTest::Name);

TEST_P(Residual, Cholesky) {
  for (const auto& c : lib_.choleskys) {
    if (c.n > 20) continue;
    ForEachSample({{c.n, c.n}}, [&](const Dense& root, double scale) {
      Dense a = Adjoint(root) * root * (1.0 / 16);
      // A graded diagonal, just large enough to make a singular matrix definite.
      for (size_t i = 0; i < c.n; ++i) {
        a(i, i) += 64 * lib_.epsilon * a(i, i) + std::max(1.0, 64 / scale) * lib_.least;
      }
      const Results r = c.potrf(Triangle(a * scale, c.triangle));
      EXPECT_EQ(InfoOf(r), 0);
      const Dense u = (c.triangle == kLower ? Adjoint(r[0]) : r[0]) * (1 / std::sqrt(scale));
      EXPECT_TRUE(Near(Adjoint(u) * u, a, AboveUnderflow(LargestElement(a), scale)));
    });
  }
}

TEST_P(Residual, Lu) {
  for (const auto& c : lib_.lus) {
    if (c.rows > 20 || c.cols > 20) continue;
    ForEachSample({{c.rows, c.cols}}, [&](Dense a, double scale) {
      const Results r = c.getrf(a * scale);
      const size_t k = r[1].rows;
      int first_zero = 0;
      for (size_t i = 0; i < k; ++i) {
        for (size_t j = 0; j < c.cols; ++j) std::swap(a(i, j), a(IndexAt(r[1], i), j));
        const bool is_zero =
            std::abs(r[0](i, i)) <= (lib_.flushes ? lib_.least * (1 - lib_.epsilon) : 0);
        if (is_zero && first_zero == 0) first_zero = static_cast<int>(i + 1);
      }
      const Dense l = TopLeft(Band(r[0], -kAny, -1), c.rows, k) + TopLeft(Identity(k), c.rows, k);
      const Dense u = TopLeft(Band(r[0], 0, kAny), k, c.cols) * (1 / scale);
      EXPECT_TRUE(Near(l * u, a));
      EXPECT_LE(LargestElement(l), lib_.complex ? 1.5 : 1);
      EXPECT_EQ(InfoOf(r), first_zero);
    });
  }
}

TEST_P(Residual, TriangularSolve) {
  for (const auto& c : lib_.solves) {
    const bool left = c.side == MatrixSide::kLeft;
    const size_t n = left ? c.rows : c.cols;
    const bool unit = c.diagonal == MatrixDiagonal::kUnit;
    const Dense solution = sampler_.Random(c.rows, c.cols);
    ForEachSample({{n, n}}, unit ? std::vector<double>{1} : Scales(), [&](Dense a, double scale) {
      for (size_t i = 0; i < n; ++i) {
        if (unit || std::abs(a(i, i)) < 0.25) a(i, i) = 1;
      }
      const Dense stored = Triangle(a, c.triangle);
      a = c.op == MatrixOp::kNone ? stored : Transpose(stored);
      if (c.op == MatrixOp::kAdjoint) a = Adjoint(stored);
      const Dense b = left ? a * solution : solution * a;
      const Dense x = c.trsm(stored * scale, b * scale)[0];
      EXPECT_TRUE(Near(left ? a * x : x * a, b, NormEstimate(a) * LargestElement(x)));
    });
  }
}

TEST_P(Residual, TridiagonalSolve) {
  ForEachSample(Squares(), {1}, [&](const Dense& full, double) {
    const Dense a = Band(full, -1, 1), b = a * sampler_.Random(a.rows, 3);
    const Results r = lib_.gtsv(a, b);
    if (InfoOf(r) != 0) {
      EXPECT_LT(std::abs(r[1](InfoOf(r) - 1, 0)), lib_.least);
    } else if (std::isfinite(LargestElement(r[3]))) {
      EXPECT_TRUE(Near(a * r[3], b, std::max(1.0, LargestElement(r[3]))));
    } else {
      const Dense values = SingularValues(a);
      EXPECT_LE(values.elements.back().real(), lib_.epsilon * values(0, 0).real());
    }
  });
  ForEachSample(Squares(), [&](const Dense& full, double scale) {
    const Dense a = Band(full, -1, 1) + Identity(full.rows) * 8, x = sampler_.Random(a.rows, 3);
    EXPECT_TRUE(Near(lib_.gtsv(a * scale, a * x * scale)[3], x));
    EXPECT_TRUE(Near(lib_.perturbed_gtsv(a * scale, a * x * scale)[0], x));
  });
}

TEST_P(Residual, Qr) {
  ForEachSample(AllShapes(), [&](const Dense& a, double scale) {
    const Results r = lib_.geqrf(a * scale);
    const Dense q = lib_.orgqr(TopLeft(r[0], a.rows, a.rows), r[1])[0];
    const Dense upper = Band(r[0], 0, kAny) * (1 / scale);
    EXPECT_TRUE(Orthonormal(q));
    EXPECT_TRUE(Rebuilds(q * upper, a));
    const Dense applied = lib_.ormqr(MatrixSide::kLeft, MatrixOp::kNone, r[0], r[1], upper)[0];
    EXPECT_TRUE(Rebuilds(applied, a));
  });
}

TEST_P(Residual, PivotedQr) {
  ForEachSample(AllShapes(), [&](const Dense& a, double scale) {
    const Results r = lib_.geqp3(a * scale, Column(std::vector<Number>(a.cols)));
    const Dense q = lib_.orgqr(TopLeft(r[0], a.rows, a.rows), r[2])[0];
    const Dense upper = Band(r[0], 0, kAny) * (1 / scale);
    const Dense permutation =
        Tabulate(a.cols, a.cols, [&](size_t i, size_t j) { return IndexAt(r[1], i) == j; });
    EXPECT_TRUE(Orthonormal(q));
    EXPECT_TRUE(Rebuilds(q * upper * permutation, a));
    for (size_t k = 1; k < r[2].rows; ++k) {
      const double bound = std::abs(upper(k - 1, k - 1)) + 16 * (lib_.least / scale);
      EXPECT_LE(std::abs(upper(k, k)), bound * (1 + 16 * lib_.epsilon));
    }
  });
}

TEST_P(Residual, Svd) {
  ForManySamples(AllShapes(), [&](const Dense& a, double scale) {
    const Dense values = SingularValues(a * scale) * (1 / scale);
    for (size_t k = 0; k < values.rows; ++k) {
      EXPECT_GE(values(k, 0).real(), k + 1 < values.rows ? values(k + 1, 0).real() : 0);
    }
    for (const SingularVectors shape : {SingularVectors::kThin, SingularVectors::kFull}) {
      const Results r = lib_.gesvd(shape, true, a * scale);
      EXPECT_EQ(InfoOf(r), 0);
      EXPECT_EQ(RelativeError(r[1] * (1 / scale), values), 0);
      EXPECT_TRUE(Orthonormal(r[2]));
      EXPECT_TRUE(Orthonormal(Adjoint(r[3])));
      EXPECT_TRUE(Rebuilds(r[2] * TopLeft(Diagonal(values), r[2].cols, r[3].rows) * r[3], a));
      if (a.rows == a.cols) break;
    }
  });
}

TEST_P(Residual, HermitianEigen) {
  MatrixTriangle triangle = kLower;
  ForManySamples(Squares(), [&](const Dense& sample, double scale) {
    const Dense a = HermitianPart(sample);
    triangle = triangle == kLower ? kUpper : kLower;
    const Results r = lib_.syev(triangle, Triangle(a * scale, triangle, NAN));
    EXPECT_EQ(InfoOf(r), 0);
    EXPECT_TRUE(Orthonormal(r[0]));
    const Dense rebuilt = r[0] * Diagonal(r[1] * (1 / scale)) * Adjoint(r[0]);
    EXPECT_TRUE(Near(rebuilt, a, AboveUnderflow(NormEstimate(a), scale)));
    for (size_t k = 1; k < a.rows; ++k) EXPECT_LE(r[1](k - 1, 0).real(), r[1](k, 0).real());
  });
}

TEST_P(Residual, TridiagonalForm) {
  ForEachSample(Squares(), [&](const Dense& sample, double scale) {
    const Dense a = HermitianPart(sample);
    const Results r = lib_.sytrd(kLower, a * scale);
    const Dense below = Band(r[0], -1, -1), q = ReflectorProduct(r[0], r[3], 1);
    const Dense t = (below + Diagonal(r[1]) + Transpose(below)) * (1 / scale);
    EXPECT_TRUE(Orthonormal(q));
    EXPECT_TRUE(Near(q * t * Adjoint(q), a, AboveUnderflow(NormEstimate(a), scale)));
  });
}

TEST_P(Residual, HessenbergForm) {
  ForEachSample(Squares(), [&](const Dense& a, double scale) {
    const Results r = lib_.gehrd(a * scale);
    const Dense q = ReflectorProduct(r[0], r[1], 1);
    EXPECT_TRUE(Orthonormal(q));
    EXPECT_TRUE(Rebuilds(q * (Band(r[0], -1, kAny) * (1 / scale)) * Adjoint(q), a));
  });
}

TEST_P(Residual, Schur) {
  ForManySamples(Squares(), [&](const Dense& a, double scale) {
    const Results r = lib_.gees(a * scale);
    const Dense t = r[0] * (1 / scale), values = Eigenvalues(r[2], r[3]) * (1 / scale);
    EXPECT_EQ(InfoOf(r), 0);
    EXPECT_TRUE(Orthonormal(r[1], kSlowConvergence));
    EXPECT_TRUE(Near(r[1] * t * Adjoint(r[1]), a, kSlowConvergence * NormEstimate(a)));
    // T is triangular, but for a standard block for each conjugate pair of a real matrix.
    Dense rest = Band(t, -kAny, -1), diagonal = Band(t, 0, 0);
    for (size_t k = 0; k + 1 < a.rows && !lib_.complex; ++k) {
      if (t(k + 1, k) == 0.0 && values(k, 0).imag() == 0) continue;
      EXPECT_EQ(t(k, k), t(k + 1, k + 1));
      EXPECT_LE((t(k, k + 1) * t(k + 1, k)).real(), 0);
      EXPECT_EQ(values(k + 1, 0), std::conj(values(k, 0)));
      diagonal(k, k) += Number(0, values(k, 0).imag());
      diagonal(k + 1, k + 1) -= Number(0, values(k, 0).imag());
      rest(k + 1, k) = 0;
      ++k;
    }
    EXPECT_EQ(LargestElement(rest), 0);
    EXPECT_EQ(RelativeError(Diagonal(values), diagonal), 0);
  });
}

TEST_P(Residual, GeneralEigen) {
  ForManySamples(Squares(), [&](const Dense& a, double scale) {
    const Results r = lib_.geev(a * scale);
    const double size = kSlowConvergence * NormEstimate(a);
    const Dense values = Diagonal(Eigenvalues(r[0], r[1]) * (1 / scale));
    EXPECT_EQ(InfoOf(r), 0);
    EXPECT_TRUE(Near(Adjoint(r[2]) * a, values * Adjoint(r[2]), size));
    EXPECT_TRUE(Near(a * r[3], r[3] * values, size));
    for (const Dense& v : {r[2], r[3]}) {
      EXPECT_TRUE(Near(Band(Adjoint(v) * v, 0, 0), Identity(a.rows)));
    }
  });
}

// Values are then too coarse to give the matrix back, but vectors are as good as ever.
TEST_P(Residual, VectorsStayOrthonormalAtTheEndsOfTheRange) {
  const std::vector<double> scales = {lib_.least / 256, lib_.least * 4, 1 / lib_.least};
  ForEachSample({{2, 2}, {3, 3}, {9, 9}}, scales, [&](const Dense& a, double scale) {
    const Results svd = lib_.gesvd(SingularVectors::kThin, true, a * scale);
    EXPECT_TRUE(Orthonormal(svd[2]));
    EXPECT_TRUE(Orthonormal(svd[3]));
    EXPECT_TRUE(Orthonormal(lib_.syev(kLower, a * scale)[0]));
    EXPECT_TRUE(Orthonormal(lib_.gees(a * scale)[1], kSlowConvergence));
    const Dense v = lib_.geev(a * scale)[3];
    EXPECT_TRUE(Near(Band(Adjoint(v) * v, 0, 0), Identity(a.rows)));
  });
}

}  // namespace
}  // namespace hlo2cpp::runtime

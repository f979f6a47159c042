"""The example's sparse results from C++, under the sanitizers."""

from tests.interface.workshop import HERE, NATIVE, WorkshopTest, needs_gcc

APP = r"""
#include <cmath>
#include <cstdio>
#include <vector>

#include <eigen3/Eigen/SparseCore>

#define M_SPARSE_INDEX long
#include "m.h"

constexpr int kRows = M_SPARSE_JACOBIAN_ROWS, kColumns = M_SPARSE_JACOBIAN_COLUMNS;

struct Point {
  explicit Point(const std::vector<double>& x) {
    if (m::Model().Run({x}, {{&cost, 1}, defects, gradient, nonzeros}) != M_OK) std::abort();
  }
  double cost;
  std::vector<double> defects = std::vector<double>(kRows);
  std::vector<double> gradient = std::vector<double>(kColumns);
  std::vector<double> nonzeros = std::vector<double>(M_SPARSE_JACOBIAN_NONZEROS);
};

int main() {
  std::vector<double> x(kColumns);
  for (int i = 0; i < kColumns; ++i) x[i] = std::sin(i * i);
  const Point point(x);
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::ColMajor, long>> jacobian(
      kRows, kColumns, M_SPARSE_JACOBIAN_NONZEROS, m_sparse_jacobian_column_starts,
      m_sparse_jacobian_row_indices, point.nonzeros.data());
  int wrong = 0;
  for (int column = 0; column < kColumns; ++column) {
    std::vector<double> nudged = x;
    nudged[column] += 1e-7;
    const Point next(nudged);
    for (int row = 0; row < kRows; ++row) {
      const double slope = (next.defects[row] - point.defects[row]) / 1e-7;
      wrong += !(std::abs(jacobian.coeff(row, column) - slope) < 1e-5);
    }
  }
  // These break the promise of --fast-math, so any numbers will do.
  for (const double broken : {double{NAN}, double{INFINITY}, -double{INFINITY}, 1e308}) {
    for (int i = 0; i < kColumns; i += 3) x[i] = broken;
    Point{x};
    Point{std::vector<double>(kColumns, broken)};
  }
  std::printf("%d wrong\n", wrong);
}
"""


class SparseTest(WorkshopTest):
    @needs_gcc
    def test_eigen_maps_the_jacobian_and_nan_does_no_harm(self) -> None:
        self.write("m.hlo", (HERE.parents[1] / "examples/swing_up/evaluate.hlo").read_text())
        self.write("app.cc", APP)
        sanitizers = "-fsanitize=address,undefined -fno-sanitize-recover=all"
        said = self.output(
            f""""$HLO2CPP" m.hlo --fast-math --sparse jacobian -o m.cc
            g++ {NATIVE} -O1 {sanitizers} m.cc app.cc -lhwy -pthread -o app
            ./app"""
        )
        self.assertEqual(said, "0 wrong")

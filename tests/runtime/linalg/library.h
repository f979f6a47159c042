// The routines of one target, element type and treatment of denormals, on Dense matrices. Every
// call is a batch whose last matrix is the one given. It fails the test if it writes past its
// scratch, or if a second run with its tasks in another order, and other junk in its scratch and
// results, gives other bits.
#ifndef HLO2CPP_TESTS_RUNTIME_LINALG_LIBRARY_H_
#define HLO2CPP_TESTS_RUNTIME_LINALG_LIBRARY_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "runtime/linalg/options.h"
#include "tests/runtime/linalg/dense.h"

namespace hlo2cpp::runtime {

// A routine's results in order. Vectors are columns, and `info` is 1 by 1.
using Results = std::vector<Dense>;

struct Library {
  struct CholeskyCase {
    size_t n;
    MatrixTriangle triangle;
    std::function<Results(const Dense&)> potrf, cholesky;
  };
  struct LuCase {
    size_t rows, cols;
    std::function<Results(const Dense&)> getrf;
  };
  struct SolveCase {
    size_t rows, cols;
    MatrixSide side;
    MatrixTriangle triangle;
    MatrixOp op;
    MatrixDiagonal diagonal;
    std::function<Results(const Dense& a, const Dense& b)> trsm;
  };

  std::string name;
  bool complex = false;
  double epsilon = 0;
  double least = 0;      // The least normal number.
  bool flushes = false;  // Whether anything less counts as zero, as it does in a model by default.

  std::vector<CholeskyCase> choleskys;
  std::vector<LuCase> lus;
  std::vector<SolveCase> solves;
  std::function<Results(const Dense&)> geqrf, gehrd, gees, geev;
  std::function<Results(const Dense& a, const Dense& pinned)> geqp3;
  std::function<Results(const Dense& packed, const Dense& tau)> orgqr;
  std::function<Results(MatrixSide, MatrixOp, const Dense& packed, const Dense& tau,
                        const Dense& c)>
      ormqr;
  std::function<Results(SingularVectors, bool with_vectors, const Dense&)> gesvd;
  std::function<Results(MatrixTriangle, const Dense&)> syev, sytrd;
  // These read the three middle diagonals of `a`.
  std::function<Results(const Dense&a, const Dense&b)> gtsv, perturbed_gtsv;
};

const std::vector<Library>& Libraries();

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_LINALG_LIBRARY_H_

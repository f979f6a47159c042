// The routines of each target as function pointers, so that the tests are compiled only once.
#ifndef HLO2CPP_TESTS_RUNTIME_LINALG_ROUTINES_H_
#define HLO2CPP_TESTS_RUNTIME_LINALG_ROUTINES_H_

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/linalg/options.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

template <typename T>
struct Routines {
  using R = decltype(std::abs(T()));
  using C = std::complex<R>;
  template <typename... Arguments>
  using Function = void (*)(const Workers&, size_t batch, Arguments..., std::byte* shared);

  struct CholeskyCase {
    size_t n;
    MatrixTriangle triangle;
    Function<const T*, T*, int32_t*> potrf;
    Function<const T*, T*> cholesky;
    size_t scratch_bytes;
  };
  struct LuCase {
    size_t rows, cols;
    Function<const T*, T*, int32_t*, int32_t*> getrf;
    size_t scratch_bytes;
  };
  struct SolveCase {
    size_t rows, cols;
    MatrixSide side;
    MatrixTriangle triangle;
    MatrixOp op;
    MatrixDiagonal diagonal;
    Function<const T*, const T*, T*> trsm;
    size_t scratch_bytes;
  };

  const char* target;
  std::vector<CholeskyCase> choleskys;
  std::vector<LuCase> lus;
  std::vector<SolveCase> solves;
  Function<size_t, size_t, const T*, T*, T*> geqrf;
  Function<size_t, size_t, const T*, const int32_t*, T*, int32_t*, T*> geqp3;
  Function<size_t, size_t, size_t, const T*, const T*, T*> orgqr;
  Function<size_t, size_t, size_t, size_t, MatrixSide, MatrixOp, const T*, const T*, const T*, T*>
      ormqr;
  Function<size_t, size_t, SingularVectors, bool, const T*, T*, R*, T*, T*, int32_t*> gesvd;
  Function<size_t, MatrixTriangle, bool, const T*, T*, R*, int32_t*> syev;
  Function<size_t, MatrixTriangle, const T*, T*, R*, R*, T*, int32_t*> sytrd;
  Function<size_t, const T*, T*, T*, int32_t*> gehrd;
  Function<size_t, bool, const T*, T*, T*, T*, T*, int32_t*, int32_t*> gees;
  Function<size_t, bool, bool, const T*, T*, T*, C*, C*, int32_t*> geev;
  Function<size_t, size_t, const T*, const T*, const T*, const T*, T*, T*, T*, T*, int32_t*> gtsv;
  Function<size_t, size_t, const T*, const T*, const T*, const T*, T*> perturbed_gtsv;
};

// Real routines on each target that this machine runs. Complex ones use no vectors, and come once.
struct AllRoutines {
  std::vector<Routines<float>> f32;
  std::vector<Routines<double>> f64;
  std::vector<Routines<std::complex<float>>> c64;
  std::vector<Routines<std::complex<double>>> c128;
};

const AllRoutines& GetAllRoutines();

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_LINALG_ROUTINES_H_

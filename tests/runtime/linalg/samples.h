// Matrices on which careless factorisations stall, overflow, divide by zero or lose orthogonality.
#ifndef HLO2CPP_TESTS_RUNTIME_LINALG_SAMPLES_H_
#define HLO2CPP_TESTS_RUNTIME_LINALG_SAMPLES_H_

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "tests/runtime/linalg/dense.h"

namespace hlo2cpp::runtime {

struct Sample {
  std::string kind;
  Dense matrix;  // Its largest element is near 1, unless all are zero.
};

// Draws the same matrices in every run.
class Sampler {
 public:
  // `epsilon` is that of the type under test, and sets how tight clusters are and how steep grades.
  Sampler(bool complex, double epsilon) : complex_(complex), epsilon_(epsilon) {}

  // One matrix of each kind, and others on the next call.
  std::vector<Sample> Draw(size_t rows, size_t cols);
  Dense Random(size_t rows, size_t cols);
  Dense Unitary(size_t n);

 private:
  double Uniform();  // In [-1, 1).
  Number Element();
  // Columns of singular values or eigenvalues.
  std::vector<Sample> Spectra(size_t n);
  void AddWithSpectra(size_t rows, size_t cols, std::vector<Sample>& samples);
  void AddPatterns(size_t rows, size_t cols, std::vector<Sample>& samples);
  void AddBadlyScaled(size_t rows, size_t cols, std::vector<Sample>& samples);

  bool complex_;
  double epsilon_;
  std::mt19937 bits_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_LINALG_SAMPLES_H_

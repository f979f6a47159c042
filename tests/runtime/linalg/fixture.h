// Runs a test on every library, and measures errors in that library's epsilon.
#ifndef HLO2CPP_TESTS_RUNTIME_LINALG_FIXTURE_H_
#define HLO2CPP_TESTS_RUNTIME_LINALG_FIXTURE_H_

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "tests/runtime/linalg/dense.h"
#include "tests/runtime/linalg/library.h"

namespace hlo2cpp::runtime {

constexpr MatrixTriangle kLower = MatrixTriangle::kLower, kUpper = MatrixTriangle::kUpper;

inline Dense Column(std::vector<Number> elements) {
  return {elements.size(), 1, std::move(elements)};
}
inline int InfoOf(const Results& results) { return static_cast<int>(results.back()(0, 0).real()); }
inline size_t IndexAt(const Dense& from_one, size_t i) {
  return static_cast<size_t>(from_one(i, 0).real()) - 1;
}

inline Dense Triangle(const Dense& a, MatrixTriangle triangle, Number other = 0) {
  return triangle == kLower ? Band(a, -kAny, 0, other) : Band(a, 0, kAny, other);
}

// The product of the reflectors that lie below diagonal `-offset`, worked out from the definition.
inline Dense ReflectorProduct(const Dense& packed, const Dense& tau, size_t offset = 0) {
  Dense q = Identity(packed.rows);
  for (size_t r = 0; r < tau.rows; ++r) {
    const Dense v = Tabulate(packed.rows, 1, [&](size_t i, size_t) {
      return i > r + offset ? packed(i, r) : Number(i == r + offset ? 1 : 0);
    });
    q = q + q * v * Column({-tau(r, 0)}) * Adjoint(v);
  }
  return q;
}

inline Dense Eigenvalues(const Dense& values, const Dense& imaginary) {
  return imaginary.cols == 0 ? values : values + imaginary * Column({Number(0, 1)});
}

class LibraryTest : public testing::TestWithParam<size_t> {
 public:
  static auto All() { return testing::Range<size_t>(0, Libraries().size()); }
  static std::string Name(const testing::TestParamInfo<size_t>& info) {
    return Libraries()[info.param].name;
  }

 protected:
  // Whether no element is further off than rounding explains, among numbers as large as `size`.
  testing::AssertionResult Near(const Dense& got, const Dense& want, double size) const {
    return Within(RelativeError(got, want, size), std::max(want.rows, want.cols));
  }
  testing::AssertionResult Near(const Dense& got, const Dense& want) const {
    return Near(got, want, LargestElement(want));
  }
  testing::AssertionResult Orthonormal(const Dense& q, double slack = 1) const {
    return Within(RelativeError(Adjoint(q) * q, Identity(q.cols), slack), q.rows);
  }

  Dense SingularValues(const Dense& a) const {
    return lib_.gesvd(SingularVectors::kThin, /*with_vectors=*/false, a)[1];
  }

  const Library& lib_ = Libraries()[GetParam()];

 private:
  testing::AssertionResult Within(double error, size_t order) const {
    if (error / lib_.epsilon <= 16 + 2 * static_cast<double>(order)) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "off by " << error / lib_.epsilon << " epsilon";
  }
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_LINALG_FIXTURE_H_

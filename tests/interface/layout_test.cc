// Matrices and views that have data() and size(), but may hold their elements in another order.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <type_traits>
#include <vector>

#if __has_include(<eigen3/Eigen/Core>)
#include <eigen3/Eigen/Core>
#endif

#include "awkward.h"

namespace {

// Doubles a [2,3].
awkward::Status Double(awkward::Span<const float, 2, 3> x, awkward::Span<float, 2, 3> scaled) {
  const std::complex<float> z;
  float imaginary = 0;
  float factor = 0;
  return awkward::Model().Run({x, 2, {}, z}, {scaled, imaginary, factor});
}

class EveryNth {
 public:
  EveryNth(const float* first, size_t gap) : first_(first), gap_(gap) {}
  const float* data() const { return first_; }
  static size_t size() { return 6; }
  const float& operator[](size_t i) const { return first_[i * gap_]; }

 private:
  const float* first_;
  size_t gap_;
};

TEST(Layout, AViewThatSkipsElementsIsRefused) {
  const float x[12] = {1, 2, 3, 4, 5, 6};
  std::array<float, 6> y = {};
  EXPECT_EQ(Double(EveryNth(x, 2), y), AWKWARD_WRONG_LAYOUT);
  EXPECT_EQ(Double(EveryNth(x, 1), awkward::Span<float, 6>(y)), AWKWARD_OK);
  EXPECT_THAT(y, testing::ElementsAre(2, 4, 6, 8, 10, 12));
}

#ifdef EIGEN_CORE_H

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Of temporaries, only a view leaves its elements behind.
static_assert(std::is_assignable_v<awkward::Span<float, 6>&, Eigen::Map<RowMajor>>);
static_assert(std::is_assignable_v<awkward::Span<float, 6>&, RowMajor::RowXpr>);
static_assert(!std::is_assignable_v<awkward::Span<float, 6>&, RowMajor>);

TEST(Layout, EigensDenseRowMajorMatricesAndVectorsAreTaken) {
  RowMajor tall(4, 3);
  tall << 0, 0, 0, 1, 2, 3, 4, 5, 6, 0, 0, 0;
  Eigen::Matrix<float, 3, 2> columns;
  ASSERT_EQ(Double(tall.middleRows(1, 2), columns.transpose()), AWKWARD_OK);
  EXPECT_EQ(columns(2, 0), 6);
  Eigen::VectorXf flat(6);
  ASSERT_EQ(Double(Eigen::Map<const RowMajor>(&tall(1, 0), 2, 3), flat), AWKWARD_OK);
  EXPECT_EQ(flat[3], 8);
}

TEST(Layout, EigensOtherMatricesAreRefused) {
  std::vector<float> flat(6);
  Eigen::Matrix<float, 2, 3> column_major;
  RowMajor other_shape(3, 2);
  RowMajor square(6, 6);
  EXPECT_EQ(Double(column_major, flat), AWKWARD_WRONG_LAYOUT);
  EXPECT_EQ(Double(flat, column_major), AWKWARD_WRONG_LAYOUT);
  EXPECT_EQ(Double(other_shape, flat), AWKWARD_WRONG_LAYOUT);
  EXPECT_EQ(Double(square.block(0, 0, 2, 3), flat), AWKWARD_WRONG_LAYOUT);
  EXPECT_EQ(Double(square.col(1), flat), AWKWARD_WRONG_LAYOUT);
  EXPECT_EQ(Double(square.diagonal(), flat), AWKWARD_WRONG_LAYOUT);
  EXPECT_EQ(Double(square, flat), AWKWARD_WRONG_SIZE);
}

#endif

}  // namespace

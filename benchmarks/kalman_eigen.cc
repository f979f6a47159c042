// The Kalman filter of small_programs.py, as one would write it by hand with Eigen.
#include <eigen3/Eigen/Cholesky>
#include <eigen3/Eigen/Core>

namespace {

constexpr int kStates = 6;
constexpr int kMeasurements = 3;
constexpr Eigen::Index kSteps = 100;

template <int kRows, int kColumns>
using Matrix = Eigen::Matrix<float, kRows, kColumns>;
template <int kRows, int kColumns>
using RowMajor = Eigen::Map<const Eigen::Matrix<float, kRows, kColumns, Eigen::RowMajor>>;
using Covariance = Matrix<kStates, kStates>;
using Innovation = Matrix<kMeasurements, kMeasurements>;

}  // namespace

extern "C" void KalmanFilter(const float* motion_rows, const float* sensor_rows,
                             const float* readings, float* means) {
  const Covariance motion = RowMajor<kStates, kStates>(motion_rows);
  const Matrix<kMeasurements, kStates> sensor = RowMajor<kMeasurements, kStates>(sensor_rows);
  Matrix<kStates, 1> mean = Matrix<kStates, 1>::Zero();
  Covariance covariance = Covariance::Identity();
  for (Eigen::Index step = 0; step < kSteps; ++step) {
    mean = motion * mean;
    covariance = motion * covariance * motion.transpose() + 0.01F * Covariance::Identity();
    const Matrix<kMeasurements, kStates> seen = sensor * covariance;
    const Innovation innovation = seen * sensor.transpose() + 0.1F * Innovation::Identity();
    const Matrix<kStates, kMeasurements> gain = innovation.llt().solve(seen).transpose();
    const Eigen::Map<const Matrix<kMeasurements, 1>> reading(readings + step * kMeasurements);
    mean += gain * (reading - sensor * mean);
    covariance -= gain * seen;
    Eigen::Map<Matrix<kStates, 1>>(means + step * kStates) = mean;
  }
}

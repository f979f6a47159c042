// Solves the heat equation on a plate, with one tile on each MPI rank, and compares the result with
// the exact solution of the same differences.
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "heat.h"

namespace {

constexpr double kPi = 3.141592653589793, kRate = 0.2;
constexpr int kRuns = 4, kStepsPerRun = 50;

// Two standing waves, each of which shrinks by a constant factor at every step.
std::vector<float> ExactTile(const heat_shard& shard, int steps) {
  std::vector<float> tile(shard.dims[0] * shard.dims[1]);
  for (const auto& [down, across] : {std::pair(1, 1), std::pair(14, 9)}) {
    const double y = kPi * down / static_cast<double>(shard.global_dims[0] + 1);
    const double x = kPi * across / static_cast<double>(shard.global_dims[1] + 1);
    const double height = std::pow(1 + kRate * (2 * std::cos(y) + 2 * std::cos(x) - 4), steps);
    for (int64_t i = 0; i < shard.dims[0]; ++i) {
      for (int64_t j = 0; j < shard.dims[1]; ++j) {
        tile[i * shard.dims[1] + j] +=
            static_cast<float>(height * std::sin(y * static_cast<double>(shard.start[0] + i + 1)) *
                               std::sin(x * static_cast<double>(shard.start[1] + j + 1)));
      }
    }
  }
  return tile;
}

bool Solve(int rank) {
  heat::Model model;  // The option `communicator` can name another than MPI_COMM_WORLD.
  if (model.status() != HEAT_OK) {  // Then it has failed on every rank.
    std::fprintf(stderr, "Rank %d: %s\n", rank, model.error());
    return false;
  }

  heat_shard shard;
  heat_arg_shard(HEAT_ARG_U, rank, &shard);
  std::vector<float> u = ExactTile(shard, 0);
  const double start = MPI_Wtime();
  for (int run = 1; run <= kRuns; ++run) {
    float total = 0, peak = 0;
    if (model.Run({u}, {{&total, 1}, {&peak, 1}, u}) != HEAT_OK) MPI_Abort(MPI_COMM_WORLD, 1);
    if (rank == 0) std::printf("Step %3d: heat %.1f, peak %.4f\n", run * kStepsPerRun, total, peak);
  }
  const double seconds = MPI_Wtime() - start;

  const std::vector<float> exact = ExactTile(shard, kRuns * kStepsPerRun);
  float error = 0;
  for (size_t i = 0; i < u.size(); ++i)
    error = std::isnan(u[i]) ? INFINITY : std::max(error, std::abs(u[i] - exact[i]));
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("%d ranks took %.0f us a step. The largest error is %.1e.\n", HEAT_NUM_RANKS,
                1e6 * seconds / (kRuns * kStepsPerRun), error);
  }
  return error < 1e-5F;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const bool is_right = Solve(rank);
  MPI_Finalize();
  return is_right ? 0 : 1;
}

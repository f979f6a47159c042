// Smooths a square wave with a bank of moving averages, and checks the scan against a plain loop.
#include <cmath>
#include <cstdio>

#include "linear_recurrence.h"

namespace {

constexpr int kSteps = 128, kChannels = 64;

// The compiler checks the sizes of built-in arrays against the module's.
float decay[kSteps][kChannels], drive[kSteps][kChannels], state[kSteps][kChannels];

float SquareWave(int t) { return t / 32 % 2 == 0 ? 1.0F : -1.0F; }

}  // namespace

int main() {
  for (int t = 0; t < kSteps; ++t) {
    for (int c = 0; c < kChannels; ++c) {
      decay[t][c] = static_cast<float>(c) / kChannels;
      drive[t][c] = (1 - decay[t][c]) * SquareWave(t);
    }
  }

  linear_recurrence::Model model;
  const linear_recurrence::Status status =
      model.Run({.decay = decay, .drive = drive}, {.result = state});
  if (status != LINEAR_RECURRENCE_OK) {
    std::fprintf(stderr, "%s\n", linear_recurrence_status_message(status));
    return 1;
  }

  std::puts("step   input    fast  medium    slow");
  for (int t = 0; t < kSteps; t += 9) {
    std::printf("%4d %7.3f %7.3f %7.3f %7.3f\n", t, SquareWave(t), state[t][32], state[t][56],
                state[t][62]);
  }

  int mismatches = 0;
  for (int c = 0; c < kChannels; ++c) {
    double expected = 0;
    for (int t = 0; t < kSteps; ++t) {
      expected = decay[t][c] * expected + drive[t][c];
      if (!(std::abs(state[t][c] - expected) < 1e-5)) ++mismatches;
    }
  }
  std::printf("%d of %d states differ from a plain loop's.\n", mismatches, kSteps * kChannels);
  return mismatches == 0 ? 0 : 1;
}

// Filters tones block by block, as an audio callback would, and compares the gains with theory.
#include <cmath>
#include <cstdio>
#include <initializer_list>

#include "low_pass.h"

namespace {

constexpr int kFrames = 128, kChannels = 2;
constexpr double kPi = 3.141592653589793, kSampleRate = 48'000, kCutoff = 1'500;

using Block = float[kFrames][kChannels];

class Filter {
 public:
  // Both the state and the sound are updated in place, so nothing is copied or allocated.
  bool Process(Block& block) {
    const float cutoff = kCutoff / kSampleRate;
    return model_.Run({.state = state_, .block = block, .cutoff = cutoff}, {state_, block}) ==
           LOW_PASS_OK;
  }

 private:
  low_pass::Model model_;
  float state_[2][2][kChannels] = {};
};

// A sine on the left and a cosine on the right, so that any one frame gives the amplitude.
double MeasuredDecibels(double frequency) {
  Filter filter;
  Block block;
  for (int start = 0; start < 50 * kFrames; start += kFrames) {
    for (int i = 0; i < kFrames; ++i) {
      const double phase = 2 * kPi * frequency * (start + i) / kSampleRate;
      block[i][0] = static_cast<float>(std::sin(phase));
      block[i][1] = static_cast<float>(std::cos(phase));
    }
    if (!filter.Process(block)) return NAN;
  }
  return 20 * std::log10(std::hypot(block[0][0], block[0][1]));  // It needs the earlier blocks.
}

double ButterworthDecibels(double frequency) {
  const double ratio =
      std::tan(kPi * frequency / kSampleRate) / std::tan(kPi * kCutoff / kSampleRate);
  return -10 * std::log10(1 + std::pow(ratio, 8));
}

}  // namespace

int main() {
  bool agrees = true;
  std::puts("    Hz  measured dB  theory dB");
  for (const double frequency : {100, 750, 1'500, 3'000, 6'000}) {
    const double measured = MeasuredDecibels(frequency), theory = ButterworthDecibels(frequency);
    std::printf("%6.0f %12.2f %10.2f\n", frequency, measured, theory);
    agrees &= std::abs(measured - theory) < 0.01;
  }
  return agrees ? 0 : 1;
}

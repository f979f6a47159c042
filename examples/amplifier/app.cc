// Runs a stateful PyTorch module block by block, as an audio callback would, and compares the sound
// with what PyTorch made of the whole signal at once.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

#include "amplifier.h"

namespace {

constexpr int kBlock = 32, kFrames = 1024;

// The model keeps its own histories, and works on the block in place.
bool Process(amplifier::Model& model, float (&block)[kBlock]) {
  return model.Run({block}, {block}) == AMPLIFIER_OK;
}

float LargestError(amplifier::Model& model) {
  std::ifstream expected(EXPECTED);
  float largest = 0;
  for (int start = 0; start < kFrames; start += kBlock) {
    float block[kBlock];
    for (int i = 0; i < kBlock; ++i)
      block[i] = std::sin(static_cast<float>((start + i) * (start + i)) / 4096);
    if (!Process(model, block)) return INFINITY;
    for (const float frame : block) {
      float wanted = 0;
      if (!(expected >> wanted) || std::isnan(frame)) return INFINITY;
      largest = std::max(largest, std::abs(frame - wanted));
    }
  }
  return largest;
}

}  // namespace

int main() {
  // With memory of the caller's, not even creating the model allocates.
  static char arena[AMPLIFIER_ARENA_SIZE(1)];
  amplifier::Options options = amplifier_default_options();
  options.arena = arena;
  options.arena_size = sizeof(arena);
  amplifier::Model model(options);

  const float first = LargestError(model);
  model.Reset();  // As when playback starts again.
  const float second = LargestError(model);
  std::printf("The largest error is %.1e, and %.1e after a reset.\n", first, second);
  return std::max(first, second) < 1e-5F ? 0 : 1;
}

// Runs a stateful PyTorch module on blocks of any size, as an audio callback would, and compares
// the sound with what PyTorch made of the whole signal at once.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <fstream>
#include <initializer_list>

#include "amplifier.h"

namespace {

constexpr size_t kFrames = 1024;

// The model keeps its own histories, takes the size from the block, and works on that in place.
bool Process(amplifier::Model& model, float* block, size_t frames) {
  return model.Run({{block, frames}}, {{block, frames}}) == AMPLIFIER_OK;
}

// The host gives blocks of these sizes, in turn.
float LargestError(amplifier::Model& model, std::initializer_list<size_t> sizes) {
  float sound[kFrames];
  for (size_t i = 0; i < kFrames; ++i) sound[i] = std::sin(static_cast<float>(i * i) / 4096);
  for (size_t start = 0, turn = 0; start < kFrames; ++turn) {
    const size_t frames = std::min(sizes.begin()[turn % sizes.size()], kFrames - start);
    if (!Process(model, sound + start, frames)) return INFINITY;
    start += frames;
  }

  std::ifstream expected(EXPECTED);
  float largest = 0;
  for (const float frame : sound) {
    float wanted = 0;
    if (!(expected >> wanted) || std::isnan(frame)) return INFINITY;
    largest = std::max(largest, std::abs(frame - wanted));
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

  const float first = LargestError(model, {32});
  model.Reset();  // As when playback starts again.
  const float second = LargestError(model, {1, 7, AMPLIFIER_BOUND_FRAMES, 2, 257, 64});
  std::printf("The largest error is %.1e in blocks of 32, and %.1e in blocks of many sizes.\n",
              first, second);
  return std::max(first, second) < 1e-5F ? 0 : 1;
}

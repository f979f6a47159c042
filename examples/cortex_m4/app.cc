// Follows the pitch of a noisy tone on a Cortex-M4: a network hears each block of sound, and a
// Kalman filter smooths what it says. The weights are in flash, and the rest is in two arrays.
#include <cmath>
#include <cstdint>

#include "board.h"
#include "kalman.h"
#include "network.h"

namespace {

constexpr int kBlocks = 200, kBlocksToSettle = 40;
constexpr float kRate = 8000, kNoise = 0.9F, kTurn = 6.2831853F;

char network_arena[NETWORK_ARENA_SIZE(1)];
char kalman_arena[KALMAN_ARENA_SIZE(1)];

class Microphone {
 public:
  void Record(float pitch, float (&sound)[50]) {
    for (float& sample : sound) {
      phase_ += pitch / kRate;
      phase_ -= std::floor(phase_);
      sample = std::sin(kTurn * phase_) + kNoise * (Uniform() + Uniform() + Uniform());
    }
  }

 private:
  float Uniform() {  // From -1 to 1.
    seed_ = seed_ * 1664525 + 1013904223;
    return static_cast<float>(seed_) * 0x1p-31F - 1;
  }

  float phase_ = 0;
  uint32_t seed_ = 1;
};

void Show(const char* before, float number, const char* after) {
  Print(before);
  PrintNumber(static_cast<int>(std::lround(number)));
  Print(after);
}

template <typename Options, size_t kBytes>
Options In(char (&arena)[kBytes], Options options) {
  options.arena = arena;
  options.arena_size = kBytes;
  return options;
}

}  // namespace

int Main() {
  network::Model ear(In(network_arena, network_default_options()));
  kalman::Model filter(In(kalman_arena, kalman_default_options()));
  Microphone microphone;
  float heard_error = 0, tracked_error = 0;
  for (int block = 1; block <= kBlocks; ++block) {
    const float pitch = 700 + 8 * static_cast<float>(block);
    float sound[50], chances[25], heard = 0, tracked = 0;
    microphone.Record(pitch, sound);
    kalman::Results estimates;
    estimates.heard = heard;
    estimates.pitch = tracked;
    if (ear.Run({sound}, {chances}) != NETWORK_OK ||
        filter.Run({chances}, estimates) != KALMAN_OK) {
      Print(ear.error());
      Print(filter.error());
      return 1;
    }
    if (block <= kBlocksToSettle) continue;
    heard_error += std::abs(heard - pitch) / (kBlocks - kBlocksToSettle);
    tracked_error += std::abs(tracked - pitch) / (kBlocks - kBlocksToSettle);
    if (block % 40 != 0) continue;
    Show("A tone of ", pitch, " Hz");
    Show(" is heard as ", heard, ",");
    Show(" and tracked as ", tracked, ".\n");
  }
  Show("The mean error is ", heard_error, " Hz,");
  Show(" and ", tracked_error, " Hz after the filter.\n");
  Show("The arenas take ", sizeof(network_arena) + sizeof(kalman_arena), " bytes,");
  Show(" and the stack took ", static_cast<float>(StackBytes()), ".\n");
  return tracked_error < 25 && tracked_error < heard_error ? 0 : 1;
}

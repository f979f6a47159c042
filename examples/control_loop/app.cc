// Balances a simulated pole at 1 kHz, in static memory, and shows how long each tick took.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <thread>

#include "balance.h"

namespace {

using Clock = std::chrono::steady_clock;

constexpr int kTicks = 4000;
constexpr auto kPeriod = std::chrono::milliseconds(1);
constexpr float kCartMass = 1, kPoleMass = 0.2F, kLength = 0.5F, kGravity = 9.81F;

// Stands in for the machine.
struct CartPole {
  void Push(float force) {
    const float seconds = std::chrono::duration<float>(kPeriod).count();
    const float sin = std::sin(angle), cos = std::cos(angle);
    const float acceleration =
        (force + kPoleMass * sin * (kLength * spin * spin - kGravity * cos)) /
        (kCartMass + kPoleMass * sin * sin);
    speed += seconds * acceleration;
    spin += seconds * (kGravity * sin - acceleration * cos) / kLength;
    position += seconds * speed;
    angle += seconds * spin;
  }

  float position = 0, speed = 0, angle = 0.3F, spin = 0;
};

// Counts durations by powers of two.
class Histogram {
 public:
  void Add(Clock::duration duration) {
    const auto nanoseconds = std::chrono::nanoseconds(duration).count();
    int bin = 0;
    while (bin + 1 < kBins && nanoseconds >> (bin + 1) > 0) ++bin;
    ++counts_[bin];
  }

  void Print(const char* title) const {
    constexpr char kBar[] = "##################################################";
    std::printf("\n%s\n", title);
    for (int bin = 0; bin < kBins; ++bin) {
      if (counts_[bin] == 0) continue;
      const int width = std::max(1, 50 * counts_[bin] / kTicks);
      std::printf("%11lld ns or more %5d %.*s\n", 1LL << bin, counts_[bin], width, kBar);
    }
  }

 private:
  static constexpr int kBins = 32;
  int counts_[kBins] = {};
};

}  // namespace

int main() {
  static char arena[BALANCE_ARENA_SIZE(1)];
  balance::Options options = balance_default_options();
  options.arena = arena;
  options.arena_size = sizeof(arena);
  // The plant is bound, so the controller is designed here and not at each tick.
  const float plant[] = {kCartMass, kPoleMass, kLength};
  balance::Model controller({.plant = plant}, options);
  if (controller.status() != BALANCE_OK) {
    std::fprintf(stderr, "%s\n", controller.error());
    return 1;
  }

  CartPole cart;
  Histogram running, waking;
  Clock::time_point due = Clock::now();
  for (int tick = 0; tick < kTicks; ++tick) {
    std::this_thread::sleep_until(due += kPeriod);
    const float state[] = {cart.position, cart.speed, cart.angle, cart.spin};
    float force = 0;
    const Clock::time_point start = Clock::now();
    if (controller.Run({.state = state}, {force}) != BALANCE_OK) return 1;
    running.Add(Clock::now() - start);
    waking.Add(start - due);
    cart.Push(force);
  }

  std::printf("After %d ticks the pole leans by %.4f rad, %.4f m from where it started.\n", kTicks,
              cart.angle, cart.position);
  running.Print("Time in Run, with one reading of the clock:");
  waking.Print("How late the operating system woke the loop:");
  return std::abs(cart.angle) < 0.01F && std::abs(cart.position) < 0.01F ? 0 : 1;
}

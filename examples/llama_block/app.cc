// Runs one Llama 2 decoder layer on made-up weights. Checks the result against JAX's, and that no
// token is affected by a later one.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "llama_block.h"

namespace {

constexpr size_t kTokens = 32, kWidth = 256, kHidden = 688;
constexpr ptrdiff_t kLastToken = (kTokens - 1) * kWidth;

// The first features of the last token, as export.py prints them.
constexpr float kFromJax[] = {0.04923F, -1.27746F, 1.59562F, 0.86115F, -1.02950F, -0.99155F};

std::vector<float> Noise(uint32_t seed, float scale, size_t size) {
  std::vector<float> values(size);
  for (uint32_t i = 0; i < size; ++i) {
    uint32_t bits = (i + (seed << 24)) * 0x9E3779B1;
    bits = (bits ^ bits >> 15) * 0x85EBCA6B;
    values[i] = (static_cast<float>(bits >> 16) / 32768 - 1) * scale;
  }
  return values;
}

bool Succeeded(llama_block::Status status) {
  if (status != LLAMA_BLOCK_OK) std::fprintf(stderr, "%s\n", llama_block_status_message(status));
  return status == LLAMA_BLOCK_OK;
}

}  // namespace

int main() {
  std::vector<float> x = Noise(0, 1, kTokens * kWidth);
  const std::vector<float> ones(kWidth, 1);
  const std::vector<float> query = Noise(1, 0.125F, kWidth * kWidth);
  const std::vector<float> key = Noise(2, 0.125F, kWidth * kWidth);
  const std::vector<float> value = Noise(3, 0.125F, kWidth * kWidth);
  const std::vector<float> output = Noise(4, 0.125F, kWidth * kWidth);
  const std::vector<float> gate = Noise(5, 0.125F, kWidth * kHidden);
  const std::vector<float> up = Noise(6, 0.125F, kWidth * kHidden);
  const std::vector<float> down = Noise(7, 0.0625F, kHidden * kWidth);
  // Args only refers to the buffers, so it can be kept from run to run.
  const llama_block::Args args = {.x = x,
                                  .attention_norm = ones,
                                  .query = query,
                                  .key = key,
                                  .value = value,
                                  .output = output,
                                  .feed_forward_norm = ones,
                                  .gate = gate,
                                  .up = up,
                                  .down = down};

  llama_block::Model model(/*threads=*/2);
  std::vector<float> y(x.size());
  if (!Succeeded(model.Run(args, {y}))) return 1;
  bool agrees = true;
  std::puts("   hlo2cpp        JAX");
  for (size_t i = 0; i < std::size(kFromJax); ++i) {
    std::printf("%10.5f %10.5f\n", y[kLastToken + i], kFromJax[i]);
    agrees &= std::abs(y[kLastToken + i] - kFromJax[i]) < 1e-4F;
  }

  x[kLastToken] += 1;
  std::vector<float> changed(x.size());
  if (!Succeeded(model.Run(args, {changed}))) return 1;
  const bool is_causal =
      std::equal(y.begin(), y.begin() + kLastToken, changed.begin()) && y != changed;
  std::printf("Changing the last token %s.\n",
              is_causal ? "changes only its own output" : "misbehaves");
  return agrees && is_causal ? 0 : 1;
}

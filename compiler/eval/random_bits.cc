// rng-bit-generator. The generators are from Salmon et al., "Parallel Random Numbers: As Easy as
// 1, 2, 3"; the order in which their words fill an array is XLA's.
#include <algorithm>
#include <array>

#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"

namespace hlo2cpp::eval {
namespace {

uint32_t Low(uint64_t value) { return static_cast<uint32_t>(value); }
uint32_t High(uint64_t value) { return static_cast<uint32_t>(value >> 32); }
uint64_t Join(uint32_t low, uint32_t high) { return low | uint64_t{high} << 32; }

// Threefry-2x32 with 20 rounds.
uint64_t ThreefryBlock(uint64_t key, uint64_t counter) {
  constexpr int kRotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  const uint32_t keys[] = {Low(key), High(key), Low(key) ^ High(key) ^ 0x1BD11BDA};
  uint32_t x = Low(counter) + keys[0];
  uint32_t y = High(counter) + keys[1];
  for (int round = 0; round < 20; ++round) {
    const int rotation = kRotations[round % 8];
    x += y;
    y = (y << rotation | y >> (32 - rotation)) ^ x;
    if (round % 4 == 3) {
      const int injection = round / 4 + 1;
      x += keys[injection % 3];
      y += keys[(injection + 1) % 3] + injection;
    }
  }
  return Join(x, y);
}

// Philox-4x32 with 10 rounds.
std::array<uint32_t, 4> PhiloxBlock(uint64_t key, uint64_t low, uint64_t high) {
  std::array<uint32_t, 4> x = {Low(low), High(low), Low(high), High(high)};
  for (uint32_t round = 0; round < 10; ++round) {
    const uint64_t p = uint64_t{0xD2511F53} * x[0];
    const uint64_t q = uint64_t{0xCD9E8D57} * x[2];
    x = {High(q) ^ x[1] ^ (Low(key) + round * 0x9E3779B9), Low(q),
         High(p) ^ x[3] ^ (High(key) + round * 0xBB67AE85), Low(p)};
  }
  return x;
}

void FillByThreefry(Literal& state, Literal& bits) {
  const uint64_t key = state.GetBits(0);
  const uint64_t counter = state.GetBits(1);
  if (BitWidth(bits.type()) == 64) {
    for (int64_t i = 0, size = bits.size(); i < size; ++i) {
      bits.SetBits(i, ThreefryBlock(key, counter + i));
    }
    state.SetBits(1, counter + bits.size());
    return;
  }
  // A block's two words are neighbours along the first even dimension, or else the largest.
  const Dims sizes = bits.shape().rank() == 0 ? Dims{1} : bits.dims();
  const auto* even = std::find_if(sizes.begin(), sizes.end(), [](int64_t n) { return n % 2 == 0; });
  const int64_t dim =
      (even != sizes.end() ? even : std::max_element(sizes.begin(), sizes.end())) - sizes.begin();
  Dims blocks = sizes;
  blocks[dim] = (sizes[dim] + 1) / 2;
  const Dims strides = RowMajorStrides(sizes);
  ForEachIndex(blocks, [&](Index index, int64_t i) {
    const uint64_t block = ThreefryBlock(key, counter + i);
    const int64_t first = OffsetOf(index, strides) + index[dim] * strides[dim];
    bits.SetBits(first, Low(block));
    if (2 * index[dim] + 1 < sizes[dim]) bits.SetBits(first + strides[dim], High(block));
  });
  state.SetBits(1, counter + Product(blocks));
}

void FillByPhilox(Literal& state, Literal& bits) {
  const bool has_high_word = state.size() > 2;
  const uint64_t key = state.GetBits(0);
  uint64_t low = state.GetBits(1);
  uint64_t high = has_high_word ? state.GetBits(2) : key;
  const bool is_wide = BitWidth(bits.type()) == 64;
  for (int64_t i = 0, size = bits.size(); i < size;) {
    const std::array<uint32_t, 4> words = PhiloxBlock(key, low, high);
    for (int word = 0; word < 4 && i < size; word += is_wide ? 2 : 1) {
      bits.SetBits(i++, is_wide ? Join(words[word], words[word + 1]) : words[word]);
    }
    if (++low == 0) ++high;
  }
  state.SetBits(1, low);
  if (has_high_word) state.SetBits(2, high);
}

}  // namespace

Results RngBitGenerator(const Instruction& instruction, const Literal& state) {
  Results results = {state, Literal(instruction.shape.elements()[1])};
  if (instruction.Get<RngBits>().algorithm == RngAlgorithm::kThreeFry) {
    FillByThreefry(results[0], results[1]);
  } else {
    FillByPhilox(results[0], results[1]);
  }
  return results;
}

}  // namespace hlo2cpp::eval

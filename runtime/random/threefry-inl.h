// Threefry-2x32 with 20 rounds (Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3"), laid
// out as rng-bit-generator does. The state is a key and a counter; any further word is kept.
#if defined(HLO2CPP_RUNTIME_RANDOM_THREEFRY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_RANDOM_THREEFRY_INL_H_
#undef HLO2CPP_RUNTIME_RANDOM_THREEFRY_INL_H_
#else
#define HLO2CPP_RUNTIME_RANDOM_THREEFRY_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "runtime/random/batches.h"
#include "runtime/simd-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace threefry {

using random_bits::kBatchBlocks;

template <int... kRotations, typename V>
HWY_INLINE void Rounds(V& x0, V& x1) {
  ((x0 = hn::Add(x0, x1), x1 = hn::Xor(hn::RotateRight<32 - kRotations>(x1), x0)), ...);
}

// The two words of each of a run of blocks.
struct Batch {
  uint32_t low[kBatchBlocks];
  uint32_t high[kBatchBlocks];
};

inline void Generate(uint64_t key, uint64_t counter, size_t blocks, Batch& batch) {
  const hn::CappedTag<uint32_t, kBatchBlocks> d;
  const auto key_low = static_cast<uint32_t>(key);
  const auto key_high = static_cast<uint32_t>(key >> 32);
  const uint32_t keys[3] = {key_low, key_high, key_low ^ key_high ^ 0x1BD11BDA};
  for (size_t i = 0; i < blocks; i += hn::Lanes(d)) {
    const auto first = hn::Set(d, static_cast<uint32_t>(counter + i));
    auto x0 = hn::Add(first, LaneNumbers(d));
    auto x1 = hn::Sub(hn::Set(d, static_cast<uint32_t>((counter + i) >> 32)),
                      hn::VecFromMask(d, hn::Lt(x0, first)));
    const auto inject_key = [&](uint32_t step) HWY_ATTR {
      x0 = hn::Add(x0, hn::Set(d, keys[step % 3]));
      x1 = hn::Add(x1, hn::Set(d, keys[(step + 1) % 3] + step));
    };
    inject_key(0);
    HWY_UNROLL(5)
    for (uint32_t step = 1; step <= 5; ++step) {
      if (step % 2 == 1) {
        Rounds<13, 15, 26, 6>(x0, x1);
      } else {
        Rounds<17, 29, 16, 24>(x0, x1);
      }
      inject_key(step);
    }
    hn::StoreU(x0, d, batch.low + i);
    hn::StoreU(x1, d, batch.high + i);
  }
}

// Calls write(first, count, batch) for runs that cover the blocks, and advances the state.
template <typename Write>
void Run(const Workers& workers, size_t state_words, size_t blocks, const uint64_t* state,
         uint64_t* new_state, const Write& write) {
  random_bits::ForEachBatch(workers, blocks, [&](size_t first, size_t count) HWY_ATTR {
    Batch batch;
    Generate(state[0], state[1] + first, count, batch);
    write(first, count, batch);
  });
  std::memcpy(new_state, state, state_words * sizeof(uint64_t));
  new_state[1] += blocks;
}

}  // namespace threefry

inline void ThreefryBits64(const Workers& workers, size_t state_words, size_t count,
                           const uint64_t* state, uint64_t* new_state, uint64_t* bits,
                           std::byte* /*shared*/) {
  const auto write = [&](size_t first, size_t blocks, const threefry::Batch& batch) HWY_ATTR {
    for (size_t i = 0; i < blocks; ++i)
      bits[first + i] = uint64_t{batch.high[i]} << 32 | batch.low[i];
  };
  threefry::Run(workers, state_words, count, state, new_state, write);
}

// Fills bits[outer][paired][inner]. A block's two words are neighbours along `paired`.
inline void ThreefryPairs(const Workers& workers, size_t state_words, size_t outer, size_t paired,
                          size_t inner, const uint64_t* state, uint64_t* new_state, uint32_t* bits,
                          std::byte* /*shared*/) {
  const size_t pairs = (paired + 1) / 2;
  const auto write = [&](size_t first, size_t blocks, const threefry::Batch& batch) HWY_ATTR {
    size_t column = first % inner;
    size_t row = first / inner % pairs * 2;
    uint32_t* plane = bits + first / inner / pairs * paired * inner;
    for (size_t i = 0; i < blocks; ++i) {
      plane[row * inner + column] = batch.low[i];
      if (row + 1 < paired) plane[(row + 1) * inner + column] = batch.high[i];
      if (++column < inner) continue;
      column = 0;
      row += 2;
      if (row < paired) continue;
      row = 0;
      plane += paired * inner;
    }
  };
  threefry::Run(workers, state_words, outer * pairs * inner, state, new_state, write);
}

// Fills an array of these sizes. As in XLA, its first even dimension is the one that is paired, or
// else the first of its largest.
inline void ThreefryBits32(const Workers& workers, size_t state_words,
                           std::initializer_list<size_t> sizes, const uint64_t* state,
                           uint64_t* new_state, uint32_t* bits, std::byte* shared) {
  const size_t* paired =
      std::find_if(sizes.begin(), sizes.end(), [](size_t size) { return size % 2 == 0; });
  if (paired == sizes.end()) paired = std::max_element(sizes.begin(), sizes.end());
  size_t parts[] = {1, 1, 1};
  for (const size_t& size : sizes) parts[&size < paired ? 0 : &size == paired ? 1 : 2] *= size;
  ThreefryPairs(workers, state_words, parts[0], parts[1], parts[2], state, new_state, bits, shared);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_RANDOM_THREEFRY_INL_H_

// Philox-4x32 with 10 rounds (Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3").
#if defined(HLO2CPP_RUNTIME_RANDOM_PHILOX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_RANDOM_PHILOX_INL_H_
#undef HLO2CPP_RUNTIME_RANDOM_PHILOX_INL_H_
#else
#define HLO2CPP_RUNTIME_RANDOM_PHILOX_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/arithmetic.h"
#include "runtime/random/batches.h"
#include "runtime/simd-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace philox {

using random_bits::kBatchBlocks;

struct Counter {
  uint64_t low;
  uint64_t high;

  Counter Plus(uint64_t blocks) const {
    return {low + blocks, high + (low + blocks < low ? 1 : 0)};
  }
};

// Writes two words a block, for `blocks` rounded up to whole vectors. Each 32-bit word of the
// algorithm lies in the low half of a 64-bit lane, whose high half is ignored.
inline void Generate(uint64_t key, Counter counter, size_t blocks, uint64_t* words) {
  const hn::CappedTag<uint64_t, kBatchBlocks> d;
  const hn::CappedTag<uint32_t, 2 * kBatchBlocks> halves;
  for (size_t i = 0; i < blocks; i += hn::Lanes(d)) {
    const Counter first = counter.Plus(i);
    auto x0 = hn::Add(hn::Set(d, first.low), LaneNumbers(d));
    auto x2 =
        hn::Sub(hn::Set(d, first.high), hn::VecFromMask(d, hn::Lt(x0, hn::Set(d, first.low))));
    auto x1 = hn::ShiftRight<32>(x0);
    auto x3 = hn::ShiftRight<32>(x2);
    HWY_UNROLL(10)
    for (uint64_t round = 0; round < 10; ++round) {
      const auto first_product = hn::MulEven(hn::BitCast(halves, x0), hn::Set(halves, 0xD2511F53));
      const auto second_product = hn::MulEven(hn::BitCast(halves, x2), hn::Set(halves, 0xCD9E8D57));
      const auto first_key = hn::Set(d, key + round * 0x9E3779B9);
      const auto second_key = hn::Set(d, (key >> 32) + round * 0xBB67AE85);
      x0 = hn::Xor(hn::ShiftRight<32>(second_product), hn::Xor(x1, first_key));
      x2 = hn::Xor(hn::ShiftRight<32>(first_product), hn::Xor(x3, second_key));
      x1 = second_product;
      x3 = first_product;
    }
    const auto low_half = hn::Set(d, 0xFFFFFFFF);
    hn::StoreInterleaved2(hn::Or(hn::And(x0, low_half), hn::ShiftLeft<32>(x1)),
                          hn::Or(hn::And(x2, low_half), hn::ShiftLeft<32>(x3)), d, words + 2 * i);
  }
}

// Returns the counter after the blocks that it used.
inline Counter Fill(const Workers& workers, uint64_t key, Counter counter, size_t bytes,
                    void* out) {
  constexpr size_t kBlockBytes = 16;
  const size_t blocks = DivideUp(bytes, kBlockBytes);
  random_bits::ForEachBatch(workers, blocks, [&](size_t first, size_t count) HWY_ATTR {
    uint64_t words[2 * kBatchBlocks];
    Generate(key, counter.Plus(first), count, words);
    const size_t offset = first * kBlockBytes;
    std::memcpy(static_cast<std::byte*>(out) + offset, words,
                HWY_MIN(count * kBlockBytes, bytes - offset));
  });
  return counter.Plus(blocks);
}

}  // namespace philox

// As rng-bit-generator. The state is the key and the low and high words of the counter; in a state
// of two words the key is the high word too.
template <typename Word>
void PhiloxBits(const Workers& workers, size_t state_words, size_t count, const uint64_t* state,
                uint64_t* new_state, Word* bits, std::byte* /*shared*/) {
  const philox::Counter counter{state[1], state[state_words > 2 ? 2 : 0]};
  const philox::Counter next = philox::Fill(workers, state[0], counter, count * sizeof(Word), bits);
  new_state[0] = state[0];
  new_state[1] = next.low;
  if (state_words > 2) new_state[2] = next.high;
}

// The next bits of an instance's stream, whose state is its seed and a counter.
template <typename Word>
void DrawRandomBits(const Workers& workers, size_t count, uint64_t* random_state, Word* bits,
                    std::byte* /*shared*/) {
  random_state[1] =
      philox::Fill(workers, random_state[0], {random_state[1], 0}, count * sizeof(Word), bits).low;
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_RANDOM_PHILOX_INL_H_

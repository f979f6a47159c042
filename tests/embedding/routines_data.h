// Buffers for routines.hlo, which the tests compile under several names.
#ifndef HLO2CPP_TESTS_EMBEDDING_ROUTINES_DATA_H_
#define HLO2CPP_TESTS_EMBEDDING_ROUTINES_DATA_H_

#include <random>
#include <vector>

inline std::vector<float> Noise(size_t size) {
  std::minstd_rand random(size);
  std::vector<float> values(size);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
  return values;
}

struct RoutinesData {
  std::vector<float> x = Noise(256 * 128);
  std::vector<float> w = Noise(128 * 128);
  std::vector<float> filter = Noise(3 * 128 * 128);
  std::vector<float> shares = std::vector<float>(256 * 65);
  std::vector<float> factor = std::vector<float>(128 * 128);

  bool HasResultsOf(const RoutinesData& other) const {
    return shares.back() > 0 && shares == other.shares && factor.back() > 0 &&
           factor == other.factor;
  }
};

#endif  // HLO2CPP_TESTS_EMBEDDING_ROUTINES_DATA_H_

// Runs a test on each of Highway's targets.
#ifndef HLO2CPP_TESTS_RUNTIME_EVERY_TARGET_H_
#define HLO2CPP_TESTS_RUNTIME_EVERY_TARGET_H_

#include <cstdint>
#include <string>

#include "gtest/gtest.h"
#include "hwy/targets.h"

namespace hlo2cpp::runtime {

class OnEveryTarget : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

inline std::string NameOfTarget(const testing::TestParamInfo<int64_t>& info) {
  return hwy::TargetName(info.param);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_EVERY_TARGET_H_

// Reads quotas from folders that are laid out as Linux's control groups are.
#include "runtime/system/cores.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace hlo2cpp::runtime {
namespace {

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void Write(const char* file, const char* text) const {
    std::filesystem::create_directories((root_ / file).parent_path());
    std::ofstream(root_ / file) << text;
  }

  size_t Cores(const char* membership) const {
    Write("membership", membership);
    return CpuQuota::Cores((root_ / "membership").c_str(), root_.c_str());
  }

 private:
  std::filesystem::path root_ = testing::TempDir() + "cgroup" + std::to_string(getpid());
};

TEST_F(ControlGroups, TheLeastQuotaOfAGroupAndItsAncestorsIsRoundedUp) {
  Write("a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(Cores("0::/a/b\n"), SIZE_MAX);
  Write("a/cpu.max", "250000 100000\n");
  EXPECT_EQ(Cores("0::/a/b\n"), 3U);
  Write("cpu.max", "100000 50000\n");
  EXPECT_EQ(Cores("0::/a/b\n"), 2U);
  EXPECT_EQ(Cores("0::/\n"), 2U);
}

TEST_F(ControlGroups, Version1CountsOnlyTheCpuController) {
  Write("cpu/cpu.cfs_quota_us", "-1\n");
  Write("cpu/cpu.cfs_period_us", "100000\n");
  Write("cpu/a/cpu.cfs_quota_us", "20000\n");
  Write("cpu/a/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(Cores("3:cpuset:/a\n2:cpu,cpuacct:/\n"), SIZE_MAX);
  EXPECT_EQ(Cores("3:cpuset:/\n2:cpuacct,cpu:/a\n0::/\n"), 1U);
}

TEST_F(ControlGroups, WhatCannotBeReadIsNoLimit) {
  Write("cpu.max", "100000 0");
  for (const char* membership : {"", "junk", "0:", "0::", "0::/absent\n"}) {
    EXPECT_EQ(Cores(membership), SIZE_MAX);
  }
}

}  // namespace
}  // namespace hlo2cpp::runtime

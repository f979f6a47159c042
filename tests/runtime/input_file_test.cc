#include "runtime/system/input_file.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>

namespace hlo2cpp::runtime {
namespace {

TEST(InputFile, NoticesAWriteButNotARemovalWhileItIsOpen) {
  const std::string path = testing::TempDir() + "input" + std::to_string(getpid());
  const char* const changed = "it changed while it was being read";
  std::ofstream(path) << "old";
  // Two writes within a tick of the clock would have one time.
  std::filesystem::last_write_time(path,
                                   std::filesystem::last_write_time(path) - std::chrono::hours(1));
  InputFile rewritten;
  ASSERT_STREQ(rewritten.Open(path.c_str()), nullptr);
  std::ofstream(path) << "new";
  EXPECT_STREQ(rewritten.CheckUnchanged(), changed);

  std::ofstream(path) << "n";
  char text[4] = {};
  EXPECT_STREQ(rewritten.Read(0, 3, text), changed);

  InputFile removed;
  ASSERT_STREQ(removed.Open(path.c_str()), nullptr);
  std::filesystem::remove(path);
  EXPECT_STREQ(removed.CheckUnchanged(), nullptr);
}

}  // namespace
}  // namespace hlo2cpp::runtime

#include "compiler/hlo/graph/device_groups.h"

#include <gmock/gmock.h>

#include <string>

#include "compiler/hlo/text/printer.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

// They must survive printing, too.
DeviceGroups GroupsOf(const std::string& op, const std::string& header = "num_partitions=4") {
  const Module module = ParseAndVerify(Print(ParseAndVerify(
      "HloModule m, " + header + " ENTRY e { x = f32[4] parameter(0) y = f32[4] " + op + " }")));
  return llvm::cantFail(RankGroups(module, *module.entry->root));
}

TEST(DeviceGroups, EverySpellingKeepsTheOrderOfItsMembers) {
  const std::pair<const char*, DeviceGroups> spellings[] = {
      {"{{3,0},{1,2}}", {{1, 2}, {3, 0}}},
      {"{}", {{0, 1, 2, 3}}},
      {"[2,2]<=[4]", {{0, 1}, {2, 3}}},
      {"[2,2]<=[2,2]T(1,0)", {{0, 2}, {1, 3}}},
      {"mesh['r'=2,'c'=2] {'c','r'}", {{0, 2, 1, 3}}},
      {"mesh['r'=2,'c'=2] {'r'}", {{0, 2}, {1, 3}}},
      {"mesh['x'=4] {'x':(1)2}", {{0, 2}, {1, 3}}},
      {"mesh['x'=4] {'x':(2)2,'x':(1)2}", {{0, 2, 1, 3}}},
      {"mesh['x'=4], device_ids=(3,1,2,0) {'x'}", {{3, 1, 2, 0}}},
      {"mesh['x'=4], device_ids=([2,2]T(1,0)) {'x':(2)2}", {{0, 2}, {1, 3}}},
  };
  for (const auto& [text, groups] : spellings) {
    EXPECT_EQ(GroupsOf(std::string("all-to-all(x), channel_id=1, replica_groups=") + text), groups)
        << text;
  }
}

TEST(DeviceGroups, TheChannelSaysWhatIsNumbered) {
  const std::string six = "replica_count=2, num_partitions=3";
  EXPECT_EQ(GroupsOf("all-gather(x), replica_groups={{1,0}}", six),
            (DeviceGroups{{3, 0}, {4, 1}, {5, 2}}));
  EXPECT_EQ(GroupsOf("all-gather(x), channel_id=1, replica_groups={{1,0}}", six),
            (DeviceGroups{{3, 4, 5, 0, 1, 2}}));
  EXPECT_EQ(GroupsOf("collective-permute(x), channel_id=1, source_target_pairs={{2,0}}", six),
            (DeviceGroups{{2, 0}, {5, 3}}));
}

}  // namespace
}  // namespace hlo2cpp

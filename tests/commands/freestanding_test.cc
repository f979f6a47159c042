// --freestanding on this machine. tests/platforms has it on a microcontroller.
#include <gmock/gmock.h>

#include "tests/commands/command_line.h"

namespace hlo2cpp {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

// A product that would be the runtime's, of a megabyte of weights once they are widened.
constexpr char kQuantized[] = R"(HloModule quantized
ENTRY main {
  x = f32[37,512] parameter(0)
  w = s8[500,512] parameter(1)
  scale = f32[500] parameter(2)
  wide = f32[500,512] convert(w)
  scales = f32[500,512] broadcast(scale), dimensions={0}
  scaled = multiply(wide, scales)
  turned = f32[512,500] transpose(scaled), dimensions={1,0}
  ROOT y = f32[37,500] dot(x, turned), lhs_contracting_dims={1}, rhs_contracting_dims={0}
})";

using Freestanding = CommandLine;

TEST_F(Freestanding, WeightsTakeNoRam) {
  Write("m.hlo", kQuantized);
  ASSERT_EQ(Hlo2cpp("inspect m.hlo --bind w,scale --freestanding"), 0) << Messages();
  EXPECT_THAT(Messages(), ContainsRegex("RAM +[0-9]{3} B for an instance"));
  EXPECT_THAT(Messages(), ContainsRegex("stack +about [0-9]{3} B"));
  EXPECT_THAT(Messages(), HasSubstr("0 B, and 258000 B of bound weights"));
}

TEST_F(Freestanding, TheFilesNameNoLibraryAndNoSystem) {
  Write("m.hlo", kQuantized);
  ASSERT_EQ(Hlo2cpp("m.hlo --bind w,scale --freestanding -o m.cc"), 0) << Messages();
  ASSERT_EQ(Shell("${CXX:-c++} -std=c++17 -O2 -Wall -Wextra -Werror -fno-exceptions -fno-rtti "
                  "-fno-stack-protector -U_FORTIFY_SOURCE -U__unix__ -MD -c m.cc && nm -u m.o"),
            0)
      << Messages();
  EXPECT_THAT(Messages(), MatchesRegex("( *U (mem[a-z]+|strlen)\n)*"));
  EXPECT_THAT(Read("m.d"), Not(ContainsRegex("/hwy/|mman")));
}

TEST_F(Freestanding, AnOpThatNeedsDoublesIsNamed) {
  Write("m.hlo", R"(HloModule m
ENTRY main {
  z = c64[3] parameter(0)
  ROOT raised = c64[3] power(z, z)
})");
  ASSERT_EQ(Hlo2cpp("m.hlo --freestanding -o m.cc"), 0) << Messages();
  EXPECT_THAT(Messages(), ContainsRegex("m.hlo:4:.*warning: 'raised.*' is computed in f64"));
  ASSERT_EQ(Hlo2cpp("m.hlo -o m.cc"), 0) << Messages();
  EXPECT_EQ(Messages(), "");
}

TEST_F(Freestanding, AProfileIsRefused) {
  EXPECT_EQ(Hlo2cpp("add.hlo --freestanding --profile -o m.cc"), 2);
  EXPECT_THAT(Messages(), HasSubstr("--profile needs a clock"));
}

}  // namespace
}  // namespace hlo2cpp

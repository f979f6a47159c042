// What goes in the lanes of a vector. tests/end_to_end and tests/random check the values.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/built.h"

namespace hlo2cpp::ir {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string IrOf(const std::string& instructions) {
  return Built("ENTRY main {\n" + instructions + "\n}").ir();
}

// `rest` makes s32 `y` from two arrays of bytes, which have been widened to `a` and `b`.
std::string OnBytes(const std::string& rest) {
  return IrOf(R"(
    p = u8[333] parameter(0)  a = s32[333] convert(p)
    q = u8[333] parameter(1)  b = s32[333] convert(q)
    two = s32[] constant(2)  twos = s32[333] broadcast(two), dimensions={}
    top = s32[] constant(255)  tops = s32[333] broadcast(top), dimensions={}
    )" + rest +
              " ROOT result = u8[333] convert(y)");
}

TEST(LaneTypes, LanesAreAsNarrowAsTheValuesAllow) {
  EXPECT_THAT(OnBytes("y = subtract(a, b)"), HasSubstr("bits=8"));
  EXPECT_THAT(OnBytes("sum = add(a, b)  y = shift-right-logical(sum, twos)"), HasSubstr("bits=16"));
  EXPECT_THAT(OnBytes("ab = multiply(a, b)  aab = multiply(ab, a)"
                      " y = shift-right-logical(aab, twos)"),
              Not(HasSubstr("bits=")));
}

TEST(LaneTypes, ASumSaturatesOnlyAtTheEdgeOfItsType) {
  EXPECT_THAT(OnBytes("sum = add(a, b)  y = minimum(sum, tops)"),
              AllOf(HasSubstr("saturating add"), HasSubstr("bits=8")));
  EXPECT_THAT(OnBytes("sum = add(a, b)  y = minimum(sum, twos)"), Not(HasSubstr("saturating")));
}

// A loop that turns each of 1001 points many times.
std::string TurningPoints(const std::string& width) {
  const std::string points = "f32[1001," + width + "]";
  const std::string state = "state = (s32[], " + points + ") parameter(0)";
  return Built("more { " + state + R"(
      i = get-tuple-element(state), index=0  n = s32[] constant(1000)
      ROOT c = compare(i, n), direction=LT }
    turn { )" + state +
               R"(
      i = get-tuple-element(state), index=0  one = s32[] constant(1)  j = add(i, one)
      x = get-tuple-element(state), index=1  zero = f32[] constant(0)
      sums = f32[1001] reduce(x, zero), dimensions={1}, to_apply=add_f32
      spread = )" +
               points + R"( broadcast(sums), dimensions={0}
      others = reverse(x), dimensions={0}
      y = multiply(others, spread)  ROOT t = tuple(j, y) }
    ENTRY main {
      x = )" + points +
               R"( parameter(0)  zero = s32[] constant(0)  start = tuple(zero, x)
      end = while(start), condition=more, body=turn
      y = get-tuple-element(end), index=1  ROOT z = negate(y) })")
      .ir();
}

TEST(ChooseLayouts, ALongDimensionMovesInsideAShortOne) {
  EXPECT_THAT(TurningPoints("5"), HasSubstr(".planar"));
  EXPECT_THAT(TurningPoints("64"), Not(HasSubstr(".planar")));
}

TEST(Concatenate, VeryManyPartsAreOneCall) {
  std::string parts, names;
  for (int i = 0; i < 100; ++i) {
    const std::string name = "x" + std::to_string(i);
    parts += name + " = f32[3,7] parameter(" + std::to_string(i) + ")\n";
    names += (i == 0 ? "" : ", ") + name;
  }
  EXPECT_THAT(IrOf(parts + "ROOT y = concatenate(" + names + "), dimensions={1}"),
              AllOf(HasSubstr("routine Concatenate"), Not(HasSubstr("kernel"))));
}

}  // namespace
}  // namespace hlo2cpp::ir

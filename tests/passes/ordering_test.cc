// Tests CanonicalizeSorts and SplitArgMax.
#include <gmock/gmock.h>

#include <string>

#include "compiler/passes/normalize/canonicalize_sorts.h"
#include "compiler/passes/normalize/expand_ops.h"
#include "compiler/passes/normalize/split_argmax.h"
#include "compiler/routines/routines.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp::expansion_testing {
namespace {

using testing::ElementsAre;

// Puts `type` for each T[.
std::string WithType(std::string text, const std::string& type) {
  for (size_t at = 0; (at = text.find("T[", at)) != std::string::npos;) text.replace(at, 1, type);
  return text;
}

std::string Sorting(const std::string& type, const std::string& comparator,
                    const std::string& root = "ROOT t = tuple(s)") {
  return WithType(R"(HloModule m
    less {
      a = T[] parameter(0)  b = T[] parameter(1)  i = s32[] parameter(2)  j = s32[] parameter(3)
      )" + comparator +
                      R"(
    }
    ENTRY main {
      x = T[3,131,2] parameter(0)  y = s32[3,131,2] parameter(1)
      s = (T[3,131,2], s32[3,131,2]) sort(x, y), dimensions={1}, is_stable=true, to_apply=less
      )" + root + "}",
                  type);
}

// The routine that is left, having checked the values and that the form is stable.
std::string RoutineFor(const std::string& text, Pass pass = CanonicalizeSorts) {
  Module module = Checked(text, pass);
  std::string functions;
  for (const auto& op : module.entry->instructions) {
    if (IsRoutine(*op)) functions += DescribeRoutine(*op).function;
  }
  EXPECT_FALSE(CanonicalizeSorts(module));
  return functions;
}

TEST(CanonicalizeSorts, AComparisonOfAnyTypeBecomesKeys) {
  for (const std::string compare : {"compare(a, b), direction=LT", "compare(a, b), direction=GT",
                                    "compare(b, a), direction=LT"}) {
    for (const char* type : {"pred", "s4", "u8", "s16", "bf16", "s32", "u32", "f32"}) {
      EXPECT_EQ(RoutineFor(Sorting(type, "ROOT c = " + compare)), "ArgSort<uint32_t>");
    }
    for (const char* type : {"s64", "f64"}) {
      EXPECT_EQ(RoutineFor(Sorting(type, "ROOT c = " + compare)), "ArgSort<uint64_t>");
    }
  }
}

TEST(CanonicalizeSorts, AFunctionOfEachSideBecomesKeys) {
  const std::string text = Sorting("f32", R"(
    log_a = log(a)  log_b = log(b)  ROOT c = compare(log_a, log_b), direction=LT, type=TOTALORDER)");
  EXPECT_EQ(RoutineFor(text, [](Module& m) { return ExpandOps(m) && CanonicalizeSorts(m); }),
            "ArgSort<uint32_t>");
}

TEST(CanonicalizeSorts, ZerosTieUnlessTheOrderIsTotal) {
  const std::string text = Sorting("f32", R"(zero = f32[] constant(0)
    x = multiply(a, zero)  y = multiply(b, zero)  ROOT c = compare(x, y), direction=LT)");
  EXPECT_EQ(RoutineFor(text), "ArgSort<uint32_t>");
}

TEST(CanonicalizeSorts, LexicographicKeysArePackedIfTheyFit) {
  const std::string comparator = R"(
    first = compare(a, b), direction=GT  tie = compare(b, a), direction=EQ
    second = compare(i, j), direction=LT  rest = and(tie, second)  ROOT c = or(first, rest))";
  EXPECT_EQ(RoutineFor(Sorting("s16", comparator)), "ArgSort<uint64_t>");
  EXPECT_EQ(RoutineFor(Sorting("s64", comparator)), "MergeArgSort");
}

TEST(CanonicalizeSorts, OtherComparatorsStay) {
  EXPECT_EQ(RoutineFor(Sorting("s32", R"(
    x = add(a, j)  y = add(b, i)  ROOT c = compare(x, y), direction=LT)")),
            "MergeArgSort");
}

TEST(CanonicalizeSorts, AShortPrefixIsSelectedWithoutSorting) {
  const std::string prefix = R"(
    v = get-tuple-element(s), index=0  w = get-tuple-element(s), index=1
    best = slice(v), slice={[0:3], [0:2], [0:2]}  next = slice(w), slice={[1:2], [1:4:2], [0:2]})";
  const std::string comparator = "ROOT c = compare(a, b), direction=LT";
  EXPECT_EQ(RoutineFor(Sorting("s32", comparator, prefix + " ROOT t = tuple(best, next)")),
            "TopK<uint32_t>");
  EXPECT_EQ(RoutineFor(Sorting("s32", comparator, prefix + " ROOT t = tuple(best, w)")),
            "ArgSort<uint32_t>");
}

// Sorts 17 rows of integers, or of floats that carry integers along.
std::string ShortRows(int length, bool carries) {
  const std::string dims = "[17," + std::to_string(length) + "]";
  if (!carries) {
    return "greater { a = s16[] parameter(0) b = s16[] parameter(1)"
           " ROOT c = compare(a, b), direction=GT }"
           "ENTRY main { x = s16" +
           dims + " parameter(0) ROOT s = sort(x), dimensions={1}, to_apply=greater }";
  }
  return "less { a = f32[] parameter(0) b = f32[] parameter(1) i = s32[] parameter(2)"
         " j = s32[] parameter(3) x = floor(a) y = floor(b) ROOT c = compare(x, y), direction=LT }"
         "ENTRY main { x = f32" +
         dims + " parameter(0) y = s32" + dims +
         " parameter(1) ROOT s = sort(x, y), dimensions={1}, is_stable=true, to_apply=less }";
}

TEST(CanonicalizeSorts, ManyShortRowsGetANetwork) {
  for (int length = 2; length <= 25; ++length)
    EXPECT_EQ(RoutineFor(ShortRows(length, false)), "") << length;
  for (int length = 2; length <= 9; ++length)
    EXPECT_EQ(RoutineFor(ShortRows(length, true)), "") << length;
  EXPECT_EQ(RoutineFor(ShortRows(63, true)), "ArgSort<uint32_t>");
}

TEST(CanonicalizeSorts, AnArgsortNeedsNoGather) {
  const Module module = Checked(R"(HloModule m
    less {
      a = f32[] parameter(0)  b = f32[] parameter(1)  i = s32[] parameter(2)  j = s32[] parameter(3)
      ROOT c = compare(a, b), direction=LT
    }
    ENTRY main {
      x = f32[7,3] parameter(0)  i = s32[7] iota(), iota_dimension=0
      all = s32[7,3] broadcast(i), dimensions={0}
      s = (f32[7,3], s32[7,3]) sort(x, all), dimensions={0}, to_apply=less
      ROOT y = get-tuple-element(s), index=1
    })",
                                CanonicalizeSorts);
  EXPECT_THAT(FindAll(module, Opcode::kGather), testing::IsEmpty());
}

TEST(CanonicalizeSorts, TopKRunsOnKeysAndSortsIfKIsLarge) {
  const auto top = [](const std::string& type, const std::string& k, const std::string& largest) {
    return RoutineFor(
        WithType("HloModule m ENTRY main { x = T[3,131] parameter(0)  ROOT y = (T[3," + k +
                     "], s32[3," + k + "]) topk(x), k=" + k + ", largest=" + largest + "}",
                 type));
  };
  EXPECT_EQ(top("bf16", "3", "true"), "TopK<uint32_t>");
  EXPECT_EQ(top("s64", "3", "false"), "TopK<uint64_t>");
  EXPECT_EQ(top("u32", "77", "true"), "ArgSort<uint32_t>");
}

std::string ArgMax(const std::string& type, const std::string& better, const std::string& worst,
                   const std::string& earlier = "LT", const std::string& x = "parameter(0)",
                   const std::string& length = "11") {
  return WithType(R"(HloModule m
    pick {
      a = T[] parameter(0)  i = s32[] parameter(1)  b = T[] parameter(2)  j = s32[] parameter(3)
      better = compare(a, b), direction=)" +
                      better + R"(  is_nan = compare(a, a), direction=NE
      wins = or(better, is_nan)  value = select(wins, a, b)  tie = compare(a, b), direction=EQ
      earlier = compare(i, j), direction=)" +
                      earlier + R"(  wins_tie = and(tie, earlier)
      keeps = or(wins, wins_tie)  index = select(keeps, i, j)  ROOT t = tuple(value, index)
    }
    ENTRY main {
      x = T[3,)" + length +
                      "] " + x + "  positions = s32[3," + length + R"(] iota(), iota_dimension=1
      worst = T[] constant()" +
                      worst + R"()  zero = s32[] constant(0)
      ROOT r = (T[3], s32[3]) reduce(x, positions, worst, zero), dimensions={1}, to_apply=pick
    })",
                  type);
}

size_t ReducesLeft(const std::string& text) {
  return FindAll(Checked(text, SplitArgMax), Opcode::kReduce).size();
}

TEST(SplitArgMax, EveryKindOfTypeIsSplit) {
  EXPECT_EQ(ReducesLeft(ArgMax("f32", "GT", "-inf")), 2U);
  EXPECT_EQ(ReducesLeft(ArgMax("bf16", "LT", "inf")), 2U);
  EXPECT_EQ(ReducesLeft(ArgMax("s32", "GT", "-2147483648")), 2U);
  EXPECT_EQ(ReducesLeft(ArgMax("u8", "LT", "255")), 2U);
  EXPECT_EQ(ReducesLeft(ArgMax("pred", "GT", "false")), 2U);
  EXPECT_EQ(ReducesLeft(ArgMax("pred", "LT", "true")), 2U);
}

TEST(SplitArgMax, AFewCandidatesNeedNoReduction) {
  EXPECT_EQ(ReducesLeft(ArgMax("f32", "LT", "inf", "LT", "parameter(0)", "3")), 0U);
  EXPECT_EQ(ReducesLeft(ArgMax("pred", "GT", "false", "LT", "parameter(0)", "9")), 0U);
}

TEST(SplitArgMax, TheFirstNaNOrElseTheFirstBestWins) {
  for (const auto& [length, more] :
       {std::pair("5", ""), {"10", ", -inf, -inf, -inf, -inf, -inf"}}) {
    const std::string end = std::string(more) + "}";
    const std::string rows = "constant({{inf, 1, nan, nan, 2" + end + ", {1, 7, 3, 7, 7" + end +
                             ", {-inf, -inf, -inf, -inf, -inf" + end + "})";
    const Module module = After(ArgMax("f32", "GT", "-inf", "LT", rows, length), SplitArgMax);
    EXPECT_THAT(Numbers(Results(module)[1]), ElementsAre(2, 1, 0));
  }
}

TEST(SplitArgMax, OtherTieBreaksAndInitialValuesAreLeftAlone) {
  EXPECT_EQ(ReducesLeft(ArgMax("s32", "GT", "-2147483648", "GT")), 1U);
  EXPECT_EQ(ReducesLeft(ArgMax("f32", "GT", "1")), 1U);
}

}  // namespace
}  // namespace hlo2cpp::expansion_testing

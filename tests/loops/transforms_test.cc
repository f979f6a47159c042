// Each transform of the loop IR on its own, as it prints. tests/end_to_end checks their values.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/loops/clean_up.h"
#include "compiler/loops/find_copies.h"
#include "compiler/loops/fuse_reductions.h"
#include "compiler/loops/hoist_invariants.h"
#include "compiler/loops/lower.h"
#include "compiler/loops/merge_loops.h"
#include "compiler/loops/op_builder.h"
#include "compiler/loops/pair_narrow_loops.h"
#include "compiler/loops/parallelize.h"
#include "compiler/loops/print.h"
#include "compiler/loops/split_loops.h"
#include "compiler/loops/unroll_loops.h"
#include "compiler/loops/vectorize.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/support/scheduled.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Transform = void (*)(Kernel&);

// The last kernel of an entry with these instructions.
std::string After(const std::vector<Transform>& transforms, const std::string& instructions) {
  const Scheduled scheduled("ENTRY main {\n" + instructions + "\n}");
  Kernel kernel = LowerStep(scheduled.program, scheduled.steps().back());
  RemoveDeadOps(kernel.body);
  for (const Transform transform : transforms) transform(kernel);
  RemoveUnusedParameters(kernel);
  return Print(kernel);
}

// The bounds and properties of each loop, indented by its depth.
std::vector<std::string> Loops(llvm::StringRef kernel) {
  std::vector<std::string> loops;
  for (llvm::StringRef line : llvm::split(kernel, '\n')) {
    if (!StartsWith(line.ltrim(), "for ")) continue;
    loops.push_back(std::string(line.find('f') - 2, ' ') + line.split(" in ").second.str());
  }
  return loops;
}

constexpr const char* kNegation = "x = f32[5,7] parameter(0) y = negate(x)";
constexpr const char* kScaledRows = R"(
  x = f32[5,67] parameter(0)
  scale = f32[5] parameter(1)
  scales = f32[5,67] broadcast(scale), dimensions={0}
  y = multiply(x, scales))";

TEST(Lower, AStepIsALoopForEachDimension) {
  EXPECT_EQ(After({}, kNegation), R"(kernel(@0: f32, @1: out f32) tasks=1
  for i0 in [0, 5) parallel
    for i1 in [0, 7) parallel
      %0 = f32 load @0 [i0 * 7 + i1]
      %1 = f32 negate %0
      store @1 [i0 * 7 + i1] %1
)");
}

TEST(Lower, NarrowFloatsAreComputedInF32AndRounded) {
  EXPECT_THAT(After({}, "x = bf16[37] parameter(0) y = multiply(x, x)"),
              AllOf(HasSubstr("f32 multiply"), ContainsRegex("f32 round .* bf16")));
}

TEST(Lower, UpdatesThatMayCollideAreSequential) {
  EXPECT_THAT(Loops(After({}, R"(
    x = f32[9,21] parameter(0)
    at = s32[7] parameter(1)
    rows = f32[7,21] parameter(2)
    y = f32[9,21] scatter(x, at, rows), update_window_dims={1}, inserted_window_dims={0},
        scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=add_f32)")),
              ElementsAre("[0, 7) sequential", "    [0, 21) parallel"));
}

TEST(MergeLoops, LoopsMergeOnlyIfEveryIndexStaysSimple) {
  EXPECT_THAT(Loops(After({MergeLoops}, kNegation)), ElementsAre("[0, 35) parallel"));
  EXPECT_THAT(Loops(After({MergeLoops}, kScaledRows)),
              ElementsAre("[0, 5) parallel", "  [0, 67) parallel"));
}

TEST(SplitLoops, APadIsCutAtItsEdges) {
  const std::string module =
      "x = f32[37] parameter(0) s = f32[] parameter(1) y = pad(x, s), padding=3_5";
  EXPECT_THAT(After({}, module), HasSubstr("in-range"));
  const std::string split = After({SplitLoops}, module);
  EXPECT_THAT(Loops(split),
              ElementsAre("[0, 3) parallel", "[3, 40) parallel", "[40, 45) parallel"));
  EXPECT_THAT(split, AllOf(Not(HasSubstr("in-range")), Not(HasSubstr("Clamp"))));
}

TEST(SplitLoops, AReshapedTransposeLosesItsDivisions) {
  const std::string module = R"(
    x = f32[7,19] parameter(0)
    z = f32[133] parameter(1)
    t = transpose(x), dimensions={1,0}
    flat = f32[133] reshape(t)
    y = add(flat, z))";
  EXPECT_THAT(After({}, module), ContainsRegex(" [%/] 7"));
  const std::string split = After({SplitLoops}, module);
  EXPECT_THAT(Loops(split), ElementsAre("[0, 19) parallel", "  [0, 7) parallel"));
  EXPECT_THAT(split, Not(ContainsRegex(" [%/] 7")));
}

constexpr const char* kPoints = R"(
  x = f32[101,3] parameter(0)
  shift = f32[3] parameter(1)
  shifts = f32[101,3] broadcast(shift), dimensions={1}
  y = add(x, shifts))";

TEST(UnrollShortLoops, TheCoordinatesOfPointsAreWrittenOut) {
  EXPECT_THAT(Loops(After({UnrollShortLoops}, kPoints)), ElementsAre("[0, 101) parallel"));
  EXPECT_EQ(After({UnrollShortLoops}, kScaledRows), After({}, kScaledRows));
}

TEST(FuseReductions, IndependentReductionsShareALoop) {
  const std::string module = R"(
    x = f32[101] parameter(0)
    zero = f32[] constant(0)
    sum = reduce(x, zero), dimensions={0}, to_apply=add_f32
    top = reduce(x, zero), dimensions={0}, to_apply=maximum_f32
    y = tuple(sum, top))";
  EXPECT_EQ(Loops(After({}, module)).size(), 2U);
  EXPECT_THAT(Loops(After({FuseReductions}, module)), ElementsAre("[0, 101) reduction"));
}

TEST(HoistInvariants, ALoadLeavesTheLoopsThatItDoesNotDependOn) {
  EXPECT_THAT(After({HoistInvariants}, kScaledRows),
              ContainsRegex("parallel\n    %0 = f32 load @. \\[i0\\]\n    for i1"));
}

TEST(FindCopies, OnlyLongContiguousCopiesAreMarked) {
  const auto slice = [](const std::string& bounds) {
    return Loops(After({FindCopies}, "x = f32[90001] parameter(0) y = slice(x), slice=" + bounds));
  };
  EXPECT_THAT(slice("{[1:30002]}"), ElementsAre("[0, 30001) parallel copy"));
  EXPECT_THAT(slice("{[1:38]}"), ElementsAre("[0, 37) parallel"));
  EXPECT_THAT(slice("{[0:90001:3]}"), ElementsAre("[0, 30001) parallel"));
}

TEST(Vectorize, OnlyTheRestOfALoopIsPartial) {
  const std::string negation = "] parameter(0) y = negate(x)";
  EXPECT_THAT(Loops(After({Vectorize}, "x = f32[48" + negation)),
              ElementsAre("[0, 48) parallel x16"));
  EXPECT_THAT(Loops(After({Vectorize}, "x = f32[53" + negation)),
              ElementsAre("[0, 48) parallel x16", "[48, 53) parallel partial x8"));
}

TEST(Vectorize, TheWidestTypeSetsTheLanes) {
  EXPECT_THAT(Loops(After({Vectorize}, "x = f32[40] parameter(0) y = f64[40] convert(x)")),
              ElementsAre("[0, 40) parallel x8 wide"));
}

TEST(Vectorize, TheContiguousLoopIsChosen) {
  const auto sums = [](const std::string& dim) {
    return After({Vectorize}, R"(
      x = f32[48,48] parameter(0)
      zero = f32[] constant(0)
      y = reduce(x, zero), to_apply=add_f32, dimensions=)" +
                                  dim);
  };
  EXPECT_THAT(sums("{1}"), AllOf(ContainsRegex("reduction[^\n]* x16"), HasSubstr("fold add")));
  EXPECT_THAT(sums("{0}"), AllOf(ContainsRegex("parallel[^\n]* x16"), Not(HasSubstr("fold"))));
}

TEST(Vectorize, NeighbouringStoresAreInterleaved) {
  EXPECT_THAT(After({UnrollShortLoops, Vectorize}, kPoints),
              ContainsRegex("store @. \\[i0 \\* 3\\] stride=3 %[0-9]+ %[0-9]+ %[0-9]+ x16"));
}

TEST(Vectorize, AScanCarriesItsLastLane) {
  const std::string scan = After({Vectorize}, R"(
    x = f32[96] parameter(0)
    one = f32[] constant(1)
    y = reduce-window(x, one), window={size=96 pad=95_0}, to_apply=multiply_f32)");
  EXPECT_THAT(Loops(scan), ElementsAre("[0, 96) scan x16"));
  EXPECT_THAT(scan, AllOf(HasSubstr("prefix multiply"), HasSubstr("last"), Not(HasSubstr("fold"))));
}

TEST(Vectorize, WholeGroupsAreReadOnlyWithinTheArray) {
  const auto every_other = [](const std::string& size) {
    return After({Vectorize}, "x = f32[" + size + "] parameter(0) y = slice(x), slice={[0:63:2]}");
  };
  EXPECT_THAT(every_other("64"), HasSubstr("member"));
  EXPECT_THAT(every_other("63"), Not(HasSubstr("member")));
}

TEST(PairNarrowLoops, OnlyALoopOverBF16AloneTakesPairs) {
  EXPECT_THAT(Loops(After({PairNarrowLoops}, "x = bf16[96] parameter(0) y = negate(x)")),
              ElementsAre("[0, 48) parallel"));
  EXPECT_THAT(Loops(After({PairNarrowLoops}, "x = bf16[96] parameter(0) y = f32[96] convert(x)")),
              ElementsAre("[0, 96) parallel"));
}

TEST(Lower, AStartIsClampedOnlyOnASideWhereItMayBeOut) {
  const std::string kernel = After({}, R"(
    x = f32[301] parameter(0)
    at = s32[] parameter(1)
    bound = s32[] constant(255)
    low = and(at, bound)
    y = dynamic-slice(x, low), dynamic_slice_sizes={67})");
  EXPECT_THAT(kernel, AllOf(HasSubstr("minimum"), Not(HasSubstr("maximum"))));
}

TEST(Parallelize, TasksShareParallelLoopsButNoReduction) {
  const Transform among_four = [](Kernel& kernel) { Parallelize(kernel, 4); };
  const std::string shared = After({among_four}, "x = f32[11,67] parameter(0) y = negate(x)");
  EXPECT_THAT(shared, HasSubstr("tasks=4"));
  EXPECT_THAT(Loops(shared), ElementsAre("[i0 * 3, rt::ClampIndex(i1 * 3, 3, 11)) parallel",
                                         "  [0, 67) parallel"));
  EXPECT_THAT(After({among_four}, R"(
    x = f32[1001] parameter(0)
    zero = f32[] constant(0)
    y = reduce(x, zero), dimensions={0}, to_apply=add_f32)"),
              HasSubstr("tasks=1"));
}

TEST(OpBuilder, SharesValuesButNotLoadsOfWhatIsWritten) {
  Kernel kernel;
  kernel.arrays = {{nullptr, "in", ElementType::kF32, 9},
                   {nullptr, "out", ElementType::kF32, 9, /*is_written=*/true}};
  OpBuilder builder(kernel, kernel.body);
  Op* x = builder.Load(0, 3);
  EXPECT_EQ(builder.Load(0, 3), x);
  EXPECT_NE(builder.Load(1, 3), builder.Load(1, 3));
  // Adding +0 would change -0.
  EXPECT_EQ(builder.Compute(Opcode::kAdd, {builder.Number(ElementType::kF32, -0.0), x}), x);
  EXPECT_NE(builder.Compute(Opcode::kAdd, {builder.Number(ElementType::kF32, 0.0), x}), x);

  builder.Store(1, 0, x);
  RemoveDeadOps(kernel.body);
  EXPECT_EQ(CountOps(kernel.body), 2);
}

}  // namespace
}  // namespace hlo2cpp

// Each transform of the IR on its own, as it prints. tests/end_to_end checks their values.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/print.h"
#include "compiler/lower/lower.h"
#include "compiler/transforms/clean_up.h"
#include "compiler/transforms/find_copies.h"
#include "compiler/transforms/fuse_reductions.h"
#include "compiler/transforms/hoist_invariants.h"
#include "compiler/transforms/merge_loops.h"
#include "compiler/transforms/pair_narrow_loops.h"
#include "compiler/transforms/parallelize.h"
#include "compiler/transforms/split_loops.h"
#include "compiler/transforms/unroll_loops.h"
#include "compiler/transforms/unused_parameters.h"
#include "compiler/transforms/vector/vectorize.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/support/built.h"

namespace hlo2cpp::ir {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using KernelTransform = void (*)(Function&);

// The last kernel of an entry with these instructions. Its loops are shared among `tasks`.
std::string After(const std::vector<KernelTransform>& transforms, const std::string& instructions,
                  int64_t tasks = 1) {
  Built built("ENTRY main {\n" + instructions + "\n}");
  Program program = Lower(ScheduledFunction{{&built.module}, built.schedule}, std::nullopt, {});
  Function& kernel = *program.functions.end()[-2];
  RemoveDeadOps(kernel.body);
  kernel.wanted_tasks = tasks;
  for (const KernelTransform transform : transforms) transform(kernel);
  Parallelize(program);
  RemoveUnusedParameters(program);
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
  EXPECT_EQ(After({}, kNegation), R"(kernel Fused.y(@x: f32[5, 7], @y: out f32[5, 7])
  for i0 in [0, 5) parallel
    for i1 in [0, 7) parallel
      %0 = f32 load @x[i0, i1]
      %1 = f32 negate %0
      store @y[i0, i1] %1
)");
}

TEST(Lower, NarrowFloatsAreComputedInF32AndRounded) {
  EXPECT_THAT(After({}, "x = bf16[37] parameter(0) y = multiply(x, x)"),
              AllOf(HasSubstr("f32 multiply"), HasSubstr("f32 round bf16")));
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

TEST(SplitLoops, StopsWhereTheEndsOfPiecesGrowIntricate) {
  const Built built(R"(ENTRY main {
    x = s8[4*m + 1,2*n] parameter(0)
    three = s8[] constant(3)
    padded = s8[8*m + 1,4*n + 4] pad(x, three), padding=(4*m)_0_0x3_2_1
    flat = s8[32*n*m + 4*n + 32*m + 4] reshape(padded)
    part = s8[16*n + 16] slice(flat), slice={[19:16*n + 35]}
    columns = s8[4*n + 4,4] reshape(part)
    ROOT y = s32[8*m + 1,4] dot(padded, columns), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })",
                    ", hlo2cpp_sizes={1 <= n <= 6, 1 <= m <= 8}");
  EXPECT_LT(built.code().functions.size(), 20'000);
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
              ContainsRegex("parallel\n    %0 = f32 load @scale\\[i0\\]\n    for i1"));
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

TEST(Vectorize, TheTailOfARowGoesBackOverIt) {
  EXPECT_THAT(Loops(After({Vectorize}, kScaledRows)),
              ElementsAre("[0, 5) parallel", HasSubstr("[0, 64)"), "  [63, 67) parallel x4"));
}

TEST(Vectorize, TheWidestTypeSetsTheLanes) {
  EXPECT_THAT(Loops(After({Vectorize}, "x = f32[40] parameter(0) y = f64[40] convert(x)")),
              ElementsAre("[0, 40) parallel x8 bits=64"));
}

TEST(Vectorize, TheContiguousLoopIsChosen) {
  const auto sums = [](const std::string& dim) {
    return After({Vectorize}, R"(
      x = f32[48,48] parameter(0)
      zero = f32[] constant(0)
      y = reduce(x, zero), to_apply=add_f32, dimensions=)" +
                                  dim);
  };
  EXPECT_THAT(sums("{1}"),
              AllOf(ContainsRegex("reduction[^\n]* x16"), HasSubstr("fold-lanes add")));
  EXPECT_THAT(sums("{0}"), AllOf(ContainsRegex("parallel[^\n]* x16"), Not(HasSubstr("fold"))));
}

TEST(Vectorize, NeighbouringStoresAreInterleaved) {
  EXPECT_THAT(After({UnrollShortLoops, Vectorize}, kPoints),
              ContainsRegex("store @y\\[i0, 0\\] stride=3 %[0-9]+ %[0-9]+ %[0-9]+ x16"));
}

TEST(Vectorize, AScanCarriesItsLastLane) {
  const std::string scan = After({Vectorize}, R"(
    x = f32[96] parameter(0)
    one = f32[] constant(1)
    y = reduce-window(x, one), window={size=96 pad=95_0}, to_apply=multiply_f32)");
  EXPECT_THAT(Loops(scan), ElementsAre("[0, 96) scan x16"));
  EXPECT_THAT(scan,
              AllOf(HasSubstr("scan-lanes multiply"), HasSubstr("last"), Not(HasSubstr("fold"))));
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
  EXPECT_THAT(Loops(After({PairNarrowLoops}, "x = bf16[101] parameter(0) y = negate(x)")),
              ElementsAre("[0, 48) parallel", "[96, 101) parallel"));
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
  EXPECT_THAT(Loops(After({}, "x = f32[11,67] parameter(0) y = negate(x)", /*tasks=*/4)),
              ElementsAre("[first_task * 3, rt::ClampIndex(end_task * 3, 3, 11)) parallel",
                          "  [0, 67) parallel"));
  EXPECT_THAT(After({}, R"(
    x = f32[1001] parameter(0)
    zero = f32[] constant(0)
    y = reduce(x, zero), dimensions={0}, to_apply=add_f32)",
                    /*tasks=*/4),
              Not(HasSubstr("first_task")));
}

TEST(Parallelize, ThePiecesOfASequentialLoopAreNotShared) {
  const std::string kernel = After({SplitLoops}, R"(
    x = f32[4001] parameter(0)
    numbers = s32[2,1] parameter(1)
    first = f32[1,2003] parameter(2)
    second = f32[1,2003] parameter(3)
    bound = s32[] constant(1023)
    bounds = s32[2,1] broadcast(bound), dimensions={}
    starts = and(numbers, bounds)
    windows = concatenate(first, second), dimensions={0}
    y = scatter(x, starts, windows), update_window_dims={1}, inserted_window_dims={},
        scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=add_f32)",
                                   /*tasks=*/4);
  EXPECT_THAT(Loops(kernel), ElementsAre("[0, 2003) parallel", "[0, 2003) parallel"));
}

}  // namespace
}  // namespace hlo2cpp::ir

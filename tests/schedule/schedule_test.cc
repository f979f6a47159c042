// The structure of schedules. tests/end_to_end checks their values.
#include "compiler/schedule/schedule.h"

#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "tests/support/scheduled.h"

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;
using testing::Contains;
using testing::ElementsAre;

std::vector<Kind> Kinds(llvm::ArrayRef<Step> steps) {
  std::vector<Kind> kinds;
  for (const Step& step : steps) kinds.push_back(step.kind);
  return kinds;
}

Buffer::Kind PlaceOf(const Scheduled& scheduled, Value value) {
  return scheduled.program.buffer_of.lookup(value)->kind;
}

constexpr const char* kSharesFirstArgument = ", input_output_alias={ {}: (0, {}, may-alias) }";

TEST(Placement, AnElementwiseChainIsOneKernelWithNoArena) {
  const Scheduled chain(R"(ENTRY main {
    x = f32[71,67] parameter(0)
    bias = f32[67] parameter(1)
    biases = f32[71,67] broadcast(bias), dimensions={1}
    sum = add(x, biases)
    e = exponential(sum)
    ROOT y = multiply(e, sum) })");
  EXPECT_THAT(Kinds(chain.steps()), ElementsAre(Kind::kMap));
  EXPECT_EQ(chain.program.arena_bytes, 0);
}

TEST(Placement, SlicesOfAParameterGoStraightToTheResults) {
  const Scheduled slices(R"(ENTRY main {
    x = f32[71,67] parameter(0)
    top = slice(x), slice={[0:31], [0:67]}
    corner = slice(x), slice={[40:71], [8:67]}
    ROOT r = tuple(top, corner) })");
  EXPECT_EQ(slices.steps().size(), 2U);
  EXPECT_EQ(slices.program.arena_bytes, 0);
}

TEST(Placement, ADearValueIsStoredBeforeItIsBroadcast) {
  const Scheduled scaled(R"(ENTRY main {
    x = f32[71,301] parameter(0)
    scale = f32[301] parameter(1)
    e = exponential(scale)
    scales = f32[71,301] broadcast(e), dimensions={1}
    ROOT y = multiply(x, scales) })");
  ASSERT_THAT(Kinds(scaled.steps()), ElementsAre(Kind::kMap, Kind::kMap));
  EXPECT_THAT(scaled.steps()[0].sizes, ElementsAre(301));
}

TEST(Placement, TinyArraysAreStraightLineCode) {
  const Scheduled tiny(R"(ENTRY main {
    m = f32[3,3] parameter(0)
    v = f32[3] parameter(1)
    w = dot(m, v), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    backwards = reverse(w), dimensions={0}
    ROOT y = multiply(w, backwards) })");
  ASSERT_THAT(Kinds(tiny.steps()), ElementsAre(Kind::kUnrolled));
  EXPECT_EQ(tiny.steps()[0].writes.size(), 1U);
}

TEST(MergeKernels, SiblingsShareALoopAndDoNotStoreWhatTheyShare) {
  const Scheduled siblings(R"(ENTRY main {
    x = f32[71,67] parameter(0)
    e = exponential(x)
    sum = add(e, x)
    quotient = divide(e, x)
    ROOT r = tuple(sum, quotient) })");
  EXPECT_THAT(Kinds(siblings.steps()), ElementsAre(Kind::kMap));
  EXPECT_EQ(siblings.program.arena_bytes, 0);
}

TEST(Tiles, SoftmaxNeverStoresAWholeArray) {
  const Scheduled softmax(R"(ENTRY main {
    x = f32[384,1001] parameter(0)
    zero = f32[] constant(0)
    top = reduce(x, zero), dimensions={1}, to_apply=maximum_f32
    tops = f32[384,1001] broadcast(top), dimensions={0}
    shifted = subtract(x, tops)
    e = exponential(shifted)
    sum = reduce(e, zero), dimensions={1}, to_apply=add_f32
    sums = f32[384,1001] broadcast(sum), dimensions={0}
    ROOT y = divide(e, sums) })");
  EXPECT_THAT(Kinds(softmax.steps()), ElementsAre(Kind::kTiles));
  EXPECT_EQ(softmax.program.arena_bytes, 0);
  EXPECT_LE(softmax.program.worker_scratch_bytes, 64 << 10);
}

TEST(Tiles, AValueThatIsReadAcrossTilesIsWhole) {
  const Scheduled crossed(R"(ENTRY main {
    x = f32[384,384] parameter(0)
    zero = f32[] constant(0)
    sum = reduce(x, zero), dimensions={1}, to_apply=add_f32
    sums = f32[384,384] broadcast(sum), dimensions={1}
    ROOT y = divide(x, sums) })");
  EXPECT_THAT(Kinds(crossed.steps()), ElementsAre(Kind::kMap, Kind::kMap));
}

TEST(Products, TransposedSlicedAndWidenedWeightsAreViews) {
  const Scheduled product(R"(ENTRY main {
    x = f32[23,141] parameter(0)
    w = bf16[200,141] parameter(1)
    some = slice(w), slice={[3:140], [0:141]}
    wide = f32[137,141] convert(some)
    wt = transpose(wide), dimensions={1,0}
    ROOT y = dot(x, wt), lhs_contracting_dims={1}, rhs_contracting_dims={0} })");
  ASSERT_THAT(Kinds(product.steps()), ElementsAre(Kind::kProduct));
  for (const Read& read : product.steps()[0].reads) {
    EXPECT_EQ(PlaceOf(product, read.value), Buffer::Kind::kArgument);
  }
}

TEST(Products, WeightsThatEveryTileReadsArePackedOnce) {
  const Scheduled layers(R"(ENTRY main {
    x = f32[2048,37] parameter(0)
    w = f32[37,45] parameter(1)
    h = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    zero = f32[] constant(0)
    ROOT y = reduce(h, zero), dimensions={1}, to_apply=add_f32 })");
  ASSERT_THAT(Kinds(layers.steps()), ElementsAre(Kind::kTiles));
  EXPECT_THAT(Kinds(layers.steps()[0].packed_first), ElementsAre(Kind::kProduct));
}

TEST(Products, ConstantConvolutionWeightsArePackedWhenTheInstanceIsMade) {
  const Scheduled layer(R"(ENTRY main {
    x = f32[1,3001,8] parameter(0)
    w = f32[1,8,9] constant({{
      {1, 2, 3, 4, 5, 6, 7, 8, 9}, {2, 3, 4, 5, 6, 7, 8, 9, 1}, {3, 4, 5, 6, 7, 8, 9, 1, 2},
      {4, 5, 6, 7, 8, 9, 1, 2, 3}, {5, 6, 7, 8, 9, 1, 2, 3, 4}, {6, 7, 8, 9, 1, 2, 3, 4, 5},
      {7, 8, 9, 1, 2, 3, 4, 5, 6}, {8, 9, 1, 2, 3, 4, 5, 6, 7}}})
    ROOT y = f32[1,1501,9] convolution(x, w), window={size=1 stride=2}, dim_labels=b0f_0io->b0f })");
  EXPECT_THAT(Kinds(layer.program.prepared), ElementsAre(Kind::kConvolution));
}

TEST(Products, ABiasIsAnEpilogueOnTheResultsOwnMemory) {
  const Scheduled layer(R"(ENTRY main {
    x = f32[23,141] parameter(0)
    w = f32[141,137] parameter(1)
    bias = f32[137] parameter(2)
    h = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    biases = f32[23,137] broadcast(bias), dimensions={1}
    ROOT y = add(h, biases) })");
  ASSERT_THAT(Kinds(layer.steps()), ElementsAre(Kind::kProduct));
  EXPECT_THAT(Kinds(layer.steps()[0].parts), ElementsAre(Kind::kMap));
  EXPECT_EQ(PlaceOf(layer, {&layer.steps()[0].op()}), Buffer::Kind::kResult);
}

TEST(Storage, AnAliasedArrayIsOverwrittenOnlyIfReadAtItsOwnPosition) {
  const std::string start = "ENTRY main { x = f32[71,71] parameter(0) ROOT y = ";
  EXPECT_EQ(Scheduled(start + "negate(x) }", kSharesFirstArgument).program.arena_bytes, 0);
  EXPECT_GE(Scheduled(start + "transpose(x), dimensions={1,0} }", kSharesFirstArgument)
                .program.arena_bytes,
            71 * 71 * 4);
}

TEST(Storage, ACacheIsCopiedOnlyFromAnArgumentThatMayBeItsResult) {
  const Scheduled cache(R"(ENTRY main {
    cache = f32[301,67] parameter(0)
    row = f32[1,67] parameter(1)
    at = s32[] parameter(2)
    ROOT y = dynamic-update-slice(cache, row, at, at) })",
                        kSharesFirstArgument);
  ASSERT_THAT(Kinds(cache.steps()), ElementsAre(Kind::kCopy, Kind::kUpdate));
  EXPECT_TRUE(cache.steps()[0].source->MayOverlap(*cache.steps()[0].target));
  EXPECT_EQ(cache.program.arena_bytes, 0);
}

TEST(Storage, AScansBufferIsNotCopiedAtEachStep) {
  const Scheduled scan(R"(
    go_on {
      state = (s32[], f32[301,67]) parameter(0)
      i = get-tuple-element(state), index=0
      n = s32[] constant(300)
      ROOT r = compare(i, n), direction=LT }
    step {
      state = (s32[], f32[301,67]) parameter(0)
      i = get-tuple-element(state), index=0
      rows = get-tuple-element(state), index=1
      one = s32[] constant(1)
      next = add(i, one)
      row = f32[1,67] dynamic-slice(rows, i, i), dynamic_slice_sizes={1,67}
      squashed = tanh(row)
      updated = dynamic-update-slice(rows, squashed, next, i)
      ROOT r = tuple(next, updated) }
    ENTRY main {
      rows = f32[301,67] parameter(0)
      zero = s32[] constant(0)
      state = tuple(zero, rows)
      loop = while(state), condition=go_on, body=step
      ROOT y = get-tuple-element(loop), index=1 })");
  ASSERT_EQ(scan.steps().back().kind, Kind::kWhile);
  const std::vector<Step>& body = scan.steps().back().bodies[1];
  EXPECT_THAT(Kinds(body), Contains(Kind::kUpdate));
  for (const Step& step : body) {
    EXPECT_LE(step.kind == Kind::kCopy ? step.target->element_count : Product(step.sizes), 67);
  }
  EXPECT_LT(scan.program.arena_bytes, 301 * 67);
}

TEST(Placement, APartOfAnArrayIsCopiedOnlyIfItIsReadAfterAnUpdate) {
  const auto stores_the_part = [](const std::string& first, const std::string& second) {
    const Scheduled scheduled(R"(ENTRY main {
      cache = f32[8,67] parameter(0)
      i = s32[] parameter(1)
      row = f32[1,67] parameter(2)
      part = f32[1,67] slice(cache), slice={[2:3], [0:67]}
      )" + first + second + "ROOT r = tuple(updated, squashed) }");
    return llvm::any_of(scheduled.steps(), [](const Step& step) {
      return !step.ops.empty() && step.op().name() == "part";
    });
  };
  const std::string update = "updated = dynamic-update-slice(cache, row, i, i)\n";
  EXPECT_FALSE(stores_the_part("squashed = tanh(part)\n", update));
  EXPECT_TRUE(stores_the_part(update, R"(
    other = f32[1,67] slice(updated), slice={[5:6], [0:67]}
    squashed = add(part, other)
  )"));
}

// A loop of `trips` trips on f32[301,3] `rows`, whose body makes them `updated`.
Scheduled LoopOnRows(int trips, const std::string& body) {
  return Scheduled(R"(
    go_on {
      state = (s32[], f32[301,3]) parameter(0)
      i = get-tuple-element(state), index=0
      n = s32[] constant()" +
                   std::to_string(trips) + R"()
      ROOT r = compare(i, n), direction=LT }
    step {
      state = (s32[], f32[301,3]) parameter(0)
      i = get-tuple-element(state), index=0
      rows = get-tuple-element(state), index=1
      zero = s32[] constant(0)
      one = s32[] constant(1)
      next = add(i, one) )" +
                   body + R"(
      ROOT r = tuple(next, updated) }
    ENTRY main {
      rows = f32[301,3] parameter(0)
      zero = s32[] constant(0)
      state = tuple(zero, rows)
      loop = while(state), condition=go_on, body=step
      ROOT y = get-tuple-element(loop), index=1 })");
}

TEST(Storage, StateThatALoopFillsNeedsNoInitialValue) {
  const std::string body = R"(
    count = f32[] convert(i)
    row = f32[1,3] broadcast(count), dimensions={}
    updated = dynamic-update-slice(rows, row, i, zero))";
  EXPECT_THAT(Kinds(LoopOnRows(301, body).steps()), ElementsAre(Kind::kCopy, Kind::kWhile));
  EXPECT_THAT(Kinds(LoopOnRows(300, body).steps()),
              ElementsAre(Kind::kCopy, Kind::kCopy, Kind::kWhile));
}

TEST(Storage, StateThatCannotBeUpdatedInPlaceIsSwapped) {
  const Scheduled loop = LoopOnRows(301, "updated = reverse(rows), dimensions={0}");
  EXPECT_EQ(loop.steps().back().swaps.size(), 1U);
  EXPECT_THAT(Kinds(loop.steps().back().bodies[1]), testing::Not(Contains(Kind::kCopy)));
}

TEST(MemoryPlan, AChainOfWholeArraysTakesTurnsInTheArena) {
  std::string text = "ENTRY main {\n x0 = f32[67,67] parameter(0)\n";
  for (int i = 1; i <= 9; ++i) {
    const std::string last = "x" + std::to_string(i - 1);
    text += "x" + std::to_string(i) + " = dot(" + last + ", " + last +
            "), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n";
  }
  const Scheduled powers(text + "}");
  ASSERT_EQ(powers.steps().size(), 9U);
  std::set<int64_t> offsets;
  for (const Step& step : powers.steps()) {
    const Buffer& in = *powers.program.buffer_of.lookup(step.reads[0].value);
    const Buffer& out = *powers.program.buffer_of.lookup(step.writes[0]);
    if (in.kind != Buffer::Kind::kArena || out.kind != Buffer::Kind::kArena) continue;
    EXPECT_GE(std::abs(in.number - out.number), in.byte_count());
    offsets.insert(out.number);
  }
  EXPECT_THAT(offsets.size(), testing::AnyOf(2U, 3U));
}

}  // namespace
}  // namespace hlo2cpp

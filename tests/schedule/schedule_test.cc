// The structure of schedules. tests/end_to_end checks their values.
#include "compiler/schedule/schedule.h"

#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "compiler/schedule/print.h"
#include "llvm/Support/FormatVariadic.h"
#include "tests/support/built.h"

namespace hlo2cpp {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Storage = ir::Buffer::Storage;

std::vector<std::string> Kinds(llvm::ArrayRef<Step> steps) {
  std::vector<std::string> kinds;
  for (const Step& step : steps) kinds.push_back(NameOfKind(step).str());
  return kinds;
}

// Those of Run, at any depth.
template <typename Kind>
std::vector<Kind> OpsOfRun(const Built& built) {
  std::vector<Kind> found;
  ir::Walk(built.program.runs()[0]->body, [&](const ir::Op& op) {
    if (const auto* kind = op.GetIf<Kind>()) found.push_back(*kind);
  });
  return found;
}

constexpr const char* kSharesFirstArgument = ", input_output_alias={ {}: (0, {}, may-alias) }";

TEST(Placement, AnElementwiseChainIsOneKernelWithNoArena) {
  const Built chain(R"(ENTRY main {
    x = f32[71,67] parameter(0)
    bias = f32[67] parameter(1)
    biases = f32[71,67] broadcast(bias), dimensions={1}
    sum = add(x, biases)
    e = exponential(sum)
    ROOT y = multiply(e, sum) })");
  EXPECT_THAT(Kinds(chain.steps()), ElementsAre("map"));
  EXPECT_EQ(chain.program.arena_bytes, 0);
}

TEST(Placement, SlicesOfAParameterGoStraightToTheResults) {
  const Built slices(R"(ENTRY main {
    x = f32[71,67] parameter(0)
    top = slice(x), slice={[0:31], [0:67]}
    corner = slice(x), slice={[40:71], [8:67]}
    ROOT r = tuple(top, corner) })");
  EXPECT_EQ(slices.steps().size(), 2U);
  EXPECT_EQ(slices.program.arena_bytes, 0);
}

TEST(Placement, AnExpensiveValueIsStoredBeforeItIsBroadcast) {
  const Built scaled(R"(ENTRY main {
    x = f32[71,301] parameter(0)
    scale = f32[301] parameter(1)
    e = exponential(scale)
    scales = f32[71,301] broadcast(e), dimensions={1}
    ROOT y = multiply(x, scales) })");
  ASSERT_THAT(Kinds(scaled.steps()), ElementsAre("map", "map"));
  EXPECT_THAT(scaled.steps()[0].sizes, ElementsAre(301));
}

TEST(Placement, TinyArraysBetweenMathFunctionsStayInOneLoop) {
  const auto gate = [](const char* last) {
    return Kinds(Built(llvm::formatv(R"(ENTRY main {{
      x = f32[7] parameter(0)
      c = f32[7] parameter(1)
      sum = add(x, c)
      e = exponential(sum)
      product = multiply(e, c)
      ROOT y = {0}(product) })",
                                     last)
                           .str())
                     .steps());
  };
  EXPECT_THAT(gate("tanh"), ElementsAre("map"));
  EXPECT_THAT(gate("negate"), ElementsAre("unrolled", "map", "unrolled"));
}

TEST(Placement, TinyArraysAreStraightLineCode) {
  const Built tiny(R"(ENTRY main {
    m = f32[3,3] parameter(0)
    v = f32[3] parameter(1)
    w = dot(m, v), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    backwards = reverse(w), dimensions={0}
    ROOT y = multiply(w, backwards) })");
  ASSERT_THAT(Kinds(tiny.steps()), ElementsAre("unrolled"));
  EXPECT_EQ(tiny.steps()[0].writes.size(), 1U);
}

TEST(MergeKernels, SiblingsShareALoopAndDoNotStoreWhatTheyShare) {
  const Built siblings(R"(ENTRY main {
    x = f32[71,67] parameter(0)
    e = exponential(x)
    sum = add(e, x)
    quotient = divide(e, x)
    ROOT r = tuple(sum, quotient) })");
  EXPECT_THAT(Kinds(siblings.steps()), ElementsAre("map"));
  EXPECT_EQ(siblings.program.arena_bytes, 0);
}

TEST(Tiles, SoftmaxNeverStoresAWholeArray) {
  const Built softmax(R"(ENTRY main {
    x = f32[384,1001] parameter(0)
    zero = f32[] constant(0)
    top = reduce(x, zero), dimensions={1}, to_apply=maximum_f32
    tops = f32[384,1001] broadcast(top), dimensions={0}
    shifted = subtract(x, tops)
    e = exponential(shifted)
    sum = reduce(e, zero), dimensions={1}, to_apply=add_f32
    sums = f32[384,1001] broadcast(sum), dimensions={0}
    ROOT y = divide(e, sums) })");
  EXPECT_THAT(Kinds(softmax.steps()), ElementsAre("tiles"));
  EXPECT_EQ(softmax.program.arena_bytes, 0);
  EXPECT_LE(softmax.program.worker_bytes, 64 << 10);
}

TEST(Tiles, AValueThatIsReadAcrossTilesIsWhole) {
  const Built crossed(R"(ENTRY main {
    x = f32[384,384] parameter(0)
    zero = f32[] constant(0)
    sum = reduce(x, zero), dimensions={1}, to_apply=add_f32
    sums = f32[384,384] broadcast(sum), dimensions={1}
    ROOT y = divide(x, sums) })");
  EXPECT_THAT(Kinds(crossed.steps()), ElementsAre("map", "map"));
}

Built Attention(int64_t tokens, int64_t depth) {
  return Built(llvm::formatv(R"(ENTRY main {{
    q = f32[{0},{1}] parameter(0)
    k = f32[{0},{1}] parameter(1)
    v = f32[{0},{1}] parameter(2)
    scores = dot(q, k), lhs_contracting_dims={{1}, rhs_contracting_dims={{1}
    lowest = f32[] constant(-inf)
    top = reduce(scores, lowest), dimensions={{1}, to_apply=maximum_f32
    tops = f32[{0},{0}] broadcast(top), dimensions={{0}
    shifted = subtract(scores, tops)
    e = exponential(shifted)
    zero = f32[] constant(0)
    sum = reduce(e, zero), dimensions={{1}, to_apply=add_f32
    sums = f32[{0},{0}] broadcast(sum), dimensions={{0}
    weights = divide(e, sums)
    ROOT y = dot(weights, v), lhs_contracting_dims={{1}, rhs_contracting_dims={{0} })",
                             tokens, depth)
                   .str());
}

TEST(Attention, NeedsNoMemoryForItsScoresAtAnySize) {
  for (const int64_t tokens : {2048, 2049, 4097}) {
    const Built attention = Attention(tokens, 256);
    EXPECT_THAT(Kinds(attention.steps()), Contains("softmax-dot"));
    EXPECT_LT(attention.program.arena_bytes, 16 * tokens);
    EXPECT_LT(attention.program.worker_bytes, 1 << 20);
  }
}

TEST(Tiles, APrimeNumberOfRowsLeavesATail) {
  const Built normalized(R"(ENTRY main {
    x = f32[2039,301] parameter(0)
    zero = f32[] constant(0)
    e = exponential(x)
    sum = reduce(e, zero), dimensions={1}, to_apply=add_f32
    sums = f32[2039,301] broadcast(sum), dimensions={0}
    ROOT y = divide(e, sums) })");
  ASSERT_THAT(Kinds(normalized.steps()), ElementsAre("tiles"));
  EXPECT_NE(2039 % normalized.steps()[0].GetIf<TiledStep>()->grid.tile_rows, 0);
}

TEST(Reasons, SayInTheUsersNamesWhyAValueIsStored) {
  const Built scaled(R"hlo(ENTRY main {
    x = f32[71,301] parameter(0)
    scale = f32[301] parameter(1)
    e = exponential(scale), metadata={op_name="jit(f)/gate/exp"}
    scales = f32[71,301] broadcast(e), dimensions={1}
    ROOT y = multiply(x, scales) })hlo");
  EXPECT_THAT(scaled.program.kernels[0].notes, Contains(HasSubstr("'gate/e' is stored: ")));
}

TEST(Products, TransposedSlicedAndWidenedWeightsAreViews) {
  const Built product(R"(ENTRY main {
    x = f32[23,141] parameter(0)
    w = bf16[200,141] parameter(1)
    some = slice(w), slice={[3:140], [0:141]}
    wide = f32[137,141] convert(some)
    wt = transpose(wide), dimensions={1,0}
    ROOT y = dot(x, wt), lhs_contracting_dims={1}, rhs_contracting_dims={0} })");
  ASSERT_THAT(Kinds(product.steps()), ElementsAre("dot"));
  const std::vector<ir::CallRoutine> calls = OpsOfRun<ir::CallRoutine>(product);
  for (const ir::Access& operand : calls[0].operands)
    EXPECT_EQ(operand.buffer->storage, Storage::kArgument);
}

TEST(Products, WeightsThatEveryTileReadsArePackedOnce) {
  const Built layers(R"(ENTRY main {
    x = f32[2048,37] parameter(0)
    w = f32[37,45] parameter(1)
    h = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    zero = f32[] constant(0)
    ROOT y = reduce(h, zero), dimensions={1}, to_apply=add_f32 })");
  EXPECT_THAT(Kinds(layers.steps()), ElementsAre("pack", "tiles"));
}

// `w` is an f32[67,67] that is the same on every run.
Built WithConstantWeights(const std::string& instructions) {
  return Built(R"(ENTRY main {
    few = f32[19,67] parameter(0)
    many = f32[301,67] parameter(1)
    count = f32[4489] iota(), iota_dimension=0
    waves = sine(count)
    w = f32[67,67] reshape(waves)
  )" + instructions +
               "}");
}

TEST(Packing, AWeightThatTwoProductsUseIsPackedOnceWhateverTheirRows) {
  const Built layers = WithConstantWeights(R"(
    a = dot(few, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    b = dot(many, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    ROOT r = tuple(a, b))");
  EXPECT_THAT(Kinds(layers.prepare_steps()), ElementsAre("map", "pack"));
  EXPECT_THAT(Kinds(layers.steps()), ElementsAre("dot", "dot"));
}

TEST(Packing, AWeightOnTheLeftIsPackedToo) {
  const Built layer = WithConstantWeights(
      "ROOT y = dot(w, many), lhs_contracting_dims={0}, rhs_contracting_dims={1}");
  EXPECT_THAT(Kinds(layer.prepare_steps()), ElementsAre("map", "pack"));
  EXPECT_THAT(layer.ir(), HasSubstr("routine PackLhs"));
}

TEST(Packing, ShortRowsThatOnlyMeetVectorsAreTurnedOnce) {
  const Built gradient(R"(ENTRY main {
    w = f32[23] parameter(0)
    count = f32[23069] iota(), iota_dimension=0
    waves = sine(count)
    x = f32[1003,23] reshape(waves)
    errors = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    ROOT y = dot(errors, x), lhs_contracting_dims={0}, rhs_contracting_dims={0} })");
  EXPECT_THAT(Kinds(gradient.prepare_steps()), ElementsAre("map", "pack"));
  EXPECT_THAT(Kinds(gradient.steps()), ElementsAre("dot", "dot"));
}

TEST(Packing, WhatALoopMultipliesByIsPackedBeforeIt) {
  const Built recurrence(R"(
    go_on {
      state = (s32[], f32[19,67], f32[67,67]) parameter(0)
      i = get-tuple-element(state), index=0
      n = s32[] constant(300)
      ROOT r = compare(i, n), direction=LT }
    step {
      state = (s32[], f32[19,67], f32[67,67]) parameter(0)
      i = get-tuple-element(state), index=0
      h = get-tuple-element(state), index=1
      w = get-tuple-element(state), index=2
      one = s32[] constant(1)
      next = add(i, one)
      mixed = dot(h, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      ROOT r = tuple(next, mixed, w) }
    ENTRY main {
      h = f32[19,67] parameter(0)
      w = f32[67,67] parameter(1)
      zero = s32[] constant(0)
      state = tuple(zero, h, w)
      loop = while(state), condition=go_on, body=step
      ROOT y = get-tuple-element(loop), index=1 })");
  ASSERT_THAT(Kinds(recurrence.steps()), ElementsAre("pack", "while"));
  EXPECT_THAT(Kinds(recurrence.StepsOf(recurrence.steps()[1].op().callees[1])),
              Not(Contains("pack")));
}

TEST(ConstantWork, IsDoneOnceThoughNothingIsBound) {
  const Built table = WithConstantWeights(R"(
    part = f32[19,67] slice(w), slice={[0:19], [0:67]}
    ROOT y = multiply(few, part))");
  EXPECT_THAT(Kinds(table.prepare_steps()), ElementsAre("map"));
  const std::string text = ir::Print(*table.program.functions.end()[-2]);
  EXPECT_THAT(text, testing::AllOf(HasSubstr("multiply"), Not(HasSubstr("sine"))));
}

TEST(Products, ALargeOperandIsComputedBlockByBlockInAPrologue) {
  const Built layer(R"(ENTRY main {
    x = f32[67,4099] parameter(0)
    w = s8[2053,4099] parameter(1)
    scale = f32[2053,4099] parameter(2)
    wide = f32[2053,4099] convert(w)
    scaled = multiply(wide, scale)
    ROOT y = dot(x, scaled), lhs_contracting_dims={1}, rhs_contracting_dims={1} })");
  ASSERT_THAT(Kinds(layer.steps()), ElementsAre("dot"));
  EXPECT_THAT(Kinds(layer.steps()[0].GetIf<RoutineStep>()->prologues), ElementsAre("map"));
  EXPECT_EQ(layer.program.arena_bytes, 0);
}

TEST(Products, ConstantConvolutionWeightsArePackedWhenTheInstanceIsMade) {
  const Built layer(R"(ENTRY main {
    x = f32[1,3001,8] parameter(0)
    w = f32[1,8,9] constant({{
      {1, 2, 3, 4, 5, 6, 7, 8, 9}, {2, 3, 4, 5, 6, 7, 8, 9, 1}, {3, 4, 5, 6, 7, 8, 9, 1, 2},
      {4, 5, 6, 7, 8, 9, 1, 2, 3}, {5, 6, 7, 8, 9, 1, 2, 3, 4}, {6, 7, 8, 9, 1, 2, 3, 4, 5},
      {7, 8, 9, 1, 2, 3, 4, 5, 6}, {8, 9, 1, 2, 3, 4, 5, 6, 7}}})
    ROOT y = f32[1,1501,9] convolution(x, w), window={size=1 stride=2}, dim_labels=b0f_0io->b0f })");
  EXPECT_THAT(Kinds(layer.prepare_steps()), ElementsAre("pack"));
}

TEST(Products, ABiasIsAnEpilogueOnTheResultsOwnMemory) {
  const Built layer(R"(ENTRY main {
    x = f32[23,141] parameter(0)
    w = f32[141,137] parameter(1)
    bias = f32[137] parameter(2)
    h = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    biases = f32[23,137] broadcast(bias), dimensions={1}
    ROOT y = add(h, biases) })");
  ASSERT_THAT(Kinds(layer.steps()), ElementsAre("dot"));
  EXPECT_THAT(Kinds(layer.steps()[0].GetIf<RoutineStep>()->epilogue), ElementsAre("map"));
  EXPECT_EQ(OpsOfRun<ir::CallRoutine>(layer)[0].results[0].buffer->storage, Storage::kResult);
}

TEST(Storage, AnAliasedArrayIsOverwrittenOnlyIfReadAtItsOwnPosition) {
  const std::string start = "ENTRY main { x = f32[71,71] parameter(0) ROOT y = ";
  EXPECT_EQ(Built(start + "negate(x) }", kSharesFirstArgument).program.arena_bytes, 0);
  EXPECT_GE(
      Built(start + "transpose(x), dimensions={1,0} }", kSharesFirstArgument).program.arena_bytes,
      71 * 71 * 4);
}

TEST(Storage, ACacheIsCopiedOnlyFromAnArgumentThatMayBeItsResult) {
  const Built cache(R"(ENTRY main {
    cache = f32[301,67] parameter(0)
    row = f32[1,67] parameter(1)
    at = s32[] parameter(2)
    ROOT y = dynamic-update-slice(cache, row, at, at) })",
                    kSharesFirstArgument);
  const std::vector<ir::Copy> copies = OpsOfRun<ir::Copy>(cache);
  ASSERT_EQ(copies.size(), 1U);
  EXPECT_EQ(copies[0].source.buffer->alias, copies[0].target.buffer);
  EXPECT_EQ(cache.program.arena_bytes, 0);
}

TEST(Storage, AScansBufferIsNotCopiedAtEachStep) {
  const Built scan(R"(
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
  const std::vector<Step>& body = scan.StepsOf(scan.steps().back().op().callees[1]);
  EXPECT_THAT(Kinds(body), Contains("update"));
  for (const Step& step : body) EXPECT_LE(Product(step.sizes).value(), 67);
  const auto is_whole = [](const ir::Copy& copy) { return copy.count == 301 * 67; };
  EXPECT_EQ(llvm::count_if(OpsOfRun<ir::Copy>(scan), is_whole), 1);  // From the argument.
  EXPECT_LT(scan.program.arena_bytes, 301 * 67);
}

TEST(Placement, APartOfAnArrayIsCopiedOnlyIfItIsReadAfterAnUpdate) {
  const auto stores_the_part = [](const std::string& first, const std::string& second) {
    const Built built(R"(ENTRY main {
      cache = f32[8,67] parameter(0)
      i = s32[] parameter(1)
      row = f32[1,67] parameter(2)
      part = f32[1,67] slice(cache), slice={[2:3], [0:67]}
      )" + first + second +
                      "ROOT r = tuple(updated, squashed) }");
    return llvm::any_of(built.steps(), [](const Step& step) {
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
Built LoopOnRows(int trips, const std::string& body) {
  return Built(R"(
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

TEST(Loops, AnElementwiseLoopIsOnePassOverMemoryWhateverItsTrips) {
  for (const int trips : {32, 33, 1000}) {
    const Built loop = LoopOnRows(trips, "updated = tanh(rows)");
    EXPECT_THAT(Kinds(loop.steps()), ElementsAre("map")) << trips;
    EXPECT_EQ(loop.program.arena_bytes, 0);
  }
}

TEST(Storage, StateThatALoopFillsNeedsNoInitialValue) {
  const std::string body = R"(
    count = f32[] convert(i)
    row = f32[1,3] broadcast(count), dimensions={}
    updated = dynamic-update-slice(rows, row, i, zero))";
  EXPECT_THAT(OpsOfRun<ir::Copy>(LoopOnRows(301, body)), IsEmpty());
  EXPECT_EQ(OpsOfRun<ir::Copy>(LoopOnRows(300, body)).size(), 1U);
}

TEST(Storage, StateThatCannotBeUpdatedInPlaceIsSwapped) {
  const Built loop = LoopOnRows(301, "updated = reverse(rows), dimensions={0}");
  EXPECT_EQ(OpsOfRun<ir::While>(loop)[0].double_buffers.size(), 1U);
  EXPECT_EQ(OpsOfRun<ir::Copy>(loop).size(), 1U);  // From the argument.
}

TEST(MemoryPlan, AChainOfWholeArraysTakesTurnsInTheArena) {
  std::string text = "ENTRY main {\n x0 = f32[67,67] parameter(0)\n";
  for (int i = 1; i <= 9; ++i) {
    const std::string last = "x" + std::to_string(i - 1);
    text += "x" + std::to_string(i) + " = dot(" + last + ", " + last +
            "), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n";
  }
  const Built powers(text + "}");
  ASSERT_EQ(powers.steps().size(), 9U);
  std::set<int64_t> offsets;
  for (const ir::CallRoutine& call : OpsOfRun<ir::CallRoutine>(powers)) {
    const ir::Buffer& in = *call.operands[0].buffer;
    const ir::Buffer& out = *call.results[0].buffer;
    if (in.storage != Storage::kArena || out.storage != Storage::kArena) continue;
    EXPECT_GE(std::abs(in.number - out.number), in.byte_count());
    offsets.insert(out.number);
  }
  EXPECT_THAT(offsets.size(), testing::AnyOf(2U, 3U));
}

}  // namespace
}  // namespace hlo2cpp

// The passes that prepare a module for the runtime, on sizes that are chosen at run time.
#include <string>
#include <vector>

#include "compiler/hlo/graph/library_function.h"
#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/optimize/dead_state.h"
#include "compiler/passes/prepare/group_scales.h"
#include "compiler/passes/prepare/online_softmax.h"
#include "compiler/passes/prepare/pack_operands.h"
#include "compiler/passes/prepare/runtime_forms.h"
#include "compiler/passes/prepare/sink_loops.h"
#include "compiler/passes/prepare/sliding_histories.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "tests/passes/pass_test_util.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {
namespace {

// Elided constants are weights.
Module Prepared(const std::string& sizes, const std::string& text) {
  const auto prepare = [](Module& module) {
    int64_t weights = 0;
    for (ElidedConstantInfo& constant : module.elided_constants) constant.weight = weights++;
    Diagnostics warnings;
    llvm::cantFail(Optimize(module, {}, warnings));
    SinkLoops(module);
    MoveGroupScalesIntoProducts(module);
    RemoveDeadState(module);
    ChooseRuntimeForms(module);
    MakeSoftmaxOnline(module, Machine());
    RemoveDeadCode(module);
    PackOperands(module, ProductCalls(), WeightSet());
    RemoveDeadCode(module);
  };
  return Transformed("HloModule m, hlo2cpp_sizes={" + sizes + "}\n" + ReducersFor(text) + text,
                     prepare, /*tolerance_factor=*/10);
}

int64_t ConstantPacks(const Module& module) {
  const auto constants = FindConstantValues(module);
  return llvm::count_if(FindAll(module, Opcode::kPack),
                        [&](const Instruction* pack) { return constants.contains(pack); });
}

TEST(PrepareSizes, WeightsArePackedOnceForAnyNumberOfRows) {
  EXPECT_EQ(ConstantPacks(Prepared("n <= 67", R"(ENTRY main {
    x = f32[n,19] parameter(0)  w = f32[19,35] constant({...})
    ROOT y = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })")),
            1);
}

TEST(PrepareSizes, WeightsThatABatchRepeatsArePackedOnce) {
  EXPECT_EQ(ConstantPacks(Prepared("n <= 5", R"(ENTRY main {
    x = f32[n,19,37] parameter(0)  w = f32[19,35] constant({...})
    ROOT y = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })")),
            1);
  EXPECT_EQ(ConstantPacks(Prepared("n <= 5", R"(ENTRY main {
    x = f32[n,37,19] parameter(0)  w = f32[19,35] constant({...})
    each = f32[n,19,35] broadcast(w), dimensions={1,2}
    ROOT y = dot(x, each), lhs_batch_dims={0}, rhs_batch_dims={0},
        lhs_contracting_dims={2}, rhs_contracting_dims={1}
  })")),
            1);
}

TEST(PrepareSizes, ScalesOfGroupsArePackedWithTheirWeights) {
  const Module module = Prepared("n <= 9", R"(ENTRY main {
    x = f32[n,3,32] parameter(0)  w = s8[3,32,35] constant({...})  scale = f32[3,35] constant({...})
    wide = f32[3,32,35] convert(w)
    parts = dot(x, wide), lhs_batch_dims={1}, rhs_batch_dims={0},
        lhs_contracting_dims={2}, rhs_contracting_dims={1}
    scales = f32[3,n,35] broadcast(scale), dimensions={0,2}  scaled = multiply(parts, scales)
    zero = f32[] constant(0)  ROOT y = reduce(scaled, zero), dimensions={0}, to_apply=add_f32
  })");
  ASSERT_EQ(ConstantPacks(module), 1);
  EXPECT_EQ(FindAll(module, Opcode::kPack)[0]->Get<Packing>().narrow.value().group, 32);
}

TEST(PrepareSizes, AScaleOfEachFeatureIsFoldedIntoTheKernel) {
  const Module module = Prepared("n <= 21", R"(ENTRY main {
    x = f32[1,3,n + 2] parameter(0)  w = f32[5,3,3] constant({...})  scale = f32[5] constant({...})
    y = convolution(x, w), dim_labels=bf0_oi0->bf0, window={size=3}
    scales = f32[1,5,n] broadcast(scale), dimensions={1}  ROOT scaled = multiply(y, scales)
  })");
  EXPECT_TRUE(FindAll(module, Opcode::kMultiply).at(0)->shape.is_static());
}

TEST(PrepareSizes, ALongSumHasBlocksAndATail) {
  const Module module = Prepared("n <= 70001", R"(ENTRY main {
    x = s32[n] parameter(0)  seven = s32[] constant(7)
    ROOT sum = reduce(x, seven), dimensions={0}, to_apply=add_s32
  })");
  EXPECT_EQ(Count(module, Opcode::kReduce), 3U);
}

TEST(PrepareSizes, ASumOfLongRowsNeedsNoTail) {
  const Module module = Prepared("n <= 61", R"(ENTRY main {
    x = s32[n,1301] parameter(0)  seven = s32[] constant(7)
    ROOT sum = reduce(x, seven), dimensions={0,1}, to_apply=add_s32
  })");
  EXPECT_EQ(Count(module, Opcode::kReduce), 2U);
}

TEST(PrepareSizes, ADeepProductIsCutIntoParts) {
  const Module module = Prepared("n <= 70001", R"(ENTRY main {
    x = f32[n,2] parameter(0)
    ROOT y = dot(x, x), lhs_contracting_dims={0}, rhs_contracting_dims={0}
  })");
  EXPECT_EQ(Count(module, Opcode::kDot), 2U);
}

size_t OnlineSoftmaxes(const std::string& keys) {
  return Count(
      Prepared("n <= 1025", R"(ENTRY main {
    scores = f32[32,)" + keys + "] parameter(0)  values = f32[" +
                                keys + R"(,16] parameter(1)
    least = f32[] constant(-inf)  zero = f32[] constant(0)
    maxima = reduce(scores, least), dimensions={1}, to_apply=maximum_f32
    shifts = f32[32,)" + keys + R"(] broadcast(maxima), dimensions={0}
    shifted = subtract(scores, shifts)  e = exponential(shifted)
    sums = reduce(e, zero), dimensions={1}, to_apply=add_f32
    divisors = f32[32,)" + keys +
                                R"(] broadcast(sums), dimensions={0}  weights = divide(e, divisors)
    ROOT y = dot(weights, values), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })"),
      Opcode::kSoftmaxDot);
}

TEST(PrepareSizes, AttentionIsOnlineUnlessItMayHaveNoKeys) {
  EXPECT_EQ(OnlineSoftmaxes("n"), 1U);
  EXPECT_EQ(OnlineSoftmaxes("n - 1"), 0U);
}

TEST(PrepareSizes, ALoopOfAnyLengthSinksIntoItsElements) {
  const Module module = Prepared("n <= 37, m <= 6", R"(
    cond { s = (s32[], s32[n]) parameter(0)  i = get-tuple-element(s), index=0
           limit = s32[] size(), value={m - 1}  ROOT go = compare(i, limit), direction=LT }
    body { s = (s32[], s32[n]) parameter(0)
           i = get-tuple-element(s), index=0  x = get-tuple-element(s), index=1
           n = s32[] size(), value={n}  sizes = s32[n] broadcast(n), dimensions={}
           square = multiply(x, x)  y = add(square, sizes)
           one = s32[] constant(1)  next = add(i, one)  ROOT t = tuple(next, y) }
    ENTRY main { x = s32[n] parameter(0)  zero = s32[] constant(0)  first = tuple(zero, x)
                 last = while(first), condition=cond, body=body
                 ROOT y = get-tuple-element(last), index=1 })");
  EXPECT_EQ(FindAll(module, Opcode::kMapWhile).at(0)->Get<TripLimit>().trips.ToString(), "m - 1");
}

// Streams blocks of many lengths through a history, with a ring and without.
void ExpectRingKeepsHistory(const std::string& parts, const std::string& kept) {
  const std::string text = R"(HloModule m, hlo2cpp_sizes={n <= 61}
    ENTRY main { history = s32[301] parameter(0)  block = s32[n] parameter(1)
                 all = concatenate()" +
                           parts + R"(), dimensions={0}
                 next = slice(all), slice={[)" +
                           kept + R"(]}  ROOT t = tuple(next, all, history) })";
  const Module plain = ParseAndOptimize(text);
  Module ringed = ParseAndOptimize(text);
  std::vector<LibraryFunction> functions = {{&ringed, "", {{0, 0, 0}}}};
  const std::vector<Ring> rings = KeepHistoriesInRings(functions);
  ASSERT_EQ(rings.size(), 1U);
  ASSERT_EQ(llvm::toString(Verify(ringed)), "");

  Literal history(Shape(ElementType::kS32, {301}));
  Literal storage(Shape(ElementType::kS32, {rings[0].stored_length}));
  Literal cursor = Literal::ScalarFromBits(ElementType::kS32, rings[0].first_start);
  for (int64_t step = 0, sample = 0; step < 150; ++step) {
    SizeValues sizes;
    sizes["n"] = step % 3 == 0 ? 61 : 1 + step * step % 61;
    Literal block(Shape(ElementType::kS32, {sizes["n"]}));
    for (int64_t i = 0; i < block.size(); ++i) block.SetBits(i, ++sample);
    const auto want = llvm::cantFail(Evaluate(AtSizes(plain, sizes), {history, block}));
    const auto got = llvm::cantFail(Evaluate(AtSizes(ringed, sizes), {storage, block, cursor}));
    ASSERT_TRUE(got[1] == want[1] && got[2] == want[2]) << "at step " << step;
    history = want[0];
    storage = got[0];
    cursor = got[3];
  }
}

TEST(PrepareSizes, ARingTakesBlocksOfAnyLength) {
  ExpectRingKeepsHistory("history, block", "n:n + 301");
  ExpectRingKeepsHistory("block, history", "0:301");
}

}  // namespace
}  // namespace hlo2cpp

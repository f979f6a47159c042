// What the analysis of structural zeros finds, and what the passes on whole arrays make of it.
#include "compiler/passes/analysis/sparsity.h"

#include <string>
#include <vector>

#include "compiler/passes/sparse/coloring.h"
#include "tests/passes/pass_test_util.h"
#include "tests/support/derivatives.h"

namespace hlo2cpp {
namespace {

using testing::Each;
using testing::ElementsAre;

// The pattern of a module's result, with a `*` for each element that can be nonzero. Its entry has
// the argument `x`, and `e`, which is 0 1 0 0 0.
std::string Drawn(const std::string& body, bool is_fast = true, const std::string& callees = "") {
  const std::string text = callees + R"(ENTRY main {
      x = f32[5] parameter(0)  k = s32[] parameter(1)  zero = f32[] constant(0)
      e = f32[5] constant({0, 1, 0, 0, 0})  xe = multiply(x, e) )" +
                           body + "}";
  const Module module = Optimized(ModuleHeader(is_fast) + ReducersFor(text) + text);
  const Instruction& result = *module.entry->root->operand(0);
  std::string drawn(result.shape.element_count().value(), '.');
  for (const int64_t offset :
       Sparsity(module).Of(result).List(result.shape.element_count().value()))
    drawn[offset] = '*';
  return drawn;
}

TEST(Sparsity, TakesZeroTimesAnythingForZeroOnlyUnderFastMath) {
  EXPECT_EQ(Drawn("y = sine(xe)"), ".*...");
  EXPECT_EQ(Drawn("y = sine(xe)", /*is_fast=*/false), "*****");
  EXPECT_EQ(Drawn("y = cosine(xe)"), "*****");
  const std::string padded =
      "s = f32[2] slice(x), slice={[0:2]} p = f32[5] pad(s, zero), padding=1_2 ";
  EXPECT_EQ(Drawn(padded + "c = f32[5] constant({1, 2, 3, 4, 5}) y = multiply(p, c)", false),
            ".**..");
  EXPECT_EQ(Drawn(padded + "c = f32[5] constant({1, 2, 3, 4, inf}) y = multiply(p, c)", false),
            "*****");
  EXPECT_EQ(Drawn(padded + "y = divide(p, x)", false), "*****");
  EXPECT_EQ(Drawn(padded + "y = divide(p, x)"), ".**..");
}

TEST(Sparsity, FollowsMovesWindowsAndProducts) {
  EXPECT_EQ(Drawn("y = reverse(xe), dimensions={0}"), "...*.");
  EXPECT_EQ(Drawn("y = f32[9] pad(xe, zero), padding=0_0_1"), "..*......");
  EXPECT_EQ(Drawn("y = f32[3] dynamic-slice(xe, k), dynamic_slice_sizes={3}"), "**.");
  EXPECT_EQ(Drawn("y = f32[5] reduce-window(xe, zero), window={size=5 pad=4_0}, to_apply=add_f32"),
            ".****");
  EXPECT_EQ(Drawn(R"(i = s32[4] constant({1, 4, -7, 1})
      y = f32[4] gather(xe, i), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0},
          index_vector_dim=1, slice_sizes={1})"),
            "*..*");
  EXPECT_EQ(Drawn(R"(m = f32[3,5] constant({{1, 0, 1, 1, 1}, {0, 2, 0, 0, 0}, {0, 0, 0, 3, 0}})
      y = f32[3] dot(m, xe), lhs_contracting_dims={1}, rhs_contracting_dims={0})"),
            ".*.");
}

std::string ShiftingLoop(const std::string& limit) {
  return R"(test { s = (s32[], s32[], f32[5]) parameter(0)  i = get-tuple-element(s), index=0
        n = )" +
         limit + R"(  r = compare(i, n), direction=LT }
      step { s = (s32[], s32[], f32[5]) parameter(0)  i = get-tuple-element(s), index=0
        n = get-tuple-element(s), index=1  v = get-tuple-element(s), index=2
        one = s32[] constant(1)  j = add(i, one)  zero = f32[] constant(0)
        w = f32[5] reduce-window(v, zero), window={size=2 pad=1_0}, to_apply=add_f32
        r = tuple(j, n, w) })";
}

TEST(Sparsity, FollowsLoopsForTheirTripsOrUntilTheySettle) {
  const std::string body =
      R"(first = s32[] constant(0)  three = s32[] constant(3)  few = and(k, three)
      s = tuple(first, few, xe)  w = while(s), condition=test, body=step
      y = get-tuple-element(w), index=2)";
  EXPECT_EQ(Drawn(body, true, ShiftingLoop("s32[] constant(2)")), ".***.");
  EXPECT_EQ(Drawn(body, true, ShiftingLoop("get-tuple-element(s), index=1")), ".****");
}

TEST(Coloring, GivesABandAsManyColorsAsItIsWide) {
  std::vector<Nonzero> band;
  for (int64_t row = 0; row < 5; ++row)
    band.insert(band.end(), {{row, row}, {row, row + 1}, {row, row + 2}});
  EXPECT_THAT(ColorColumns(band, 7, 3)->colors, ElementsAre(0, 1, 2, 0, 1, 2, 0));
  EXPECT_FALSE(ColorColumns(band, 7, 2));
}

int64_t LargestComputedArray(const Module& module) {
  int64_t largest = 0;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (IsElementwise(op->opcode)) largest = std::max(largest, op->shape.element_count().value());
    }
  }
  return largest;
}

TEST(CompressDirections, LeavesAChainADirectionForEachDiagonal) {
  EXPECT_EQ(LargestComputedArray(Optimized(ChainJacobian(67))), 3 * 67);
  EXPECT_EQ(LargestComputedArray(Optimized(ChainJacobian(67, /*is_fast=*/false))), 67 * 67);
}

TEST(SparseResults, NeverMakeTheWholeMatrix) {
  constexpr int64_t kLength = 30011;
  Module module = ParseAndVerify(ChainJacobian(kLength));
  SparseResults results = {{0, {}}};
  Diagnostics warnings;
  ASSERT_EQ(llvm::toString(Optimize(module, {{}, /*verify_each=*/true, false, &results}, warnings)),
            "");
  EXPECT_EQ(results[0].nonzeros(), 3 * kLength - 2);
  EXPECT_THAT(llvm::ArrayRef<int64_t>(results[0].row_indices).take_front(5),
              ElementsAre(0, 1, 0, 1, 2));
  std::vector<int64_t> sizes;
  for (const auto& op : module.entry->instructions)
    sizes.push_back(op->shape.is_array() ? op->shape.element_count().value() : 0);
  EXPECT_THAT(sizes, Each(testing::Le(3 * (kLength + 2))));
}

TEST(SparseResults, KeepOneTriangleOfALargeMatrix) {
  std::string hlo = ChainJacobian(1001);
  hlo.replace(hlo.rfind("ROOT"), 4, "");
  hlo.insert(hlo.rfind('}'), R"(is_upper = compare(row, column), direction=LE
      zeros = f64[1001,1001] broadcast(zero), dimensions={}  ROOT upper = select(is_upper, jacobian, zeros))");
  Module module = ParseAndVerify(hlo);
  SparseResults results = {{0, {}}};
  Diagnostics warnings;
  ASSERT_EQ(llvm::toString(Optimize(module, {{}, /*verify_each=*/true, false, &results}, warnings)),
            "");
  EXPECT_EQ(results[0].nonzeros(), 2 * 1001 - 1);
  EXPECT_EQ(Count(module, Opcode::kSelect), 0);
}

}  // namespace
}  // namespace hlo2cpp

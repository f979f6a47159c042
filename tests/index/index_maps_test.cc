#include "compiler/index/index_maps.h"

#include <gmock/gmock.h>

#include <string>

#include "llvm/ADT/StringExtras.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;

Module WithRoot(const std::string& root) {
  return ParseAndVerify(R"(
    sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = add(a, b) }
    ENTRY main {
      x = f32[5,7] parameter(0)
      y = f32[3,7] parameter(1)
      s = f32[] parameter(2)
      at = s32[] parameter(3)
      rows = s32[4] parameter(4)
      far = s32[] constant(99)
      ROOT r = )" + root +
                        "\n}");
}

// What the root reads of an operand for its element [i,j,k]. Its inner variables are p and q.
std::string Reads(const std::string& root, size_t operand = 0) {
  const Module module = WithRoot(root);
  const Instruction& op = *module.entry->root;
  const Access access = OperandAccess(op, operand, VariablePosition(SizesOf(op)),
                                      VariablePosition(InnerSizes(op), 3));
  const auto name = [](VariableId id) { return std::string(1, "ijkpq"[id]); };
  std::vector<std::string> indices;
  for (const Index& index : access.position) indices.push_back(index.ToString(name));
  std::string text = "[" + llvm::join(indices, ", ") + "]";
  for (const auto& [index, range] : access.conditions) {
    text +=
        " if " + index.ToString(name) + " in " + range.min.ToString() + ".." + range.max.ToString();
  }
  return text;
}

TEST(IndexMaps, RearrangementsHaveNoConditions) {
  EXPECT_EQ(Reads("transpose(x), dimensions={1,0}"), "[j, i]");
  EXPECT_EQ(Reads("reverse(x), dimensions={1}"), "[i, 6 - j]");
  EXPECT_EQ(Reads("slice(x), slice={[1:4], [2:7:2]}"), "[i + 1, j * 2 + 2]");
  EXPECT_EQ(Reads("f32[5,3,7] broadcast(x), dimensions={0,2}"), "[i, k]");
  EXPECT_EQ(Reads("f32[35] reshape(x)"), "[i / 7, i % 7]");
}

TEST(IndexMaps, WhatMayLieOutsideIsClampedAndConditional) {
  EXPECT_EQ(Reads("pad(x, s), padding=2_1x-1_0"),
            "[rt::ClampIndex(i - 2, 0, 4), j + 1] if i - 2 in 0..4");
  EXPECT_EQ(Reads("pad(x, s), padding=0_0x0_0_2"), "[i, j / 3] if j % 3 in 0..0");
  EXPECT_EQ(Reads("concatenate(x, y), dimensions={0}", 1),
            "[rt::ClampIndex(i - 5, 0, 2), j] if i - 5 in 0..2");
  EXPECT_EQ(Reads("dynamic-update-slice(x, y, at, at)", 1),
            "[rt::ClampIndex(i - p, 0, 2), j] if i - p in 0..2");
}

TEST(IndexMaps, InnerVariablesWalkWhatIsReduced) {
  EXPECT_EQ(Reads("reduce(x, s), dimensions={0}, to_apply=sum"), "[p, i]");
  EXPECT_EQ(Reads("dot(x, y), lhs_contracting_dims={1}, rhs_contracting_dims={1}", 1), "[j, p]");
  EXPECT_EQ(Reads("reduce-window(x, s), window={size=2x3 stride=3x1 rhs_dilate=1x2}, to_apply=sum"),
            "[i * 3 + p, q * 2 + j]");
}

TEST(IndexMaps, StartsAreAddedToWindows) {
  EXPECT_EQ(Reads("f32[2,7] dynamic-slice(x, at, at), dynamic_slice_sizes={2,7}"), "[i + p, j]");
  const std::string gather =
      "f32[4,7] gather(x, rows), offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0}, "
      "index_vector_dim=1, slice_sizes={1,7}";
  EXPECT_EQ(Reads(gather), "[p, j]");
  EXPECT_EQ(Reads(gather, 1), "[i]");
}

TEST(IndexMaps, ConstantStartsAreClamped) {
  // The second start can only be 0.
  EXPECT_THAT(*ConstantStarts(*WithRoot("dynamic-update-slice(x, y, far, at)").entry->root),
              ElementsAre(2, 0));
  EXPECT_FALSE(ConstantStarts(*WithRoot("dynamic-update-slice(x, y, at, far)").entry->root));
}

}  // namespace
}  // namespace hlo2cpp

// Modules with `?` in their types, written as JAX and torch-mlir write them.
#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/sizes.h"
#include "gmock/gmock.h"
#include "tests/stablehlo/reading.h"

namespace hlo2cpp {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// JAX's `a // b`.
constexpr const char* kFloorDivide = R"(
func.func private @floor_divide(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %q = stablehlo.divide %a, %b : tensor<i32>
  %r = stablehlo.remainder %a, %b : tensor<i32>
  %sa = stablehlo.sign %a : tensor<i32>
  %sb = stablehlo.sign %b : tensor<i32>
  %differ = stablehlo.compare NE, %sa, %sb : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %inexact = stablehlo.compare NE, %r, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %both = stablehlo.and %differ, %inexact : tensor<i1>
  %less = stablehlo.subtract %q, %one : tensor<i32>
  %floor = stablehlo.select %both, %less, %q : tensor<i1>, tensor<i32>
  return %floor : tensor<i32>
})";

// A function of the vectors `%x` and `%w`, whose sizes are `%dx` and `%dw`, and `%sx` and `%sw` as
// shapes. `quoted` has their shapes as JAX's messages give them. `body` gives `%y`.
std::string Export(const std::string& quoted, const std::string& body,
                   const std::string& type = "tensor<?xi32>") {
  return "func.func @main(%x: tensor<?xi32>, %w: tensor<?xi32>) -> " + type + R"( {
  %c0 = stablehlo.constant dense<0> : tensor<i32>
  %c1 = stablehlo.constant dense<1> : tensor<i32>
  %c3 = stablehlo.constant dense<3> : tensor<i32>
  %v0 = stablehlo.constant dense<0> : tensor<1xi32>
  %v1 = stablehlo.constant dense<1> : tensor<1xi32>
  %dx = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
  %dw = stablehlo.get_dimension_size %w, dim = 0 : (tensor<?xi32>) -> tensor<i32>
  %sx = stablehlo.reshape %dx : (tensor<i32>) -> tensor<1xi32>
  %sw = stablehlo.reshape %dw : (tensor<i32>) -> tensor<1xi32>
  %some = stablehlo.compare GE, %dx, %c1 : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%some) {has_side_effect = true, error_message = )" +
         "\"Using the following polymorphic shapes specifications: " + quoted +
         ".\"} : (tensor<i1>) -> ()\n" + body + "\nreturn %y : " + type + "\n}" + kFloorDivide;
}

std::string OfTwoSizes(const std::string& body, const std::string& type = "tensor<?xi32>") {
  return Export("args[0].shape = (n,),args[1].shape = (m,)", body, type);
}

std::string Assertion(const std::string& comparison, const std::string& message = "") {
  return "%p = stablehlo.compare " + comparison + " : (tensor<i32>, tensor<i32>) -> tensor<i1>\n" +
         "stablehlo.custom_call @shape_assertion(%p) {error_message = \"" + message +
         "\"} : (tensor<i1>) -> ()\n";
}

constexpr const char* kNegate = "%y = stablehlo.negate %x : tensor<?xi32>";

std::string Header(const Module& module) {
  return llvm::StringRef(Print(module)).split('\n').first.split(", ").second.str();
}

// The first result, where each argument counts from 1.
std::string ResultAt(const Module& module, const SizeValues& sizes) {
  const Module fixed = AtSizes(module, sizes);
  EXPECT_THAT(fixed.size_assertions, IsEmpty());
  std::vector<Literal> arguments;
  for (const Shape& shape : ArgumentShapes(fixed)) {
    Literal& argument = arguments.emplace_back(shape);
    for (int64_t i = 0; i < argument.size(); ++i) argument.SetBits(i, i + 1);
  }
  return Results(fixed, arguments)[0];
}

TEST(SymbolicSizes, ArgumentsHaveTheShapesThatJaxQuotes) {
  const Module module =
      Read(Export("args[0].shape = (2*a + b^2 + 1,),args[1]['w'].shape = (b,)", kNegate));
  EXPECT_EQ(Header(module), "hlo2cpp_sizes={a, b}");
  EXPECT_EQ(module.entry->parameters[0]->shape.ToString(), "s32[b*b + 2*a + 1]");
  EXPECT_EQ(ResultAt(module, {{"a", 1}, {"b", 1}}), "{-1, -2, -3, -4}");
}

TEST(SymbolicSizes, WithoutAUsableQuotationEachSizeIsAVariable) {
  for (const char* quoted : {"", "args[0].shape = (n,)", "args[0].shape = (n, 2),b.shape = (n,)"})
    EXPECT_EQ(Header(Read(Export(quoted, kNegate))), "hlo2cpp_sizes={x_dim0, w_dim0}");
}

TEST(SymbolicSizes, AssertionsBecomeRangesWhereTheyCan) {
  EXPECT_EQ(Header(Read(OfTwoSizes(Assertion("GT, %dx, %c3") + kNegate))),
            "hlo2cpp_sizes={4 <= n, m}");
  EXPECT_EQ(Header(Read(OfTwoSizes(Assertion("LE, %dw, %c3") + kNegate))),
            "hlo2cpp_sizes={n, m <= 3}");
  EXPECT_EQ(Header(Read(OfTwoSizes(
                Assertion("GE, %dx, %dw", "the symbolic shape constraint n >= m. Expected {0}") +
                kNegate))),
            "hlo2cpp_sizes={n, m}, hlo2cpp_size_assertions={m <= n \"for the constraint n >= m\"}");
}

TEST(SymbolicSizes, FloorDivisionOfANegativeSizeHasItsSimplestForm) {
  const Module module = Read(OfTwoSizes(R"(
    %d = stablehlo.subtract %dx, %c3 : tensor<i32>
    %q = call @floor_divide(%d, %c3) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %count = stablehlo.add %q, %c1 : tensor<i32>
    %s = stablehlo.reshape %count : (tensor<i32>) -> tensor<1xi32>
    %y = stablehlo.dynamic_broadcast_in_dim %q, %s, dims = []
        : (tensor<i32>, tensor<1xi32>) -> tensor<?xi32>)"));
  EXPECT_EQ(module.entry->root->shape.ToString(), "s32[floordiv(n, 3)]");
  EXPECT_TRUE(module.entry->root->operand(0)->Is(Opcode::kSize));
  EXPECT_EQ(ResultAt(module, {{"n", 2}, {"m", 1}}), "{}");
  EXPECT_EQ(ResultAt(module, {{"n", 7}, {"m", 1}}), "{1, 1}");
}

TEST(SymbolicSizes, ArithmeticThatOverflowsRunsAsWritten) {
  const Module module = Read(OfTwoSizes(R"(
    %big = stablehlo.constant dense<1000000000> : tensor<i32>
    %product = stablehlo.multiply %dx, %big : tensor<i32>
    %y = stablehlo.divide %product, %big : tensor<i32>)",
                                        "tensor<i32>"));
  EXPECT_EQ(ResultAt(module, {{"n", 2}, {"m", 1}}), "2");
  EXPECT_EQ(ResultAt(module, {{"n", 3}, {"m", 1}}), "-1");
}

TEST(SymbolicSizes, SizesThatMustBeEqualAreAssertedToBe) {
  const Module module = Read(OfTwoSizes("%y = stablehlo.add %x, %w : tensor<?xi32>"));
  EXPECT_THAT(Header(module), HasSubstr("{m == n \"for the add"));
  EXPECT_EQ(ResultAt(module, {{"n", 3}, {"m", 3}}), "{2, 4, 6}");

  const Module broadcast = Read(OfTwoSizes(
      "%y = chlo.broadcast_add %c3, %w : (tensor<i32>, tensor<?xi32>) -> tensor<?xi32>"));
  EXPECT_THAT(broadcast.size_assertions, IsEmpty());
  EXPECT_EQ(ResultAt(broadcast, {{"n", 1}, {"m", 2}}), "{4, 5}");
}

TEST(SymbolicSizes, ASliceFromARunTimeStartIsADynamicSlice) {
  const Module module = Read(OfTwoSizes(R"(
    %last = stablehlo.reduce(%w init: %c0) applies stablehlo.maximum across dimensions = [0]
        : (tensor<?xi32>, tensor<i32>) -> tensor<i32>
    %start = stablehlo.reshape %last : (tensor<i32>) -> tensor<1xi32>
    %room = stablehlo.subtract %sx, %sw : tensor<1xi32>
    %first = stablehlo.clamp %v0, %start, %room : tensor<1xi32>
    %limit = stablehlo.add %first, %sw : tensor<1xi32>
    %y = stablehlo.real_dynamic_slice %x, %first, %limit, %v1
        : (tensor<?xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xi32>)"));
  EXPECT_THAT(Print(module), AllOf(HasSubstr("dynamic-slice("), Not(HasSubstr("clamp("))));
  EXPECT_EQ(ResultAt(module, {{"n", 7}, {"m", 2}}), "{3, 4}");
  EXPECT_EQ(ResultAt(module, {{"n", 4}, {"m", 3}}), "{2, 3, 4}");
}

TEST(SymbolicSizes, RegionsSeeSizesAndBranchesAgreeOnThem) {
  const Module module = Read(OfTwoSizes(R"(
    %long = stablehlo.compare GT, %dx, %c3 : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %y = "stablehlo.if"(%long) ({
      stablehlo.return %x : tensor<?xi32>
    }, {
      %all = stablehlo.dynamic_broadcast_in_dim %dw, %sx, dims = []
          : (tensor<i32>, tensor<1xi32>) -> tensor<?xi32>
      stablehlo.return %all : tensor<?xi32>
    }) : (tensor<i1>) -> tensor<?xi32>)"));
  EXPECT_EQ(ResultAt(module, {{"n", 2}, {"m", 9}}), "{9, 9}");
  EXPECT_EQ(ResultAt(module, {{"n", 4}, {"m", 9}}), "{1, 2, 3, 4}");
}

TEST(SymbolicSizes, WhatCannotBeSymbolicIsRefusedByName) {
  const std::string slice =
      " : (tensor<?xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> "
      "tensor<?xi32> loc(\"model.py\":7:1)";
  const std::pair<std::string, std::string> cases[] = {
      {"%y = stablehlo.real_dynamic_slice %x, %v0, %sx, %sw" + slice,
       "'stablehlo.real_dynamic_slice' has the strides {m}, which must be the same at all sizes"},
      {"%y = stablehlo.real_dynamic_slice %x, %v0, %sx, %sw" + slice, "comes from 'model.py:7'"},
      {"%s = stablehlo.slice %x [0:1] : (tensor<?xi32>) -> tensor<1xi32>\n"
       "%y = stablehlo.dynamic_iota %s, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>",
       "'stablehlo.dynamic_iota' takes its sizes at run time"},
      {"%y = stablehlo.iota dim = 0 : tensor<?xi32>", "does not say what sizes its result has"},
      {"%y = stablehlo.custom_call @mine(%x) : (tensor<?xi32>) -> tensor<?xi32>",
       "does not say what sizes its result has"},
      {"%s = stablehlo.negate %sx : tensor<1xi32>\n"
       "%y = stablehlo.dynamic_iota %s, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>",
       "cannot give the sizes {-n}"},
      {Assertion("LT, %dx, %c0", "never") + kNegate, "fails at all sizes: 'never'"},
  };
  for (const auto& [body, error] : cases) EXPECT_THAT(Refusal(OfTwoSizes(body)), HasSubstr(error));
}

}  // namespace
}  // namespace hlo2cpp

// The text and the shape rules of modules whose sizes are chosen at run time.
#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/hlo/verify/size_assertions.h"
#include "gmock/gmock.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string ErrorOf(const std::string& text) {
  llvm::Expected<Module> module = ParseModule(text);
  return llvm::toString(module ? Verify(*module) : module.takeError());
}

// A module whose line 2 is `r = definition`.
std::string WithRoot(const std::string& definition) {
  return "HloModule m, hlo2cpp_sizes={n <= 40, 2 <= k <= 9} "
         "sum { a = f32[] parameter(0) b = f32[] parameter(1) c = add(a, b) } "
         "main { x = f32[n,5] parameter(0) v = f32[k] parameter(1) s = f32[] parameter(2) "
         "i = s32[] parameter(3) ids = s32[k,1] parameter(4) image = f32[1,n,3] parameter(5) "
         "taps = f32[k,3,2] parameter(6)\nr = " +
         definition + "\n}";
}

std::vector<std::string> ImpliedBy(const std::string& text) {
  Module module = ParseAndVerify(text);
  llvm::cantFail(AddImpliedSizeAssertions(module));
  std::vector<std::string> lines;
  for (const SizeAssertion& each : module.size_assertions)
    lines.push_back(each.lhs.ToString() + " <= " + each.rhs.ToString() + " " + each.reason);
  return lines;
}

// As the printer writes them.
constexpr const char* kInferable[] = {
    "f32[n - 1,2] slice(x), slice={[1:n], [0:5:3]}",
    "f32[floordiv(n + 2, 3),5] slice(x), slice={[0:n:3], [0:5]}",
    "f32[k + 2*n - 2,5] pad(x, s), padding=(k - 1)_0_1x0_0",
    "f32[n,n + 4] pad(x, s), padding=0_0x-1_(n)",
    "f32[2*n,5] concatenate(x, x), dimensions={0}",
    "f32[n,n] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={1}",
    "f32[k,2] dynamic-slice(x, i, i), dynamic_slice_sizes={k,2}",
    "(f32[k - 1], s32[k - 1]) topk(v), k=k - 1",
    "f32[n,5] reduce-window(x, s), window={size=(n)x1 pad=(n - 1)_0x0_0}, to_apply=sum",
    "f32[max(n - 2, 0),5] reduce-window(x, s), window={size=3x1}, to_apply=sum",
    "f32[1,floordiv(n + 1, 2),2] convolution(image, taps), window={size=(k) stride=2 "
    "pad=0_(k - 1)}, dim_labels=b0f_0io->b0f",
    "f32[k,n] gather(x, ids), offset_dims={1}, collapsed_slice_dims={1}, start_index_map={1}, "
    "index_vector_dim=1, slice_sizes={n,1}",
};

TEST(SymbolicSizes, ShapesAreInferredAndPrinted) {
  for (const llvm::StringRef line : kInferable) {
    const size_t opcode = line.rfind(' ', line.find('(', line.find("] ") + 1));
    const size_t start = line.front() == '(' ? line.find(") ") + 1 : opcode;
    for (const llvm::StringRef text : {line, line.substr(start)})
      EXPECT_EQ(Print(*ParseAndVerify(WithRoot(text.str())).entry->root), "r = " + line.str());
  }
}

TEST(SymbolicSizes, InferredShapesAreThoseOfTheStaticRules) {
  for (const char* line : kInferable) {
    Module module = ParseAndVerify(WithRoot(line));
    llvm::cantFail(AddImpliedSizeAssertions(module));
    for (const int64_t n : {1, 2, 3, 7, 40}) {
      const Module fixed = AtSizes(module, {{"n", n}, {"k", 3}});
      EXPECT_EQ(llvm::errorToBool(Verify(fixed)), !fixed.size_assertions.empty()) << line << n;
    }
  }
}

TEST(SymbolicSizes, ExpressionsHaveTheirUsualMeaning) {
  const std::pair<const char*, int64_t> cases[] = {
      {"2*n+1", 15},   {"n-k - 1", 3},           {"- n + 2 * (k + 1)^2", 25},
      {"n*-k", -21},   {"floordiv(k-n, 3)", -2}, {"mod(k - n, k)", 2},
      {"min(n,k)", 3}, {"max(n - 9, -1)", -1},
  };
  for (const auto& [text, value] : cases) {
    const Module module =
        ParseAndVerify(WithRoot(std::string("s32[] size(), value={") + text + "}"));
    const Extent size = module.entry->root->Get<SizeValue>().extent;
    EXPECT_EQ(size.Evaluate({{"n", 7}, {"k", 3}}), value) << text;
    EXPECT_EQ(ParseAndVerify(Print(module)).entry->root->Get<SizeValue>().extent, size) << text;
  }
}

TEST(SymbolicSizes, TheHeaderIsPrintedAsItIsRead) {
  const std::string header =
      "HloModule m, hlo2cpp_sizes={a, 4 <= b, c <= 8, 2 <= max <= 3}, "
      "hlo2cpp_size_assertions={max <= a - 1 \"for \\\"x\\\"\", a*b == c}\n";
  EXPECT_THAT(Print(ParseAndVerify(header + "main { x = f32[a,max] parameter(0) }")),
              testing::StartsWith(header));
}

TEST(SymbolicSizes, BadSizesAreRefusedWithTheirPlace) {
  const std::pair<std::string, std::string> cases[] = {
      {"f32[q] iota(), iota_dimension=0", "2:9: error: expected a number or one of the module's"},
      {"f32[n +] iota(), iota_dimension=0", "2:9: error: expected a size, found ']'"},
      {"f32[-n] iota(), iota_dimension=0", "2:9: error: a dimension's size cannot be negative"},
      {"f32[pow(n, 2)] iota(), iota_dimension=0", "but not 'pow'"},
      {"f32[floordiv(n, 0)] iota(), iota_dimension=0", "divided by 0"},
      {"f32[mod(n, k - n)] iota(), iota_dimension=0", "which may be below 1"},
      {"f32[(n + k + 1)^99] iota(), iota_dimension=0", "too large or too complicated"},
      {"f32[99999999*99999999*n] iota(), iota_dimension=0", "too large or too complicated"},
      {"f32[" + std::string(999, '(') + "] iota()", "nests more than 64 deep"},
      {"f32[n+1,n+1,n+1,n+1,n+1,k+1,k+1,k+1,k+1] iota(), iota_dimension=0", "too complicated"},
      {"f32[n] constant({1})", "a constant's sizes must be numbers"},
      {"f32[] size(), value={n}", "but gives an integer scalar"},
      {"f32[k,5] negate(x)", "is declared as f32[k,5], but gives f32[n,5]"},
      {"f32[5*k] reshape(x)", "turns 5*n elements into 5*k"},
      {"slice(x), slice={[0:n + 1], [0:5]}", "takes [0:n + 1] of dimension 0"},
      {"pad(v, s), padding=0_0_(n)", "interior padding must be a number"},
      {"reduce-window(v, s), window={size=1 stride=(n)}, to_apply=sum", "stride must be a number"},
  };
  for (const auto& [line, error] : cases) EXPECT_THAT(ErrorOf(WithRoot(line)), HasSubstr(error));

  const std::pair<std::string, std::string> headers[] = {
      {"{n, n}", "size 'n' is listed twice"},
      {"{0 <= n}", "not a range within 1 to"},
      {"{5 <= n <= 4}", "goes from 5 to 4"},
      {"{n.1}", "expected the name of a size"},
      {"{n}, hlo2cpp_size_assertions={n > 1}", "expected '<=' or '=='"},
  };
  for (const auto& [sizes, error] : headers) {
    EXPECT_THAT(ErrorOf("HloModule m, hlo2cpp_sizes=" + sizes + " main { x = f32[] parameter(0) }"),
                HasSubstr(error));
  }
}

TEST(SymbolicSizes, WhatARuleCannotProveIsAsserted) {
  EXPECT_THAT(ImpliedBy(WithRoot("slice(x), slice={[1:n], [0:5]}")), IsEmpty());
  EXPECT_THAT(ImpliedBy(WithRoot("slice(x), slice={[0:k], [0:5]}, "
                                 "metadata={source_file=\"model.py\" source_line=12}")),
              ElementsAre("k <= n for the slice at model.py:12"));
  EXPECT_THAT(ImpliedBy(WithRoot("pad(x, s), padding=-3_0x0_0")),
              ElementsAre("0 <= n - 3 for the pad 'r'"));
  EXPECT_THAT(ImpliedBy(WithRoot("f32[n - 1] parameter(7)")),
              ElementsAre("1 <= n - 1 so that the argument 'r' is not empty"));
}

TEST(SymbolicSizes, AnArrayMayBeTooLargeOnlyAtTheBounds) {
  Module module =
      ParseAndVerify("HloModule m, hlo2cpp_sizes={n} main { x = f32[n,n,n] parameter(0) }");
  SubstituteSizes(module, [](Extent) { return Extent::Variable("n", 1, 100000); });
  EXPECT_THAT(llvm::toString(AddImpliedSizeAssertions(module)), HasSubstr("too large"));
}

}  // namespace
}  // namespace hlo2cpp

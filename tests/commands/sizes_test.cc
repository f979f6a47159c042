// --bound and --size on the command line.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compiler/arrays/array_files.h"
#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "compiler/commands/running/trial_sizes.h"
#include "llvm/Support/JSON.h"
#include "tests/commands/command_line.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Literal Counting(int64_t count) {
  Literal array(Shape(ElementType::kS32, {count}));
  for (int64_t i = 0; i < count; ++i) array.SetBits(i, i);
  return array;
}

class Sizes : public CommandLine {
 protected:
  void SetUp() override {
    CommandLine::SetUp();
    WriteModule("odd.hlo", "n", R"(x = s32[2*n + 1] parameter(0)
        ROOT y = slice(x), slice={[1:2*n + 1:2]})");
  }

  void WriteModule(const std::string& file, const std::string& sizes, const std::string& body,
                   const std::string& assertions = "") const {
    Write(file, "HloModule m, hlo2cpp_sizes={" + sizes + "}" +
                    (assertions.empty() ? "" : ", hlo2cpp_size_assertions={" + assertions + "}") +
                    "\nENTRY main {\n" + body + "\n}\n");
  }

  std::string Refusal(const std::string& arguments, int status = 1) const {
    EXPECT_EQ(Hlo2cpp(arguments), status) << arguments;
    return Messages();
  }
};

TEST_F(Sizes, FlagsThatCannotBeMetAreExplained) {
  EXPECT_THAT(Refusal("odd.hlo -o m.cc"), AllOf(HasSubstr("--bound n=N"), HasSubstr("--size n=N")));
  EXPECT_THAT(Refusal("odd.hlo -o m.cc --bound n=5,k=3"),
              HasSubstr("--bound k=3 names no size; the module has 'n'"));
  EXPECT_THAT(Refusal("add.hlo -o m.cc --size n=3"), HasSubstr("the module has none"));
  EXPECT_THAT(Refusal("odd.hlo -o m.cc --bound n=0"), HasSubstr("'n' to be at least 1"));
  EXPECT_THAT(Refusal("odd.hlo -o m.cc --bound n=5 --size n=3", 2), HasSubstr("has both"));
  EXPECT_THAT(Refusal("odd.hlo -o m.cc --bound n=5,n=6", 2), HasSubstr("'n' twice"));
  for (const std::string bad : {"n", "n=-1", "n=2147483648", "=3", "n=1e3"})
    EXPECT_THAT(Refusal("odd.hlo -o m.cc --bound " + bad, 2), HasSubstr("needs NAME=N"));
  EXPECT_THAT(Refusal("inspect odd.hlo --bound n=5 --size n=6"), HasSubstr("'n' cannot be 6"));

  WriteModule("tied.hlo", "a, b <= 9", "ROOT x = s32[a,b] parameter(0)", R"(a <= b "why")");
  EXPECT_THAT(Refusal("tied.hlo -o m.cc --bound a=5 --size b=4"),
              HasSubstr("--bound a=5 --size b=4 breaks the assertion a <= b (why)"));
  EXPECT_THAT(Refusal("tied.hlo -o m.cc --bound a=5,b=10"), HasSubstr("'b' to be at most 9"));
}

TEST_F(Sizes, WhatOutlastsARunNeedsAFixedShape) {
  WriteModule("keep.hlo", "N", "x.1 = f32[N,2] parameter(0)  ROOT x = negate(x.1)");
  Write("x.npy", ToNpy(Literal(Shape(ElementType::kF32, {4, 2}))));
  for (const std::string flag : {"--state x", "--bind x", "--constant x=x.npy", "--sparse x"}) {
    EXPECT_THAT(Refusal("keep.hlo -o m.cc --bound N=4 " + flag),
                AllOf(HasSubstr("'x', f32[N,2], cannot be"), HasSubstr("--size N=VALUE")));
    EXPECT_EQ(Hlo2cpp("keep.hlo -o m.cc --size N=4 " + flag), 0) << Messages();
  }
  EXPECT_THAT(Read("m.h") + Read("m.cc") + Read("m_runtime.h"),
              AllOf(Not(HasSubstr("m_set_size")), Not(HasSubstr("Sizes"))));
}

TEST_F(Sizes, VariablesOfOneNameAreOneAndShapeRulesRaiseTheirLeastValues) {
  WriteModule("head.hlo", "class, n",
              "x = s32[class,n] parameter(0)  ROOT y = slice(x), slice={[0:1], [0:3]}");
  ASSERT_EQ(Hlo2cpp("odd.hlo head.hlo -o m.cc --bound n=8,class=2"), 0) << Messages();
  EXPECT_THAT(Read("m.h"), AllOf(HasSubstr("  M_SIZE_N,\n  M_SIZE_CLASS_,\n  M_NUM_SIZES"),
                                 HasSubstr("#define M_LEAST_N 3\n"), HasSubstr("s32[2*n + 1]")));
  EXPECT_THAT(Refusal("odd.hlo head.hlo -o m.cc --bound n=2,class=2"),
              AllOf(HasSubstr("breaks the assertion 3 <= n"), HasSubstr("the module 'head'")));
  Write("set_size.hlo", Read("odd.hlo"));
  EXPECT_THAT(Refusal("odd.hlo set_size.hlo -o m.cc --bound n=2", 2), HasSubstr("'SetSize'"));
}

TEST_F(Sizes, ConvertKeepsThemAndInspectShowsThem) {
  ASSERT_EQ(Hlo2cpp("convert odd.hlo -o again.hlo"), 0) << Messages();
  ASSERT_EQ(Hlo2cpp("inspect again.hlo --bound n=1000 --size n=10"), 0) << Messages();
  EXPECT_THAT(Messages(), AllOf(HasSubstr("from 1 to 1000"), HasSubstr("s32[2*n + 1] = s32[21]")));
  ASSERT_EQ(Hlo2cpp("inspect again.hlo --bound n=1000 --size n=10 --json"), 0) << Messages();
  const llvm::json::Value report = llvm::cantFail(llvm::json::parse(Messages()));
  const llvm::json::Object& all = *report.getAsObject();
  EXPECT_EQ(*all.getNumber("bytes"), 100 * *all.getObject("at_sizes")->getNumber("bytes"));
}

TEST_F(Sizes, RunTakesThemFromItsInputs) {
  for (const int64_t count : {7, 8, 23})
    Write(std::to_string(count) + ".npz", MakeZip({{"x.npy", ToNpy(Counting(count))}}));
  const std::string run = "run odd.hlo -o out.npz --bound n=10 --inputs ";
  EXPECT_THAT(Refusal(run + "8.npz"), HasSubstr("fits no 'n' from 1 to its bound, 10"));
  EXPECT_THAT(Refusal(run + "23.npz"), HasSubstr("is given 23 for its dimension 0"));
  EXPECT_THAT(Refusal(run + "7.npz --size n=4"), HasSubstr("s32[7], not s32[9]"));
  ASSERT_EQ(Hlo2cpp(run + "7.npz"), 0) << Messages();
  const std::string saved = Read("out.npz");
  const Literal y = llvm::cantFail(llvm::cantFail(ListArrays(saved))[0].read(Counting(3).shape()));
  EXPECT_EQ(y.GetInteger(2), 5);
}

TEST_F(Sizes, VerifyTriesTheExampleAndThenOtherSizes) {
  Literal y = Counting(2);
  for (const int64_t i : {0, 1}) y.SetBits(i, 2 * i + 1);
  Write("odd.npz", MakeZip({{"args/x.npy", ToNpy(Counting(5))}, {"results/y.npy", ToNpy(y)}}));
  ASSERT_EQ(Hlo2cpp("verify odd.hlo --bound n=100"), 0) << Messages();
  EXPECT_THAT(Messages(), AllOf(HasSubstr("Against the results in odd.npz, at n = 2:"),
                                HasSubstr("interpreter, on odd.npz, at n = 1:"),
                                HasSubstr("at n = 31:"), HasSubstr("at n = 100:")));
}

std::vector<std::string> Tried(const LibrarySizes& sizes, const SizeValues& pinned = {}) {
  std::vector<std::string> all;
  for (const SizeValues& values : SizesToTry(sizes, pinned)) all.push_back(sizes.Describe(values));
  return all;
}

TEST(SizesToTry, SatisfyTheAssertions) {
  const Extent n = Extent::Variable("n", 1, 96), k = Extent::Variable("k", 1, 96);
  EXPECT_THAT(Tried({{{"n", n}}, {}}), ElementsAre("n = 1", "n = 5", "n = 29", "n = 69", "n = 96"));
  EXPECT_THAT(Tried({{{"n", n}}, {{Mod(n, 16), 0, true}}}),
              ElementsAre("n = 16", "n = 32", "n = 64", "n = 96"));
  EXPECT_THAT(Tried({{{"n", n}, {"k", k}}, {{k, n}}}, {{"k", 40}}),
              ElementsAre("n = 40, k = 40", "n = 69, k = 40", "n = 96, k = 40"));
}

TEST(Resized, CutsAndRepeatsEachDimension) {
  Literal square(Shape(ElementType::kU8, {2, 2}));
  llvm::copy(std::vector<uint8_t>{1, 2, 3, 4}, square.mutable_bytes().begin());
  EXPECT_THAT(Resized(square, square.shape().WithDims({3, 1})).bytes().vec(), ElementsAre(1, 3, 1));
  EXPECT_THAT(Resized(square, square.shape().WithDims({1, 3})).bytes().vec(), ElementsAre(1, 2, 1));
}

}  // namespace
}  // namespace hlo2cpp

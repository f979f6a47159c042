// The commands that run a module or report on it.
#include <gmock/gmock.h>

#include <cmath>

#include "compiler/arrays/array_files.h"
#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "compiler/commands/verify/comparison.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/JSON.h"
#include "tests/commands/command_line.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kStep[] = R"(HloModule step, input_output_alias={ {0}: (0, {}, may-alias) }
ENTRY main {
  state = f32[2] parameter(0)
  gain = f32[2] parameter(1)
  next = f32[2] subtract(state, gain)
  coarse = bf16[2] convert(gain)
  ROOT all = tuple(next, coarse)
})";

// Fills 40 rows, each the reverse of the one before plus `x`, and multiplies them by `w`.
constexpr char kScan[] = R"(HloModule scan
more {
  s = (s32[], f32[100], f32[100], f32[40,100]) parameter(0)
  i = get-tuple-element(s), index=0
  n = s32[] constant(40)
  ROOT go = compare(i, n), direction=LT
}
body {
  s = (s32[], f32[100], f32[100], f32[40,100]) parameter(0)
  i = get-tuple-element(s), index=0
  x = get-tuple-element(s), index=1
  last = get-tuple-element(s), index=2
  rows = get-tuple-element(s), index=3
  zero = s32[] constant(0)
  one = s32[] constant(1)
  backwards = reverse(last), dimensions={0}
  next = add(backwards, x)
  row = f32[1,100] reshape(next)
  filled = dynamic-update-slice(rows, row, i, zero)
  j = add(i, one)
  ROOT t = tuple(j, x, next, filled)
}
ENTRY main {
  x = f32[100] parameter(0)
  w = f32[100,64] parameter(1)
  zero = s32[] constant(0)
  one = f32[] constant(1)
  ones = f32[40,100] broadcast(one), dimensions={}
  start = tuple(zero, x, x, ones)
  loop = while(start), condition=more, body=body
  rows = get-tuple-element(loop), index=3
  positive = abs(w)
  product = f32[40,64] dot(rows, positive), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  ROOT y = negate(product), metadata={source_file="net.py" source_line=7}
})";

Literal Floats(std::vector<double> values, ElementType type = ElementType::kF32) {
  Literal literal(Shape(type, {static_cast<int64_t>(values.size())}));
  for (int64_t i = 0; i < literal.size(); ++i) literal.SetFloat(i, values[i]);
  return literal;
}

Literal Coarse(std::vector<double> values) { return Floats(std::move(values), ElementType::kBF16); }

class Commands : public CommandLine {
 protected:
  void SetUp() override {
    CommandLine::SetUp();
    Write("step.hlo", kStep);
    Write("scan.hlo", kScan);
  }

  void WriteNpz(const std::string& path,
                const std::vector<std::pair<std::string, Literal>>& arrays) {
    std::vector<ZipInput> members;
    members.reserve(arrays.size());
    for (const auto& [name, array] : arrays) members.push_back({name + ".npy", ToNpy(array)});
    Write(path, MakeZip(members));
  }

  // Under names that are not the module's.
  void Export(double first_result) {
    WriteNpz("step.npz", {{"args/b", Floats({5, 7})},
                          {"args/a", Floats({1, 2})},
                          {"results/0", Floats({first_result, 5})},
                          {"results/1", Coarse({1, 2})}});
  }

  llvm::json::Object Report(const std::string& arguments, int status = 0,
                            const std::string& environment = "") {
    EXPECT_EQ(Hlo2cpp(arguments + " --json >report", environment), status) << Messages();
    return *llvm::cantFail(llvm::json::parse(Read("report"))).getAsObject();
  }

  // The setting of a compiler that first edits the source with sed.
  std::string Saboteur(const std::string& edit) {
    Write("cxx", "for a; do case $a in *.cc) sed -e '" + edit +
                     "' \"$a\" >edited; mv edited \"$a\";; esac; done\n"
                     "exec c++ \"$@\" -O0");
    return "CXX='sh cxx'";
  }
};

double Number(const llvm::json::Object& object, llvm::StringRef key) {
  return *object.getNumber(key);
}

const llvm::json::Object& Item(const llvm::json::Object& object, llvm::StringRef key, size_t i) {
  return *(*object.getArray(key))[i].getAsObject();
}

TEST_F(Commands, RunTakesArgumentsByNameOrOrderAndSavesTheResults) {
  WriteNpz("named.npz", {{"gain", Floats({1, 2})}, {"state", Floats({5, 7})}});
  WriteNpz("numbered.npz", {{"arr_1", Floats({1, 2})}, {"arr_0", Floats({5, 7})}});
  Export(4);
  for (const std::string inputs :
       {"--inputs - <named.npz", "--inputs numbered.npz --bind gain", ""}) {
    std::filesystem::remove(Path("out.npz"));
    ASSERT_EQ(Hlo2cpp("run step.hlo -o out.npz " + inputs), 0) << Messages();
    const std::string bytes = Read("out.npz");
    const std::vector<NamedArray> results = llvm::cantFail(ListArrays(bytes));
    ASSERT_EQ(results.size(), 2U);
    EXPECT_EQ(results[0].name + " " + results[1].name, "next coarse");
    EXPECT_EQ(llvm::cantFail(results[0].read(Floats({0, 0}).shape())), Floats({4, 5}));
    EXPECT_EQ(llvm::cantFail(results[1].read(Coarse({0, 0}).shape())), Coarse({1, 2}));
  }
  EXPECT_THAT(Files(".."), ElementsAre("100% mine", "messages"));
}

TEST_F(Commands, RunSaysWhatIsWrongWithTheInputs) {
  const Literal two = Floats({1, 2});
  const struct {
    std::vector<std::pair<std::string, Literal>> arrays;
    const char* message;
  } failures[] = {
      {{{"gain", two}}, "it lacks 'state'"},
      {{{"gain", two}, {"stat", two}}, "named 'stat'; the module also has 'state'"},
      {{{"gain", two}, {"state", Floats({1})}}, "it holds f32[1], not f32[2]"},
      {{{"arr_0", two}}, "it has 1 argument, but the module takes 2"},
      {{{"arr_0", two}, {"arr_00", two}}, "two values for 'state'"},
      {{{"args/gain", two}, {"args/renamed", two}}, "it has 'gain' in the place of 'state'"},
      {{{"args/0", two}, {"args/1", two}, {"results/0", two}}, "1 result, but the module gives 2"}};
  for (const auto& [arrays, message] : failures) {
    WriteNpz("in.npz", arrays);
    EXPECT_EQ(Hlo2cpp("run step.hlo --inputs in.npz -o out.npz"), 1);
    EXPECT_THAT(Messages(), HasSubstr(message));
  }
  WriteNpz("step.npz", {{"gain", two}});  // Weights, and not an export.
  EXPECT_EQ(Hlo2cpp("run step.hlo -o out.npz"), 1);
  EXPECT_THAT(Messages(), HasSubstr("give them with --inputs"));
}

TEST_F(Commands, RunReportsAModelThatGetsNoMemoryOrNoThreads) {
  if (LLVM_ADDRESS_SANITIZER_BUILD) GTEST_SKIP() << "the sanitizer needs more address space";
  Write("huge.hlo", R"(e {
    i = f32[1048576,1048576] iota(), iota_dimension=0
    spectra = fft(i), fft_type=RFFT, fft_length={1048576}
    y = slice(spectra), slice={[0:1], [0:1]}
  })");
  constexpr char kFourGibibytes[] = "ulimit -v 4194304; ulimit -s 8192;";
  EXPECT_EQ(Hlo2cpp("run huge.hlo -o out.npz", kFourGibibytes), 1);
  EXPECT_THAT(Messages(), HasSubstr("cannot create the model: out of memory"));
  Write("wide.hlo", "e {\n  i = f32[1000000] iota(), iota_dimension=0\n  y = sqrt(i)\n}");
  if (Shell("test $(nproc) -gt 1") != 0) GTEST_SKIP() << "one core gets no threads";
  constexpr char kStacksTooLarge[] = "ulimit -v 4194304; ulimit -s 4194304;";
  EXPECT_EQ(Hlo2cpp("run wide.hlo -o out.npz --threads 2", kStacksTooLarge), 1);
  EXPECT_THAT(Messages(), HasSubstr("cannot create the model: cannot start a thread"));
}

TEST_F(Commands, VerifyTellsAStaleExportFromAFault) {
  Export(4.5);
  const llvm::json::Object report = Report("verify step.hlo --tolerance 0.01", 1);
  EXPECT_EQ(*report.getString("reference"), "file");
  EXPECT_THAT(report.getString("explanation")->str(), HasSubstr("interpreter agrees"));
  const llvm::json::Object& error = *Item(report, "results", 0).getObject("error");
  EXPECT_EQ(Number(error, "absolute"), 0.5);
  EXPECT_EQ(Number(error, "mismatches"), 1);
  EXPECT_EQ(Number(*Item(report, "results", 1).getObject("error"), "absolute"), 0);

  EXPECT_EQ(Hlo2cpp("verify step.hlo --tolerance 0.01 --interpreter"), 0);
  EXPECT_THAT(Messages(), HasSubstr("Against the interpreter, on step.npz"));
  EXPECT_THAT(Messages(), HasSubstr("\nAll results match.\n"));
}

TEST_F(Commands, VerifyJudgesEachResultByItsOwnTypes) {
  Export(4.04);
  const llvm::json::Object report = Report("verify step.hlo", 1);
  EXPECT_EQ(Number(Item(report, "results", 0), "tolerance"), 1e-4);
  EXPECT_EQ(Number(Item(report, "results", 1), "tolerance"), 1.0 / 32);
  EXPECT_EQ(Number(*Item(report, "results", 0).getObject("error"), "mismatches"), 1);
}

TEST_F(Commands, VerifyTakesNoComfortFromAResultThatIsAllNan) {
  Write("roots.hlo", R"(e {
    x = f32[50] parameter(0)
    some = sqrt(x)
    negative = negate(some)
    all = log(negative)
    both = tuple(some, all)
  })");
  const llvm::json::Object report = Report("verify roots.hlo", 1);
  EXPECT_THAT(Messages(), HasSubstr("1 of 2 results held nothing but NaN"));
  EXPECT_FALSE(*report.getBoolean("ok"));
  EXPECT_EQ(Item(report, "results", 0).get("all_nan"), nullptr);
  EXPECT_NE(Item(report, "results", 1).get("all_nan"), nullptr);
}

TEST_F(Commands, VerifyAllowsAResultThatCancelsItsNoiseAndNoMore) {
  Write("zero.hlo", R"(e {
    x = f32[2] parameter(0)
    root = sqrt(x)
    square = multiply(root, root)
    zero = subtract(square, x)
  })");
  WriteNpz("zero.npz", {{"args/x", Floats({2, 3})}, {"results/zero", Floats({2e-7, -3e-7})}});
  EXPECT_EQ(Hlo2cpp("verify zero.hlo"), 0) << Messages();
  EXPECT_THAT(Messages(), HasSubstr("within its rounding noise"));
  WriteNpz("zero.npz", {{"args/x", Floats({2, 3})}, {"results/zero", Floats({0, 2e-5})}});
  EXPECT_EQ(Hlo2cpp("verify zero.hlo"), 1) << Messages();
}

TEST_F(Commands, VerifyNamesAFaultyKernelInALoop) {
  EXPECT_EQ(Hlo2cpp("verify scan.hlo", Saboteur("s/hn::Add(/hn::Sub(/")), 1);
  EXPECT_THAT(Messages(),
              testing::ContainsRegex(
                  "first kernel that diverges is #[0-9]+ loops f32.100.: next backwards"));
  EXPECT_THAT(Messages(), HasSubstr("on call 1, 100 of 100 elements differ"));
}

TEST_F(Commands, VerifyBlamesNoKernelBeforeTheFaultyOne) {
  const llvm::json::Object report =
      Report("verify scan.hlo --bind w --threads 2", 1, Saboteur("s/[a-z]*::Neg[a-z]*(/(/"));
  ASSERT_NE(report.getObject("kernel"), nullptr) << Read("report");
  EXPECT_EQ(*report.getObject("kernel")->getString("source_lines"), "net.py:7");
}

TEST_F(Commands, VerifyNamesAPassThatChangesTheRounding) {
  Write("fma.hlo",
        "e {\n  x = f32[99] parameter(0)\n  square = multiply(x, x)\n  y = add(square, x)\n}");
  EXPECT_EQ(*Report("verify - --fast-math --tolerance 0 <fma.hlo", 1).getString("pass"),
            "fuse-multiply-adds");
}

TEST_F(Commands, BenchAndInspectAgreeOnTheKernelsAndTheirCalls) {
  const llvm::json::Object bench = Report("bench scan.hlo --runs 7");
  EXPECT_EQ(Number(bench, "runs"), 7);
  std::vector<double> times;
  for (const char* name : {"min", "p50", "p90", "p99", "max"}) {
    times.push_back(Number(*bench.getObject("seconds"), name));
  }
  EXPECT_TRUE(llvm::is_sorted(times));

  const llvm::json::Object inspect = Report("inspect scan.hlo");
  ASSERT_EQ(bench.getArray("kernels")->size(), inspect.getArray("kernels")->size());
  for (size_t i = 0; i < bench.getArray("kernels")->size(); ++i) {
    EXPECT_EQ(Number(Item(bench, "kernels", i), "calls"),
              Number(Item(inspect, "kernels", i), "calls"));
  }
  // The body, abs, the product and its negation.
  EXPECT_EQ(Number(inspect, "flops"), 40 * 101 + 6400 + 2 * 40 * 100 * 64 + 40 * 64);
  EXPECT_TRUE(*inspect.getBoolean("counts_are_exact"));
}

TEST_F(Commands, InspectCountsTheBytesThatFusionSaves) {
  Write("two.hlo", "e {\n  x = f32[1000] parameter(0)\n  a = tanh(x)\n  b = subtract(a, x)\n}");
  ASSERT_EQ(Hlo2cpp("inspect two.hlo"), 0);
  EXPECT_THAT(Messages(), HasSubstr("argument  x  f32[1000]"));
  EXPECT_THAT(Messages(), HasSubstr("20 kB before fusion, 8 kB after"));
  EXPECT_THAT(Messages(), HasSubstr("#0 loops f32[1000]: b a (HLO 3-4)"));

  ASSERT_EQ(Hlo2cpp("inspect two.hlo --dot"), 0);
  EXPECT_THAT(Messages(),
              testing::ContainsRegex("cluster_kernel_0 [{][^}]*n0 .label=\"a[^}]*n1 .label=\"b"));
  for (const char* edge : {"n2 -> n0", "n2 -> n1", "n0 -> n1", "n1 -> n3"}) {
    EXPECT_THAT(Messages(), HasSubstr(edge));
  }
}

TEST_F(Commands, NoTextOfTheModuleBreaksOutOfCodeOrAReport) {
  Write("$(touch x).hlo", R"(e {
    x = f32[100] parameter(0)
    y = tanh(x), metadata={source_file="a\"]; `touch x` @name@ %s *\n#error out\n\033[2J\377 ??" source_line=3}
  })");
  ASSERT_EQ(Hlo2cpp("bench *touch* --runs 1"), 0) << Messages();
  EXPECT_THAT(Messages(), HasSubstr("a\"]; `touch x` @name@ %s * #error out  [2J  ? ?:3; HLO 3"));
  EXPECT_THAT(Item(Report("inspect *touch*"), "kernels", 0).getString("source_lines")->str(),
              HasSubstr("a\"]; "));
  ASSERT_EQ(Hlo2cpp("inspect *touch* --dot"), 0);
  EXPECT_THAT(Messages(), HasSubstr(R"(\na\"]; `touch x` @name@ %s * #error out ?[2J? ??:3"];)"));
  EXPECT_EQ(Files().count("x"), 0U);
}

TEST(Compare, AllowsForCancellationNansAndDenormalsButNotForALostInfinity) {
  const Literal expected = Floats({1e-9, 1, 1, NAN, INFINITY, 1e-40, 1});
  EXPECT_EQ(Compare(Floats({1e-6, 1, 1, -NAN, INFINITY, 0, 1}), expected, {1e-5}).mismatches, 0);
  const Difference wrong = Compare(Floats({1e-9, NAN, 1.5, 0, 3e38, 0, 1}), expected, {1e-5});
  EXPECT_EQ(wrong.absolute, INFINITY);
  EXPECT_EQ(Describe(wrong, expected.shape()),
            "4 of 7 elements differ; the worst is [1], which is nan and should be 1");
}

TEST(Compare, AllowsNoErrorAmidZerosButTheirNoise) {
  EXPECT_EQ(Compare(Floats({1e-6, 0}), Floats({0, 0}), {1e-4}).mismatches, 1);
  EXPECT_EQ(Compare(Floats({1e-6, 0}), Floats({0, 0}), {1e-4, {2e-6, 0}}).mismatches, 0);
}

TEST(Compare, NeedsIntegersToBeEqual) {
  const auto integer = [](uint64_t bits) {
    return Literal::ScalarFromBits(ElementType::kU64, bits);
  };
  EXPECT_EQ(Compare(integer(UINT64_MAX), integer(UINT64_MAX - 1), {0.5}).mismatches, 1);
}

}  // namespace
}  // namespace hlo2cpp

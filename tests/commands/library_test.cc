// Several modules and state on the command line.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compiler/arrays/array_files.h"
#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "tests/commands/command_line.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const Shape kPair(ElementType::kS32, {2});

class Libraries : public CommandLine {
 protected:
  void SetUp() override {
    CommandLine::SetUp();
    WriteModule("bump.hlo", R"(gain.1 = s32[2] parameter(0)  total.1 = s32[2] parameter(1)
        x = s32[2] parameter(2)  scaled = multiply(gain.1, x)  ROOT total = add(total.1, scaled))");
    WriteModule("peek.hlo", R"(total.1 = s32[2] parameter(0)  gain.1 = s32[2] parameter(1)
        ROOT y = subtract(total.1, gain.1))");
  }

  void WriteModule(const std::string& file, const std::string& body,
                   const std::string& attributes = "") const {
    Write(file, "HloModule m" + attributes + "\nENTRY main {\n" + body + "\n}\n");
  }

  // Each array is two of its number.
  void WritePairs(const std::string& file,
                  const std::vector<std::pair<std::string, int>>& pairs) const {
    std::vector<ZipInput> members;
    for (const auto& [name, number] : pairs) {
      Literal pair(kPair);
      for (const int i : {0, 1}) pair.SetBits(i, number);
      members.push_back({name + ".npy", ToNpy(pair)});
    }
    Write(file, MakeZip(members));
  }

  // "name=first element" for each array.
  std::vector<std::string> ReadPairs(const std::string& file) const {
    const std::string bytes = Read(file);
    std::vector<std::string> pairs;
    for (const NamedArray& array : llvm::cantFail(ListArrays(bytes)))
      pairs.push_back(array.name + "=" +
                      std::to_string(llvm::cantFail(array.read(kPair)).GetInteger(0)));
    return pairs;
  }

  std::string Refusal(const std::string& arguments, int status = 1) const {
    EXPECT_EQ(Hlo2cpp(arguments + " -o m.cc"), status) << arguments;
    EXPECT_EQ(Files().count("m.cc"), 0U);
    return Messages();
  }
};

TEST_F(Libraries, RunCallsEachFunctionOnOneInstance) {
  WritePairs("bump.in", {{"gain", 3}, {"x", 5}});
  WritePairs("peek.in", {{"total", 1000}});
  WritePairs("first.npz", {{"args/total", 100}, {"args/x", 1}, {"results/total", 7}});
  ASSERT_EQ(Hlo2cpp("run bump.hlo peek.hlo --bind gain --state total --initial first.npz "
                    "--inputs bump.in --inputs peek.in -o out.npz"),
            0)
      << Messages();
  EXPECT_THAT(ReadPairs("out.npz"), ElementsAre("bump/total=115", "peek/y=112"));
}

TEST_F(Libraries, ReportsHaveEachFunction) {
  for (const char* command : {"inspect", "verify", "bench --runs 3"}) {
    ASSERT_EQ(Hlo2cpp(std::string(command) + " bump.hlo peek.hlo --bind gain --state total --json"),
              0)
        << Messages();
    const llvm::json::Value report = llvm::cantFail(llvm::json::parse(Messages()));
    const llvm::json::Object* functions = report.getAsObject()->getObject("functions");
    ASSERT_NE(functions, nullptr) << command;
    EXPECT_TRUE(functions->getObject("bump") && functions->getObject("peek")) << command;
  }
}

TEST_F(Libraries, AnErrorPointsIntoItsOwnModule) {
  WriteModule("bad.hlo", "x = s32[2] parameter(0)\nROOT y = s32[3] negate(x)");
  EXPECT_THAT(Refusal("bump.hlo bad.hlo peek.hlo"),
              AllOf(HasSubstr("bad.hlo:4:"), HasSubstr("negate(x)")));
}

int64_t ArenaBytes(const std::string& report) {
  const llvm::json::Value json = llvm::cantFail(llvm::json::parse(report));
  const llvm::json::Object* object = json.getAsObject();
  if (const auto* functions = object->getObject("functions")) object = functions->getObject("wide");
  return *object->getInteger("arena_bytes");
}

TEST_F(Libraries, AWeightIsPackedOnceAndNotIfItIsNeededAsItIs) {
  for (const auto& [file, rows] : {std::pair("wide", "40"), {"narrow", "24"}, {"vector", "1"}}) {
    WriteModule(std::string(file) + ".hlo", std::string("x = f32[") + rows + R"(,200] parameter(0)
        w = f32[200,320] parameter(1)
        ROOT y = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0})");
  }
  const auto arena = [&](const std::string& modules) {
    EXPECT_EQ(Hlo2cpp("inspect --json --bind w " + modules), 0) << Messages();
    return ArenaBytes(Messages());
  };
  constexpr int64_t kWeightBytes = int64_t{4} * 200 * 320;
  EXPECT_GE(arena("wide.hlo"), kWeightBytes);
  EXPECT_EQ(arena("wide.hlo narrow.hlo"), arena("wide.hlo"));
  EXPECT_LT(arena("wide.hlo vector.hlo"), kWeightBytes / 10);
}

TEST_F(Libraries, EqualConstantsAreWrittenOnce) {
  for (const char* op : {"add", "multiply"}) {
    WriteModule(std::string(op) + "_table.hlo", R"(x = s32[20] parameter(0)
        table = s32[20] constant({31337,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19})
        ROOT y = )" + std::string(op) + "(x, table)");
  }
  ASSERT_EQ(Hlo2cpp("add_table.hlo multiply_table.hlo -o m.cc"), 0) << Messages();
  EXPECT_EQ(llvm::StringRef(Read("m.cc")).count("31337"), 1U);
}

TEST_F(Libraries, ANameAndAnAliasMustLeadToOneResult) {
  WriteModule("swap.hlo",
              "a.1 = s32[2] parameter(0) a = negate(a.1) b = abs(a.1) ROOT r = tuple(a, b)",
              ", input_output_alias={ {1}: (0, {}, may-alias) }");
  EXPECT_THAT(Refusal("swap.hlo --state a"),
              AllOf(HasSubstr("result 'a'"), HasSubstr("result 'b'")));
}

TEST_F(Libraries, KeysThatDifferOnlyInPunctuationAreTwoStates) {
  WriteModule("both.hlo", R"(
      s_a_b_1.1 = s32[2] parameter(0), metadata={op_name="s['a.b']"}
      s_a_b_2.1 = s32[2] parameter(1), metadata={op_name="s['a_b']"}
      s_a_b_1 = negate(s_a_b_2.1), metadata={op_name="result['s']['a_b']"}
      s_a_b_2 = add(s_a_b_1.1, s_a_b_1.1), metadata={op_name="result['s']['a.b']"}
      ROOT r = tuple(s_a_b_1, s_a_b_2))");
  WriteModule("set.hlo",
              R"(ROOT s_a_b = s32[2] constant({9, 9}), metadata={op_name="result['s']['a_b']"})");
  WritePairs("first.npz", {{"s_a_b_1", 1}, {"s_a_b_2", 100}});
  WritePairs("none.in", {});
  ASSERT_EQ(Hlo2cpp("run set.hlo both.hlo --state 's_*' --initial first.npz --inputs none.in "
                    "--inputs none.in -o out.npz"),
            0)
      << Messages();
  EXPECT_THAT(ReadPairs("out.npz"),
              ElementsAre("set/s_a_b=9", "both/s_a_b_1=-9", "both/s_a_b_2=2"));

  WriteModule("get.hlo", R"(s_a_b = s32[2] parameter(0), metadata={op_name="s['a_b']"}
      ROOT y = negate(s_a_b))");
  EXPECT_THAT(Refusal("both.hlo get.hlo --state 's_*'"),
              HasSubstr("'s_a_b_2' in the module 'both', but 's_a_b' in the module 'get'"));
}

TEST_F(Libraries, ALabelThatAllParametersHaveSaysNothingOfState) {
  WriteModule("count.hlo", R"(n.1 = s32[2] parameter(0), metadata={op_name="XLA_Args"}
      ROOT n = add(n.1, n.1))");
  WriteModule("other.hlo", R"(x = s32[2] parameter(0), metadata={op_name="XLA_Args"}
      ROOT y = negate(x))");
  EXPECT_EQ(Hlo2cpp("inspect count.hlo other.hlo --state n"), 0) << Messages();
}

TEST_F(Libraries, StateMustExistAndBeWritten) {
  EXPECT_THAT(Refusal("bump.hlo peek.hlo --state gain"),
              AllOf(HasSubstr("no function writes the state 'gain'"), HasSubstr("--bind"),
                    HasSubstr("'total', 'y'")));
  EXPECT_THAT(Refusal("bump.hlo peek.hlo --state 'cache*'"), HasSubstr("'gain', 'total', 'x'"));
  WriteModule("clear.hlo", "ROOT total = s32[3] constant({0, 0, 0})");
  EXPECT_THAT(Refusal("bump.hlo clear.hlo --state total"),
              HasSubstr("is s32[2], but its result 'total' in the module 'clear' is s32[3]"));
}

TEST_F(Libraries, OneNameIsOneArrayUnlessItHasAPrefix) {
  WriteModule("other.hlo", "gain.1 = f32[2] parameter(0) ROOT y = negate(gain.1)");
  EXPECT_THAT(Refusal("bump.hlo other.hlo --bind gain"),
              AllOf(HasSubstr("s32[2] in the module 'bump', but f32[2] in 'other'"),
                    HasSubstr("--prefix bump=bump --prefix other=other")));
  WritePairs("one.npz", {{"gain", 1}});
  WritePairs("two.npz", {{"gain", 2}});
  EXPECT_THAT(
      Refusal("bump.hlo peek.hlo --weights one.npz --weights two.npz"),
      AllOf(HasSubstr("'bump'"), HasSubstr("'peek'"), HasSubstr("two.npz"), HasSubstr("--prefix")));
  EXPECT_EQ(Hlo2cpp("inspect bump.hlo peek.hlo --weights one.npz --weights one.npz"), 0);

  WritePairs("bump.in", {{"total", 10}, {"x", 5}});
  WritePairs("peek.in", {{"total", 10}});
  ASSERT_EQ(
      Hlo2cpp(
          "run bump.hlo peek.hlo --prefix peek=its --weights bump=one.npz --weights peek=two.npz "
          "--inputs bump.in --inputs peek.in -o out.npz"),
      0)
      << Messages();
  EXPECT_THAT(ReadPairs("out.npz"), ElementsAre("bump/total=15", "peek/y=8"));
}

TEST_F(Libraries, AnArgumentIsNotBothBoundAndState) {
  EXPECT_THAT(Refusal("bump.hlo --bind 'tot*' --state 't*'"),
              AllOf(HasSubstr("--bind 'tot*'"), HasSubstr("--state 't*'")));
}

TEST_F(Libraries, EachFunctionNeedsANameOfItsOwn) {
  EXPECT_THAT(Refusal("a/step.hlo b/step.txt", 2), HasSubstr("'a/step.hlo' and 'b/step.txt'"));
  EXPECT_THAT(Refusal("my-step.hlo myStep.hlo", 2), HasSubstr("'my-step.hlo' and 'myStep.hlo'"));
  EXPECT_THAT(Refusal("step.hlo owned_step.hlo", 2), HasSubstr("both declare 'OwnedStepArgs'"));
  EXPECT_THAT(Refusal("step_args.hlo step.hlo", 2), HasSubstr("both declare 'StepArgs'"));
  EXPECT_THAT(Refusal("bump.hlo save_state.hlo", 2), HasSubstr("rename 'save_state.hlo'"));
  EXPECT_THAT(Refusal("bump.hlo -", 2), HasSubstr("needs a file"));
}

TEST_F(Libraries, ACheckpointMayHaveShardsAPrefixAndOtherTypes) {
  const auto write_shard = [&](const std::string& file, const std::string& name, char top) {
    const std::string header =
        "{\"" + name + R"(":{"dtype":"I64","shape":[2],"data_offsets":[0,16]}})";
    const std::string element = "\3" + std::string(6, '\0') + top;
    Write(file,
          static_cast<char>(header.size()) + std::string(7, '\0') + header + element + element);
  };
  WriteModule("m.hlo",
              "p_a = s32[2] parameter(0)\np_b = s32[2] parameter(1)\nROOT y = multiply(p_a, p_b)");
  Write("index.json", R"({"weight_map": {"module.a": "one", "module.b": "two"}})");
  write_shard("one", "module.a", 0);
  EXPECT_THAT(Refusal("m.hlo --weights index.json"), HasSubstr("two"));
  write_shard("two", "module.b", 1);
  EXPECT_THAT(Refusal("m.hlo --weights index.json"),
              AllOf(HasSubstr("'module.b'"), HasSubstr("does not fit s32")));
  write_shard("two", "module.b", 0);
  ASSERT_EQ(Hlo2cpp("run m.hlo --weights index.json -o out.npz"), 0) << Messages();
  EXPECT_THAT(ReadPairs("out.npz"), ElementsAre(testing::EndsWith("=9")));
  ASSERT_EQ(Hlo2cpp("m.hlo --weights index.json -o m.cc --depfile m.d"), 0) << Messages();
  EXPECT_THAT(Read("m.d"), AllOf(HasSubstr("one"), HasSubstr("two")));
}

TEST_F(Libraries, TheFirstStateMayBeOneThatWasSaved) {
  WriteModule("m.hlo",
              "n.1 = s4[1] parameter(0)\nn = negate(n.1)\ny = s32[1] convert(n)\n"
              "pair = s32[2] concatenate(y, y), dimensions={0}\nROOT r = tuple(n, pair)");
  const std::string header = R"({"n":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}})";
  Write("saved", static_cast<char>(header.size()) + std::string(7, '\0') + header + "\x0d");
  ASSERT_EQ(Hlo2cpp("run m.hlo --state n --initial saved -o out.npz"), 0) << Messages();
  const std::string bytes = Read("out.npz");
  const std::vector<NamedArray> results = llvm::cantFail(ListArrays(bytes));
  const auto pair = llvm::find_if(
      results, [](const NamedArray& each) { return llvm::StringRef(each.name).contains("pair"); });
  ASSERT_NE(pair, results.end());
  EXPECT_EQ(llvm::cantFail(pair->read(kPair)).GetInteger(0), 3);
}

TEST_F(Libraries, TheFirstStateMustBeWholeAndUnambiguous) {
  for (const char* other : {"totl", "previous_total"}) {
    WritePairs("first.npz", {{other, 1}});
    EXPECT_THAT(Refusal("bump.hlo --state total --initial first.npz"),
                HasSubstr("it lacks 'total'"));
  }
  const auto marked = [&](const std::string& file, const std::string& mark) {
    WriteModule(file, "n.1 = u8[2] parameter(0), frontend_attributes={hlo2cpp_state=\"" + mark +
                          "\"}\nROOT n = add(n.1, n.1)");
  };
  marked("a.hlo", "1:0102");
  marked("b.hlo", "1:");
  EXPECT_THAT(Refusal("a.hlo b.hlo"),
              AllOf(HasSubstr("'a'"), HasSubstr("'b'"), HasSubstr("--initial")));
  marked("a.hlo", "1:01");
  EXPECT_THAT(Refusal("a.hlo"), HasSubstr("must be 2 bytes"));
  marked("a.hlo", "2:0102");
  EXPECT_THAT(Refusal("a.hlo"), HasSubstr("version '2'"));
}

TEST_F(Libraries, AnArrayThatIsSplitAmongRanksTakesNoValueAtCompileTime) {
  const auto write = [&](const std::string& file, const std::string& sharding) {
    WriteModule(file, "total.1 = s32[2] parameter(0)  ROOT total = negate(total.1)",
                ", num_partitions=2, hlo2cpp_shardings={{" + sharding + "}, {" + sharding + "}}");
  };
  write("split.hlo", "{devices=[2]0,1}");
  write("swapped.hlo", "{devices=[2]1,0}");
  write("whole.hlo", "{replicated}");
  write("copies.hlo", "{devices=[1,2]1,0 last_tile_dim_replicate}");
  WritePairs("ones.npz", {{"total", 1}});
  WritePairs("zeros.npz", {{"total", 0}});
  for (const std::string flags : {" --weights ones.npz", " --state total --initial ones.npz"}) {
    EXPECT_THAT(Refusal("split.hlo" + flags), HasSubstr("'total' is split among the ranks"));
    EXPECT_EQ(Hlo2cpp("inspect whole.hlo copies.hlo" + flags), 0) << Messages();
  }
  EXPECT_EQ(Hlo2cpp("inspect split.hlo --state total --initial zeros.npz"), 0) << Messages();
  for (const std::string other : {"swapped.hlo", "whole.hlo"}) {
    EXPECT_THAT(Refusal("split.hlo " + other + " --state total"),
                HasSubstr("is shared out among the ranks in one way in the module 'split'"));
  }
}

}  // namespace
}  // namespace hlo2cpp

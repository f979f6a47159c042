// The text round a model's code. tests/interface builds it and calls it.
#include "compiler/emit/model_files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/emit/embedded_files.h"
#include "compiler/emit/identifiers.h"
#include "compiler/emit/runtime_bundle.h"
#include "compiler/emit/text_template.h"
#include "compiler/hlo/graph/affixes.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Identifiers, AreReadableUniqueAndNeverReserved) {
  Identifiers identifiers;
  identifiers.Reserve("i");
  for (const auto& [wanted, expected] : {std::pair{"add.11", "add_11"},
                                         {"add_11_2", "add_11_2"},
                                         {"add-11", "add_11_3"},
                                         {"params_0___w__.1", "params_0_w_1"},
                                         {"hiddenState", "hidden_state"},
                                         {"i", "i_2"},
                                         {"int", "int_"},
                                         {"INT", "int_2"},
                                         {"errno", "errno_"},
                                         {"size_t", "size_t_"},
                                         {"__LINE__", "line"},
                                         {"3d", "v3d"},
                                         {"_.-", "v"}}) {
    EXPECT_EQ(identifiers.Claim(wanted), expected);
  }
  EXPECT_LT(identifiers.Claim(std::string(10'000, 'n')).size(), 50U);
}

TEST(PublicNames, AreWholeAndGoFirstToThoseThatSpellThem) {
  const std::string long_name(100, 'n');
  EXPECT_THAT(PublicNames({"X", "x", "x_2", long_name, "learningRate"}),
              ElementsAre("x_3", "x", "x_2", long_name, "learning_rate"));
}

TEST(Identifiers, TextCannotEscapeACommentOrAString) {
  EXPECT_EQ(CommentSafe("a*/b/*c\n#d?\?/\\"), "a* /b/ *c #d? ?//");
  EXPECT_EQ(Quoted("a\"\\?\n7\xff"), R"("a\"\\\?\0127\377")");
}

TEST(FillTemplate, ChoosesLinesAndDoesNotRescanValues) {
  const TemplateValues values = {{"a", "@b@"}, {"none", ""}, {"lines", "1\n2\n"}};
  EXPECT_EQ(FillTemplate("<@a@>\n@none@\n@if none@\nno\n@else@\n@lines@\n@end@\nend\n", values),
            "<@b@>\n1\n2\nend\n");
}

TEST(FillTemplate, SectionsNestAndAnElementsKeysComeFirst) {
  TemplateLists lists;
  lists["all"] = {{{"a", "1"}, {"on", ""}}, {{"on", "yes"}}};
  EXPECT_EQ(FillTemplate("@each all@\n@if on@\n+@a@\n@else@\n-@a@\n@end@\n.\n@end@\n", {{"a", "0"}},
                         lists),
            "-1\n.\n+0\n.\n");
}

TEST(BundleRuntime, PutsEachHeaderOnceAndAfterThoseItIncludes) {
  const RuntimeBundle bundle = BundleRuntime({"runtime/context.h", "runtime/instance.h"});
  const llvm::StringRef code = bundle.plain.code;
  EXPECT_EQ(code.count("class Workers {"), 1U);
  EXPECT_LT(code.find("class Workers {"), code.find("struct Context {"));
  EXPECT_THAT(bundle.plain.includes, HasSubstr("FREESTANDING)\n#include <sys/mman.h>\n#endif"));
  EXPECT_EQ(bundle.per_target.code, "");
}

TEST(BundleRuntime, EveryHeaderStandsApartFromTheProject) {
  for (const llvm::StringRef path : EmbeddedPaths()) {
    if (!StartsWith(path, "runtime/")) continue;
    SCOPED_TRACE(path.str());
    const RuntimeBundle bundle = BundleRuntime({path.str()});
    for (const llvm::StringRef code : {bundle.plain.code, bundle.per_target.code}) {
      EXPECT_FALSE(code.contains("hlo2cpp::") || code.contains("#include"));
    }
    EXPECT_TRUE(EndsWith(path, "-inl.h") || bundle.per_target.code.empty());
  }
}

std::vector<std::string> Names(const std::vector<InterfaceArray>& arrays) {
  std::vector<std::string> names;
  names.reserve(arrays.size());
  for (const InterfaceArray& array : arrays) names.push_back(array.name);
  return names;
}

TEST(DescribeInterface, GivesTheShortestNamesThatAreUnambiguous) {
  const Interface interface = DescribeInterface(ParseAndVerify(R"(HloModule m
    f {
      ROOT c = f32[11] constant({...})
    }
    ENTRY main {
      x.1 = f32[3] parameter(0)
      p.1 = f32[3] parameter(1)
      p.2 = f32[3] parameter(2)
      state.7 = (s32[], token[], (f32[5], pred[])) parameter(3)
      c = f32[13] constant({...})
      sum = f32[3] add(x.1, p.1)
      add.9 = f32[3] add(x.1, p.2)
      inner = (f32[3], f32[13]) tuple(add.9, c)
      ROOT all = (f32[3], (f32[3], f32[13]), f32[13]) tuple(sum, inner, c)
    })"));
  EXPECT_THAT(Names(interface.arguments), ElementsAre("x", "p.1", "p.2", "state[0]", "state[2][0]",
                                                      "state[2][1]", "f/c", "main/c"));
  EXPECT_THAT(Names(interface.results), ElementsAre("sum", "result[1]", "result[2]", "result[3]"));
}

TEST(GenerateFiles, LeavesThePoolOutOfASerialModel) {
  ModelCode code;
  EXPECT_THAT(GenerateFiles({{{}}}, code, {}).back().text, Not(HasSubstr("pthread")));
  code.is_parallel = true;
  EXPECT_THAT(GenerateFiles({{{}}}, code, {}).back().text, HasSubstr("pthread"));
}

TEST(CheckModelOptions, RefusesWhatWouldNotCompile) {
  const auto refuses = [](const char* name, const char* file) {
    return llvm::errorToBool(CheckModelOptions({name, file}));
  };
  EXPECT_FALSE(refuses("Policy_2", "my policy.cpp"));
  for (const char* name : {"", "2d", "a-b", "_x", "class", "std", "tanh", "main", "f", "R"}) {
    EXPECT_TRUE(refuses(name, "model.cc")) << name;
  }
  for (const char* file : {"", "model", "model.h", "a\"b.cc", "a\nb.cc", "features.cc"}) {
    EXPECT_TRUE(refuses("model", file)) << file;
  }
}

}  // namespace
}  // namespace hlo2cpp

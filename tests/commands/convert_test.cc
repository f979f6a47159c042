// StableHLO on the command line, and `hlo2cpp convert`.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "tests/commands/command_line.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Convert : public CommandLine {
 protected:
  void SetUp() override {
    CommandLine::SetUp();
    std::filesystem::copy(HLO2CPP_SOURCE_DIR "/tests/cmake/policy.jax", Path("policy.jax"));
  }
};

TEST_F(Convert, ItsOutputHasTheInterfaceOfItsInput) {
  ASSERT_EQ(Shell(R"(mkdir a b && gzip -k policy.jax &&
                     "$HLO2CPP" convert policy.jax -o policy.hlo &&
                     "$HLO2CPP" convert - -o policy.hlo <policy.jax.gz &&
                     "$HLO2CPP" policy.jax -o a/p.cc && "$HLO2CPP" policy.hlo -o b/p.cc)"),
            0)
      << Messages();
  // The namespace is named after the code, whose comments give lines of the input.
  const auto interface = [&](const char* header) {
    const std::string text = Read(header);
    return text.substr(0, text.find("inline namespace"));
  };
  EXPECT_THAT(interface("a/p.h"), HasSubstr("P_RESULT_ACTION"));
  EXPECT_EQ(interface("a/p.h"), interface("b/p.h"));
}

TEST_F(Convert, ReplacesNothingOfTheUsers) {
  EXPECT_EQ(Hlo2cpp("convert policy.jax -o policy.jax"), 2);
  EXPECT_EQ(Hlo2cpp("convert policy.jax -o add.hlo"), 1);
  EXPECT_EQ(Read("add.hlo"), kAdd);
}

TEST_F(Convert, LabelsReplaceTheNames) {
  Write("labels.json", R"({"arguments": [{"name": "h", "path": "s.h", "result": 0, "state": ""},
                                         {"name": "g", "path": "g", "state": "0000803f"}],
                           "results": []})");
  ASSERT_EQ(Hlo2cpp("convert policy.jax --labels labels.json --strip"), 0) << Messages();
  EXPECT_THAT(Messages(), AllOf(HasSubstr("input_output_alias={ {}: (0, {}, may-alias) }"),
                                ContainsRegex("g.1 = .*hlo2cpp_state=\"1:0000803f\""),
                                HasSubstr("op_name=\"s.h\""), Not(HasSubstr("action")),
                                Not(HasSubstr("export.py"))));
  Write("labels.json", R"({"arguments": [], "results": []})");
  EXPECT_EQ(Hlo2cpp("convert policy.jax --labels labels.json"), 1);
  EXPECT_THAT(Messages(), HasSubstr("the labels are for 0 arguments"));
}

TEST_F(Convert, AnErrorInBytecodeHasItsOffset) {
  std::string bytes = Read("policy.jax");
  Write("newer.jax", bytes.replace(bytes.find("multiply_v1"), 11, "multiply_v7"));
  EXPECT_EQ(Hlo2cpp("inspect newer.jax"), 1);
  EXPECT_THAT(Messages(), AllOf(ContainsRegex("^newer.jax: byte [0-9]+: error: 'vhlo.multiply_v7'"),
                                ContainsRegex("comes from 'export.py:[0-9]+'")));
}

}  // namespace
}  // namespace hlo2cpp

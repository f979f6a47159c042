// The command that compiles a module.
#include <dlfcn.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "llvm/Support/Compiler.h"
#include "tests/commands/command_line.h"
#include "tests/support/npy_bytes.h"

namespace hlo2cpp {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(CommandLine, WritesThreeFilesWithTheSameBytesEachTime) {
  ASSERT_EQ(Hlo2cpp("add.hlo -o \"$PWD/my-add.cc\""), 0) << Messages();
  EXPECT_THAT(Files(), ElementsAre("add.hlo", "my-add.cc", "my-add.h", "my-add_runtime.h"));
  EXPECT_THAT(Read("my-add.h"), HasSubstr("my_add_create(int threads)"));
  const std::string first = Read("my-add.cc");
  ASSERT_EQ(Hlo2cpp("add.hlo -o my-add.cc"), 0);
  EXPECT_EQ(Read("my-add.cc"), first);
}

TEST_F(CommandLine, WarnsThatAnElidedConstantBecomesAnArgument) {
  ASSERT_EQ(Hlo2cpp("- -o out.cc <add.hlo"), 0);
  EXPECT_THAT(Messages(), StartsWith("<stdin>:4:"));
  EXPECT_THAT(Messages(), HasSubstr("warning: constant 'offset'"));
  EXPECT_THAT(Messages(), HasSubstr("--constant offset=FILE.npy"));
}

TEST_F(CommandLine, AnElidedConstantCanBeAWeightInstead) {
  ASSERT_EQ(Hlo2cpp("add.hlo -o out.cc --bind offset"), 0);
  EXPECT_EQ(Messages(), "");
  EXPECT_THAT(Read("out.h"), HasSubstr("OUT_WEIGHT_OFFSET"));
}

TEST_F(CommandLine, BuildsASharedLibraryWithAConstantFixed) {
  Write("offset.npy", NpyBytes("|u1", "(3,)", "\x10\x20\x30"));
  ASSERT_EQ(Hlo2cpp("--constant offset=offset.npy add.hlo --name sum --emit=shared -o lib.so"), 0);
  EXPECT_EQ(Messages(), "");
  EXPECT_THAT(Files(".."), ElementsAre("100% mine", "messages"));

  void* library = dlopen(Path("lib.so").c_str(), RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  using RunFunction = int (*)(void*, const void* const*, size_t, void* const*, size_t);
  void* instance = reinterpret_cast<void* (*)(int)>(dlsym(library, "sum_create"))(1);
  const uint8_t x[] = {1, 2, 3};
  uint8_t y[3] = {};
  const void* const args[] = {x};
  void* const results[] = {y};
  EXPECT_EQ(reinterpret_cast<RunFunction>(dlsym(library, "sum_run"))(instance, args, 1, results, 1),
            0);
  EXPECT_THAT(y, ElementsAre(0x11, 0x22, 0x33));
  reinterpret_cast<void (*)(void*)>(dlsym(library, "sum_destroy"))(instance);
  dlclose(library);
}

TEST_F(CommandLine, DumpsTheGraphAndThenTheBackEndsStages) {
  ASSERT_EQ(Hlo2cpp("add.hlo -o out.cc --dump-dir a/b --verify-each"), 0);
  const std::set<std::string> dumps = Files("a/b");
  ASSERT_FALSE(dumps.empty());
  EXPECT_EQ(*dumps.begin(), "000-input.hlo");
  EXPECT_THAT(*dumps.rbegin(), testing::EndsWith(".txt"));
  EXPECT_EQ(Hlo2cpp("a/b/000-input.hlo -o out.cc"), 0);
}

TEST_F(CommandLine, AFailureExitsWith1AndLeavesTheEarlierOutput) {
  Write("bad.hlo", "HloModule m\nENTRY e {\n  ROOT y = f32[] negate(x)\n}\n");
  Write("out.cc", "earlier");
  Write("short.npy", NpyBytes("|u1", "(2,)", "ab"));
  for (const std::string name : {"net.hlo", "net.npz", "meter.hlo"}) {
    fs::copy(HLO2CPP_SOURCE_DIR "/tests/embedding/" + name, Path(name));
  }
  fs::create_directory(Path("out.h"));
  const std::set<std::string> before = Files();
  const struct {
    const char *arguments, *environment, *message;
  } failures[] = {
      {"bad.hlo -o out.cc", "", "bad.hlo:3:25: error: "},
      {"missing.hlo -o out.cc", "", "cannot read 'missing.hlo'"},
      {"add.hlo -o out.cc", "", "cannot write 'out.h'"},
      {"add.hlo -o nowhere/out.cc", "", "cannot write 'nowhere/out.cc'"},
      {"add.hlo -o out.cc --constant x=short.npy", "", "holds u8[2], not u8[3]"},
      {"add.hlo -o out.cc --weights short.npy", "", "neither a .npz nor a .safetensors file"},
      {"add.hlo -o out.cc --weights net.npz", "", "named 'log_gain'; the module has 'x', 'offset'"},
      {"net.hlo -o out.cc --weights net.npz --weights net.npz", "", "is given a value twice"},
      {"net.hlo -o out.cc --weights net.npz --bind params.log_gain", "", "--bind cannot name it"},
      {"add.hlo -o out.cc --bind x,y", "", "no parameter or elided constant is named 'y'"},
      {"add.hlo -o out.cc --bind 'w*'", "", "no argument's name starts with 'w'"},
      {"meter.hlo -o out.cc", "", "bind a C function with --custom-call"},
      {"meter.hlo -o out.cc --custom-call mean=f", "", "'mean'; the module has 'median'"},
      {"add.hlo -o out.cc --emit=shared", "CXX=no-such-compiler", "cannot find the C++ compiler"},
      {"add.hlo -o out.cc --emit=shared", "CXX='false -flag'", "'false' failed"},
  };
  for (const auto& [arguments, environment, message] : failures) {
    EXPECT_EQ(Hlo2cpp(arguments, environment), 1) << arguments;
    EXPECT_THAT(Messages(), HasSubstr(message));
    EXPECT_EQ(Read("out.cc"), "earlier");
    EXPECT_EQ(Files(), before);
  }
}

TEST_F(CommandLine, BadUsageExitsWith2) {
  for (const char* arguments :
       {"", "add.hlo", "add.hlo -o out.cc --what", "add.hlo -o out.cc --emit=jar",
        "add.hlo -o out.h", "add.hlo -o out.cc --name 3d", "add.hlo -o out.cc --constant x",
        "add.hlo -o out.cc --custom-call f", "add.hlo -o out.cc --custom-call 'f=g();'",
        "add.hlo -o out.cc --custom-call f=g --custom-call f=h", "run add.hlo", "run add.hlo -o -",
        "verify - --inputs -", "verify add.hlo --tolerance -1", "bench add.hlo --runs 0",
        "bench add.hlo --threads -1", "inspect add.hlo --dot --json"}) {
    EXPECT_EQ(Hlo2cpp(arguments), 2) << arguments;
    EXPECT_THAT(Messages(), StartsWith("hlo2cpp: error: "));
  }
  EXPECT_THAT(Files(), ElementsAre("add.hlo"));
}

TEST_F(CommandLine, NeverOverwritesTheInput) {
  Write("out.h", kAdd);
  EXPECT_EQ(Hlo2cpp("out.h -o ./out.cc"), 2);
  EXPECT_EQ(Hlo2cpp("add.hlo -o add.hlo --emit=shared"), 2);
  EXPECT_EQ(Hlo2cpp("add.hlo -o out.cc --weights out.h"), 2);
  EXPECT_EQ(Hlo2cpp("- -o out.cc <out.h"), 2);
  EXPECT_EQ(Hlo2cpp("run add.hlo --inputs out.h -o out.h"), 2);
  EXPECT_EQ(Read("out.h"), kAdd);
  EXPECT_EQ(Read("add.hlo"), kAdd);
}

TEST_F(CommandLine, AFullDiskLeavesTheEarlierOutputsAndNoLitter) {
  ASSERT_EQ(Hlo2cpp("add.hlo -o out.cc"), 0);
  const std::set<std::string> before = Files();
  const std::string source = Read("out.cc");
  // In blocks. There is room for the source and the header, but not for the runtime.
  const size_t limit = std::max(source.size(), Read("out.h").size()) / 512 + 4;
  ASSERT_LT(limit * 512, Read("out_runtime.h").size());
  EXPECT_EQ(Hlo2cpp("add.hlo -o out.cc --name two", "ulimit -f " + std::to_string(limit) + ";"), 1);
  EXPECT_THAT(Messages(), HasSubstr("error: cannot write 'out_runtime.h': "));
  EXPECT_EQ(Read("out.cc"), source);
  EXPECT_EQ(Files(), before);

  EXPECT_EQ(Hlo2cpp("inspect add.hlo >/dev/full"), 1);
  EXPECT_THAT(Messages(), HasSubstr("error: cannot write the report: "));
}

TEST_F(CommandLine, AnInterruptEndsTheCompilerAndLeavesNoLitter) {
  Write("lib.so", "earlier");
  Write("cxx", "echo $$ >compiler; kill -TERM $PPID; exec sleep 600");
  EXPECT_EQ(Shell("CXX='sh cxx' \"$HLO2CPP\" add.hlo --emit=shared -o lib.so; exit $?"),
            128 + SIGTERM);
  EXPECT_THAT(Messages(), HasSubstr("hlo2cpp: interrupted\n"));
  EXPECT_EQ(Read("lib.so"), "earlier");
  EXPECT_THAT(Files(), ElementsAre("add.hlo", "compiler", "cxx", "lib.so"));
  EXPECT_THAT(Files(".."), ElementsAre("100% mine", "messages"));
  EXPECT_NE(kill(std::stoi(Read("compiler")), 0), 0);
}

TEST_F(CommandLine, RunningOutOfMemoryIsNoCrash) {
  if (LLVM_ADDRESS_SANITIZER_BUILD) GTEST_SKIP() << "the sanitizer ends the program itself";
  Write("huge.hlo", "e {\n  x = f64[281474976710656] parameter(0)\n}");
  EXPECT_EQ(Hlo2cpp("verify huge.hlo"), 1);
  EXPECT_EQ(Messages(), "hlo2cpp: error: out of memory\n");
}

TEST_F(CommandLine, PicksOneOfSeveralModules) {
  Write("two.hlo", std::string(kAdd) + "\nHloModule other\nENTRY e {\n  z = f32[] parameter(0)\n}");
  EXPECT_EQ(Hlo2cpp("two.hlo -o out.cc"), 1);
  EXPECT_THAT(Messages(), HasSubstr("pick one with --module"));
  ASSERT_EQ(Hlo2cpp("two.hlo -o out.cc --module other"), 0);
  EXPECT_THAT(Read("out.h"), HasSubstr("OUT_ARG_Z"));
}

TEST_F(CommandLine, ALongChainNeedsLittleStack) {
  constexpr int kLength = 100'000;
  std::string text = "HloModule chain\nENTRY e {\n  v0 = f32[100] parameter(0)\n";
  for (int i = 1; i <= kLength; ++i) {
    text += "  v" + std::to_string(i) + (i % 2 == 0 ? " = add(v0, v" : " = subtract(v0, v") +
            std::to_string(i - 1) + ")\n";
  }
  Write("chain.hlo", text + "}\n");
  ASSERT_EQ(Hlo2cpp("inspect chain.hlo", "ulimit -s 1024;"), 0) << Messages();
  EXPECT_THAT(Messages(), HasSubstr("arithmetic  10 MFLOP"));
}

TEST_F(CommandLine, ColoursItsMessagesOnlyOnATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  const std::string device = ptsname(terminal);
  const int held_open = open(device.c_str(), O_RDWR | O_NOCTTY);
  const auto shown = [&](const std::string& environment) {
    Hlo2cpp("missing.hlo -o out.cc 2>" + device, environment);
    std::string line;
    for (char c = 0; read(terminal, &c, 1) == 1 && c != '\n';) line += c;
    return line;
  };
  EXPECT_THAT(shown("TERM=xterm NO_COLOR="), StartsWith("hlo2cpp: \033[1;31merror\033[0m: "));
  EXPECT_THAT(shown("TERM=xterm NO_COLOR=1"), StartsWith("hlo2cpp: error: "));
  EXPECT_THAT(shown("TERM=dumb NO_COLOR="), StartsWith("hlo2cpp: error: "));
  Hlo2cpp("missing.hlo -o out.cc", "TERM=xterm NO_COLOR=");
  EXPECT_THAT(Messages(), StartsWith("hlo2cpp: error: "));
  close(held_open);
  close(terminal);
}

TEST_F(CommandLine, ExplainsItself) {
  EXPECT_EQ(Hlo2cpp("--help"), 0);
  EXPECT_THAT(Messages(), HasSubstr("--constant NAME=FILE.npy"));
  EXPECT_EQ(Hlo2cpp("--version"), 0);
  EXPECT_THAT(Messages(), testing::MatchesRegex("hlo2cpp [0-9.]+\n"));
}

}  // namespace
}  // namespace hlo2cpp

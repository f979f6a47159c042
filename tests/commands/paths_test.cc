// --cflags, --libs and --cmake-dir, and the Highway that an installation may have of its own.
#include <gmock/gmock.h>

#include "tests/commands/command_line.h"

namespace hlo2cpp {
namespace {

using testing::HasSubstr;

class Paths : public CommandLine {
 protected:
  // Copies the program into a prefix whose name a shell would misread, and links ./moved to it.
  void SetUp() override {
    CommandLine::SetUp();
    prefix_ = std::filesystem::canonical(Path(".")) / "it's $a\n(prefix)";
    std::filesystem::create_directories(prefix_ / "bin");
    std::filesystem::copy(HLO2CPP_PROGRAM, prefix_ / "bin");
    std::filesystem::create_symlink(prefix_ / "bin/hlo2cpp", Path("moved"));
  }

  void Install(const std::string& name, const std::string& text = "") const {
    std::filesystem::create_directories((prefix_ / name).parent_path());
    Write(prefix_ / name, text);
  }
  std::string InPrefix(const std::string& name) const { return prefix_ / name; }

 private:
  std::filesystem::path prefix_;
};

TEST_F(Paths, NameTheSystemsHighwayIfThereIsNoOther) {
  ASSERT_EQ(Shell("./moved --cflags && ./moved --libs"), 0);
  EXPECT_EQ(Messages(), "\n-lhwy -pthread\n");
}

TEST_F(Paths, NameTheInstalledHighwayInWordsThatAShellReadsBack) {
  Install("share/hlo2cpp/highway/include/hwy/highway.h");
  ASSERT_EQ(Shell(R"sh(eval "printf '<%s>' $(./moved --libs --cflags)")sh"), 0);
  EXPECT_EQ(Messages(), "<-isystem><" + InPrefix("share/hlo2cpp/highway/include") + "><" +
                            InPrefix("share/hlo2cpp/highway/lib/libhwy.a") + "><-pthread>");
}

TEST_F(Paths, TheProgramBuildsWithTheInstalledHighwayUnlessCxxNamesAnother) {
  const auto stopping_with = [](const std::string& word) { return "#include <" + word + ">\n"; };
  Install("share/hlo2cpp/highway/include/hwy/foreach_target.h", stopping_with("installed_one"));
  Install("other/hwy/foreach_target.h", stopping_with("other_one"));
  std::filesystem::create_directory_symlink(InPrefix("other"), Path("other"));
  EXPECT_EQ(Shell("CXX=c++ ./moved add.hlo --emit=shared -o add.so"), 1);
  EXPECT_THAT(Messages(), HasSubstr("installed_one"));
  EXPECT_EQ(Shell("CXX='c++ -isystem other' ./moved add.hlo --emit=shared -o add.so"), 1);
  EXPECT_THAT(Messages(), HasSubstr("other_one"));
}

TEST_F(Paths, NameTheCMakePackageOnlyIfItIsThere) {
  EXPECT_EQ(Shell("./moved --cmake-dir"), 1);
  EXPECT_THAT(Messages(), HasSubstr("hlo2cpp: error: there is no CMake package"));
  Install("share/cmake/hlo2cpp/hlo2cppConfig.cmake");
  ASSERT_EQ(Shell("./moved --cmake-dir"), 0);
  EXPECT_EQ(Messages(), InPrefix("share/cmake/hlo2cpp") + "\n");
}

TEST_F(Paths, TakeNothingElse) {
  EXPECT_EQ(Shell("./moved --cmake-dir --libs"), 2);
  EXPECT_EQ(Shell("./moved --cflags add.hlo"), 2);
}

}  // namespace
}  // namespace hlo2cpp

// Runs the program itself, in a folder of its own.
#ifndef HLO2CPP_TESTS_COMMANDS_COMMAND_LINE_H_
#define HLO2CPP_TESTS_COMMANDS_COMMAND_LINE_H_

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace hlo2cpp {

inline constexpr char kAdd[] = R"(HloModule add
ENTRY main {
  x = u8[3] parameter(0)
  offset = u8[3] constant({...})
  ROOT y = u8[3] add(x, offset)
})";

class CommandLine : public testing::Test {
 protected:
  void SetUp() override {
    std::string root = testing::TempDir() + "hlo2cpp-XXXXXX";
    ASSERT_NE(mkdtemp(root.data()), nullptr);
    folder_ = std::filesystem::path(root) / "100% mine";
    std::filesystem::create_directory(folder_);
    Write("add.hlo", kAdd);
  }
  void TearDown() override { std::filesystem::remove_all(folder_.parent_path()); }

  std::filesystem::path Path(const std::string& name) const { return folder_ / name; }
  void Write(const std::string& name, const std::string& text) const {
    std::ofstream(Path(name)) << text;
  }
  std::string Read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(Path(name)).rdbuf();
    return text.str();
  }
  std::set<std::string> Files(const std::string& subfolder = "") const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(Path(subfolder))) {
      names.insert(entry.path().filename());
    }
    return names;
  }

  // Runs a script in the folder, where $HLO2CPP is the program. Returns the exit status.
  int Shell(const std::string& script) const {
    const std::string command = "cd '" + folder_.string() +
                                "' && export TMPDIR=.. HLO2CPP='" HLO2CPP_PROGRAM "' && (" +
                                script + "\n) >../messages 2>&1";
    const int status = std::system(command.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  int Hlo2cpp(const std::string& arguments, const std::string& environment = "") const {
    return Shell(environment + " \"$HLO2CPP\" " + arguments);
  }
  std::string Messages() const { return Read("../messages"); }

 private:
  std::filesystem::path folder_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_COMMANDS_COMMAND_LINE_H_

#include "compiler/host/installation.h"

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/host/files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hlo2cpp {
namespace {

constexpr llvm::StringLiteral kHighwayHeaders = "share/hlo2cpp/highway/include";
constexpr llvm::StringLiteral kHighwayLibrary = "share/hlo2cpp/highway/lib/libhwy.a";
constexpr llvm::StringLiteral kCMakePackage = "share/cmake/hlo2cpp";

// The program is PREFIX/bin/hlo2cpp.
std::string InPrefix(llvm::StringRef path) {
  return PathIn(llvm::sys::path::parent_path(llvm::sys::path::parent_path(ProgramPath())), path);
}

bool HasOwnHighway() { return llvm::sys::fs::is_directory(InPrefix(kHighwayHeaders)); }

}  // namespace

std::string ProgramPath() {
  return llvm::sys::fs::getMainExecutable("hlo2cpp", reinterpret_cast<void*>(&ProgramPath));
}

std::vector<std::string> CompilerOptions() {
  if (!HasOwnHighway()) return {};
  return {"-isystem", InPrefix(kHighwayHeaders)};
}

std::vector<std::string> LinkerOptions() {
  return {HasOwnHighway() ? InPrefix(kHighwayLibrary) : "-lhwy", "-pthread"};
}

llvm::Expected<std::string> CMakePackageFolder() {
  std::string folder = InPrefix(kCMakePackage);
  if (llvm::sys::fs::exists(PathIn(folder, "hlo2cppConfig.cmake"))) return folder;
  return ErrorAt({}, "there is no CMake package in '" + folder + "'",
                 {NoteAt({}, "the wheel, the packages and 'cmake --install' put one there")});
}

}  // namespace hlo2cpp

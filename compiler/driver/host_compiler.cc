#include "compiler/driver/host_compiler.h"

#include <cstdlib>
#include <deque>

#include "compiler/driver/files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace hlo2cpp {
namespace {

constexpr llvm::StringLiteral kFlags[] = {
    "-std=c++17", "-O2", "-DNDEBUG", "-fno-exceptions", "-fPIC", "-shared", "-pthread", "-pipe",
    // Without the last, Highway passes over AVX2 on a processor that hides its AES instructions.
    "-march=native", "-DHWY_COMPILE_ONLY_STATIC", "-DHWY_DISABLE_PCLMUL_AES",
    // These only save time: GCC is slow under the source's pragma.
    "-ffp-contract=off", "-fno-tree-slp-vectorize", "-fno-delete-null-pointer-checks",
    "-DHLO2CPP_FLAGS_ARE_SET"};

// Highway builds sooner without the standard library, but its fallback target needs that.
bool HasVectorTarget() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") != 0;
#else
  return false;
#endif
}

llvm::Error RunCompiler(llvm::ArrayRef<llvm::StringRef> operands) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  if (const char* cxx = std::getenv("CXX")) llvm::cl::TokenizeGNUCommandLine(cxx, saver, words);
  if (words.empty()) words.push_back("c++");

  const llvm::StringRef name = words.front();
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  if (!program || !llvm::sys::fs::can_execute(*program)) {
    return ErrorAt({}, "cannot find the C++ compiler '" + name + "'; install one, or set CXX");
  }
  llvm::SmallVector<llvm::StringRef> command(words.begin(), words.end());
  command.append(std::begin(kFlags), std::end(kFlags));
  if (HasVectorTarget()) command.push_back("-DHWY_NO_LIBCXX");
  llvm::append_range(command, operands);
  std::string failure;
  const int status = llvm::sys::ExecuteAndWait(*program, command, /*Env=*/{}, /*Redirects=*/{},
                                               /*SecondsToWait=*/0, /*MemoryLimit=*/0, &failure);
  if (status == 0) return llvm::Error::success();
  if (failure.empty()) failure = "exit status " + std::to_string(status);
  return ErrorAt({}, "the C++ compiler '" + name + "' failed: " + failure,
                 {NoteAt({}, "it needs C++17 and Highway's headers (on Debian, libhwy-dev)")});
}

}  // namespace

llvm::Expected<std::string> BuildSharedLibrary(llvm::ArrayRef<GeneratedFile> files) {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("hlo2cpp", folder)) {
    return ErrorAt({}, "cannot make a temporary folder: " + error.message());
  }
  const TemporaryFile emptied_folder{std::string(folder)};
  std::deque<TemporaryFile> sources;
  for (const GeneratedFile& file : files) sources.emplace_back(PathIn(folder, file.name));
  const TemporaryFile library(PathIn(folder, "library.so"));

  if (llvm::Error error = ReplaceFiles(folder, files)) return error;
  if (llvm::Error error = RunCompiler({sources.front().path(), "-o", library.path()})) return error;
  auto built = ReadFile(library.path());
  if (!built) return built.takeError();
  return (*built)->getBuffer().str();
}

}  // namespace hlo2cpp

#include "compiler/host/host_compiler.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <utility>
#include <vector>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/scope_exit.h"
#include "compiler/host/files.h"
#include "compiler/host/installation.h"
#include "compiler/host/interrupts.h"
#include "compiler/host/terminal.h"
#include "compiler/host/tool.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

namespace hlo2cpp {
namespace {

constexpr const char* kFlags[] = {
    "-std=c++17", "-O2", "-DNDEBUG", "-fno-exceptions", "-fPIC", "-shared", "-pthread", "-pipe",
    // Without the last, Highway passes over AVX2 on a processor that hides its AES instructions.
    "-march=native", "-DHWY_COMPILE_ONLY_STATIC", "-DHWY_DISABLE_PCLMUL_AES",
    // These undo what $CXX may ask. The source refuses any other flag that changes arithmetic.
    "-fno-fast-math", "-fno-unsafe-math-optimizations", "-ffp-contract=off"};

// These only save time: GCC is slow under the source's pragma. Unlike that, they would not override
// every flag in $CXX.
constexpr const char* kFlagsForPragma[] = {"-fno-tree-vectorize", "-fno-tree-slp-vectorize",
                                           "-fno-delete-null-pointer-checks",
                                           "-DHLO2CPP_FLAGS_ARE_SET"};

// Highway builds sooner without the standard library, but its fallback target needs that.
bool HasVectorTarget() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") != 0;
#else
  return false;
#endif
}

llvm::Error RunCompiler(llvm::ArrayRef<std::string> operands, UsesMpi mpi) {
  const char* variable = mpi == UsesMpi::kYes ? "MPICXX" : "CXX";
  const Tool compiler(variable, mpi == UsesMpi::kYes ? "mpicxx" : "c++");
  const std::string& name = compiler.name();
  if (!compiler.exists()) {
    return ErrorAt({},
                   "cannot find the C++ compiler '" + name + "'; install one, or set " + variable);
  }
  std::vector<std::string> arguments(std::begin(kFlags), std::end(kFlags));
  if (llvm::none_of(compiler.flags(), [](llvm::StringRef flag) { return StartsWith(flag, "-f"); }))
    arguments.insert(arguments.end(), std::begin(kFlagsForPragma), std::end(kFlagsForPragma));
  if (HasVectorTarget()) arguments.emplace_back("-DHWY_NO_LIBCXX");
  // After $CXX's own options, so that a Highway which they name is found first.
  llvm::append_range(arguments, CompilerOptions());
  llvm::append_range(arguments, operands);
  const Progress progress("building with " + name);
  llvm::Error failure = compiler.Run(arguments);
  if (!failure) return llvm::Error::success();
  const llvm::StringRef highway =
      CompilerOptions().empty() ? " and Highway's headers (on Debian, libhwy-dev)" : "";
  return ErrorAt({}, "the C++ compiler '" + name + "' failed: " + MessageOf(std::move(failure)),
                 {NoteAt({}, "it needs C++17" + highway)});
}

// Calls `use` with the path of the library, in a folder that is then removed.
template <typename Result>
llvm::Expected<Result> WithSharedLibrary(llvm::ArrayRef<GeneratedFile> files, UsesMpi mpi,
                                         llvm::Expected<Result> (*use)(const std::string&)) {
  // The source may hold weights, and so may the compiler's own temporary files.
  const mode_t earlier_mask = umask(S_IRWXG | S_IRWXO);
  const auto restore_mask = AtScopeExit([&] { umask(earlier_mask); });
  const DeferredInterrupts until_removed;
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("hlo2cpp", folder)) {
    return ErrorAt({}, "cannot make a temporary folder: " + error.message());
  }
  const auto remove_folder =
      AtScopeExit([&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  const std::string library = PathIn(folder, "library.so");
  if (llvm::Error error = ReplaceFiles(folder, files)) return error;
  if (llvm::Error error = RunCompiler({PathIn(folder, files.front().name), "-o", library}, mpi))
    return error;
  return use(library);
}

llvm::Expected<std::string> ReadLibrary(const std::string& path) {
  auto built = ReadFile(path);
  if (!built) return built.takeError();
  return (*built)->getBuffer().str();
}

llvm::Expected<void*> OpenLibrary(const std::string& path) {
  if (void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
  return ErrorAt({}, llvm::Twine("cannot load the compiled code: ") + dlerror());
}

}  // namespace

llvm::Expected<std::string> BuildSharedLibrary(llvm::ArrayRef<GeneratedFile> files, UsesMpi mpi) {
  return WithSharedLibrary(files, mpi, ReadLibrary);
}

llvm::Expected<void*> LoadSharedLibrary(llvm::ArrayRef<GeneratedFile> files, UsesMpi mpi) {
  return WithSharedLibrary(files, mpi, OpenLibrary);
}

}  // namespace hlo2cpp

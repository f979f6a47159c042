#include "tests/end_to_end/batch.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <string>

#include "compiler/driver/files.h"
#include "compiler/driver/host_compiler.h"
#include "compiler/emit/generate.h"
#include "hwy/targets.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "runtime/instance.h"
#include "tests/support/guarded_buffer.h"
#include "tests/support/literals.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {
namespace {

using Guard = GuardedBuffer::Guard;

// The batch is itself a model. It runs one of its members in an instance of that member's own.
constexpr llvm::StringLiteral kRunMember = R"(
void Run(const rt::Context&, const void* const* args, void* const* results) {
  const int member = *static_cast<const int*>(args[0]);
  const size_t count = *static_cast<const int*>(args[1]);
  using Pool = rt::ThreadPool;
  const rt::Threads threads = {count, Pool::ParallelFor, Pool::Create(count), Pool::Destroy};
  rt::Instance* instance = rt::Instance::Create(kMembers[member], threads, results[0], 0);
  instance->Run(static_cast<const void* const*>(args[2]), static_cast<void* const*>(results[1]));
  rt::Instance::Destroy(instance);
  *static_cast<int64_t*>(results[2]) = HWY_TARGET;
}
)";

struct Member {
  const OpCase& test;
  int number;
  std::vector<Alias> aliases;
  size_t arena_bytes;
  size_t worker_scratch_bytes;
};

std::vector<GeneratedFile> GenerateBatch(const std::vector<OpCase>& cases,
                                         std::vector<Member>& members) {
  ModelCode batch;
  batch.is_parallel = true;
  std::string table;
  for (const OpCase& test : cases) {
    const llvm::PrettyStackTraceString on_crash(test.hlo.c_str());
    Module module = ParseAndOptimize(test.hlo);
    const ModelCode code = GenerateCode(module, nullptr);
    members.push_back({test, static_cast<int>(members.size()), module.aliases,
                       static_cast<size_t>(code.arena_bytes),
                       static_cast<size_t>(code.worker_scratch_bytes)});
    batch.runtime_headers.insert(code.runtime_headers.begin(), code.runtime_headers.end());
    const std::string scope = "Case" + test.name;
    batch.functions += "namespace " + scope + " {\n" + code.constants + code.functions + "}\n";
    table += "{" + (code.has_prepare ? scope + "::Prepare" : "nullptr") +
             llvm::formatv(", {0}::Run, {1}, {2}, rt::Denormals::kFlush},\n", scope,
                           code.arena_bytes, code.worker_scratch_bytes)
                 .str();
  }
  batch.functions += "constexpr rt::Executable kMembers[] = {\n" + table + "};" + kRunMember.str();
  const auto pointer = [](const char* name) {
    return InterfaceArray{name, name, Shape(ElementType::kU8)};
  };
  const Interface interface {
    "batch", {pointer("member"), pointer("threads"), pointer("arguments")},
        {pointer("memory"), pointer("results"), pointer("target")}, {}
  };
  return GenerateFiles(interface, batch, {"batch", "batch.cc"});
}

testing::AssertionResult Succeeds(llvm::Error error) {
  if (!error) return testing::AssertionSuccess();
  return testing::AssertionFailure() << llvm::toString(std::move(error));
}

// Leaves batch.so beside the sources, which are in `folder`.
llvm::Error BuildLibrary(const std::string& folder, llvm::ArrayRef<GeneratedFile> sources,
                         Build build) {
  if (build == Build::kNative) {
    llvm::Expected<std::string> library = BuildSharedLibrary(sources);
    return library ? ReplaceFiles(folder, {{"batch.so", *library}}) : library.takeError();
  }
  const std::string command = "cd '" + folder +
                              "' && ${CXX:-c++} -std=c++17 -O2 -Wall -Wextra -Werror -I. batch.cc "
                              "-fPIC -shared -o batch.so -lhwy -pthread";
  if (std::system(command.c_str()) == 0) return llvm::Error::success();
  return ErrorAt({}, "this failed: " + command);
}

class Library {
 public:
  Library(void* handle, int64_t targets) : handle_(handle), targets_(targets) {}

  std::vector<Literal> Run(const Member& member, int threads, Guard guard, bool shares) const {
    const OpCase& test = member.test;
    std::deque<GuardedBuffer> buffers;
    std::vector<uint8_t*> arguments;
    for (const Literal& argument : test.arguments) {
      const auto is_shared = [&](const Alias& alias) {
        return shares && alias.argument == static_cast<int64_t>(arguments.size());
      };
      GuardedBuffer& buffer = buffers.emplace_back(argument.bytes().size(), guard);
      llvm::copy(argument.bytes(), buffer.data());
      if (llvm::none_of(member.aliases, is_shared)) buffer.MakeReadOnly();
      arguments.push_back(buffer.data());
    }
    std::vector<uint8_t*> results;
    for (const Literal& result : test.results) {
      results.push_back(buffers.emplace_back(result.bytes().size(), guard).data());
    }
    for (const Alias& alias : member.aliases) {
      if (shares) results[alias.result] = arguments[alias.argument];
    }
    // Misaligned by a byte, so that the instance's padding leaves no room at the end.
    const GuardedBuffer memory(runtime::Instance::kOverheadBytes + member.arena_bytes +
                                   threads * member.worker_scratch_bytes - 1,
                               Guard::kAfter);

    const void* batch_arguments[] = {&member.number, &threads, Address(arguments)};
    int64_t target = 0;
    void* batch_results[] = {memory.data(), Address(results), &target};
    void* instance = Find<void*(int)>("batch_create")(1);
    using RunFunction = int(void*, const void* const*, size_t, void* const*, size_t);
    if (Find<RunFunction>("batch_run")(instance, batch_arguments, 3, batch_results, 3) != 0 ||
        (target & targets_) == 0) {
      llvm::report_fatal_error("the batch did not run on the chosen target");
    }
    Find<void(void*)>("batch_destroy")(instance);

    std::vector<Literal> literals = test.results;
    for (const auto [literal, data] : llvm::zip(literals, results)) {
      std::copy_n(data, literal.bytes().size(), literal.mutable_bytes().data());
    }
    return literals;
  }

 private:
  // Never null, which the batch would refuse.
  static void* Address(std::vector<uint8_t*>& pointers) {
    pointers.reserve(1);
    return static_cast<void*>(pointers.data());
  }

  template <typename Function>
  Function* Find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }

  void* handle_;
  int64_t targets_;  // Those that it may run on.
};

// Empty if there are none.
std::string Faults(const Library& library, const Member& member) {
  const OpCase& test = member.test;
  const std::vector<Literal> results = library.Run(member, 1, Guard::kAfter, /*shares=*/false);
  std::string faults = LiteralsMatch(results, test.results, test.tolerance_factor).message();
  if (library.Run(member, 3, Guard::kBefore, /*shares=*/false) != results) {
    faults += "\nThe results change with threads, alignment or the junk in memory.";
  }
  if (!member.aliases.empty() &&
      library.Run(member, 3, Guard::kAfter, /*shares=*/true) != results) {
    faults += "\nThe results change when they share their arguments' buffers.";
  }
  return faults;
}

// In a process of its own, so that a crash is the failure of one case.
void ExpectResults(const Library& library, const Member& member) {
  const auto report = [&] {
    const std::string faults = Faults(library, member);
    llvm::errs() << faults;
    std::_Exit(faults.empty() ? 0 : 1);
  };
  EXPECT_EXIT(report(), testing::ExitedWithCode(0), "") << member.test.name;
}

}  // namespace

void ExpectCompiledResults(const std::vector<OpCase>& cases, Build build) {
  ASSERT_FALSE(cases.empty());
  llvm::EnablePrettyStackTrace();
  std::vector<Member> members;
  const std::vector<GeneratedFile> sources = GenerateBatch(cases, members);

  llvm::SmallString<128> path;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("hlo2cpp-batch", path));
  const std::string folder(path);
  const auto clean_up = llvm::make_scope_exit([&] {
    if (testing::Test::HasFailure()) {
      llvm::errs() << "The modules and their code are kept in " << folder << '\n';
    } else {
      EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
    }
  });
  std::vector<GeneratedFile> files = sources;
  for (const OpCase& test : cases) files.push_back({test.name + ".hlo", test.hlo});
  ASSERT_TRUE(Succeeds(ReplaceFiles(folder, files)));
  ASSERT_TRUE(Succeeds(BuildLibrary(folder, sources, build)));
  void* handle = dlopen(PathIn(folder, "batch.so").c_str(), RTLD_NOW);
  ASSERT_NE(handle, nullptr) << dlerror();

  if (build == Build::kNative) {
    for (const Member& member : members) ExpectResults(Library(handle, ~int64_t{0}), member);
    return;
  }
  const int64_t supported = hwy::SupportedTargets();
  for (const int64_t targets : {HWY_AVX3, HWY_AVX2, HWY_EMU128 | HWY_SCALAR}) {
    if ((supported & targets) == 0) continue;
    SCOPED_TRACE(targets == HWY_AVX3 || targets == HWY_AVX2 ? hwy::TargetName(targets)
                                                            : "fallback");
    hwy::SetSupportedTargetsForTest(targets);
    for (const Member& member : members) ExpectResults(Library(handle, targets), member);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace hlo2cpp

#include "tests/batch/batch.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>

#include <optional>
#include "compiler/emit/model_files.h"
#include "compiler/emit/size_text.h"
#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/scope_exit.h"
#include "compiler/host/files.h"
#include "compiler/host/host_compiler.h"
#include "hwy/targets.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "runtime/instance.h"
#include "tests/batch/batch_call.h"
#include "tests/support/built.h"
#include "tests/support/literals.h"

namespace hlo2cpp {
namespace {

// The batch is itself a model. It runs one of its members in an instance of that member's own.
constexpr llvm::StringLiteral kRunMember = R"(
void Run(const rt::Context&, const void* const* args, void* const* results) {
  const int member = *static_cast<const int*>(args[0]);
#ifdef HLO2CPP_NO_THREADS
  const rt::Threads threads;
#else
  const size_t count = *static_cast<const int*>(args[1]);
  using Pool = rt::ThreadPool;
  const rt::Threads threads = {count, Pool::ParallelFor, Pool::Create(count), Pool::Destroy};
#endif
  rt::Instance* instance = rt::Instance::Create(kMembers[member], threads, results[0], 0);
  instance->set_sizes(kSizes[member]);
  instance->Run(0, static_cast<const void* const*>(args[2]), static_cast<void* const*>(results[1]));
  rt::Instance::Destroy(instance);
#ifdef HLO2CPP_FREESTANDING
  *static_cast<const char**>(results[2]) = "ONE_LANE";
#else
  *static_cast<const char**>(results[2]) = hwy::TargetName(HWY_TARGET);
#endif
}
)";

struct Member {
  const OpCase& test;
  int number;
  std::vector<Alias> aliases;
  size_t arena_bytes;
  size_t worker_scratch_bytes;
};

std::vector<GeneratedFile> GenerateBatch(const std::vector<OpCase>& cases, bool freestanding,
                                         std::vector<Member>& members) {
  const Machine machine = freestanding ? Machine::Microcontroller() : Machine();
  ModelCode batch;
  batch.is_parallel = true;
  std::string table, sizes;
  std::optional<Built> built;
  ModelCode code;
  std::string scope;
  size_t most_sizes = 1;
  for (const OpCase& test : cases) {
    const llvm::PrettyStackTraceString on_crash(test.hlo.c_str());
    // One build serves a module at all its sizes.
    if (test.sizes.empty() || &test == cases.data() || test.hlo != (&test - 1)->hlo) {
      built.emplace(ParseAndOptimize(test.hlo), machine.ShrunkBy(test.shrinkage));
      code = built->code();
      batch.runtime_headers.insert(code.runtime_headers.begin(), code.runtime_headers.end());
      scope = "Case" + test.name;
      batch.functions += "namespace " + scope + " {\n" + DefineSizes(built->module.sizes) +
                         code.constants + code.bulk_data + code.functions +
                         "constexpr rt::Executable::Run kRuns[] = {Run};\n";
      // A library's interface always calls SizesAt, and Clang warns if nothing does.
      if (!built->module.sizes.empty())
        batch.functions += "[[maybe_unused]] constexpr auto kSizesAt = SizesAt;\n";
      batch.functions += "}\n";
    }
    members.push_back({test, static_cast<int>(members.size()), built->module.aliases,
                       static_cast<size_t>(code.arena_bytes),
                       static_cast<size_t>(code.worker_scratch_bytes)});
    table += "{" + (code.has_prepare ? scope + "::Prepare" : "nullptr") +
             llvm::formatv(", {0}::kRuns, {1}, {2}, rt::Denormals::kFlush},\n", scope,
                           code.arena_bytes, code.worker_scratch_bytes)
                 .str();
    sizes += "{";
    for (const Extent variable : built->module.sizes)
      sizes += std::to_string(variable.Evaluate(test.sizes)) + ", ";
    sizes += "},\n";
    most_sizes = std::max(most_sizes, built->module.sizes.size());
  }
  batch.functions += "constexpr rt::Executable kMembers[] = {\n" + table +
                     "};\nconstexpr int64_t kSizes[][" + std::to_string(most_sizes) + "] = {\n" +
                     sizes + "};" + kRunMember.str();
  const auto pointer = [](const char* name) {
    return InterfaceArray{name, name, Shape(ElementType::kU8)};
  };
  const Interface interface {
    "batch", {pointer("member"), pointer("threads"), pointer("arguments")},
        {pointer("memory"), pointer("results"), pointer("target")}, {}
  };
  return GenerateFiles({{{"", interface}}}, batch,
                       {"batch", "batch.cc", /*keep_denormals=*/false, freestanding});
}

testing::AssertionResult Succeeds(llvm::Error error) {
  if (!error) return testing::AssertionSuccess();
  return testing::AssertionFailure() << llvm::toString(std::move(error));
}

llvm::Error RunIn(const std::string& folder, const std::string& command) {
  if (std::system(("cd '" + folder + "' && " + command).c_str()) == 0) {
    return llvm::Error::success();
  }
  return ErrorAt({}, "this failed: " + command);
}

constexpr char kCompile[] = "${CXX:-c++} -std=c++17 -O2 -Wall -Wextra -Werror -I. batch.cc ";

// Leaves batch.so beside the sources, which are in `folder`.
llvm::Error BuildLibrary(const std::string& folder, llvm::ArrayRef<GeneratedFile> sources,
                         Build build) {
  if (build == Build::kNative) {
    llvm::Expected<std::string> library = BuildSharedLibrary(sources);
    return library ? ReplaceFiles(folder, {{"batch.so", *library}}) : library.takeError();
  }
  return RunIn(folder, std::string(kCompile) + "-fPIC -shared -o batch.so " +
                           (build == Build::kFreestanding ? "-fno-exceptions -fno-rtti -Wl,-z,defs"
                                                          : "-lhwy -pthread"));
}

// Performs calls on some processor, which should choose one of `targets` if there are any.
struct Processor {
  std::function<void(BatchCall&)> perform;
  std::vector<std::string> targets;

  std::vector<Literal> Run(const Member& member, int threads, bool guards_after,
                           bool shares) const {
    const OpCase& test = member.test;
    BatchCall call;
    call.member = member.number;
    call.threads = threads;
    call.guards_after = guards_after;
    call.memory_bytes = runtime::Instance::kOverheadBytes + member.arena_bytes +
                        threads * member.worker_scratch_bytes;
    for (const Literal& argument : test.arguments) {
      call.arguments.emplace_back(argument.bytes().begin(), argument.bytes().end());
    }
    for (const Literal& result : test.results) {
      call.results.push_back({std::string(result.bytes().size(), '\0')});
    }
    for (const Alias& alias : member.aliases) {
      if (shares) call.results[alias.result].shared_argument = static_cast<int>(alias.argument);
    }
    perform(call);
    if (!targets.empty() && !llvm::is_contained(targets, call.target)) {
      llvm::report_fatal_error("the batch ran on another target, " + llvm::Twine(call.target));
    }
    std::vector<Literal> literals = test.results;
    for (const auto [literal, result] : llvm::zip(literals, call.results)) {
      llvm::copy(result.bytes, literal.mutable_bytes().data());
    }
    return literals;
  }
};

// Empty if there are none.
std::string Faults(const Processor& processor, const Member& member) {
  const OpCase& test = member.test;
  const std::vector<Literal> results =
      processor.Run(member, 1, /*guards_after=*/true, /*shares=*/false);
  std::string faults = LiteralsMatch(results, test.results, test.tolerance_factor).message();
  if (processor.Run(member, 3, /*guards_after=*/false, /*shares=*/false) != results) {
    faults += "\nThe results change with threads, alignment or the junk in memory.";
  }
  if (!member.aliases.empty() &&
      processor.Run(member, 3, /*guards_after=*/true, /*shares=*/true) != results) {
    faults += "\nThe results change when they share their arguments' buffers.";
  }
  return faults;
}

// Adds to each member's faults. Each runs in a process of its own, so that a crash is one fault.
void RunAll(const Processor& processor, const std::vector<Member>& members,
            std::vector<std::string>& faults) {
  for (const Member& member : members) {
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      llvm::raw_fd_ostream(ends[1], /*shouldClose=*/true) << Faults(processor, member);
      std::_Exit(0);
    }
    close(ends[1]);
    std::string found;
    for (char c = 0; read(ends[0], &c, 1) == 1;) found += c;
    close(ends[0]);
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    if (status != 0) found += "It crashed, with wait status " + std::to_string(status) + ".";
    if (found.empty()) continue;
    faults[member.number] +=
        (processor.targets.empty() ? "" : processor.targets[0] + ": ") + found + "\n";
  }
}

void RunHere(const std::string& folder, const std::vector<Member>& members, Build build,
             std::vector<std::string>& faults) {
  void* library = dlopen(PathIn(folder, "batch.so").c_str(), RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  const auto run_batch = [&](const void* const* args, void* const* results) {
    using Run = int(void*, const void* const*, size_t, void* const*, size_t);
    void* instance = reinterpret_cast<void* (*)(int)>(dlsym(library, "batch_create"))(1);
    return reinterpret_cast<Run*>(dlsym(library, "batch_run"))(instance, args, 3, results, 3);
  };
  const auto perform = [&](BatchCall& call) { Perform(call, run_batch); };
  if (build != Build::kPortable) return RunAll({perform, {}}, members, faults);
  const int64_t supported = hwy::SupportedTargets();
  for (const int64_t targets : {HWY_AVX3, HWY_AVX2, HWY_EMU128 | HWY_SCALAR}) {
    if ((supported & targets) == 0) continue;
    Processor processor = {perform, {hwy::TargetName(HWY_EMU128), hwy::TargetName(HWY_SCALAR)}};
    if (targets == HWY_AVX3 || targets == HWY_AVX2) processor.targets = {hwy::TargetName(targets)};

    hwy::SetSupportedTargetsForTest(targets);
    RunAll(processor, members, faults);
  }
  hwy::SetSupportedTargetsForTest(0);
}

void RunElsewhere(const std::string& folder, const std::vector<Member>& members,
                  llvm::StringRef launchers, std::vector<std::string>& faults) {
  ASSERT_TRUE(Succeeds(RunIn(folder, std::string(kCompile) +
                                         "-I'" HLO2CPP_SOURCE_DIR "' '" HLO2CPP_SOURCE_DIR
                                         "/tests/batch/remote_main.cc' -o remote $LDLIBS")));
  for (const llvm::StringRef launcher : llvm::split(launchers, ';')) {
    SCOPED_TRACE(launcher.str());
    const auto launch = [&](llvm::MutableArrayRef<BatchCall> calls) -> llvm::Error {
      std::ofstream given(PathIn(folder, "given"), std::ios::binary);
      for (const BatchCall& call : calls) given << call << ' ';
      given.close();
      if (llvm::Error error =
              RunIn(folder, launcher.split(':').second.str() + " ./remote given done"))
        return error;
      std::ifstream done(PathIn(folder, "done"), std::ios::binary);
      for (BatchCall& call : calls) done >> call;
      return done ? llvm::Error::success() : ErrorAt({}, "the calls did not all come back");
    };
    // An emulator is slow to start, so it gets all the calls at once. If it crashes, it gets them
    // again one by one, which shows whose fault that is.
    std::vector<BatchCall> all;
    for (const Member& member : members)
      Faults({[&](BatchCall& call) { all.push_back(call); }, {}}, member);
    if (llvm::errorToBool(launch(all))) all.clear();
    const auto perform = [&](BatchCall& call) {
      const auto done = llvm::find_if(all, [&](const BatchCall& each) {
        return each.member == call.member && each.threads == call.threads &&
               each.guards_after == call.guards_after;
      });
      if (done != all.end()) {
        call = *done;
      } else if (llvm::Error error = launch(call)) {
        llvm::report_fatal_error(std::move(error), /*gen_crash_diag=*/false);
      }
    };
    Processor processor = {perform, {}};
    if (const llvm::StringRef target = launcher.split(':').first; !target.empty())
      processor.targets = {target.str()};
    RunAll(processor, members, faults);
  }
}

void BuildAndRun(const std::vector<OpCase>& cases, Build build, std::vector<std::string>& faults) {
  ASSERT_FALSE(cases.empty());
  llvm::EnablePrettyStackTrace();
  std::vector<Member> members;
  const char* launchers = std::getenv("HLO2CPP_LAUNCHERS");
  const bool freestanding =
      launchers != nullptr ? StartsWith(launchers, "ONE_LANE:") : build == Build::kFreestanding;
  const std::vector<GeneratedFile> sources = GenerateBatch(cases, freestanding, members);

  llvm::SmallString<128> path;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("hlo2cpp-batch", path));
  const std::string folder(path);
  const auto clean_up = AtScopeExit([&] {
    if (testing::Test::HasFatalFailure() ||
        llvm::any_of(faults, [](const std::string& each) { return !each.empty(); })) {
      llvm::errs() << "The modules and their code are kept in " << folder << '\n';
    } else {
      EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
    }
  });
  std::vector<GeneratedFile> files = sources;
  for (const OpCase& test : cases) files.push_back({test.name + ".hlo", test.hlo});
  ASSERT_TRUE(Succeeds(ReplaceFiles(folder, files)));
  if (launchers != nullptr) {
    RunElsewhere(folder, members, launchers, faults);
  } else {
    ASSERT_TRUE(Succeeds(BuildLibrary(folder, sources, build)));
    RunHere(folder, members, build, faults);
  }
}

}  // namespace

std::vector<std::string> CompiledFaults(const std::vector<OpCase>& cases, Build build) {
  std::vector<std::string> faults(cases.size());
  BuildAndRun(cases, build, faults);
  return faults;
}

void ExpectCompiledResults(const std::vector<OpCase>& cases, Build build) {
  const std::vector<std::string> faults = CompiledFaults(cases, build);
  for (size_t i = 0; i < cases.size(); ++i) EXPECT_EQ(faults[i], "") << cases[i].name;
}

}  // namespace hlo2cpp

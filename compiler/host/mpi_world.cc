#include "compiler/host/mpi_world.h"

#include <dlfcn.h>

#include <cstdlib>

#include "compiler/emit/embedded_files.h"
#include "compiler/host/host_compiler.h"
#include "compiler/host/interrupts.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace hlo2cpp {
namespace {

// Follows the launcher into its ranks, so that one whose variables are unknown is not run again.
constexpr const char* kLaunchedVariable = "HLO2CPP_LAUNCHED";

}  // namespace

bool IsLaunchedByMpi() {
  const auto variables = {kLaunchedVariable, "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"};
  return llvm::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; });
}

llvm::Expected<bool> LaunchRanks(int64_t ranks, llvm::ArrayRef<std::string> words) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> launcher;
  if (const char* given = std::getenv("MPIRUN"))
    llvm::cl::TokenizeGNUCommandLine(given, saver, launcher);
  if (launcher.empty()) launcher.push_back("mpirun");
  const llvm::StringRef name = launcher.front();
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  if (!program || !llvm::sys::fs::can_execute(*program)) {
    return ErrorAt({}, "the module is for " + llvm::Twine(ranks) + " ranks, and there is no '" +
                           name + "' to start them; install MPI, or set MPIRUN");
  }
  const std::string count = std::to_string(ranks);
  const std::string self = llvm::sys::fs::getMainExecutable("hlo2cpp", &allocator);
  llvm::SmallVector<llvm::StringRef> command(launcher.begin(), launcher.end());
  command.append({"-n", count, self});
  llvm::append_range(command, words);
  setenv(kLaunchedVariable, "1", /*overwrite=*/1);
  const DeferredInterrupts until_ended;
  std::string failure;
  const auto process = llvm::sys::ExecuteNoWait(*program, command, /*Env=*/{}, /*Redirects=*/{},
                                                /*MemoryLimit=*/0, &failure);
  if (!failure.empty()) return ErrorAt({}, "cannot run '" + name + "': " + failure);
  return WaitForChild(process.Pid) == 0;
}

MpiWorld MpiWorld::world_;

template <typename Function>
Function* MpiWorld::Find(const char* name) const {
  return reinterpret_cast<Function*>(dlsym(bridge_, name));
}

llvm::Error MpiWorld::Join(int64_t ranks) {
  const GeneratedFile source{"bridge.cc", std::string(EmbeddedFile("templates/mpi_bridge.cc.in"))};
  if (llvm::Error error = LoadSharedLibrary(source, UsesMpi::kYes).moveInto(world_.bridge_))
    return error;
  const auto start = world_.Find<void(int*, int*)>("hlo2cpp_mpi_start");
  if (start == nullptr) {
    return ErrorAt(
        {}, "the compiled code exports nothing; take any flag that hides symbols out of MPICXX");
  }
  start(&world_.rank_, &world_.size_);
  if (world_.size_ == ranks) return llvm::Error::success();
  return ErrorAt({}, "the module is for " + llvm::Twine(ranks) + " ranks, but MPI has started " +
                         llvm::Twine(world_.size_));
}

const MpiWorld* MpiWorld::Get() { return world_.size_ > 0 ? &world_ : nullptr; }

void MpiWorld::Leave() {
  if (Get() != nullptr) world_.Find<void()>("hlo2cpp_mpi_finish")();
  world_ = {};
}

void MpiWorld::Exchange(llvm::ArrayRef<uint8_t> sent, int64_t target,
                        llvm::MutableArrayRef<uint8_t> received, int64_t source) const {
  Find<void(const void*, int, int, void*, int, int)>("hlo2cpp_mpi_exchange")(
      sent.data(), static_cast<int>(sent.size()), static_cast<int>(target), received.data(),
      static_cast<int>(received.size()), static_cast<int>(source));
}

double MpiWorld::Largest(double value) const {
  return Find<double(double)>("hlo2cpp_mpi_largest")(value);
}

std::string PathOfRank(llvm::StringRef path) {
  const MpiWorld* world = MpiWorld::Get();
  if (world == nullptr || path.empty()) return path.str();
  llvm::SmallString<128> own(path);
  llvm::sys::path::replace_extension(
      own, std::to_string(world->rank()) + llvm::sys::path::extension(path).str());
  return std::string(own);
}

}  // namespace hlo2cpp

#include "compiler/host/mpi_world.h"

#include <dlfcn.h>

#include <cstdlib>

#include "compiler/emit/embedded_files.h"
#include "compiler/host/host_compiler.h"
#include "compiler/host/installation.h"
#include "compiler/host/tool.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace hlo2cpp {
namespace {

// Follows the launcher into its ranks, so that one whose variables are unknown is not run again.
constexpr const char* kLaunchedVariable = "HLO2CPP_LAUNCHED";

}  // namespace

bool IsLaunchedByMpi() {
  const auto variables = {kLaunchedVariable, "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"};
  return llvm::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; });
}

llvm::Error LaunchRanks(int64_t ranks, llvm::ArrayRef<std::string> words) {
  const Tool launcher("MPIRUN", "mpirun");
  if (!launcher.exists()) {
    return ErrorAt({}, "the module is for " + llvm::Twine(ranks) + " ranks, and there is no '" +
                           launcher.name() + "' to start them; install MPI, or set MPIRUN");
  }
  std::vector<std::string> arguments = {"-n", std::to_string(ranks), ProgramPath()};
  llvm::append_range(arguments, words);
  setenv(kLaunchedVariable, "1", /*overwrite=*/1);
  llvm::Error failure = launcher.Run(arguments);
  if (!failure) return llvm::Error::success();
  return ErrorAt({}, "'" + launcher.name() + "' failed: " + MessageOf(std::move(failure)));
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

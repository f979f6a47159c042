// This process as one of the ranks that mpirun has started.
#ifndef HLO2CPP_COMPILER_HOST_MPI_WORLD_H_
#define HLO2CPP_COMPILER_HOST_MPI_WORLD_H_

#include <cstdint>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Whether mpirun, or a launcher like it, started this process.
bool IsLaunchedByMpi();

// Runs the command line on so many ranks, with $MPIRUN, which may carry flags, or else mpirun.
llvm::Error LaunchRanks(int64_t ranks, llvm::ArrayRef<std::string> words);

// MPI_COMM_WORLD, of which a process has one.
class MpiWorld {
 public:
  // Initialises MPI, and checks the number of ranks.
  static llvm::Error Join(int64_t ranks);
  // Null unless this process has joined.
  static const MpiWorld* Get();
  // Call it only after success: a rank that fails must exit at once, so that mpirun ends the rest.
  static void Leave();

  int rank() const { return rank_; }
  int size() const { return size_; }
  // A negative rank is nobody.
  void Exchange(llvm::ArrayRef<uint8_t> sent, int64_t target,
                llvm::MutableArrayRef<uint8_t> received, int64_t source) const;
  // Over all the ranks, which all call it.
  double Largest(double value) const;

 private:
  template <typename Function>
  Function* Find(const char* name) const;

  static MpiWorld world_;

  void* bridge_ = nullptr;  // templates/mpi_bridge.cc.in
  int rank_ = 0;
  int size_ = 0;
};

// This rank's own file: "data.2.npz" for "data.npz". Outside a world, it is `path`.
std::string PathOfRank(llvm::StringRef path);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_MPI_WORLD_H_

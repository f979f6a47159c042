// Two ranks run this. Only the second makes a mistake, while the first waits for its data.
#include <mpi.h>

#include <string_view>

#include "ledger.h"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  float rates[3] = {}, x[3] = {}, y[3] = {};
  ledger::Model model(ledger::Weights{rates});
  ledger::RotateResults results = {y};
  // The class finds the first mistake, and the library the second.
  if (rank == 1 && std::string_view(argv[1]) == "size") results.y = {y, 2};
  if (rank == 1 && std::string_view(argv[1]) == "overlap") results.y = x;
  const ledger::Status status = model.Rotate({x}, results);
  MPI_Finalize();
  return status;
}

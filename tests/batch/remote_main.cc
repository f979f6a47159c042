// Performs the BatchCalls in one file, and writes them to another. Built with a batch, for another
// processor.
#include <fstream>

#include "tests/batch/batch_call.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" struct batch_instance* batch_create(int threads);
extern "C" int batch_run(batch_instance*, const void* const*, size_t, void* const*, size_t);
extern "C" void batch_destroy(batch_instance*);
// NOLINTEND(readability-identifier-naming)

// NOLINTNEXTLINE(bugprone-exception-escape): a crash fails the test, as it should.
int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ifstream given(argv[1], std::ios::binary);
  std::ofstream done(argv[2], std::ios::binary);
  for (hlo2cpp::BatchCall call; given >> call; done << call << ' ') {
    Perform(call, [](const void* const* args, void* const* results) {
      batch_instance* batch = batch_create(1);
      const int status = batch_run(batch, args, 3, results, 3);
      batch_destroy(batch);
      return status;
    });
  }
  return given.eof() && done.flush() ? 0 : 2;
}

#include "compiler/host/terminal.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "compiler/host/mpi_world.h"

namespace hlo2cpp {
namespace {

// The cursor stays at the start of the line, so that a compiler's messages overwrite the count.
void CountSeconds(const std::string& activity, const std::future<void>& done) {
  int seconds = 0;
  while (done.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
    std::fprintf(stderr, "\033[Khlo2cpp: %s, %d s\r", activity.c_str(), ++seconds);
  }
  if (seconds > 0) std::fputs("\033[K", stderr);
}

}  // namespace

llvm::WithColor Highlighted(llvm::raw_ostream& out, llvm::raw_ostream::Colors colour) {
  // mpirun gives each rank a terminal, wherever its own output goes.
  const bool is_wanted = llvm::StringRef(std::getenv("NO_COLOR")).empty() && !IsLaunchedByMpi();
  return {out, colour, /*Bold=*/true, /*BG=*/false,
          is_wanted ? llvm::ColorMode::Auto : llvm::ColorMode::Disable};
}

Progress::Progress(std::string activity) {
  if (!llvm::errs().has_colors()) return;
  counter_ = std::thread(CountSeconds, std::move(activity), done_.get_future());
}

Progress::~Progress() {
  done_.set_value();
  if (counter_.joinable()) counter_.join();
}

}  // namespace hlo2cpp

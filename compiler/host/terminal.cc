#include "compiler/host/terminal.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace hlo2cpp {
namespace {

llvm::StringRef Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool IsCapableTerminal(const llvm::raw_ostream& out) {
  return out.is_displayed() && Environment("TERM") != "dumb";
}

// The cursor stays at the start of the line, so that a compiler's messages overwrite the count.
void CountSeconds(const std::string& activity, const std::future<void>& done) {
  int seconds = 0;
  while (done.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
    std::fprintf(stderr, "\033[Khlo2cpp: %s, %d s\r", activity.c_str(), ++seconds);
  }
  if (seconds > 0) std::fputs("\033[K", stderr);
}

}  // namespace

std::string Coloured(const llvm::raw_ostream& out, Colour colour, llvm::StringRef text) {
  if (!IsCapableTerminal(out) || !Environment("NO_COLOR").empty()) return text.str();
  return "\033[1;" + std::to_string(static_cast<int>(colour)) + "m" + text.str() + "\033[0m";
}

Progress::Progress(std::string activity) {
  if (!IsCapableTerminal(llvm::errs())) return;
  counter_ = std::thread(CountSeconds, std::move(activity), done_.get_future());
}

Progress::~Progress() {
  done_.set_value();
  if (counter_.joinable()) counter_.join();
}

}  // namespace hlo2cpp

#include "compiler/host/interrupts.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <string_view>

namespace hlo2cpp {
namespace {

std::atomic<int> deferrals = 0;
std::atomic<int> pending_signal = 0;
std::atomic<pid_t> awaited_child = 0;

void EndProgram(int signal) {
  constexpr std::string_view kMessage = "hlo2cpp: interrupted\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void OnInterrupt(int signal) {
  if (deferrals == 0) return EndProgram(signal);
  pending_signal = signal;
  if (const pid_t child = awaited_child) kill(child, signal);
}

}  // namespace

void HandleInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, OnInterrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

DeferredInterrupts::DeferredInterrupts() { ++deferrals; }

DeferredInterrupts::~DeferredInterrupts() {
  if (--deferrals == 0 && pending_signal != 0) EndProgram(pending_signal);
}

int WaitForChild(pid_t child) {
  awaited_child = child;
  if (pending_signal != 0) kill(child, pending_signal);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  awaited_child = 0;
  return status;
}

}  // namespace hlo2cpp

// Lets an interrupt end the program without leaving files behind, or half written.
#ifndef HLO2CPP_COMPILER_HOST_INTERRUPTS_H_
#define HLO2CPP_COMPILER_HOST_INTERRUPTS_H_

#include <sys/types.h>

namespace hlo2cpp {

// From now on SIGINT, SIGTERM and SIGHUP, unless they are being ignored, print a message and then
// end the program as they would have.
void HandleInterrupts();

// Puts that off for as long as it exists.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
};

// Waits for a child, and passes on to it any interrupt that is being put off. Returns waitpid's
// status.
int WaitForChild(pid_t child);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_INTERRUPTS_H_

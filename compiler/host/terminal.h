// What is shown only to a person at a terminal.
#ifndef HLO2CPP_COMPILER_HOST_TERMINAL_H_
#define HLO2CPP_COMPILER_HOST_TERMINAL_H_

#include <future>
#include <string>
#include <thread>

#include "llvm/Support/WithColor.h"

namespace hlo2cpp {

// Colours what is written to it, if `out` is a terminal and NO_COLOR is not set.
llvm::WithColor Highlighted(llvm::raw_ostream& out, llvm::raw_ostream::Colors colour);

// While it exists, counts the seconds on one line of the standard error, if that is a terminal.
class Progress {
 public:
  explicit Progress(std::string activity);
  ~Progress();

 private:
  std::promise<void> done_;
  std::thread counter_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_TERMINAL_H_

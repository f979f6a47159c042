// What is shown only to a person at a terminal.
#ifndef HLO2CPP_COMPILER_HOST_TERMINAL_H_
#define HLO2CPP_COMPILER_HOST_TERMINAL_H_

#include <cstdint>
#include <future>
#include <string>
#include <thread>

#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {

enum class Colour : uint8_t { kRed = 31, kGreen = 32, kMagenta = 35, kCyan = 36 };

// `text` as it is, unless `out` is a terminal and NO_COLOR is not set.
std::string Coloured(const llvm::raw_ostream& out, Colour colour, llvm::StringRef text);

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

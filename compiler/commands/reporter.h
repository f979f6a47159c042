// Prints diagnostics as a C compiler does. Whatever the input holds, the output is short and has
// nothing that a terminal would act on.
#ifndef HLO2CPP_COMPILER_COMMANDS_REPORTER_H_
#define HLO2CPP_COMPILER_COMMANDS_REPORTER_H_

#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {

class Reporter {
 public:
  Reporter(std::string file_name, llvm::raw_ostream& out)
      : file_name_(std::move(file_name)), out_(out) {}

  // The decoded text that locations refer to. Without it, no line is quoted.
  void set_source(std::string source) { source_ = std::move(source); }

  void Report(const Diagnostic& diagnostic);
  // The first few, and how many more there are.
  void Report(const Diagnostics& diagnostics);
  void Report(llvm::Error error);

 private:
  void QuoteLine(Location location);

  std::string file_name_;
  std::string source_;
  llvm::raw_ostream& out_;
};

// White space becomes spaces, and whatever else is not printable UTF-8 a question mark.
std::string Printable(llvm::StringRef text);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_REPORTER_H_

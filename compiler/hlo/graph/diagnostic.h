// Messages about the user's input. Our own bugs assert instead.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_DIAGNOSTIC_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_DIAGNOSTIC_H_

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// A place in the user's file, counted from 1. In a binary file the line is 0, and the column is the
// offset of a byte. With both 0, it is nowhere in particular.
struct Location {
  int line = 0;
  int column = 0;
};

struct Diagnostic {
  enum class Severity : uint8_t { kError, kWarning, kNote };
  Severity severity;
  Location location;
  std::string message;
};

using Diagnostics = std::vector<Diagnostic>;

// An error followed by its notes.
class InputError : public llvm::ErrorInfo<InputError> {
 public:
  static inline char ID = 0;  // NOLINT(readability-identifier-naming): LLVM's name.

  explicit InputError(Diagnostics diagnostics) : diagnostics_(std::move(diagnostics)) {}
  const Diagnostics& diagnostics() const { return diagnostics_; }

  // "line:column: error: message", a line for each.
  void log(llvm::raw_ostream& out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

 private:
  Diagnostics diagnostics_;
};

llvm::Error ErrorAt(Location location, const llvm::Twine& message, Diagnostics notes = {});
Diagnostic WarningAt(Location location, const llvm::Twine& message);
Diagnostic NoteAt(Location location, const llvm::Twine& message);

llvm::StringRef Name(Diagnostic::Severity severity);

Diagnostics DiagnosticsOf(llvm::Error error);

// The messages alone, for use within another message.
std::string MessageOf(llvm::Error error);

// For a message: the first few in quotes and how many more there are, or "none".
std::string ListNames(const std::vector<std::string>& names);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_DIAGNOSTIC_H_

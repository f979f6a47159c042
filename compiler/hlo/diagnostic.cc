#include "compiler/hlo/diagnostic.h"

#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {

void InputError::log(llvm::raw_ostream& out) const {
  for (const auto& [severity, location, message] : diagnostics_) {
    out << location.line << ':' << location.column << ": " << Name(severity) << ": " << message
        << '\n';
  }
}

llvm::Error ErrorAt(Location location, const llvm::Twine& message, Diagnostics notes) {
  notes.insert(notes.begin(), {Diagnostic::Severity::kError, location, message.str()});
  return llvm::make_error<InputError>(std::move(notes));
}

Diagnostic WarningAt(Location location, const llvm::Twine& message) {
  return {Diagnostic::Severity::kWarning, location, message.str()};
}

Diagnostic NoteAt(Location location, const llvm::Twine& message) {
  return {Diagnostic::Severity::kNote, location, message.str()};
}

llvm::StringRef Name(Diagnostic::Severity severity) {
  constexpr llvm::StringLiteral kNames[] = {"error", "warning", "note"};
  return kNames[static_cast<size_t>(severity)];
}

}  // namespace hlo2cpp

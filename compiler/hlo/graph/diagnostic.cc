#include "compiler/hlo/graph/diagnostic.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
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

Diagnostics DiagnosticsOf(llvm::Error error) {
  Diagnostics diagnostics;
  llvm::handleAllErrors(
      std::move(error),
      [&](const InputError& input) { llvm::append_range(diagnostics, input.diagnostics()); },
      [&](const llvm::ErrorInfoBase& other) {
        diagnostics.push_back({Diagnostic::Severity::kError, {}, other.message()});
      });
  return diagnostics;
}

std::string MessageOf(llvm::Error error) {
  std::string text;
  llvm::interleave(
      DiagnosticsOf(std::move(error)), [&](const Diagnostic& each) { text += each.message; },
      [&] { text += "; "; });
  return text;
}

std::string ListNames(const std::vector<std::string>& names) {
  constexpr size_t kMostNamesListed = 8;
  std::string list;
  for (const std::string& name : llvm::ArrayRef<std::string>(names).take_front(kMostNamesListed)) {
    list += (list.empty() ? "'" : ", '") + name + "'";
  }
  if (names.size() > kMostNamesListed) {
    list += " and " + std::to_string(names.size() - kMostNamesListed) + " more";
  }
  return names.empty() ? "none" : list;
}

}  // namespace hlo2cpp

// Keeps the first fault that a reader finds. After it, reading gives placeholders, so code need not
// check each step, only that a placeholder is not used as an index or a pointer.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TREE_FIRST_ERROR_H_
#define HLO2CPP_COMPILER_STABLEHLO_TREE_FIRST_ERROR_H_

#include <cstddef>
#include <utility>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/message.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

inline Location AtByte(size_t offset) { return {0, static_cast<int>(offset)}; }

class FirstError {
 public:
  bool failed() const { return !diagnostics_.empty(); }

  template <typename... Parts>
  void FailAt(Location location, const Parts&... parts) {
    if (!failed()) Fail({{Diagnostic::Severity::kError, location, message::Compose(parts...)}});
  }
  // An error and its notes.
  void Fail(Diagnostics diagnostics) {
    if (!failed()) diagnostics_ = std::move(diagnostics);
  }
  void AddNote(Diagnostic note) { diagnostics_.push_back(std::move(note)); }

  llvm::Error Take() {
    if (!failed()) return llvm::Error::success();
    return llvm::make_error<InputError>(std::move(diagnostics_));
  }

 private:
  Diagnostics diagnostics_;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TREE_FIRST_ERROR_H_

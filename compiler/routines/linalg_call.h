// Checks one linear algebra call against its signature, and collects its Routine.
#ifndef HLO2CPP_COMPILER_ROUTINES_LINALG_CALL_H_
#define HLO2CPP_COMPILER_ROUTINES_LINALG_CALL_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/routines/routine.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "runtime/linalg/workspace.h"

namespace hlo2cpp {

// Keeps the first error and carries on with harmless values, so that a description needs no checks.
class LinalgCall {
 public:
  LinalgCall(const Instruction& instruction, ElementType type)
      : instruction_(instruction), type_(type) {}

  // A signature lists arrays, as in "T[m,n] R[k] s32[]". T is the call's type, R its real type and
  // C its complex type. The first operand sets the batch dimensions, which lead every array. A
  // letter is bound where it first appears, except that k is min(m, n) and p is max(n - 1, 0).
  void Match(llvm::StringRef operands, llvm::StringRef results);
  Extent Size(char letter) { return sizes_[letter]; }
  size_t Bound(char letter) { return sizes_[letter].max(); }
  void Require(bool condition, const llvm::Twine& needed);
  bool failed() const { return !error_.empty(); }

  // Entries of the backend_config. Choice gives the position of the entry's letter in `letters`.
  size_t Choice(llvm::StringRef key, llvm::StringRef letters);
  bool Flag(llvm::StringRef key);
  int64_t Integer(llvm::StringRef key);
  const Instruction& instruction() const { return instruction_; }

  void AddTemplateArgument(const llvm::Twine& argument);
  void AddSetting(const llvm::Twine& setting);
  // Adds the size that `letter` is bound to as a setting.
  void AddSize(llvm::StringRef name, char letter);
  // Adds the sizes of a matrix for a routine that is compiled for them, if they are static.
  void AddMatrixSizes(llvm::ArrayRef<std::pair<llvm::StringRef, char>> sizes);
  runtime::LinalgWorkspace workspace() const { return runtime::LinalgWorkspace(ByteWidth(type_)); }
  void SetWorkspace(size_t bytes) { workspace_bytes_ = bytes; }
  // Takes the routine that gives each lane a matrix, if that is quicker for operands of these
  // sizes.
  void ConsiderLanes(llvm::ArrayRef<std::pair<Extent, Extent>> matrices);

  llvm::Expected<Routine> Finish(llvm::StringRef header, llvm::StringRef function) const;

 private:
  void MatchArrays(llvm::StringRef role, llvm::StringRef signature, llvm::ArrayRef<Shape> shapes);
  Shape ExpectedShape(llvm::StringRef pattern, const Shape& found);
  Extent Bind(char letter, Extent found);
  void Fail(const llvm::Twine& problem);
  template <typename T>
  T ValueOr(llvm::Expected<T> value, T fallback);

  const Instruction& instruction_;
  ElementType type_;
  Extents batch_;
  std::map<char, Extent> sizes_;
  std::vector<std::string> template_arguments_;
  std::vector<std::string> settings_;
  size_t workspace_bytes_ = 0;
  bool runs_in_lanes_ = false;
  std::string error_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_LINALG_CALL_H_

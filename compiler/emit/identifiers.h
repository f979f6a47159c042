// Turns the module's names and strings, which may be anything, into text that is safe in C++.
#ifndef HLO2CPP_COMPILER_EMIT_IDENTIFIERS_H_
#define HLO2CPP_COMPILER_EMIT_IDENTIFIERS_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

// The names of one scope.
class Identifiers {
 public:
  Identifiers() = default;
  explicit Identifiers(size_t longest) : longest_(longest) {}

  // A new snake_case identifier that resembles `wanted`: "add.11" gives add_11, and a second
  // time add_11_2. It is never a word for which IsReservedWord holds.
  std::string Claim(llvm::StringRef wanted);
  // Keeps Claim from returning `identifier`.
  void Reserve(llvm::StringRef identifier) { last_suffix_.try_emplace(identifier, 1); }

  // What is claimed in a block is free again after it.
  void EnterBlock() { blocks_.emplace_back(); }
  void LeaveBlock();

 private:
  size_t longest_ = 40;                   // About where a name is cut.
  llvm::StringMap<int64_t> last_suffix_;  // Has every identifier that is taken.
  // For each block, the entries that it has changed, with their old suffixes: 0 for a new one.
  std::vector<std::vector<std::pair<std::string, int64_t>>> blocks_ = {{}};
};

// The identifiers of one scope that users' programs spell out. None is cut short, and a name that
// is in snake_case already is never taken by another.
std::vector<std::string> PublicNames(llvm::ArrayRef<llvm::StringRef> wanted);

// "hidden_state_2" gives "HiddenState2".
std::string CamelCase(llvm::StringRef snake_case);

// A letter, and then letters, digits or underscores.
bool IsIdentifier(llvm::StringRef text);

// Whether a lower-case word is a keyword, a macro or type that system headers define, or a
// namespace that generated code refers to.
bool IsReservedWord(llvm::StringRef word);

// One short line of printable ASCII that can neither end nor extend a comment of either kind.
std::string CommentSafe(llvm::StringRef text);

// A C string literal, with its quotes, that holds exactly `text`.
std::string Quoted(llvm::StringRef text);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_IDENTIFIERS_H_

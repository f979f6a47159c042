// The sizes that a library's callers choose at run time, and what they must satisfy.
#ifndef HLO2CPP_COMPILER_EMIT_LIBRARY_SIZES_H_
#define HLO2CPP_COMPILER_EMIT_LIBRARY_SIZES_H_

#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

struct SizeVariable {
  std::string name;  // The user's.
  Extent extent;     // With its range, and a name that is safe in C++. SizeValues go by that.
};

struct LibrarySizes {
  bool empty() const { return variables.empty(); }
  // Null if there is none.
  const SizeVariable* Find(llvm::StringRef name) const;
  SizeValues Bounds() const;
  // The first that does not hold, or null. The values are in range.
  const SizeAssertion* FirstBroken(const SizeValues& values) const;
  // Says which value is out of range, or which assertion they break.
  llvm::Error Check(const SizeValues& values) const;

  // These are in the user's names.
  std::string Describe(Extent extent) const;
  std::string Describe(const Shape& shape) const;
  std::string Describe(const SizeAssertion& assertion) const;  // "k <= n (for the slice at ...)".
  std::string Describe(const SizeValues& values) const;        // "h = 3, w = 5".

  std::vector<SizeVariable> variables;
  std::vector<SizeAssertion> assertions;
};

bool HoldsAt(const SizeAssertion& assertion, const SizeValues& values);
// Whether it is known to grow with each step of `variable`, so that its value settles that.
bool GrowsWith(Extent extent, Extent variable);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_LIBRARY_SIZES_H_

// The canonical form behind an Extent. Only the files that implement extent.h and size_limits.h
// include this.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_POLYNOMIAL_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_POLYNOMIAL_H_

#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/extent.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace hlo2cpp {

// What a polynomial is in. Every other function of sizes is written with these: x % d is
// x - d * (x / d), and max(a, b) is b plus the positive part of a - b.
struct SizeAtom {
  enum class Kind : uint8_t { kVariable, kQuotient, kPositivePart };

  Kind kind;
  int64_t min;
  int64_t max;
  std::string name = {};  // Of a variable.
  Extent operand = {};
  Extent divisor = 1;
};

struct SizeTerm {
  int64_t factor;
  llvm::SmallVector<const SizeAtom*, 2> atoms;  // Sorted, with a repeat for each power.
};

using SizeTerms = std::vector<SizeTerm>;

struct Polynomial {
  // The greatest product comes first, by degree and then by atoms. The constant, if it is not 0, is
  // a last term with no atoms.
  static SizeTerms TermsOf(Extent extent);
  static Extent Sum(SizeTerms terms);  // In any order, and with repeats.
  static Extent Of(SizeAtom atom);
  static Extent Of(const SizeAtom* atom) { return Sum({{1, {atom}}}); }
  static const Polynomial* Within(Extent extent) { return extent.terms_; }

  SizeTerms terms;  // All but the constant.
  int64_t complexity = 0;
  mutable std::optional<int64_t> min = {};  // Found when it is first wanted.
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_POLYNOMIAL_H_

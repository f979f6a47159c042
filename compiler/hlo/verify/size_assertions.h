// What the sizes that are chosen at run time must satisfy for a module to be valid.
#ifndef HLO2CPP_COMPILER_HLO_VERIFY_SIZE_ASSERTIONS_H_
#define HLO2CPP_COMPILER_HLO_VERIFY_SIZE_ASSERTIONS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Appends to a list, leaving out what always holds or plainly follows from the rest.
class SizeAssertionList {
 public:
  explicit SizeAssertionList(std::vector<SizeAssertion>& assertions);

  void Add(SizeAssertion assertion);

 private:
  struct ByForm {
    bool operator()(Extent a, Extent b) const { return CompareForms(a, b) < 0; }
  };

  // Records that `slack` is not negative, and returns whether that is news.
  bool Learn(Extent slack);
  bool Learn(const SizeAssertion& assertion);

  std::vector<SizeAssertion>& assertions_;
  // For each expression with no constant term, the least constant whose sum with it is a slack.
  std::map<Extent, int64_t, ByForm> least_constants_;
};

// "for the slice at model.py:12"
std::string ReasonFor(llvm::StringRef op, const Origin& origin);

// Asserts each inequality that the shape rules need but cannot prove, that no size is negative, and
// that an argument is empty only if it always is. Refuses an array that is too large at the bounds,
// so every variable should have one. It leaves other faults to Verify.
llvm::Error AddImpliedSizeAssertions(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_VERIFY_SIZE_ASSERTIONS_H_

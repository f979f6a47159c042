// What `verify` found of one function on one set of inputs, and its report.
#ifndef HLO2CPP_COMPILER_COMMANDS_VERIFY_VERDICT_H_
#define HLO2CPP_COMPILER_COMMANDS_VERIFY_VERDICT_H_

#include <string>
#include <vector>

#include "compiler/commands/verify/comparison.h"
#include "compiler/commands/verify/divergence.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp {

struct Verdict {
  std::string inputs;  // Their file, if they have one.
  SizeValues sizes;
  bool is_against_file = false;
  std::vector<InterfaceArray> results;
  // These three have an entry for each result.
  std::vector<Allowance> allowances;
  std::vector<Difference> differences;
  std::vector<bool> is_unchecked;  // It matches, but only by being NaN throughout.
  std::string explanation;         // Of a failure.
  Divergence divergence;

  size_t wrong_results() const {
    return llvm::count_if(differences, [](const Difference& each) { return each.mismatches > 0; });
  }
  size_t unchecked_results() const { return llvm::count(is_unchecked, true); }
  bool is_ok() const { return wrong_results() + unchecked_results() == 0; }
};

std::string Describe(const Divergence& divergence);

// Of one function, at each of the sizes that were tried. Only the last verdict can be a failure.
void PrintText(llvm::ArrayRef<Verdict> verdicts, const LibrarySizes& sizes);
llvm::json::Object ToJson(llvm::ArrayRef<Verdict> verdicts, const LibrarySizes& sizes);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_VERIFY_VERDICT_H_

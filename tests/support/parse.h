// Makes a test's module from HLO text.
#ifndef HLO2CPP_TESTS_SUPPORT_PARSE_H_
#define HLO2CPP_TESTS_SUPPORT_PARSE_H_

#include <cstdlib>
#include <utility>

#include "compiler/hlo/text/parser.h"
#include "compiler/hlo/verify/verifier.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {

// Aborts with the diagnostic if `text` is not a valid module, since the test itself is then wrong.
inline Module ParseAndVerify(llvm::StringRef text) {
  llvm::Expected<Module> module = ParseModule(text);
  if (llvm::Error error = module ? Verify(*module) : module.takeError()) {
    llvm::errs() << llvm::toString(std::move(error)) << "in this module:\n" << text << '\n';
    std::abort();
  }
  return std::move(*module);
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_PARSE_H_

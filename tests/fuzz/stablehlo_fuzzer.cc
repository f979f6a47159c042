// Any text or bytecode must be refused, or give a module that verifies and can be written as HLO.
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "compiler/hlo/text/parser.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/hlo/verify/verifier.h"
#include "compiler/stablehlo/source.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hlo2cpp;
  auto source = stablehlo::Source::Read(llvm::toStringRef({data, size}));
  llvm::Expected<Module> module = source ? (*source)->Convert() : source.takeError();
  if (llvm::errorToBool(module.takeError())) return 0;
  const std::string text = Print(*module);
  llvm::Expected<Module> again = ParseModule(text);
  if (llvm::Error error = again ? Verify(*again) : again.takeError()) {
    llvm::report_fatal_error((llvm::toString(std::move(error)) + text).c_str());
  }
  return 0;
}

// Makes the back end's input from HLO text.
#ifndef HLO2CPP_TESTS_SUPPORT_OPTIMIZED_H_
#define HLO2CPP_TESTS_SUPPORT_OPTIMIZED_H_

#include <string>

#include "compiler/passes/pipeline.h"
#include "tests/support/parse.h"

namespace hlo2cpp {

// The reducers add_f32, maximum_f32 and the like, for any that `text` names.
inline std::string ReducersFor(llvm::StringRef text) {
  std::string reducers;
  for (const char* opcode : {"add", "multiply", "maximum", "minimum", "and", "or", "xor"}) {
    for (size_t i = 0; i < static_cast<size_t>(ElementType::kToken); ++i) {
      const std::string type = Name(static_cast<ElementType>(i)).str();
      const std::string name = opcode + ("_" + type);
      if (!text.contains("=" + name)) continue;
      reducers += name + " { a = " + type + "[] parameter(0) b = " + type +
                  "[] parameter(1) ROOT r = " + opcode + "(a, b) }\n";
    }
  }
  return reducers;
}

// Aborts if the module is refused, since the test itself is then wrong.
inline Module ParseAndOptimize(llvm::StringRef text) {
  Module module = ParseAndVerify(text);
  PassOptions options;
  options.verify_each = true;
  Diagnostics warnings;
  if (llvm::Error error = Optimize(module, options, warnings)) {
    llvm::errs() << llvm::toString(std::move(error)) << "in this module:\n" << text << '\n';
    std::abort();
  }
  return module;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_OPTIMIZED_H_

// The back end: schedules a module, lowers its kernels to loops, and prints them.
#ifndef HLO2CPP_COMPILER_DRIVER_BACK_END_H_
#define HLO2CPP_COMPILER_DRIVER_BACK_END_H_

#include <functional>

#include "compiler/emit/model_code.h"
#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

using DumpFunction = std::function<void(llvm::StringRef stage, llvm::StringRef text)>;

struct CodeOptions {
  bool profile = false;  // Times each kernel.
  bool probe = false;    // Shows what each kernel writes to a runtime::ProbeReceiver.
  // Computes what depends only on weights and constants when an instance is made.
  bool derive_weights = false;
};

// `module` is in the core form, and is rewritten further. `dump` may be empty.
ModelCode GenerateCode(Module& module, const DumpFunction& dump, const CodeOptions& options = {});

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_BACK_END_H_

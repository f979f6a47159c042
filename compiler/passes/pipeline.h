// Takes a module from the parser's form to the core form (core_form.h), and optimises it.
#ifndef HLO2CPP_COMPILER_PASSES_PIPELINE_H_
#define HLO2CPP_COMPILER_PASSES_PIPELINE_H_

#include <functional>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/module.h"
#include "compiler/passes/sparse/sparse_results.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct PassOptions {
  // Called after each pass that changed the module. May be empty.
  std::function<void(llvm::StringRef pass, const Module&)> after_pass;
  // Verifies the module after each pass, and its core form at the end.
  bool verify_each = false;
  // Drops the Python callbacks that return nothing, instead of refusing those that may act.
  bool drop_callbacks = false;
  // If not null, these results become their nonzeros, and get their patterns.
  SparseResults* sparse_results = nullptr;
  // Derives no new weights, which would take RAM, and warns if narrower ops need f64.
  bool for_microcontroller = false;
};

// Takes a verified module. Fails if it holds something that cannot be compiled.
llvm::Error Optimize(Module& module, const PassOptions& options, Diagnostics& warnings);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PIPELINE_H_

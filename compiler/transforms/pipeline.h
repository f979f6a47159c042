// Takes a program from plain scalar loops to the form that is printed.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_PIPELINE_H_
#define HLO2CPP_COMPILER_TRANSFORMS_PIPELINE_H_

#include <functional>

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

struct TransformOptions {
  bool profile = false;   // Times each kernel.
  bool probe = false;     // Shows what each kernel writes to a runtime::ProbeReceiver.
  bool one_lane = false;  // The code will never have real vectors.
};

using StageObserver = std::function<void(llvm::StringRef stage, const Program&)>;

// Calls `after_stage` after each transform.
void Transform(Program& program, const TransformOptions& options, const StageObserver& after_stage);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_PIPELINE_H_
